import { existsSync } from 'node:fs';
import { basename, join, relative, resolve } from 'node:path';
import { Command } from 'commander';
import { diffPolicies } from '../../../analysis/diff/diff.ts';
import { pairsWith } from '../../../analysis/diff/sides.ts';
import { BLANK_POLICY } from '../../../analysis/team-policy.ts';
import { extendedFile, SHARED_FOLDER } from '../../../policy/layers/policy-tree.ts';
import { editPolicy, parseSound, teamPolicyOf, textOf, withPolicyLock } from '../../../policy/learn/policy-editing.ts';
import { appendExtends } from '../../../policy/learn/splice.ts';
import { loadLayers } from '../../../policy/load.ts';
import { folderInProject, type Project } from '../../../policy/project.ts';
import {
  fetchShared,
  isLocalPath,
  isSaved,
  readPin,
  type SharedPolicy,
  saveShared,
  sharedFolder,
  sharedNames,
} from '../../../policy/shared/shared-policy.ts';
import { type ReadPolicy, readPolicyText } from '../../../policy/syntax/policy-text.ts';
import { withoutByteOrderMark } from '../../../text/decode-text.ts';
import { plural, visibleLine } from '../../../text/visible.ts';
import { UserError } from '../../../user-error.ts';
import { withProgress } from '../../analysis/bars.ts';
import { DIFF_VIEWS } from '../../analysis/diff-view.ts';
import { confirm, examples, print, printJson } from '../../output.ts';
import { projectHere } from '../../policy-loading.ts';

/** A preset that comes or goes has thousands of patterns, and a few show what it does. */
const PER_PRESET_RULE = 2;

interface Options {
  file?: string;
  name?: string;
  yes?: boolean;
  json?: boolean;
}

function splitRef(text: string): [string, string | undefined] {
  const [, before = text, ref] = /^(.*?)#(.*)$/s.exec(text) ?? [];
  return [before, ref || undefined];
}

function headline({ name, pin: { url, ref, commit } }: SharedPolicy): string {
  return visibleLine(`${name}: ${url}${ref ? `#${ref}` : ''} at ${commit.slice(0, 12)}`);
}

/** Shows what the copies would change, and saves them once that is agreed. `edit` is for the project's own policy. */
async function adopt(
  project: Project,
  copies: SharedPolicy[],
  { yes, json }: Options,
  edit?: (text: string) => string,
): Promise<void> {
  const team = teamPolicyOf(project);
  const edited = edit && withoutByteOrderMark(edit(textOf(team.file) ?? BLANK_POLICY));
  const read: ReadPolicy = (file) => {
    for (const { name, files } of copies) {
      const path = folderInProject(file, sharedFolder(project.root, name));
      if (path !== undefined) return files.get(path);
    }
    return file === team.file && edited !== undefined ? edited : readPolicyText(file);
  };
  const pairs = pairsWith(read, project);
  const diff = await withProgress((progress) =>
    diffPolicies(pairs, { project, env: process.env, progress }, PER_PRESET_RULE),
  );
  if (!json) print(...copies.map(headline), '', ...DIFF_VIEWS.text(diff), '');

  const agreed = yes || (json ? false : await confirm('Write this?'));
  if (agreed) {
    await withPolicyLock(project.home, () => {
      for (const copy of copies) saveShared(project.root, copy);
      if (edit) editPolicy(team, BLANK_POLICY, edit);
    });
  }
  const { waiting } = loadLayers(project);
  const policies = copies.map(({ name, pin }) => ({ name, ...pin }));
  if (json) return printJson({ policies, ...diff, written: agreed, waiting });
  if (agreed === undefined)
    throw new UserError('there is no terminal to ask in, so nothing was written', 'add `--yes`');
  if (!agreed) throw new UserError('nothing was written', undefined, 1);
  print(`Commit ${SHARED_FOLDER}${edit ? ` and ${basename(team.file)}` : ''}.`);
  if (waiting > 0)
    print(`Denies and asks hold from now on. Left out until \`afk trust\`: ${plural(waiting, 'loosening')}.`);
}

async function add(address: string, options: Options): Promise<void> {
  const project = projectHere();
  const [given, ref] = splitRef(address);
  const url = isLocalPath(given) ? relative(project.root, resolve(given)).replaceAll('\\', '/') || '.' : given;
  const name = options.name ?? basename(url.replace(/[/\\]*(?:\.git)?[/\\]*$/, '').replace(/.*[:\\]/, ''));
  if (!/^\w[\w.-]*$/.test(name)) throw new UserError(`\`${name}\` cannot name a folder`, 'choose one with `--name`');
  const copy = fetchShared(name, { url, ref, file: options.file }, project.root, process.env);
  if (existsSync(sharedFolder(project.root, name))) {
    const earlier = readPin(project.root, name);
    if (earlier.url !== url || earlier.file !== copy.pin.file) {
      const message = `${SHARED_FOLDER}/${name} already holds \`${earlier.file}\` of ${earlier.url}`;
      throw new UserError(message, 'choose another folder with `--name`');
    }
  }
  const entry = `./${SHARED_FOLDER}/${name}/${copy.pin.file}`;
  await adopt(project, [copy], options, (text) => {
    const own = parseSound(text, teamPolicyOf(project));
    const isExtended = own.extends.some((each) => extendedFile(each.name, own) === join(project.root, entry));
    return isExtended ? text : appendExtends(text, entry);
  });
}

async function update(wanted: string[], options: Options): Promise<void> {
  const project = projectHere();
  const { root } = project;
  const names = sharedNames(root);
  if (names.length === 0) throw new UserError('this project has no shared policy', 'add one with `afk policy add URL`');
  // Everything is fetched before anything is written.
  const copies = (wanted.length > 0 ? wanted : names).map(splitRef).map(([name, ref]) => {
    if (!names.includes(name))
      throw new UserError(`there is no shared policy \`${name}\``, `this project has ${names.join(', ')}`);
    const pin = readPin(root, name);
    return fetchShared(name, { ...pin, ref: ref ?? pin.ref }, root, process.env);
  });
  const changed = copies.filter((copy) => !isSaved(root, copy));
  if (changed.length > 0) await adopt(project, changed, options);
  else if (options.json) printJson({ policies: [], changes: [], calls: [], unproven: [], written: false });
  else print(...copies.map((copy) => `${headline(copy)} is up to date`));
}

export function addCommand(): Command {
  return new Command('add')
    .description('copy a policy from a git repository, pinned to a commit, and extend it')
    .argument('<url>', "the repository's address or path, with an optional #branch, #tag or #commit")
    .option('--file <path>', 'the policy in that repository (default: afk.policy.yaml)')
    .option('--name <name>', `its folder in ${SHARED_FOLDER} (default: the repository's name)`)
    .option('-y, --yes', 'do not ask')
    .option('--json', 'print the changes as JSON; with --yes, also write them')
    .addHelpText('after', examples('afk policy add git@github.com:acme/policy.git#v1'))
    .action(add);
}

export function updateCommand(): Command {
  return new Command('update')
    .description('fetch the shared policies again, and show which verdicts change before writing')
    .argument('[names...]', 'only these; name#ref moves one to another branch, tag or commit')
    .option('-y, --yes', 'do not ask')
    .option('--json', 'print the changes as JSON; with --yes, also write them')
    .addHelpText('after', examples('afk policy update', 'afk policy update policy#v2 --yes'))
    .action(update);
}
