import { copyFileSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { Command } from 'commander';
import { projectSettings } from '../../../agents/claude/import/import-settings.ts';
import { claudePermissions } from '../../../agents/claude/permissions/layer.ts';
import { packageRoot } from '../../../installation.ts';
import { filesAt, POLICY_NAMES } from '../../../policy/layers/discovery.ts';
import type { Project } from '../../../policy/project.ts';
import { ecosystemsIn, starterPolicy } from '../../../policy/starter.ts';
import { readPolicyText } from '../../../policy/syntax/policy-text.ts';
import { plural, visible } from '../../../text/visible.ts';
import { UserError } from '../../../user-error.ts';
import { confirm, examples, print } from '../../output.ts';
import { projectHere } from '../../policy-loading.ts';
import { importCommand } from './import.ts';

/** A copy, since the policy is committed and afk's own folder differs from machine to machine. */
const SCHEMA_COPY = '.claude/afk.policy.schema.json';

export function policyInitCommand(): Command {
  return new Command('init')
    .description("write a first afk.policy.yaml in the repository's root")
    .option('--import', "also import Claude Code's permission rules, without asking")
    .option('--schema', `only write ${SCHEMA_COPY}, which gives completion in editors`)
    .addHelpText('after', examples('afk policy init'))
    .action(async (options: { import?: boolean; schema?: boolean }) => {
      const project = projectHere();
      if (options.schema) return copySchema(project);
      const existing = teamPolicyIn(project);
      if (existing) throw new UserError(`${shown(existing)} already exists`, 'edit it, or remove it first');
      writeStarter(project);
      await offerImport(project, options.import);
      print('Next: `afk policy test`, `afk trust`, `afk install`.');
    });
}

function shown(file: string): string {
  return visible(relative(process.cwd(), file));
}

export function teamPolicyIn({ root }: Project): string | undefined {
  return filesAt({ dir: root, names: POLICY_NAMES })[0];
}

/** Returns the file's path. */
export function writeStarter({ root }: Project): string {
  const file = join(root, POLICY_NAMES[0]);
  const ecosystems = ecosystemsIn(root);
  writeFileSync(file, starterPolicy(ecosystems), { flag: 'wx', mode: 0o644 });
  const found = ecosystems.length > 0 ? `, with tests for ${ecosystems.map(({ name }) => name).join(', ')}` : '';
  print(`Wrote ${shown(file)}${found}.`);
  return file;
}

function copySchema({ root }: Project): void {
  const copy = join(root, SCHEMA_COPY);
  mkdirSync(dirname(copy), { recursive: true, mode: 0o755 });
  // A cloned repository may have put a link there.
  rmSync(copy, { force: true });
  copyFileSync(join(packageRoot, 'schemas', 'afk.policy.schema.json'), copy);
  print(`Wrote ${shown(copy)}. Editors use it for a policy that starts with:`);
  print(`# yaml-language-server: $schema=${SCHEMA_COPY}`);
}

export async function offerImport(project: Project, agreed: boolean | undefined): Promise<void> {
  const count = projectSettings(project)
    .map((path) => readPolicyText(path))
    .flatMap((text) => (typeof text === 'string' ? claudePermissions(text) : [])).length;
  if (count === 0) return;
  const offer = `Claude Code has ${plural(count, 'permission rule')} for this project.`;
  if (agreed || (await confirm(`${offer} Import them?`))) {
    await importCommand().parseAsync(['--write'], { from: 'user' });
  } else {
    print(`${offer} To bring them in, run \`afk policy import --write\`.`);
  }
}
