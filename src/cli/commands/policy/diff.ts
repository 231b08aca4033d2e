import { Command, Option } from 'commander';
import { diffPolicies } from '../../../analysis/diff/diff.ts';
import { pairsOf } from '../../../analysis/diff/sides.ts';
import { withProgress } from '../../analysis/bars.ts';
import { DIFF_VIEWS } from '../../analysis/diff-view.ts';
import { parseTime } from '../../analysis/options.ts';
import { examples, print, printJson } from '../../output.ts';
import { projectHere } from '../../policy-loading.ts';

interface Options {
  format?: keyof typeof DIFF_VIEWS;
  failOn?: 'loosen' | 'change';
  history: boolean;
  since?: number;
  audit?: string[];
  json?: boolean;
}

export function diffCommand(): Command {
  return new Command('diff')
    .description('show which rules changed, and which calls change their verdict')
    .argument('<old>', 'a git revision, a file, a preset, or revision:file')
    .argument('[new]', 'the same (default: the working tree)')
    .addOption(
      new Option('--format <format>', 'markdown suits a pull request')
        .choices(Object.keys(DIFF_VIEWS))
        .conflicts('json'),
    )
    .addOption(new Option('--fail-on <what>', 'exit with 1 if a call does this').choices(['loosen', 'change']))
    .option('--since <time>', 'only past calls since then: 7d, yesterday, 2025-03-14', parseTime)
    .option('--audit <files...>', 'take the past calls from these audit files or folders, of any machines')
    .option('--no-history', 'leave out past calls')
    .option('--json', 'print JSON')
    .addHelpText(
      'after',
      examples('afk policy diff HEAD', 'afk policy diff origin/main --format markdown --fail-on loosen'),
    )
    .action(async (before: string, after: string | undefined, options: Options) => {
      const { format = 'text', failOn, history, since, json } = options;
      const project = projectHere();
      const pairs = pairsOf(before, after, project);
      const diff = await withProgress((progress) =>
        diffPolicies(pairs, history ? { project, env: process.env, paths: options.audit, since, progress } : undefined),
      );
      if (json) printJson(diff);
      else print(...DIFF_VIEWS[format](diff));
      const failing = diff.calls.filter(({ direction }) => failOn === 'change' || direction === 'loosened');
      if (failOn && failing.length + diff.unproven.length > 0) process.exitCode = 1;
    });
}
