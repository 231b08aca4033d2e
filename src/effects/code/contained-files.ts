import { posix } from 'node:path';
import { type RunEffect, UNKNOWN } from '../../core/effect.ts';
import { attempt } from '../bash/limits.ts';
import type { Input } from '../bash/listener.ts';
import { kindAt, resolvePath, textOf } from '../file-effects.ts';
import type { Arguments } from '../programs/arguments.ts';
import type { Site } from '../trace.ts';
import { pathInProject } from '../world.ts';

/** The files that a patch or an archive would write. `start` is the folder that the command starts in. */
export function containedFiles(
  run: RunEffect,
  parsed: Arguments,
  input: Input | undefined,
  site: Site,
  start: string,
): string[] {
  const { usage, values, flags } = parsed;
  if (usage.stdin === 'patch') return patchedPaths(run, parsed, input, site);
  const keepsPaths = (flag: string): boolean =>
    flag === '--absolute-names' || flag === '-:' || (flag === '-P' && run.program === 'tar');
  if (flags.some(keepsPaths)) return [UNKNOWN];
  if (pathInProject(site.cwd, site.trace.world) === undefined) return [];
  const archive = values.find(({ role }) => role === 'archive')?.text ?? (input?.from === 'file' ? input.text : '-');
  return archivedPaths(archive, { ...site, cwd: start });
}

function patchedPaths(
  { program }: RunEffect,
  { values, flags }: Arguments,
  input: Input | undefined,
  site: Site,
): string[] {
  const looks = /^--(?:check|stat|numstat|summary|dry-run|cached|abort|continue|skip|quit)$/;
  if (flags.some((flag) => looks.test(flag)) && !flags.includes('--apply')) return [];
  // `patch FILE` changes that file, whatever the patch names.
  if (program === 'patch' && values.some(({ role }) => role === 'edit')) return [];
  const named = values.flatMap(({ role, text }) => (role === 'read' && text !== '-' ? text : []));
  const files = named.length === 0 && input?.from === 'file' ? [input.text] : named;
  const texts = files.map((file) => textOf(resolvePath(file, site.cwd, site.trace), site.trace) ?? '');
  if (files.length === 0 && input) texts.push(input.text);
  const strip = Number(flags.map((flag) => /^-p=?(\d+)$/.exec(flag)?.[1]).find(Boolean) ?? 1);
  return texts.flatMap((text) => [...namesInPatch(text, strip), ...(/^\0/m.test(text) ? [UNKNOWN] : [])]);
}

const PATCHED =
  /^--- ([^\t\r\n]+).*\r?\n\+\+\+ ([^\t\r\n]+)|^diff --git ("?a\/.+?) ("?b\/.+)|^(?:rename|copy) to (.+)/gm;

/** The files that a unified diff changes, each without its first `strip` folders. */
function namesInPatch(diff: string, strip: number): string[] {
  return [...diff.matchAll(PATCHED)].flatMap(([, before, after, gitBefore, gitAfter, renamed]) => {
    const named = [before ?? gitBefore, after ?? gitAfter].flatMap((path) =>
      path && path !== '/dev/null' ? path : [],
    );
    const stripped = named.map((path) => path.split('/').slice(strip).join('/') || path);
    // git quotes a name with unusual characters, and escapes them.
    return (renamed ? [renamed] : stripped).map((path) => path.replace(/^"|"$/g, '').replace(/\\.*/, UNKNOWN));
  });
}

/** The files in a zip or tar archive, plain or gzipped. Those of any other archive are unknown. */
function archivedPaths(archive: string, { cwd, trace }: Site): string[] {
  const path = resolvePath(archive, cwd, trace);
  if (archive === '-' || path.includes(UNKNOWN) || trace.written.has(path)) return [UNKNOWN];
  if (kindAt(path, trace) !== 'file') return [];
  const bytes = trace.world.files.read?.(path);
  const names =
    bytes &&
    attempt(
      () => namesInArchive(bytes),
      () => undefined,
    );
  return names?.filter((name) => !name.endsWith('/')).map((name) => posix.join('.', name)) ?? [UNKNOWN];
}

const LARGEST_UNPACKED = 256 * 1024 * 1024;

function namesInArchive(bytes: Buffer): string[] | undefined {
  if (bytes.toString('latin1', 0, 2) === 'PK') return namesInZip(bytes);
  if (bytes[0] !== 0x1f) return namesInTar(bytes);
  // Importing zlib would slow every patch.
  return namesInTar(process.getBuiltinModule('node:zlib').gunzipSync(bytes, { maxOutputLength: LARGEST_UNPACKED }));
}

function namesInZip(zip: Buffer): string[] | undefined {
  const names: string[] = [];
  let at = zip.readUInt32LE(zip.lastIndexOf('PK\x05\x06') + 16);
  while (zip.toString('latin1', at, at + 4) === 'PK\x01\x02') {
    const nameEnd = at + 46 + zip.readUInt16LE(at + 28);
    names.push(zip.toString('utf8', at + 46, nameEnd));
    at = nameEnd + zip.readUInt16LE(at + 30) + zip.readUInt16LE(at + 32);
  }
  return names.length > 0 ? names : undefined;
}

function namesInTar(tar: Buffer): string[] | undefined {
  const field = (from: number, length: number): string =>
    tar.toString('utf8', from, from + length).split('\0')[0] ?? '';
  const names: string[] = [];
  // A name that does not fit in its header comes in an entry of its own, just before.
  let longName: string | undefined;
  for (let at = 0; tar[at]; ) {
    const [size, type] = [Number.parseInt(field(at + 124, 12), 8), field(at + 156, 1)];
    if (!field(at + 257, 6).startsWith('ustar') || !(size >= 0)) return undefined;
    if (type === 'L') longName = field(at + 512, size);
    else if (type === 'x') longName = /^\d+ path=(.*)$/m.exec(field(at + 512, size))?.[1];
    else if (type !== 'g' && type !== 'K') {
      names.push(longName ?? posix.join(field(at + 345, 155), field(at, 100)));
      longName = undefined;
    }
    at += 512 + Math.ceil(size / 512) * 512;
  }
  return names;
}
