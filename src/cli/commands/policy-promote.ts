import { relative } from 'node:path';
import { Command } from 'commander';
import { promote } from '../../analysis/promote.ts';
import { teamPolicyOf } from '../../policy/learn/policy-editing.ts';
import { describeRule } from '../../policy/trust/loosenings.ts';
import { plural, visibleLine } from '../../text/visible.ts';
import { examples, print, printJson } from '../output.ts';
import { projectHere } from '../policy-loading.ts';

export function command(): Command {
  return new Command('promote')
    .description("move learned rules into the team's afk.policy.yaml, with a test for each")
    .argument('[ids...]', 'the rules to move (default: all)')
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
