import { relative } from 'node:path';
import { Command } from 'commander';
import { promote } from '../../../analysis/promote.ts';
import { unlearn } from '../../../policy/learn/learn.ts';
import { learnedRules } from '../../../policy/learn/learned-rules.ts';
import { localPolicyOf, teamPolicyOf } from '../../../policy/learn/policy-editing.ts';
import type { Project } from '../../../policy/project.ts';
import type { SourceRule } from '../../../policy/syntax/compile-rule.ts';
import { describeRule } from '../../../policy/syntax/describe-rule.ts';
import { readAudit } from '../../../state/audit/reader.ts';
import { plural, visibleLine } from '../../../text/visible.ts';
import { examples, localTime, paint, print, printJson, table } from '../../output.ts';
import { projectHere } from '../../policy-loading.ts';

interface UsedRule extends SourceRule {
  /** The calls that it had a part in deciding, as far back as the audit log goes. */
  hits: number;
  lastHit?: string;
}

async function learnedWithHits(project: Project): Promise<UsedRule[]> {
  const { file } = localPolicyOf(project);
  const byId = new Map(
    learnedRules(project).map((source): [string, UsedRule] => [source.rule.label.id, { ...source, hits: 0 }]),
  );
  for await (const { rules, time } of byId.size > 0 ? readAudit(project.home) : []) {
    for (const id of new Set(rules.flatMap((rule) => (rule.file === file ? rule.id : [])))) {
      const used = byId.get(id);
      if (used) Object.assign(used, { hits: used.hits + 1, lastHit: time });
    }
  }
  return [...byId.values()];
}

export function learnedCommand(): Command {
  return new Command('learned')
    .description('list the rules that Allow All saved, with how often each has been used')
    .option('--remove <ids...>', 'remove these rules')
    .option('--json', 'print JSON')
    .addHelpText('after', examples('afk policy learned', 'afk policy learned --remove learned-pytest-3fa2'))
    .action(async ({ remove, json }: { remove?: string[]; json?: boolean }) => {
      const project = projectHere();
      for (const id of remove ?? []) {
        await unlearn(project, id);
        if (!json) print(`Removed ${visibleLine(id)}.`);
      }
      if (remove) return json ? printJson({ removed: remove }) : undefined;

      const rules = (await learnedWithHits(project)).map(({ rule, spec, hits, lastHit }) => ({
        id: rule.label.id,
        rule: describeRule(spec),
        ...spec.learned,
        hits,
        last_hit: lastHit,
      }));
      if (json) return printJson({ rules });
      if (rules.length === 0) return print('There are no learned rules.');
      const day = (time = ''): string => localTime(time).slice(0, 10);
      const rows = rules.map(({ id, hits, last_hit, at, by, rule }) =>
        [id, String(hits), day(last_hit) || 'never', `${day(at)} by ${by}`, rule].map((cell) => visibleLine(cell, 100)),
      );
      print(...table([['id', 'hits', 'last hit', 'learned', 'allows'].map((cell) => paint('dim', cell)), ...rows]));
    });
}

export function promoteCommand(): Command {
  return new Command('promote')
    .description("move learned rules into the team's afk.policy.yaml, with a test for each")
    .argument('[ids...]', 'the rules to move (default: all that do not expire)')
    .option('--json', 'print JSON')
    .addHelpText('after', examples('afk policy promote', 'afk policy promote learned-pytest-3fa2'))
    .action(async (ids: string[], { json }: { json?: boolean }) => {
      const project = projectHere();
      const moved = await promote(project, ids);
      const { file } = teamPolicyOf(project);
      if (json) return printJson({ file, promoted: moved.map(({ rule }) => rule.label.id) });
      if (moved.length === 0) return print('There are no learned rules.');
      print(
        `Moved ${plural(moved.length, 'rule')} to ${visibleLine(relative('.', file))}:`,
        ...moved.map(({ spec }) => `  ${spec.action} ${visibleLine(describeRule(spec))}`),
      );
    });
}
