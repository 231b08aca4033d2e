import { posix } from 'node:path';
import { hasFlag, type RunEffect, UNKNOWN } from '../../core/effect.ts';
import { ANYWHERE_BELOW, type Input } from '../bash/listener.ts';
import { onlyShowsPage } from '../context/page-request.ts';
import { localFileOf, recordFetch } from '../fetch-effects.ts';
import { kindAt, kindOf, recordFile, resolvePath } from '../file-effects.ts';
import { pathBelow } from '../paths.ts';
import type { Site } from '../trace.ts';
import { pathInProject } from '../world.ts';
import type { Arguments, Value } from './arguments.ts';
import type { Invocation } from './inner-step.ts';

/** `host:path`, as scp and rsync spell a file on another machine. A drive letter is not a host. */
const REMOTE = /^(?:[^/@:]+@)?([^/:]{2,}):/;

/** The path in `type=local,dest=PATH`, `html:PATH` or `link=PATH`. */
const NAMED_PATH = /(?:(?:^|,)dest=|^[\w-]{2,}:|^(?!type=)[\w-]+=)([^,]+)/;

/** What a path that is not on the disk is taken for. */
const FILE_NAME = /[^./]\.(?:[cm]?[jt]sx?|json|lockb?|ya?ml|toml|md|txt|py|go|rs|rb|java|cs|sh|s?css|html|zip|gz)$/;

/** Programs, libraries and profiles, which every build or test run writes again. */
const COMPILED = /(?:^|\/)[^./]+$|\.(?:exe|out|[oa]|so|dylib|dll|wasm|jar|bin|elf|hex|test|p?prof)$/;

/** The reads, writes, deletes and fetches that a command's arguments name. `start` is the folder that it starts in. */
export function recordPathArguments(
  parsed: Arguments,
  { globbed, input }: Invocation,
  run: RunEffect,
  site: Site,
  start: string,
): void {
  const { usage, values } = parsed;
  const { trace, cwd } = site;
  for (const value of values) {
    if (value.text === '-') continue;
    // An archive is named from where the command starts, whichever folder it then works in.
    if (value.role === 'archive')
      recordFile(usage.packs ? 'write' : 'read', value.text, false, { ...site, cwd: start });
    else recordValue(value, parsed, globbed.get(value.text), site);
  }
  if (usage.unpacks) recordFile('write', '.', true, site);
  for (const path of usage.shows ?? []) {
    if (kindOf(path, site) === 'file') recordFile('read', path, false, site);
  }
  const onlyLists = run.program === 'git' && run.words.length === 1 && ['branch', 'tag'].includes(run.words[0] ?? '');
  // A script of the project may change its working folder too.
  const changesFolder = (usage.builds && !onlyLists) || run.name.startsWith('./');
  if (changesFolder && pathInProject(cwd, trace.world) === undefined) recordFile('write', '.', false, site);
  else if (usage.builds) noteBuilt(values, run, site);
  if (run.program === 'mkdir' || run.program === 'tee') noteMade(run, input, site);
}

/** A program that is compiled from the project's sources alone is the project's own, wherever it is put. */
function noteBuilt(values: Value[], { args }: RunEffect, { cwd, trace }: Site): void {
  const output = values.find(({ role, operand }) => role === 'write' && !operand)?.text;
  if (output === undefined) return;
  const isOwn = (arg: string): boolean => pathInProject(resolvePath(arg, cwd, trace), trace.world) !== undefined;
  if (args.every((arg) => arg === output || isOwn(arg))) trace.built.add(resolvePath(output, cwd, trace));
}

function noteMade({ program, operands }: RunEffect, input: Input | undefined, { cwd, trace }: Site): void {
  for (const path of operands.map((operand) => resolvePath(operand, cwd, trace))) {
    if (program === 'tee') trace.written.set(path, input && input.from !== 'file' ? input.text : UNKNOWN);
    else if (!path.includes(UNKNOWN)) trace.created.add(path);
  }
}

function recordValue({ role, text, operand }: Value, parsed: Arguments, glob: string | undefined, site: Site): void {
  const { usage } = parsed;
  const { trace, cwd } = site;
  const kind = (): string | undefined => kindOf(text, site);
  const mayBeFolder = (): boolean => (kind() ?? (FILE_NAME.test(text) ? 'file' : 'folder')) === 'folder';
  const deep = (): boolean => operand === true && usage.recursive === true && mayBeFolder();
  // Formatting a folder reaches what is in it. Formatting the whole project is just a write of the project.
  const isSubfolder = (): boolean =>
    kind() === 'folder' && pathInProject(resolvePath(text, cwd, trace), trace.world) !== '';
  // An option that deletes, such as pytest's `--basetemp`, takes a whole folder.
  const wipesFolder = (): boolean => !operand && kind() === 'folder';
  // Brackets that match nothing are part of one name, as in `app/[id]/page.tsx`.
  const isPattern = glob !== undefined && (glob !== text || text.includes('?'));
  const read = (path: string | undefined): void => recordFile('read', path ?? '', false, site);
  switch (role) {
    case 'read':
      recordFile('read', text, deep(), site);
      // To a formatter, `**/*` is the same as the project's folder.
      if (operand && usage.edits)
        recordFile('write', usage.builds && text === '**/*' ? '.' : text, isSubfolder(), site);
      break;
    case 'named-read':
    case 'code-file':
    case 'link':
      read(text);
      break;
    case 'list': {
      // Seeing that a file exists shows nothing of it; a folder gives away its names.
      const outside = pathInProject(resolvePath(text, cwd, trace), trace.world) === undefined;
      if ((kind() ?? (outside && !text.endsWith('/.env*') ? 'folder' : 'file')) === 'folder') read(text);
      break;
    }
    case 'edit':
      read(text);
      recordFile('write', text, deep() || isSubfolder(), site);
      break;
    case 'write': {
      // An operand may only be touched or created, but an option names an output.
      const replaces = !operand && !COMPILED.test(text) && kind() === 'file';
      recordFile('write', text, deep(), site, replaces ? { replaces } : undefined);
      break;
    }
    case 'delete':
      // A star that the shell left alone may be expanded by the program, as `git rm` does.
      recordFile('delete', text, isPattern || text.includes('*') || deep() || wipesFolder(), site);
      recordEmptied(text, glob, site);
      break;
    case 'move':
      read(text);
      recordFile('delete', text, (kind() ?? (/\/$|^[a-z]+$/.test(text) ? 'folder' : 'file')) === 'folder', site);
      recordEmptied(text, glob, site);
      break;
    case 'destination':
    case 'target-folder':
      recordDestination(text, role === 'target-folder' || kind() === 'folder', parsed, site);
      break;
    case 'named-write':
      recordFile('write', NAMED_PATH.exec(text)?.[1] ?? '', false, site);
      break;
    case 'project':
      if (usage.builds) recordOtherProject(text, !operand, site);
      break;
    case 'task': {
      // `make -f PATH` and `go run PATH` name what to build. Later operands may be the task's own arguments.
      const isFirst = parsed.values.find((value) => value.operand)?.text === text && !parsed.flags.includes('--');
      if (usage.builds && (!operand || isFirst)) recordOtherProject(text, false, site);
      break;
    }
    case 'filter':
      if (text[0] !== '!') read(text.replace(/^\*\*\//, ''));
      break;
    case 'jq':
      // yq takes a file in place of its filter.
      if (/^[\w~./-]*(?:\w\/|\/\.)[\w./-]*$|^\w[\w.-]*\.(?:ya?ml|json|toml)$/.test(text)) read(text);
      break;
    case 'revision':
      read(text.replace(/^:[!^(].*|^[^:]*:(?:\d:)?/s, ''));
      break;
    case 'data':
      read(/^(?:[^=@]*=?@|[^=]*=<)(?!-$)([^;]+)/s.exec(text)?.[1]);
      break;
    case 'url':
      recordUrl(text, usage.downloads === true, site);
      break;
    case 'host':
      if (text[0] !== '/') recordFetch(text, site);
      break;
    case 'database':
      // A plain name is a database on this machine.
      if (/:\/\/[^/]|host=|\0/.test(text)) recordFetch(/host=([^\s&]+)/.exec(text)?.[1] ?? text, site);
      break;
  }
}

/** Building or formatting another project changes it, just as it would after a `cd`. */
function recordOtherProject(text: string, isSurelyPath: boolean, site: Site): void {
  const { trace, cwd } = site;
  const path = resolvePath(text, cwd, trace);
  if (pathInProject(path, trace.world) !== undefined) return;
  // Other words start with a slash too, such as a filter for tests or MSBuild's `/nologo`.
  const isPath = isSurelyPath || text.startsWith('..') || pathBelow(trace.world.home, path) || kindAt(path, trace);
  if (isPath) recordFile('write', text, false, site);
}

/** Emptying a folder with `*` is as good as deleting it. */
function recordEmptied(path: string, glob: string | undefined, site: Site): void {
  if (glob && /^\.?\*$/.test(posix.basename(glob))) recordFile('delete', `${posix.dirname(path)}/`, true, site);
}

function recordUrl(url: string, downloads: boolean, site: Site): void {
  const file = localFileOf(url);
  const readOnly = url.startsWith('https:') && site.cause !== undefined && onlyShowsPage(url, site.cause);
  if (file === undefined) recordFetch(url, site, readOnly ? { readOnly } : undefined);
  else recordFile('read', file, false, site);
  if (downloads) recordFile('write', posix.basename(url.replace(/[?#].*/s, '')), false, site);
}

function recordDestination(target: string, isFolder: boolean, { usage, values, flags }: Arguments, site: Site): void {
  const { trace, cwd } = site;
  const sources = values.filter(({ role, operand }) => operand && role !== 'destination');
  const remote = REMOTE.exec(target)?.[1];
  if (remote && usage.runs === 'elsewhere') {
    recordFetch(`ssh://${remote}`, site);
    return;
  }
  if (sources.length === 0) recordFile('write', target, false, site);
  const into = isFolder || target.endsWith('/') || sources.length > 1;
  const takesNoFolder = hasFlag({ flags }, '-T', '--no-target-directory');
  for (const { role, text } of sources) {
    const name = text.includes(ANYWHERE_BELOW) ? posix.basename(text).replaceAll('*', '_') : posix.basename(text);
    // These put what a folder holds straight into the target.
    const merges = site.cause?.program === 'rsync' ? text.endsWith('/') : takesNoFolder;
    const path = into && !merges ? `${target}/${name}` : target;
    const source = resolvePath(text, cwd, trace);
    const kind = kindAt(source, trace);
    const held = trace.written.get(source);
    const recursive = kind === 'folder' || (usage.recursive === true && kind !== 'file');
    recordFile('write', path, recursive, site, { replaces: true, source });
    const resolved = resolvePath(path, cwd, trace);
    if (held !== undefined) trace.written.set(resolved, held);
    if (role === 'link') trace.links.set(resolved, resolvePath(text, posix.dirname(resolved), trace));
  }
}
