import { Command, Option } from 'commander';
import { everywhere } from '../../../analysis/history/judge-past.ts';
import type { PastCall } from '../../../analysis/history/read-history.ts';
import { type PastVerdict, replay } from '../../../analysis/history/replay.ts';
import type { Verdict } from '../../../core/verdict.ts';
import { callText } from '../../../decide/call-text.ts';
import { loadLayers } from '../../../policy/load.ts';
import { redactorFor } from '../../../secrets/redact.ts';
import { remembered } from '../../../text/remembered.ts';
import { plural, visibleLine } from '../../../text/visible.ts';
import { withProgress } from '../../analysis/bars.ts';
import { parseTime, parseVerdict } from '../../analysis/options.ts';
import { replayJson, replayLines } from '../../analysis/replay-view.ts';
import { examples, localTime, paint, print, printJson } from '../../output.ts';
import { projectHere, soundFile, soundLayers } from '../../policy-loading.ts';

interface Options {
  since?: number;
  all?: boolean;
  policy?: string;
  list?: Verdict;
  json?: boolean;
}

export function replayCommand(): Command {
  return new Command('replay')
    .description("judge the calls in the agents' transcripts and the audit log, without running them")
    .argument('[files...]', "transcripts or audit files, or folders of them (default: this project's)")
    .option('--since <time>', 'only calls since then: 7d, yesterday, 2025-03-14', parseTime)
    .option('--all', 'every project, each by its own policy')
    .option('--policy <file>', 'judge by this file or preset alone, as if trusted')
    .addOption(
      new Option('--list <verdict>', 'print each call with this verdict').argParser(parseVerdict).conflicts('json'),
    )
    .option('--json', 'print JSON')
    .addHelpText(
      'after',
      examples('afk policy replay --since 7d', 'afk policy replay --policy afk:recommended --list ask'),
    )
    .action(async (paths: string[], { since, all, policy: file, list, json }: Options) => {
      const project = projectHere();
      const policy = file === undefined ? soundLayers(project) : soundFile(file);
      const policyAt =
        file === undefined && paths.length === 0
          ? remembered(
              (startDir: string) => (startDir === project.startDir ? policy : loadLayers(projectHere(startDir))),
              32,
            )
          : everywhere(policy, project);
      const source = { project, env: process.env, paths, all, since };
      const listCall = ({ time, call }: PastCall, { verdict, rules: deciding, observed = [] }: PastVerdict): void => {
        const watching = observed.flatMap((each) => (each.verdict === list ? `${each.rule.id} (observed)` : []));
        if (verdict !== list && watching.length === 0) return;
        const rules = verdict === list ? deciding : watching;
        const why = paint('dim', visibleLine(rules.join(', ') || 'unmatched'));
        print(`${localTime(time ?? '')}  ${visibleLine(redactorFor(call)(callText(call, policy)), 200)}  ${why}`);
      };
      if (list) return void (await replay(source, policyAt, listCall));

      const result = await withProgress((progress) => replay({ ...source, progress }, policyAt));
      if (json) return printJson(replayJson(result));
      print(...replayLines(result, policy));
      if (policy.waiting > 0) print('', `Left out until \`afk trust\`: ${plural(policy.waiting, 'loosening')}.`);
    });
}
