import { type RunEffect, UNKNOWN } from '../../core/effect.ts';
import { recordFile } from '../file-effects.ts';
import type { Arguments } from '../programs/arguments.ts';
import type { Invocation } from '../programs/inner-commands.ts';
import type { Role } from '../programs/program.ts';
import { type Origin, recordImplied, recordOpaque } from '../trace.ts';
import { readAwk } from './awk.ts';
import { readJavaScript } from './javascript.ts';
import { readGraphql, readJq, readOtherCode, readPatch, readPerl } from './one-liners.ts';
import { readPython } from './python.ts';
import type { CodeReading } from './reading.ts';
import { readSed } from './sed.ts';
import { readSql } from './sql.ts';

/** Added to a command's flags when afk has read all of its code, and that only computes, prints and opens named files. */
export const PLAIN_CODE = '--afk-plain';

const READERS: Partial<Record<Role, (code: string) => CodeReading | undefined>> = {
  sed: readSed,
  awk: readAwk,
  jq: readJq,
  sql: readSql,
  graphql: readGraphql,
  python: readPython,
  javascript: readJavaScript,
  perl: readPerl,
  patch: readPatch,
  code: readOtherCode,
  'code-file': () => ({ nature: 'unclear' }),
};

/** An allow of these programs means "as a filter", so a script that does more may not pass under it. */
const FILTERS = new Set<Role>(['sed', 'awk']);

const CANNOT_START_PROGRAMS = new Set<Role>(['jq', 'sql', 'graphql', 'patch']);

/** Returns whether the command was given code. */
export function recordInlineCode(
  { usage, values }: Arguments,
  { input }: Invocation,
  run: RunEffect,
  origin: Origin,
): boolean {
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
  const natures = joined.flatMap(({ role, text }) => recordCode(role, text, origin) ?? []);
  if (natures.length > 0 && natures.every((nature) => nature === 'plain')) run.flags.push(PLAIN_CODE);
  return natures.length > 0;
}

export function recordCode(language: Role, code: string, origin: Origin): CodeReading['nature'] | undefined {
  const hidden = code.trim() === UNKNOWN && !CANNOT_START_PROGRAMS.has(language);
  const reading: CodeReading | undefined = hidden ? { nature: 'acts' } : READERS[language]?.(code);
  if (!reading) return undefined;
  for (const path of reading.reads ?? []) recordFile('read', path, false, origin);
  for (const path of reading.writes ?? []) recordFile('write', path, false, origin);
  for (const name of reading.variables ?? []) recordImplied(name ? ['printenv', name] : ['printenv'], origin);
  if (reading.nature === 'acts') recordImplied(['eval', language], origin);
  if (reading.nature !== 'plain' && FILTERS.has(language)) {
    recordOpaque(`the ${language} script may run commands or write files that afk cannot see`, origin);
  }
  return reading.nature;
}
