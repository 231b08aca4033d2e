import { copyFileSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { Command } from 'commander';
import { claudePermissions } from '../../../agents/claude/permissions/layer.ts';
import { settingsFiles } from '../../../agents/claude/settings-files.ts';
import { packageRoot } from '../../../installation.ts';
import { filesAt, POLICY_NAMES } from '../../../policy/layers/discovery.ts';
import type { Project } from '../../../policy/project.ts';
import { ecosystemsIn, SCHEMA_COPY, starterPolicy } from '../../../policy/starter.ts';
import { readPolicyText } from '../../../policy/syntax/policy-text.ts';
import { plural, visible } from '../../../text/visible.ts';
import { UserError } from '../../../user-error.ts';
import { confirm, examples, print } from '../../output.ts';
import { projectHere } from '../../policy-loading.ts';
import { importCommand } from './import.ts';

export function initCommand(): Command {
  return new Command('init')
    .description("write a first afk.policy.yaml in the repository's root")
    .option('--import', "also import Claude Code's permission rules, without asking")
    .option('--schema', `only refresh ${SCHEMA_COPY}, which gives completion in editors`)
    .addHelpText('after', examples('afk policy init'))
    .action(async (options: { import?: boolean; schema?: boolean }) => {
      const project = projectHere();
      const { root } = project;
      const shown = (file: string): string => visible(relative(process.cwd(), file));
      const [existing] = filesAt({ dir: root, names: POLICY_NAMES });
      if (existing && !options.schema)
        throw new UserError(`${shown(existing)} already exists`, 'edit it, or remove it first');

      const schema = join(root, SCHEMA_COPY);
      mkdirSync(dirname(schema), { recursive: true, mode: 0o755 });
      // A cloned repository may have put a link there.
      rmSync(schema, { force: true });
      copyFileSync(join(packageRoot, 'schemas', 'afk.policy.schema.json'), schema);
      if (options.schema) return print(`Wrote ${shown(schema)}.`);

      const file = join(root, POLICY_NAMES[0]);
      const ecosystems = ecosystemsIn(root);
      writeFileSync(file, starterPolicy(ecosystems), { flag: 'wx', mode: 0o644 });
      const found = ecosystems.length > 0 ? `, with tests for ${ecosystems.map(({ name }) => name).join(', ')}` : '';
      print(`Wrote ${shown(file)}${found}.`, `Wrote ${shown(schema)}, for completion in editors.`);
      await offerImport(project, options.import);
      print('Next: `afk policy test`, `afk trust`, `afk install`.');
    });
}

async function offerImport(project: Project, agreed: boolean | undefined): Promise<void> {
  const count = settingsFiles(project)
    .filter(({ scope }) => scope === 'project' || scope === 'local')
    .map(({ path }) => readPolicyText(path))
    .flatMap((text) => (typeof text === 'string' ? claudePermissions(text) : [])).length;
  if (count === 0) return;
  const offer = `Claude Code has ${plural(count, 'permission rule')} for this project.`;
  if (agreed || (await confirm(`${offer} Import them?`))) {
    await importCommand().parseAsync(['--write'], { from: 'user' });
  } else {
    print(`${offer} To bring them in, run \`afk policy import --write\`.`);
  }
}
