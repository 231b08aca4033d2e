import { relative } from 'node:path';
import { Command } from 'commander';
import { ruleAllowing } from '../../analysis/allow-command.ts';
import { learn } from '../../policy/learn/learn.ts';
import { localPolicyOf } from '../../policy/learn/policy-editing.ts';
import { clock } from '../../text/duration.ts';
import { visible } from '../../text/visible.ts';
import { examples, print } from '../output.ts';
import { periodOption } from '../period-option.ts';
import { projectHere, soundLayers } from '../policy-loading.ts';

export function allowCommand(): Command {
  return new Command('allow')
    .description('allow a command in this project, with a rule in your local policy')
    .argument('<pattern>', 'a command pattern, in quotes')
    .addOption(periodOption('only for this long, such as 2h'))
    .addHelpText('after', examples("afk allow 'gh pr create *'", "afk allow 'git push *' --for 2h"))
    .action(async (pattern: string, { for: until }: { for?: number }) => {
      const project = projectHere();
      const yaml = ruleAllowing(soundLayers(project), pattern);
      const learned = await learn(project, { yaml, scope: 'pattern', until, by: 'afk allow', call: '' });
      const file = relative('.', localPolicyOf(project).file);
      print(
        visible(`Allowed${until ? ` until ${clock(until, Date.now())}` : ''}, in ${file}:`),
        visible(learned.yaml.trimEnd()),
        `To take it back: afk policy learned --remove ${learned.id}`,
      );
    });
}
