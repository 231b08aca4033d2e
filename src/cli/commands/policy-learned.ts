import { Command } from 'commander';
import { learnedWithHits } from '../../analysis/rule-hits.ts';
import { unlearn } from '../../approval/learning/learn.ts';
import { describeRule } from '../../policy/describe.ts';
import { visibleLine } from '../../text/visible.ts';
import { localTime } from '../analysis/options.ts';
import { examples, paint, print, printJson, table } from '../output.ts';
import { projectHere } from '../policy-loading.ts';

export function command(): Command {
  return new Command('learned')
    .description('list the rules that Allow All saved, with how often each has been used')
    .option('--remove <ids...>', 'remove these rules')
    .option('--json', 'print JSON')
    .addHelpText('after', examples('afk policy learned', 'afk policy learned --remove learned-pytest-3fa2'))
    .action(async ({ remove, json }: { remove?: string[]; json?: boolean }) => {
      const project = projectHere();
      for (const id of remove ?? []) {
        await unlearn({ ...project, id });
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
