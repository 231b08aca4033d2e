import { posix } from 'node:path';
import { type FileEffect, UNKNOWN } from '../core/effect.ts';
import { escapeGlob, expandGlob } from './bash/glob.ts';
import { ANYWHERE_BELOW, type Disk } from './bash/host.ts';
import { recordFetch } from './fetch-effects.ts';
import { canonicalPath, pathBelow } from './paths.ts';
import { type Origin, record, type Trace } from './trace.ts';

const STREAM = /^\/dev\/(?:null|zero|u?random|stdin|stdout|stderr|tty|fd\/\d+)$/;
const SOCKET = /^\/dev\/(tcp|udp)\/([^/]+)\/(.+)$/;

/** No system accepts a longer path, so nothing is gained by looking for one on the disk. */
const LONGEST_PATH = 4096;

/** Canonical as far as it is known: `..` must not cancel a stretch that could be anything. */
export function resolvePath(path: string, cwd: string, { world }: Trace): string {
  const absolute =
    path[0] === '/' || path[0] === UNKNOWN || (world.platform === 'win32' && /^(?:[a-z]:|\\)/i.test(path));
  const joined = absolute ? path : `${cwd}/${path}`;
  const unknown = joined.indexOf(UNKNOWN);
  if (unknown < 0) return canonicalPath(joined, '/', world.platform);
  const cut = joined.lastIndexOf('/', unknown);
  const rest = joined.slice(cut + 1).replace(/\/\.(?=\/|$)/g, '');
  return cut < 0
    ? rest
    : posix.join(canonicalPath(joined.slice(0, cut + 1), '/', world.platform), UNKNOWN).slice(0, -1) + rest;
}

export function kindAt(path: string, { world, created, written }: Trace): 'file' | 'folder' | undefined {
  if (path.includes(UNKNOWN)) return undefined;
  const isFile = written.get(path) !== undefined;
  return world.files.kindOf(path) ?? (created.has(path) ? 'folder' : isFile ? 'file' : undefined);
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
  { cwd, trace }: Pick<Origin, 'cwd' | 'trace'>,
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
  return posix.join(followLinks(posix.dirname(path), trace), posix.basename(path));
}

export function recordFile(kind: FileEffect['kind'], spelled: string, recursive: boolean, origin: Origin): void {
  if (spelled === '') return;
  const path = resolvePath(spelled, origin.cwd, origin.trace);
  if (STREAM.test(path) && kind !== 'delete') return;
  const socket = SOCKET.exec(path);
  if (socket) recordFetch(`${socket[1]}://${socket[2]}:${socket[3]}`, origin);
  if (path.includes(ANYWHERE_BELOW)) recordSearchResults(kind, path, origin);
  else recordPath(kind, path, realPathOf(spelled, path, kind, origin), recursive, origin);
}

function recordPath(
  kind: FileEffect['kind'],
  path: string,
  realPath: string,
  recursive: boolean,
  origin: Origin,
): void {
  const { trace } = origin;
  if (kind === 'write' && origin.cause?.program !== 'chmod') {
    trace.written.set(path, undefined);
    trace.built.delete(path);
  }
  if (kind === 'delete') {
    trace.deleted.push(path);
    trace.created.delete(path);
  }
  record({ kind, path, realPath, recursive }, `${recursive} ${path}\n${realPath}`, origin);
}

/** What `find` hands on: the pattern itself, so that it is judged even where nothing matches yet, and its matches. */
function recordSearchResults(kind: FileEffect['kind'], path: string, origin: Origin): void {
  const { trace } = origin;
  const cut = path.indexOf(ANYWHERE_BELOW);
  const [folder, name] = [path.slice(0, cut) || '/', path.slice(cut + ANYWHERE_BELOW.length)];
  const add = (found: string, recursive: boolean): void =>
    recordPath(kind, found, followLinks(found, trace), recursive, origin);
  if (name === '*' || kind === 'read') add(folder, true);
  if (name === '*') return;
  add(path, kind === 'delete');
  if (kind === 'read' || path.includes(UNKNOWN)) return;
  for (const found of expandGlob(
    escapeGlob(folder) + ANYWHERE_BELOW + name,
    '/',
    { disk: diskOf(trace), budget: trace.budget },
    true,
  )) {
    add(found, kind === 'delete');
  }
}
