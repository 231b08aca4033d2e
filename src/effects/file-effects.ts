import { posix } from 'node:path';
import { type FileEffect, UNKNOWN } from '../core/effect.ts';
import { wordSet } from '../text/word-set.ts';
import { escapeGlob, expandGlob } from './bash/glob.ts';
import { attempt, LIMITS } from './bash/limits.ts';
import { ANYWHERE_BELOW, type Disk, type Redirection } from './bash/listener.ts';
import { TEMP_IF_SET } from './bash/parameters.ts';
import { branchAt, workingTreeOf } from './branches.ts';
import { recordFetch } from './fetch-effects.ts';
import { replacesOutput } from './loss/replaces-output.ts';
import { canonicalPath, folderOf, LONGEST_PATH, pathBelow } from './paths.ts';
import { record, recordOpaque, type Site, type Trace } from './trace.ts';

const STREAM = /^\/dev\/(?:null|zero|u?random|stdin|stdout|stderr|tty|fd\/\d+)$/;
const SOCKET = /^\/dev\/(tcp|udp)\/([^/]+)\/(.+)$/;

/** Canonical as far as it is known: `..` must not cancel a stretch that could be anything. */
export function resolvePath(path: string, cwd: string, { world }: Trace): string {
  const absolute =
    path[0] === '/' || path[0] === UNKNOWN || (world.platform === 'win32' && /^(?:[a-z]:|\\)/i.test(path));
  const joined = absolute ? path : `${cwd === '/' ? '' : cwd}/${path}`;
  const unknown = joined.indexOf(UNKNOWN);
  if (unknown < 0) return canonicalPath(joined, '/', world.platform);
  const cut = joined.lastIndexOf('/', unknown);
  const rest = joined.slice(cut + 1).replace(/\/\.(?=\/|$)/g, '');
  if (cut < 0) return rest;
  return `${canonicalPath(joined.slice(0, cut + 1), '/', world.platform).replace(/\/$/, '')}/${rest}`;
}

/** What a file will hold at this point of the call. Undefined if there is no such file. */
export function textOf(path: string, { world, written, earlierTexts }: Trace): string | undefined {
  if (path.includes(UNKNOWN) || path.startsWith('/dev/') || earlierTexts.get(path)?.size) return UNKNOWN;
  if (written.has(path)) return written.get(path) ?? UNKNOWN;
  return world.files.kindOf(path) === 'file' ? (world.files.read?.(path)?.toString() ?? UNKNOWN) : undefined;
}

export function kindAt(path: string, { world, created, written }: Trace): 'file' | 'folder' | undefined {
  if (path.includes(UNKNOWN)) return undefined;
  const isFile = written.get(path) !== undefined;
  return world.files.kindOf(path) ?? (created.has(path) ? 'folder' : isFile ? 'file' : undefined);
}

/** What is at a path as a command gives it, which may be relative. */
export function kindOf(path: string, { cwd, trace }: Pick<Site, 'cwd' | 'trace'>): 'file' | 'folder' | undefined {
  return kindAt(resolvePath(path, cwd, trace), trace);
}

export function diskOf(trace: Trace): Disk {
  return {
    resolve: (path, cwd) => resolvePath(path, cwd, trace),
    list: (folder) => (folder.includes(UNKNOWN) ? [] : trace.world.files.list(folder)),
    exists: (path) => kindAt(path, trace) !== undefined,
    canEnter: (folder) =>
      trace.created.has(folder) ||
      (kindAt(folder, trace) === 'folder' && trace.deleted.every((gone) => pathBelow(gone, folder) === undefined)),
  };
}

function followLinks(path: string, trace: Trace): string {
  if (path.length > LONGEST_PATH) return path;
  const unknown = path.indexOf(UNKNOWN);
  if (unknown >= 0) {
    const cut = path.lastIndexOf('/', unknown);
    return cut > 0 ? followLinks(path.slice(0, cut), trace) + path.slice(cut) : path;
  }
  for (const [link, target] of trace.links) {
    const below = pathBelow(link, path);
    if (below === undefined) continue;
    const linked = resolvePath(below || '.', target, trace);
    return linked.includes(UNKNOWN) ? linked : trace.world.files.realPath(linked);
  }
  return trace.world.files.realPath(path);
}

function realPathOf(
  spelled: string,
  path: string,
  kind: FileEffect['kind'],
  { cwd, trace }: Pick<Site, 'cwd' | 'trace'>,
): string {
  // The system follows a link before it applies the `..` after it.
  const up = !spelled.includes('..') || path.includes(UNKNOWN) ? null : /^(.*?)(?:^|\/)\.\.(?:\/(.*))?$/s.exec(spelled);
  if (up && spelled.length <= LONGEST_PATH) {
    const start = spelled[0] === '/' && !up[1] ? '/' : resolvePath(up[1] || '.', cwd, trace);
    const [folder, rest] = [posix.dirname(followLinks(start, trace)), up[2]?.replace(/^\/+/, '') || '.'];
    return realPathOf(rest, resolvePath(rest, folder, trace), kind, { trace, cwd: folder });
  }
  // Deleting a link leaves its target alone.
  if (kind !== 'delete' || /(?:^|\/)\.?$/.test(spelled) || path.includes(UNKNOWN)) return followLinks(path, trace);
  return canonicalPath(posix.basename(path), followLinks(posix.dirname(path), trace), 'linux');
}

/** How a write treats what was there. */
type Overwrite = Pick<FileEffect, 'replaces' | 'source' | 'text' | 'edits'>;

export function recordFile(
  kind: FileEffect['kind'],
  spelled: string,
  recursive: boolean,
  site: Site,
  overwrite?: Overwrite,
): void {
  if (spelled === '') return;
  // Outside Windows `$TEMP` is often unset, and then `$TEMP/etc` is `/etc`.
  if (spelled.startsWith(`${TEMP_IF_SET}/`) && site.trace.world.platform !== 'win32') {
    const ifUnset = spelled.slice(TEMP_IF_SET.length);
    if (kindAt(`/${ifUnset.split('/')[1]}`, site.trace)) recordFile(kind, ifUnset, recursive, site);
  }
  const path = resolvePath(spelled, site.cwd, site.trace);
  const isDevice = path.startsWith('/dev/');
  if (isDevice && STREAM.test(path) && kind !== 'delete') return;
  const socket = isDevice && SOCKET.exec(path);
  if (socket) recordFetch(`${socket[1]}://${socket[2]}:${socket[3]}`, site);
  if (path.includes(ANYWHERE_BELOW)) recordSearchResults(kind, path, site);
  else recordPath(kind, path, realPathOf(spelled, path, kind, site), recursive, site, overwrite);
}

export function recordRedirect({ kind, path, text: output, appends }: Redirection, site: Site): void {
  const text = output ?? UNKNOWN;
  const { written, earlierTexts } = site.trace;
  const file = resolvePath(path, site.cwd, site.trace);
  const kept = appends ? (written.get(file) ?? `${UNKNOWN}\n`) : '';
  const others = appends ? [...(earlierTexts.get(file) ?? [])] : [];
  recordFile(kind, path, false, site, {
    replaces: kind === 'write' && !appends ? true : undefined,
    text: appends && output !== undefined ? `${UNKNOWN}\n${output}` : output,
  });
  if (kind !== 'write') return;
  written.set(file, kept.length > LIMITS.length.most ? UNKNOWN : kept + text);
  // Appending keeps whichever text was there.
  if (appends) earlierTexts.set(file, new Set(others));
}

/** These programs can empty any file that they write. Most others format a file, or only create it. */
const MAY_REPLACE = wordSet(
  'tee sponge dd curl wget sort uniq shuf iconv tar gtar bsdtar unzip sed gsed awk gawk perl ruby sd yq xxd json.tool ' +
    'ffmpeg magick convert mogrify sips pdftotext jupyter nbstripout papermill',
);

/** A write that may not happen may leave the file as it was. */
function noteWrite(path: string, { trace, conditional }: Site): void {
  const { written, earlierTexts, built, world } = trace;
  if (!conditional) earlierTexts.delete(path);
  else if (written.has(path) || world.files.kindOf(path)) {
    earlierTexts.set(path, (earlierTexts.get(path) ?? new Set<string | undefined>()).add(written.get(path)));
  }
  written.set(path, undefined);
  built.delete(path);
}

function recordPath(
  kind: FileEffect['kind'],
  path: string,
  realPath: string,
  recursive: boolean,
  site: Site,
  overwrite?: Overwrite,
): void {
  const { trace } = site;
  trace.budget.steps++;
  if (kind === 'write' && site.cause?.program !== 'chmod') noteWrite(path, site);
  if (kind === 'delete') {
    trace.deleted.push(path);
    trace.created.delete(path);
  }
  // A file is on the branch of its own working tree, wherever the command runs.
  const folder = recursive ? realPath : folderOf(realPath);
  const inTree =
    !folder.includes(UNKNOWN) && folder.length <= LONGEST_PATH && workingTreeOf(folder, site) !== undefined;
  const branch = inTree ? branchAt(folder, site) : site.branch;
  const { cause } = site;
  const replaces = (kind === 'write' && cause && MAY_REPLACE.has(cause.program) && replacesOutput(cause)) || undefined;
  record(
    { kind, path, realPath, recursive, replaces, ...overwrite },
    branch === site.branch ? site : { ...site, branch },
  );
}

/** What `find` hands on: the pattern itself, so that it is judged even where nothing matches yet, and its matches. */
function recordSearchResults(kind: FileEffect['kind'], path: string, site: Site): void {
  const { trace } = site;
  const cut = path.indexOf(ANYWHERE_BELOW);
  const [folder, name] = [path.slice(0, cut) || '/', path.slice(cut + ANYWHERE_BELOW.length)];
  const add = (found: string, recursive: boolean): void =>
    recordPath(kind, found, followLinks(found, trace), recursive, site);
  if (name === '*' || kind === 'read') add(folder, true);
  if (name === '*') return;
  add(path, kind === 'delete');
  if (kind === 'read' || path.includes(UNKNOWN)) return;
  const pattern = escapeGlob(folder) + ANYWHERE_BELOW + name;
  attempt(
    () => {
      const reach = { disk: diskOf(trace), budget: trace.budget };
      for (const found of expandGlob(pattern, '/', reach, true)) add(found, kind === 'delete');
    },
    (reason) => recordOpaque(reason, site),
  );
}
