import { UNKNOWN } from '../../core/effect.ts';
import { LIMITS, pastLimit } from '../bash/limits.ts';
import type { Input } from '../bash/listener.ts';
import { recordFetch } from '../fetch-effects.ts';
import { recordFile, resolvePath } from '../file-effects.ts';
import { pathBelow } from '../paths.ts';
import type { Arguments } from '../programs/arguments.ts';
import type { Role } from '../programs/program.ts';
import { recordImplied, recordOpaque, type Site } from '../trace.ts';
import { pathInProject } from '../world.ts';
import { readAwk } from './awk.ts';
import { readJavaScript } from './javascript.ts';
import { readGraphql, readJq, readOtherCode, readPerl } from './one-liners.ts';
import { readPython } from './python.ts';
import type { CodeReading } from './reading.ts';
import { readSed } from './sed.ts';
import { readSql } from './sql.ts';

export interface InlineCode extends CodeReading {
  language: Role;
  /** Why it was not read. */
  unread?: string;
}

const READERS: Partial<Record<Role, (code: string) => CodeReading | undefined>> = {
  sed: readSed,
  awk: readAwk,
  jq: readJq,
  sql: readSql,
  graphql: readGraphql,
  python: readPython,
  javascript: readJavaScript,
  perl: readPerl,
  code: readOtherCode,
  'code-file': () => ({ nature: 'unclear' }),
};

/** An allow of these programs means "as a filter", so a script that does more may not pass under it. */
const FILTERS = new Set<Role>(['sed', 'awk']);

const CANNOT_START_PROGRAMS = new Set<Role>(['jq', 'sql', 'graphql']);

/** The code that a command is given, in its arguments or on its input. */
export function inlineCodeOf({ usage, values }: Arguments, input: Input | undefined): InlineCode[] {
  const pieces = values.filter(({ role }) => READERS[role]).map(({ role, text }) => ({ role, text }));
  const runsFile = values.some(({ role, text }) => (role === 'script' && text !== '-') || role === 'module');
  if (pieces.length === 0 && !runsFile && input && usage.stdin && READERS[usage.stdin]) {
    pieces.push({ role: usage.stdin, text: input.from === 'file' ? UNKNOWN : input.text });
  }
  // sed joins its scripts into one, and a block or a text may span several.
  const sed = pieces.filter(({ role }) => role === 'sed').map(({ text }) => text);
  const joined =
    sed.length > 1
      ? [{ role: 'sed' as const, text: sed.join('\n') }, ...pieces.filter(({ role }) => role !== 'sed')]
      : pieces;
  return joined.flatMap(({ role, text }) => readCode(role, text) ?? []);
}

export function readCode(language: Role, text: string): InlineCode | undefined {
  if (text.length > LIMITS.length.most) return { language, nature: 'unclear', unread: pastLimit('length') };
  const hidden = text.trim() === UNKNOWN && !CANNOT_START_PROGRAMS.has(language);
  const reading: CodeReading | undefined = hidden ? { nature: 'acts' } : READERS[language]?.(text);
  return reading && { ...reading, language };
}

/** Whether the code is plain, or by all that its names say works only on ordinary files of the project or `/tmp`. */
export function isLocalCode({ nature, staysLocal, handedOn = [] }: InlineCode, { cwd, trace }: Site): boolean {
  const isOrdinary = (path: string): boolean => {
    const resolved = resolvePath(path, cwd, trace);
    const below = pathInProject(resolved, trace.world) ?? pathBelow('/tmp', resolved);
    return path[0] !== '~' && below !== undefined && resolved !== '/tmp' && !/(?:^|\/)\./.test(below);
  };
  return nature === 'plain' || (staysLocal === true && handedOn.every(isOrdinary));
}

export function recordCode(code: InlineCode, site: Site): void {
  const { language, nature, unread, reads, writes, fetches, variables } = code;
  for (const url of fetches ?? []) recordFetch(url, site);
  // No shell expands these, but `expanduser` and many libraries do.
  const expanded = (path: string): string => (path.startsWith('~/') ? site.trace.world.home + path.slice(1) : path);
  for (const path of reads ?? []) recordFile('read', expanded(path), false, site);
  for (const path of writes ?? []) recordFile('write', path, false, site, { replaces: true });
  for (const name of variables ?? []) recordImplied({ kind: 'variable', name }, site);
  if (nature === 'acts') recordImplied({ kind: 'code', language }, site);
  if (unread) recordOpaque(unread, site);
  else if (nature !== 'plain' && FILTERS.has(language)) {
    recordOpaque(`the ${language} script may run commands or write files that afk cannot see`, site);
  }
}
