import { Command } from 'commander';
import { shortPath } from '../../decide/explain.ts';
import { canonicalPath, hostPlatform, pathBelow } from '../../effects/paths.ts';
import { realFiles } from '../../effects/world.ts';
import { configOrDefaults } from '../../state/config.ts';
import { homeFolder } from '../../state/files.ts';
import { differingFiles, restoreCopy } from '../../state/kept/restore.ts';
import { type KeptCopy, keptCopies, removeExpired } from '../../state/kept/store.ts';
import { clock } from '../../text/duration.ts';
import { plural, visibleLine } from '../../text/visible.ts';
import { UserError } from '../../user-error.ts';
import { confirm, examples, print, printJson, table } from '../output.ts';

interface Options {
  last?: boolean;
  yes?: boolean;
  json?: boolean;
}

const MOST_LISTED = 30;

export function undoCommand(): Command {
  return new Command('undo')
    .description('list the copies that afk kept before calls destroyed files, or restore one')
    .argument('[id]', 'the copy to restore; the start of its id is enough')
    .option('--last', 'restore the newest copy of this project')
    .option('-y, --yes', 'do not ask')
    .option('--json', 'print JSON')
    .addHelpText('after', examples('afk undo', 'afk undo --last', 'afk undo 3f9a12c0 --yes'))
    .action(async (id: string | undefined, options: Options) => {
      if (id !== undefined && options.last) throw new UserError('give an id or `--last`, not both');
      const home = homeFolder();
      const { config } = configOrDefaults(home);
      const copies = keptCopies(home, config);
      if (id !== undefined || options.last)
        return restore(home, id === undefined ? newest(copies) : named(copies, id), options);
      if (options.json) printJson(copies.map(copyJson));
      else print(...listing(copies, home));
      removeExpired(home, config);
    });
}

function canonical(path: string): string {
  return realFiles(hostPlatform).realPath(canonicalPath(path, '/', hostPlatform));
}

function shown(path: string, home: string): string {
  return visibleLine(
    shortPath(path, { platform: hostPlatform, home: canonical(home), root: canonical(process.cwd()) }),
  );
}

function copyJson({ id, time, project, call, files }: KeptCopy): object {
  const bytes = files.reduce((sum, { size }) => sum + size, 0);
  return { id, time, project, call, paths: files.map(({ path }) => path), bytes };
}

function listing(copies: KeptCopy[], home: string): string[] {
  if (copies.length === 0) return ['No copies are kept.'];
  const rows = copies
    .slice(0, MOST_LISTED)
    .map(({ id, time, call, files }) => [
      id,
      clock(Date.parse(time), Date.now()),
      shown(files[0]?.path ?? '', home) + (files.length > 1 ? ` and ${files.length - 1} more` : ''),
      visibleLine(call, 60),
    ]);
  const rest = copies.length - rows.length;
  return [...table(rows), ...(rest > 0 ? [`And ${rest} older. \`afk undo --json\` lists them all.`] : [])];
}

function named(copies: KeptCopy[], id: string): KeptCopy {
  const start = id.trim().toLowerCase();
  const [copy, other] = copies.filter((each) => start !== '' && each.id.startsWith(start));
  if (copy && !other) return copy;
  const problem = copy ? 'more than one copy has an id that starts with' : 'no copy has the id';
  throw new UserError(`${problem} \`${visibleLine(id, 40)}\``, '`afk undo` lists them', 1);
}

/** A call that was denied after its copy was made has changed nothing, so its copy is passed over. */
function newest(copies: KeptCopy[]): KeptCopy {
  const here = canonical(process.cwd());
  const own = copies.filter(({ project }) => pathBelow(canonical(project), here) !== undefined);
  const copy = own.find((each) => each.restoredAt || differingFiles(each).length > 0) ?? own[0];
  if (copy) return copy;
  if (copies.length === 0) throw new UserError('no copies are kept', undefined, 1);
  throw new UserError(
    'no copies are kept for this project',
    '`afk undo` lists the others, and `afk undo ID` restores one',
    1,
  );
}

async function restore(home: string, copy: KeptCopy, { yes, json }: Options): Promise<void> {
  const files = differingFiles(copy);
  if (files.length > 0 && !yes) {
    if (!json)
      print(`Before \`${visibleLine(copy.call)}\`, afk kept:`, ...files.map(({ path }) => `  ${shown(path, home)}`));
    const agreed = json ? undefined : await confirm(`Restore ${plural(files.length, 'file')}?`);
    if (agreed === undefined) throw new UserError('restoring needs a yes', `run \`afk undo ${copy.id} --yes\``);
    if (!agreed) throw new UserError('nothing was restored', undefined, 1);
  }
  const { paths, replaced } = restoreCopy(home, copy);
  if (json) return printJson({ id: copy.id, restored: paths, replaced: replaced?.id ?? null });
  if (paths.length === 0) return print(`The files of ${copy.id} are already as they were kept.`);
  print(
    ...paths.map((path) => `Restored ${shown(path, home)}`),
    ...(replaced ? [`What was there is kept: \`afk undo ${replaced.id}\` brings it back.`] : []),
  );
}
