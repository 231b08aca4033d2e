import { readFileSync } from 'node:fs';
import { packageRoot } from '../installation.ts';
import type { Program, ProgramTable } from './program.ts';

export const PROGRAMS_FILE: string = `${packageRoot}/dist/programs.txt`;

let file: Buffer | undefined;
const parsed = new Map<string, Program>();

/** One line a program, so that a call parses only those it uses. A name that shares a description points to it. */
export function serializePrograms(table: ProgramTable): string {
  const firstNames = new Map<Program, string>();
  const lines = Object.entries(table).map(([name, program]) => {
    const line = `\n${name}\t${JSON.stringify(firstNames.get(program) ?? program)}`;
    if (!firstNames.has(program)) firstNames.set(program, name);
    return line;
  });
  return `${lines.join('')}\n`;
}

export function shippedProgram(name: string): Program | undefined {
  const known = parsed.get(name);
  if (known || /\s/.test(name)) return known;
  file ??= readFileSync(PROGRAMS_FILE);
  const start = file.indexOf(`\n${name}\t`);
  if (start < 0) return undefined;
  const entry: Program | string = JSON.parse(
    file.toString('utf8', start + name.length + 2, file.indexOf(10, start + 1)),
  );
  const program = typeof entry === 'string' ? shippedProgram(entry) : entry;
  if (program) parsed.set(name, program);
  return program;
}
