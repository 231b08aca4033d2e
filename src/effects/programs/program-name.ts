import { posix } from 'node:path';
import { UNKNOWN } from '../../core/effect.ts';
import { resolvePath } from '../file-effects.ts';
import { pathBelow } from '../paths.ts';
import type { Site, Trace } from '../trace.ts';
import { pathInProject, type World } from '../world.ts';
import { isInstallerFolder } from './installer-folders.ts';
import { entryOf, type Program, shippedProgram } from './program.ts';

/** afk's own executables, which the guard has to recognise however they are started. */
const OWN_EXECUTABLE = /^((?:claude-)?afk)\.[cm]?js$/;

export function describedProgram(program: string, { teamPrograms }: Pick<Trace, 'teamPrograms'>): Program | undefined {
  const shipped = shippedProgram(program);
  if (shipped && !shipped.replaceable) return shipped;
  const unversioned = program.replace(/-?[\d.]+$/, '');
  return (
    entryOf(teamPrograms, program) ?? shipped ?? (unversioned === program ? undefined : shippedProgram(unversioned))
  );
}

/** Whether a program in this folder is the tool that its name says. */
export function isToolFolder(folder: string, world: World): boolean {
  if (folder.includes(UNKNOWN)) return false;
  const inProject = pathInProject(folder, world);
  if (inProject === undefined) return isInstallerFolder(folder, world.home);
  if (/(?:^|\/)(?:node_modules\/\.bin|\.?v?env[\w.-]*\/(?:bin|Scripts)|vendor\/bin)$/.test(inProject)) return true;
  // Any other folder of a project holds its own programs, unless the session started at HOME or above.
  return pathBelow(world.root, world.home) !== undefined && isInstallerFolder(folder, world.home);
}

/** See `RunEffect` for the two names. `path` is set when the word names a file. */
export function nameProgram(word: string, { trace, cwd }: Site): { program: string; name: string; path?: string } {
  const { platform } = trace.world;
  const path =
    word.includes('/') || (platform === 'win32' && word.includes('\\')) ? resolvePath(word, cwd, trace) : undefined;
  const file = path === undefined ? word : posix.basename(path);
  let program = file.includes('.')
    ? file.replace(/\.(?:exe|cmd|bat|ps1|phar)$/i, '').replace(OWN_EXECUTABLE, '$1')
    : file;
  // Where the file system ignores case, `RM` starts rm.
  if (platform !== 'linux' && describedProgram(program.toLowerCase(), trace)) program = program.toLowerCase();
  if (path === undefined) return { program, name: program };
  const inProject = pathInProject(path, trace.world);
  const installed = isToolFolder(posix.dirname(path), trace.world);
  return { program, path, name: installed ? program : inProject ? `./${inProject}` : path };
}
