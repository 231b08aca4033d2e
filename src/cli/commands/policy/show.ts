import { Command } from 'commander';
import { hideSecrets } from '../../../agents/claude/permissions/hide-secrets.ts';
import type { LoadedPolicy } from '../../../policy/layers/assemble.ts';
import { GUARD, readPreset } from '../../../policy/layers/presets.ts';
import type { SourceRule } from '../../../policy/syntax/compile-rule.ts';
import { describeRule } from '../../../policy/syntax/describe-rule.ts';
import type { PolicyFile } from '../../../policy/syntax/policy-file.ts';
import { formatDuration } from '../../../text/duration.ts';
import { plural, visibleLine } from '../../../text/visible.ts';
import { examples, paint, paintVerdict, print, printJson, table } from '../../output.ts';
import { fileName, reportLayers, soundFile } from '../../policy-loading.ts';

export function showCommand(): Command {
  return new Command('show')
    .description('list the rules in force here, layer by layer')
    .argument('[file]', 'show this file or preset instead')
    .option('--all', "also list the presets' rules and the guard's")
    .option('--json', 'print every rule as JSON')
    .addHelpText('after', examples('afk policy show', 'afk policy show afk:git'))
    .action((file: string | undefined, { all, json }: { all?: boolean; json?: boolean }) => {
      const policy = file === undefined ? reportLayers() : soundFile(file);
      if (json) printJson(asJson(policy));
      else print(...asLines(policy, Boolean(all || policy.files[0]?.file === file)));
    });
}

/** Each file once, without those that say nothing. */
function filesOf(policy: LoadedPolicy): PolicyFile[] {
  const files = [readPreset(GUARD, 'guard'), ...policy.files];
  return files.filter(
    ({ file, rules, extends: extended }, index) =>
      rules.length + extended.length > 0 && files.findIndex((other) => other.file === file) === index,
  );
}

/** Gives the check for an allow that is written but not in force. */
function waitingCheck({ untrusted, rules }: LoadedPolicy): (source: SourceRule) => boolean {
  const sources = new Set(untrusted.flatMap((each) => (each.kind === 'rule' ? each.source : [])));
  const dormant = new Set(rules.flatMap(({ label, dormant }) => (dormant ? label : [])));
  return (source) => source.spec.action === 'allow' && (sources.has(source) || dormant.has(source.rule.label));
}

function asJson(policy: LoadedPolicy): object {
  const isWaiting = waitingCheck(policy);
  const { unmatched, timeout, waiting, problems } = policy;
  return {
    defaults: { unmatched, timeout_seconds: timeout.milliseconds / 1000, on_timeout: timeout.action },
    waiting,
    problems,
    rules: filesOf(policy).flatMap(({ rules }) =>
      rules.map((source) => {
        const { timeout: milliseconds, ...spec } = source.spec;
        const timeout_seconds = milliseconds && milliseconds / 1000;
        return {
          ...source.rule.label,
          ...spec,
          match: spec.match?.map(hideSecrets),
          timeout_seconds,
          in_force: !isWaiting(source),
        };
      }),
    ),
  };
}

function asLines(policy: LoadedPolicy, all: boolean): string[] {
  const isWaiting = waitingCheck(policy);
  const { unmatched, timeout, waiting } = policy;
  const lines = [
    `unmatched: ${unmatched}, timeout: ${formatDuration(timeout.milliseconds)}, on_timeout: ${timeout.action}`,
  ];
  for (const { file, layer, preset, rules, extends: extended } of filesOf(policy)) {
    const isStandIn = file === 'afk:baseline' && policy.files.find((each) => each.layer === 'user')?.file === file;
    if (!all && (layer === 'guard' || (preset && !isStandIn))) continue;
    lines.push('', `${paint('bold', visibleLine(fileName(file, policy)))} ${paint('dim', `(${layer})`)}`);
    if (extended.length > 0) lines.push(`  extends ${visibleLine(extended.map(({ name }) => name).join(', '))}`);
    const rows = rules.map((source) => {
      const { line, action, id } = source.rule.label;
      const note = isWaiting(source) ? paint('yellow', ' (not in force)') : '';
      return [
        paint('dim', String(line || '')),
        paintVerdict(action),
        visibleLine(id, 40),
        visibleLine(describeRule(source.spec), 200) + note,
      ];
    });
    lines.push(...table(rows, '  '));
  }
  if (waiting > 0) lines.push('', `Waiting for \`afk trust\`: ${plural(waiting, 'change')}.`);
  return lines;
}
