import { posix } from 'node:path';
import { type FileEffect, UNKNOWN } from '../../core/effect.ts';
import { decodeText } from '../../text/decode-text.ts';
import { LIMITS, pastLimit } from '../bash/limits.ts';
import { pathAndFolders, pathBelow } from '../paths.ts';
import type { Site, Trace } from '../trace.ts';
import { pathInProject } from '../world.ts';
import type { BodyOrigin } from './origin.ts';

/** These change a file's text as they are told. A formatter or a package manager leaves its commands as they were. */
const EDITORS = /^(?:g?sed|perl|g?awk|sd|patch|git apply|git am|tee|sponge|jq|yq|python[\d.]*|node|ruby|dd|ed)$/;

const BETWEEN_WORDS = /[\s"'`;&|()<>=]+/;

const results = new WeakMap<Trace, Map<unknown, Map<string, unknown>>>();

/** Does a job once for each key in a call. A task may start its runner hundreds of times, on the same files. */
export function oncePerCall<Result>(job: unknown, key: string, trace: Trace, work: () => Result): Result {
  const jobs = results.get(trace) ?? new Map<unknown, Map<string, unknown>>();
  const known = jobs.get(job) ?? new Map<string, unknown>();
  results.set(trace, jobs.set(job, known));
  if (!known.has(key)) known.set(key, work());
  return known.get(key) as Result;
}

/** A file's name in an effect's chain: relative to the project or the home folder, if it is in either. */
export function labelOf(path: string, { world }: Trace): string {
  const inHome = pathBelow(world.home, path);
  return pathInProject(path, world) ?? (inHome === undefined ? path : `~/${inHome}`);
}

function startOf(path: string, length: number, { world: { files } }: Trace): Buffer | undefined {
  return files.readPart ? files.readPart(path, 0, length) : files.read?.(path);
}

/** The text of a file's first bytes. Empty if it cannot be read. */
export function textAtStart(path: string, length: number, trace: Trace): string {
  return decodeText(startOf(path, length, trace) ?? Buffer.of());
}

/** Lines end in LF afterwards, whichever system saved the file. A shell drops NUL, which must not pass for an unknown value. */
function tidy(text: string): string {
  return text.replaceAll(text.includes('\n') ? '\r\n' : '\r', '\n').replaceAll(UNKNOWN, '');
}

/** Undefined if there is no such file, or the world's files cannot be opened. It throws if this one cannot. */
export function diskText(path: string, trace: Trace): string | undefined {
  const { files, bodies } = trace.world;
  if (!files.read || path.includes(UNKNOWN) || files.kindOf(path) !== 'file') return undefined;
  return oncePerCall('read', path, trace, () => {
    const bytes = startOf(path, LIMITS.body.most + 1, trace);
    if (!bytes) throw new Error(`afk cannot read ${labelOf(path, trace)}`);
    bodies?.add(files.realPath(path));
    if (bytes.length > LIMITS.body.most) throw new Error(pastLimit('body'));
    return tidy(decodeText(bytes));
  });
}

export function textAtHead(path: string, { world: { files }, atHead }: Trace): string | undefined {
  if (!atHead.has(path)) {
    const text = files.committed?.(files.realPath(path));
    atHead.set(path, text === undefined ? undefined : tidy(text));
  }
  return atHead.get(path);
}

/** The call's last write of a file, or its last copy, move or link of a folder around the file. */
function lastWrite(path: string, { written, links, effects }: Trace): FileEffect | undefined {
  const paths = written.size === 0 ? [] : pathAndFolders(path).filter((each) => written.has(each));
  if (paths.length === 0) return undefined;
  return effects.findLast(
    (effect): effect is FileEffect =>
      effect.kind === 'write' &&
      paths.includes(effect.path) &&
      (effect.path === path || links.has(effect.path) || (effect.recursive && effect.source !== undefined)),
  );
}

/** The file that the call has copied, moved or linked to a path. */
export function copiedFrom(path: string, trace: Trace): string | undefined {
  const write = lastWrite(path, trace);
  return write?.source && posix.join(trace.links.get(write.path) ?? write.source, path.slice(write.path.length));
}

/** Each text that a file may hold at this point of the call. `UNKNOWN` stands for one that a program has edited. */
export function textsOf(path: string, trace: Trace): string[] {
  const { written, earlierTexts } = trace;
  const onDisk = (file: string): string[] => [diskText(file, trace) ?? []].flat();
  const texts = [written.get(path), ...(earlierTexts.get(path) ?? [])];
  const known = [...new Set(texts)].filter((text) => text !== undefined);
  if (written.get(path) !== undefined) return texts.includes(undefined) ? [...known, ...onDisk(path)] : known;

  const source = copiedFrom(path, trace);
  const copied = !source ? [] : written.has(source) ? [written.get(source) ?? UNKNOWN] : onDisk(source);
  const before = onDisk(path);
  // A copy of a folder leaves some files as they were, and any copy may not happen.
  const isReplaced = copied.length > 0 && written.has(path) && !earlierTexts.has(path);
  const isEdited = copied.length === 0 && before.length > 0 && written.has(path) && edits(lastWrite(path, trace));
  return [...known, ...copied, ...(isReplaced ? [] : before), ...(isEdited ? [UNKNOWN] : [])];
}

function edits(write: FileEffect | undefined): boolean {
  if (write?.body === 'committed') return false;
  if (!write?.cause || write.source) return true;
  const { program, operands } = write.cause;
  return EDITORS.test(program) || EDITORS.test(`${program} ${operands[0]}`);
}

export function editedHere(path: string, trace: Trace): string {
  return `the same call edits ${labelOf(path, trace)} and runs it. Run it in a call of its own`;
}

/**
 * The lines of `text`, counted from 0, that `committed` does not have. Without that, all of them. A line is also new if
 * it uses a variable that is no longer set: `rm -r "$OUT"/*` is then another command.
 */
export function newLinesOf(text: string, committed: string | undefined): Set<number> {
  if (text === committed) return new Set();
  const old = new Set(committed?.split('\n').map((line) => line.trim()));
  const [setBefore, setNow] = [committed, text].map((each) => new Set(each?.match(/(?<!\w)\w+(?==)/g)));
  const usesUnset = (line: string): boolean =>
    line.match(/(?<=\$\{?)\w+/g)?.some((name) => setBefore?.has(name) && !setNow?.has(name)) === true;
  return new Set(text.split('\n').flatMap((line, index) => (old.has(line.trim()) && !usesUnset(line) ? [] : index)));
}

export function chainTo(links: string[], { chain, part }: Site): string[] {
  return [...(chain ?? [part]), ...links];
}

interface Source {
  links: string[];
  text: string;
  /** The same text as it was committed. */
  committed: string | undefined;
  /** The files that it comes from. */
  files: string[];
  /** Its positional parameters. */
  args?: string[];
  /** Tells this body from the others that are running. */
  key: string;
}

/** `placesIn` turns this into the site of each command. */
export function originOf({ links, text, committed, files, args = [], key }: Source, site: Site): BodyOrigin {
  const { trace } = site;
  const newLines = newLinesOf(text, committed);
  const [call] = trace.effects;
  const typed = call?.kind === 'tool' && call.action.kind === 'shell' ? call.action.text : '';
  const added = newLines.size > 0 ? text.split('\n').filter((_, index) => newLines.has(index)) : [];
  const wordsIn = (source = ''): Set<string> =>
    oncePerCall('split', source, trace, () => new Set(source.split(BETWEEN_WORDS)));
  const words = new Set([...(site.given ?? []), ...wordsIn(typed), ...added.join(' ').split(BETWEEN_WORDS)]);
  const given = [...words].filter((word) => word && !files.some((file) => wordsIn(textAtHead(file, trace)).has(word)));
  return {
    chain: chainTo(links, site),
    newLines,
    given: new Set(given),
    givenAsParameters: new Set([...given, ...args.filter((arg) => words.has(arg))]),
    running: [...(site.running ?? []), key],
  };
}
