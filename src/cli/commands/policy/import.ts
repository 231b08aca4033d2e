import { relative } from 'node:path';
import { Command } from 'commander';
import {
  type Import,
  type ImportNote,
  importIntoProject,
  importSettings,
  projectSettings,
} from '../../../agents/claude/import/import-settings.ts';
import { teamPolicyOf } from '../../../policy/learn/policy-editing.ts';
import { plural, visibleLine } from '../../../text/visible.ts';
import { UserError } from '../../../user-error.ts';
import { examples, print, printJson, table } from '../../output.ts';
import { projectHere } from '../../policy-loading.ts';

const HEADINGS: Record<ImportNote['kind'], string> = {
  'left-out': 'Left out:',
  changed: 'Changed to fit:',
  'too-broad': 'Too broad, and kept in the rule `allow-too-broad` for you to narrow:',
};

export function importCommand(): Command {
  return new Command('import')
    .description("turn Claude Code's permission rules into a policy")
    .argument('[settings...]', "settings files (default: this project's, shared and local)")
    .option('--write', "merge it into the project's afk.policy.yaml, in place of printing it")
    .option('--json', 'print JSON')
    .addHelpText('after', examples('afk policy import --write', 'afk policy import ~/.claude/settings.json'))
    .action(async (given: string[], { write, json }: { write?: boolean; json?: boolean }) => {
      const project = projectHere();
      const files = given.length > 0 ? given : projectSettings(project);
      if (files.length === 0) throw new UserError('this project has no .claude/settings.json', 'name a settings file');
      const result = write ? await importIntoProject(files, project) : importSettings(files, project);
      const { text, entries, duplicates, rules, notes, broken } = result;
      if (json) {
        const ids = rules.map(({ label }) => label.id);
        return printJson({ entries, duplicates, rules: ids, notes, broken_tests: broken, policy: text });
      }
      if (!write) {
        // The report goes aside, so that the policy can be redirected to a file.
        process.stdout.write(text);
        return void process.stderr.write(`\n${reportOf(result).join('\n')}\n`);
      }
      const name = visibleLine(relative('.', teamPolicyOf(project).file));
      const next = `Added to ${name}. Check it with \`afk policy lint\`; its allows wait for \`afk trust\`.`;
      print(...reportOf(result), '', rules.length > 0 ? next : 'There is nothing to add.');
    });
}

function reportOf({ entries, duplicates, rules, notes, broken }: Import): string[] {
  const sections = Object.entries(HEADINGS).flatMap(([kind, heading]) => {
    const rows = notes
      .filter((note) => note.kind === kind)
      .map(({ file, line, entry, why }) => [
        visibleLine(`${relative('.', file)}:${line}`),
        visibleLine(entry, 60),
        visibleLine(why),
      ]);
    return rows.length > 0 ? ['', heading, ...table(rows, '  ')] : [];
  });
  return [
    `${plural(entries, 'permission')} became ${plural(rules.length, 'rule')}, with ${plural(duplicates, 'duplicate')} merged.`,
    ...sections,
    ...(broken.length > 0 ? ['', 'Tests that now fail:', ...broken.map((name) => `  ${visibleLine(name, 100)}`)] : []),
  ];
}
