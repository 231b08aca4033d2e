import { posix } from 'node:path';
import type { Arguments, Value } from './arguments.ts';
import { type RunEffect, UNKNOWN } from './effect.ts';
import { localFileOf, recordFetch } from './fetch-effects.ts';
import { ANYWHERE_BELOW, kindAt, recordFile, resolvePath } from './file-effects.ts';
import type { Invocation } from './inner-commands.ts';
import { pathBelow } from './paths.ts';
import type { Origin } from './trace.ts';

/** `host:path`, as scp and rsync spell a file on another machine. A drive letter is not a host. */
const REMOTE = /^(?:[^/@:]+@)?([^/:]{2,}):/;

/** The reads, writes, deletes and fetches that a command's arguments name. */
export function recordPathArguments(parsed: Arguments, { globbed, input, cwd: start }: Invocation & { cwd: string }, run: RunEffect, origin: Origin): void {
  const { usage, values } = parsed;
  const { trace, cwd } = origin;
  for (const value of values) {
    if (value.text === '-') continue;
    // An archive is named from where the command starts, whichever folder it then works in.
    if (value.role === 'archive') recordFile(usage.packs ? 'write' : 'read', value.text, false, { ...origin, cwd: start });
    else recordValue(value, parsed, globbed.has(value.text), origin);
  }
  if (usage.unpacks) recordFile('write', '.', true, origin);
  for (const path of usage.writes ?? []) recordFile('write', path.replace(/^~/, () => trace.world.home), false, origin);
  if (usage.builds && pathBelow(trace.world.root, cwd) === undefined) recordFile('write', '.', false, origin);
  const targets = run.program === 'mkdir' || run.program === 'tee' ? run.operands : [];
  for (const path of targets.map((target) => resolvePath(target, cwd, trace))) {
    if (run.program === 'tee') trace.written.set(path, input?.from === 'file' ? UNKNOWN : (input?.text ?? UNKNOWN));
    else if (!path.includes(UNKNOWN)) trace.created.add(path);
  }
}

function recordValue({ role, text, operand }: Value, parsed: Arguments, fromGlob: boolean, origin: Origin): void {
  const { trace, cwd } = origin;
  const kind = (): string | undefined => kindAt(resolvePath(text, cwd, trace), trace);
  const deep = (): boolean => operand === true && parsed.usage.recursive === true && kind() !== 'file';
  switch (role) {
    case 'read':
      if (operand && parsed.usage.edits) recordFile('write', text, false, origin);
      return recordFile('read', text, deep(), origin);
    case 'named-read':
    case 'code-file':
    case 'link':
      return recordFile('read', text, false, origin);
    case 'list': {
      // Seeing that a file exists shows nothing of it; a folder gives away its names.
      const outside = pathBelow(trace.world.root, resolvePath(text, cwd, trace)) === undefined;
      const found = kind();
      return found === 'folder' || (!found && outside) ? recordFile('read', text, false, origin) : undefined;
    }
    case 'edit':
      recordFile('read', text, false, origin);
      return recordFile('write', text, deep(), origin);
    case 'write':
      return recordFile('write', text, deep(), origin);
    case 'delete':
      return recordFile('delete', text, fromGlob || deep(), origin);
    case 'move':
      recordFile('read', text, false, origin);
      return recordFile('delete', text, kind() === 'folder' || text.endsWith('/'), origin);
    case 'destination':
    case 'target-folder':
      return recordDestination(text, role === 'target-folder' || kind() === 'folder', parsed, origin);
    case 'filter':
      return text[0] === '!' ? undefined : recordFile('read', text.replace(/^\*\*\//, ''), false, origin);
    case 'revision':
      return recordFile('read', text.replace(/^:[!^(].*|^[^:]*:(?:\d:)?/s, ''), false, origin);
    case 'data':
      return recordFile('read', /^(?:[^=@]*=?@|[^=]*=<)([^;]+)/s.exec(text)?.[1]?.replace(/^-$/, '') ?? '', false, origin);
    case 'url': {
      const file = localFileOf(text);
      if (parsed.usage.downloads) recordFile('write', /[^/]\/([^/?#]+)(?:[?#]|$)/.exec(text)?.[1] ?? 'index.html', false, origin);
      return file === undefined ? recordFetch(text, origin) : recordFile('read', file, false, origin);
    }
    case 'host':
      // An operand is a host only in the form of a URL or a connection string; otherwise it names a database.
      if (operand && !/:\/\/|host=|\0/.test(text)) return undefined;
      return text[0] === '/' ? undefined : recordFetch(/host=([^\s&]+)/.exec(text)?.[1] ?? text, origin);
    default:
      return undefined;
  }
}

function recordDestination(target: string, isFolder: boolean, { usage, values }: Arguments, origin: Origin): void {
  const { trace, cwd } = origin;
  const sources = values.filter(({ role, operand }) => operand && role !== 'destination');
  const remote = REMOTE.exec(target)?.[1];
  if (remote && usage.runs === 'elsewhere') return recordFetch(`ssh://${remote}`, origin);
  const into = isFolder || target.endsWith('/') || sources.length > 1;
  for (const { role, text } of sources) {
    const name = text.includes(ANYWHERE_BELOW) ? posix.basename(text).replaceAll('*', '_') : posix.basename(text);
    const path = into ? `${target}/${name}` : target;
    const source = resolvePath(text, cwd, trace);
    const kind = kindAt(source, trace);
    const held = trace.written.get(source);
    recordFile('write', path, kind === 'folder' || (usage.recursive === true && kind !== 'file'), origin);
    const resolved = resolvePath(path, cwd, trace);
    if (held !== undefined) trace.written.set(resolved, held);
    if (role === 'link') trace.links.set(resolved, resolvePath(text, posix.dirname(resolved), trace));
  }
}
