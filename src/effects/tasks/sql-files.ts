import { UNKNOWN } from '../../core/effect.ts';
import type { InlineCode } from '../code/inline-code.ts';
import { readSql } from '../code/sql.ts';
import { resolvePath } from '../file-effects.ts';
import type { Arguments } from '../programs/arguments.ts';
import type { InnerStep, Invocation } from '../programs/inner-step.ts';
import type { Site } from '../trace.ts';
import { chainTo, labelOf, textsOf } from './body-files.ts';
import { lineFinder } from './origin.ts';

/** A client's own command that runs a file. */
const RUNS_FILE = /^[ \t]*(?:\.read|\\i|\\include|source)[ \t]+(["']?)([^\s"';]+)\1;?[ \t]*$/gm;
const COMMENT = /'[^']*'|"[^"]*"|(--[ \t].*|--$|\/\*(?![!+M])(?:(?!\/\*)[\s\S])*?\*\/)/gm;
/** A client's own command, or what only some databases take for a comment. */
const NO_STATEMENT = /^[ \t]*(?:--|#|\\|\.[a-z]).*/gm;
const DESTRUCTIVE = /^(?:drop|truncate|delete|update|alter)\b/i;
/** A file with more is past what a card could show, and the client's own effect still asks. */
const MOST_STATEMENTS = 200;

/**
 * The code of a database client that is given SQL files, and its destructive statements as if each had been given with
 * `-c`. Undefined if it has no file, or one cannot be read: the call is then never plain.
 */
export function sqlFiles(
  { values }: Arguments,
  { words, input }: Invocation,
  site: Site,
): { code: InlineCode[]; steps: InnerStep[] } | undefined {
  const given = values.flatMap(({ role, text }): { file?: string; text: string }[] => {
    if (role === 'code-file') return [{ file: text, text }];
    if (role !== 'sql') return [];
    const onlyRunsFiles = text.replace(RUNS_FILE, '').trim() === '';
    return [{ file: onlyRunsFiles ? filesRunBy(text)[0] : undefined, text }];
  });
  if (input?.from === 'file') given.push({ file: input.text, text: '' });
  if (given.every(({ file }) => file === undefined)) return undefined;
  const code: InlineCode[] = [];
  const steps: InnerStep[] = [];
  // The list grows while it is read, by the files that these run.
  for (const { file, text: inline } of given) {
    const path = file === undefined ? undefined : resolvePath(file, site.cwd, site.trace);
    for (const text of path === undefined ? [inline] : textsOrUnknown(path, site)) {
      const sql = text.replace(COMMENT, (token, comment) => (comment ? token.replace(/[^\n]/g, ' ') : token));
      code.push({ ...readSql(text.includes("\\'") ? text : sql), language: 'sql' });
      for (const other of filesRunBy(text))
        if (!given.some((each) => each.file === other)) given.push({ file: other, text: '' });
      if (path === undefined) continue;
      const statements = sql.replace(NO_STATEMENT, '');
      const lineAt = lineFinder(statements);
      for (const { 0: statement, index } of statements.matchAll(/[^\s;][^;]*/g)) {
        if (!DESTRUCTIVE.test(statement) || steps.length >= MOST_STATEMENTS) continue;
        const part = statement.slice(0, 500).replace(/\s+/g, ' ').trim();
        const chain = chainTo([`${labelOf(path, site.trace)}:${lineAt(index) + 1}`], site);
        const implied = { kind: 'command', words: [...words, '-c', part] } as const;
        steps.push({ kind: 'implied', implied, at: { part, chain, body: site.body ?? 'searched' } });
      }
    }
  }
  return { code, steps };
}

function filesRunBy(sql: string): string[] {
  return Array.from(sql.matchAll(RUNS_FILE), ([, , file = '']) => file);
}

function textsOrUnknown(path: string, { trace }: Site): string[] {
  try {
    const texts = textsOf(path, trace);
    return texts.length > 0 ? texts : [UNKNOWN];
  } catch {
    return [UNKNOWN];
  }
}
