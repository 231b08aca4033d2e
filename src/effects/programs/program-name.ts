import { posix } from 'node:path';
import { resolvePath } from '../file-effects.ts';
import { pathBelow } from '../paths.ts';
import type { Site, Trace } from '../trace.ts';
import { pathInProject } from '../world.ts';
import { entryOf, type Program, shippedProgram } from './program.ts';

const SYSTEM_FOLDER =
  /^(?:(?:\/usr(?:\/local)?|\/opt\/(?:homebrew|local)|\/usr\/local\/go|\/snap|\/mingw64|\/home\/linuxbrew\/\.linuxbrew)?\/s?bin|\/[a-z]\/windows\/system32|\/[a-z]\/program files\/(?:git\/(?:usr\/bin|bin|cmd)|nodejs|go\/bin|dotnet))$/i;
const USER_TOOLS =
  /^(?:go|\.local|\.cargo|\.bun|\.deno|\.volta|\.nvm\/versions\/node\/[^/]+)\/bin$|^\.(?:pyenv|rbenv|asdf)\/shims$|^\.dotnet(?:\/tools)?$/;
const PROJECT_TOOLS = /(?:^|\/)(?:node_modules\/\.bin|\.?v?env[\w.-]*\/(?:bin|Scripts)|vendor\/bin)$/;

/** afk's own executables, which the guard has to recognise however they are started. */
const OWN_EXECUTABLE = /^((?:claude-)?afk)\.[cm]?js$/;

export function describedProgram(program: string, { teamPrograms }: Pick<Trace, 'teamPrograms'>): Program | undefined {
  const unversioned = program.replace(/-?[\d.]+$/, '');
  const shipped = shippedProgram(program);
  if (shipped && !shipped.replaceable) return shipped;
  return (
    entryOf(teamPrograms, program) ?? shipped ?? (unversioned === program ? undefined : shippedProgram(unversioned))
  );
}

/** See `RunEffect` for the two names. `path` is set when the word names a file. */
export function nameProgram(word: string, { trace, cwd }: Site): { program: string; name: string; path?: string } {
  const { platform, home } = trace.world;
  const path =
    word.includes('/') || (platform === 'win32' && word.includes('\\')) ? resolvePath(word, cwd, trace) : undefined;
  const file = path === undefined ? word : posix.basename(path);
  let program = file.replace(platform === 'win32' ? /\.(?:exe|cmd|bat)$/i : /\.exe$/, '').replace(OWN_EXECUTABLE, '$1');
  // Where the file system ignores case, `RM` starts rm.
  if (platform !== 'linux' && describedProgram(program.toLowerCase(), trace)) program = program.toLowerCase();
  if (path === undefined) return { program, name: program };
  const folder = posix.dirname(path);
  const inProject = pathInProject(path, trace.world);
  const installed =
    SYSTEM_FOLDER.test(folder) ||
    USER_TOOLS.test(pathBelow(home, folder) ?? '') ||
    PROJECT_TOOLS.test(pathInProject(folder, trace.world) ?? '');
  return { program, path, name: installed ? program : inProject ? `./${inProject}` : path };
}
