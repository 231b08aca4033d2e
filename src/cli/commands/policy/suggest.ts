import { Command } from 'commander';
import { suggest } from '../../../analysis/history/suggest.ts';
import { saveLearned } from '../../../policy/learn/learned-rules.ts';
import { localPolicyOf, withPolicyLock } from '../../../policy/learn/policy-editing.ts';
import { listYaml, ruleEntry } from '../../../policy/learn/rule-yaml.ts';
import { plural, visible } from '../../../text/visible.ts';
import { withProgress } from '../../analysis/bars.ts';
import { parseCount, parseTime } from '../../analysis/options.ts';
import { examples, paint, print, printJson } from '../../output.ts';
import { fileName, projectHere, soundLayers } from '../../policy-loading.ts';

interface Options {
  since?: number;
  top: number;
  write?: boolean;
  json?: boolean;
}

export function suggestCommand(): Command {
  return new Command('suggest')
    .description('propose the few narrow rules that would have saved the most questions')
    .argument(
      '[files...]',
      "transcripts or audit files, or folders of them (default: this project's, and the audit log)",
    )
    .option('--since <time>', 'only calls since then: 7d, yesterday, 2025-03-14', parseTime)
    .option('--top <count>', 'how many at most', parseCount, 5)
    .option('--write', 'save them as learned rules, in afk.policy.local.yaml')
    .option('--json', 'print JSON')
    .addHelpText('after', examples('afk policy suggest --since 30d', 'afk policy suggest --top 2 --write'))
    .action(async (paths: string[], { since, top, write, json }: Options) => {
      const project = projectHere();
      const policy = soundLayers(project);
      const found = await withProgress((progress) =>
        suggest({ project, env: process.env, paths, since, progress }, policy, top),
      );
      const { questions } = found;
      if (write) {
        await withPolicyLock(project.home, async () => {
          for (const { grants } of found.suggestions) await saveLearned(project, grants, { by: 'afk policy suggest' });
        });
      }
      const suggestions = found.suggestions.map(({ grants, saves }) => ({
        saves,
        rules: grants.map((grant) => ruleEntry({ action: 'allow', ...grant })),
      }));
      if (json) return printJson({ questions, suggestions });
      if (suggestions.length === 0) {
        return print(`Nothing to suggest from ${plural(questions, 'question')}: no narrow rule would save two.`);
      }
      const saved = suggestions.reduce((sum, { saves }) => sum + saves, 0);
      const comment = (text: string): string => paint('dim', `# ${text}`);
      print(
        comment(`These rules would have saved ${saved} of ${plural(questions, 'question')}.`),
        ...suggestions.flatMap(({ saves, rules }) => [
          '',
          comment(`saves ${saves}`),
          visible(listYaml(rules).trimEnd()),
        ]),
        '',
        comment(
          write ? `Saved in ${visible(fileName(localPolicyOf(project).file, policy))}.` : '`--write` saves them.',
        ),
      );
      if (policy.waiting > 0) print(comment('Some questions may be for rules that still wait for `afk trust`.'));
    });
}
