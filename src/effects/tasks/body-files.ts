import { posix } from 'node:path';
import { UNKNOWN } from '../../core/effect.ts';
import { LIMITS, pastLimit } from '../bash/limits.ts';
import { pathBelow } from '../paths.ts';
import type { Site, Trace } from '../trace.ts';
import { pathInProject } from '../world.ts';
import type { BodyOrigin } from './origin.ts';

const TEMP = /^(?:\/private)?\/(?:tmp|var\/tmp|var\/folders)\/|\/AppData\/Local\/Temp\//i;

/** These change a file's text as they are told. A formatter or a package manager leaves its commands as they were. */
const EDITORS =
  /^(?:g?sed|perl|g?awk|sd|patch|git apply|git am|tee|sponge|jq|yq|python[\d.]*|node|ruby|cp|mv|install|ln|dd|ed)$/;

export function isTemporary(path: string, { world }: Trace): boolean {
  return TEMP.test(path) && pathBelow(world.home, path) === undefined && pathInProject(path, world) === undefined;
}

/** A file as a chain names it. */
export function labelOf(path: string, { world }: Trace): string {
  const inHome = pathBelow(world.home, path);
  return pathInProject(path, world) ?? (inHome === undefined ? path : `~/${inHome}`);
}

export function startOf(path: string, length: number, { world: { files } }: Trace): Buffer | undefined {
  return files.readPart ? files.readPart(path, 0, length) : files.read?.(path);
}

function tidy(text: string): string {
  return text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');
}

/** Undefined if there is no such file, or the world's files cannot be opened. It throws if this one cannot. */
export function diskText(path: string, trace: Trace): string | undefined {
  const { files, bodies } = trace.world;
  if (!files.read || path.includes(UNKNOWN) || files.kindOf(path) !== 'file') return undefined;
  const bytes = startOf(path, LIMITS.body.most + 1, trace);
  if (!bytes) throw new Error(`afk cannot read ${labelOf(path, trace)}`);
  bodies?.add(files.realPath(path));
  if (bytes.length > LIMITS.body.most) throw new Error(pastLimit('body'));
  const isUtf16 = bytes[0] === 0xff && bytes[1] === 0xfe;
  // A shell drops NUL, which must not pass for an unknown value.
  return tidy(bytes.toString(isUtf16 ? 'utf16le' : 'utf8')).replaceAll(UNKNOWN, '');
}

export function textAtHead(path: string, { world: { files }, atHead }: Trace): string | undefined {
  if (!atHead.has(path)) {
    const text = files.committed?.(files.realPath(path));
    atHead.set(path, text === undefined ? undefined : tidy(text));
  }
  return atHead.get(path);
}

/** Each text that a file may hold at this point of the call. `UNKNOWN` stands for one that a program has edited. */
export function textsOf(path: string, trace: Trace): string[] {
  const { written, earlierTexts, effects } = trace;
  const onDisk = (file: string): string[] => [diskText(file, trace) ?? []].flat();
  if (!written.has(path)) return onDisk(path);
  const texts = [written.get(path), ...(earlierTexts.get(path) ?? [])];
  const known = [...new Set(texts)].filter((text) => text !== undefined);
  if (!texts.includes(undefined)) return known;
  if (written.get(path) !== undefined) return [...known, ...onDisk(path)];
  const write = effects.findLast((effect) => effect.kind === 'write' && effect.path === path);
  const writer = write?.cause;
  const source = effects.findLast(
    (effect) =>
      effect.kind === 'read' &&
      effect.cause === writer &&
      (writer?.operands.length === 2 || posix.basename(effect.path) === posix.basename(path)),
  );
  const isCopy = source?.kind === 'read' && /^(?:cp|mv)$/.test(writer?.program ?? '') && !written.has(source.path);
  if (isCopy) return [...known, ...onDisk(source.path)];
  const before = onDisk(path);
  const isEdited =
    before.length > 0 &&
    write?.body !== 'committed' &&
    (!writer || [writer.program, `${writer.program} ${writer.operands[0]}`].some((name) => EDITORS.test(name)));
  return [...known, ...before, ...(isEdited ? [UNKNOWN] : [])];
}

export function editedHere(path: string, trace: Trace): string {
  return `the same call edits ${labelOf(path, trace)} and runs it. Run it in a call of its own`;
}

/** The lines of `text`, counted from 0, that `committed` does not have. Without that, all of them. */
export function newLinesOf(text: string, committed: string | undefined): Set<number> {
  if (text === committed) return new Set();
  const old = new Set(committed?.split('\n').map((line) => line.trim()));
  return new Set(text.split('\n').flatMap((line, index) => (old.has(line.trim()) ? [] : index)));
}

export function chainTo(links: string[], { chain, part }: Site): string[] {
  return [...(chain ?? [part]), ...links];
}

interface Source {
  links: string[];
  text: string;
  /** The same text as it was committed, and the whole of the committed files that it comes from. */
  committed: string | undefined;
  committedFiles: string;
  /** Tells this body from the others that are running. */
  key: string;
}

/** `placesIn` turns this into the site of each command. A reader of another shell's scripts can use both. */
export function originOf({ links, text, committed, committedFiles, key }: Source, site: Site): BodyOrigin {
  const newLines = newLinesOf(text, committed);
  const [call] = site.trace.effects;
  const typed = call?.kind === 'tool' && call.action.kind === 'shell' ? call.action.text : '';
  const added = newLines.size > 0 ? text.split('\n').filter((_, index) => newLines.has(index)) : [];
  const words = [typed, ...added].flatMap((each) => each.split(/[\s"'`;&|()<>=]+/));
  const holds = (word: string): boolean => committedFiles.includes(word);
  const given = new Set([...new Set([...(site.given ?? []), ...words])].filter((word) => !holds(word)));
  return { chain: chainTo(links, site), newLines, given, running: [...(site.running ?? []), key] };
}
