import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parse } from 'yaml';
import * as z from 'zod';
import type { Program } from '../src/effects/programs/program.ts';
import { PROGRAMS_FILE } from '../src/effects/programs/program.ts';
import { shippedProgramsSchema } from '../src/policy/syntax/program-schema.ts';
import { tableBytes } from '../src/text/stored-table.ts';

const FOLDER = 'policies/programs';

/** Policies may already describe these programs, and must go on loading. */
const REPLACEABLE = 'replaceable.yaml';

export function buildPrograms(): void {
  const table = new Map<string, Program>();
  // Each subcommand is an entry of its own: parsing all of git's would slow every `git status`.
  const add = (name: string, { commands, ...program }: Program): void => {
    table.set(name, commands ? { ...program, commands: `${name}/` } : program);
    for (const [word, inner] of Object.entries(commands ?? {})) add(`${name}/${word}`, inner);
  };
  for (const file of readdirSync(FOLDER).sort()) {
    const result = shippedProgramsSchema.safeParse(parse(readFileSync(join(FOLDER, file), 'utf8')));
    if (!result.success) throw new Error(`${FOLDER}/${file}\n${z.prettifyError(result.error)}`);
    for (const [name, program] of Object.entries(result.data)) {
      if (table.has(name)) throw new Error(`${FOLDER}/${file}: \`${name}\` is described twice`);
      add(name, file === REPLACEABLE ? { ...program, replaceable: true } : program);
    }
  }
  mkdirSync(dirname(PROGRAMS_FILE), { recursive: true });
  writeFileSync(PROGRAMS_FILE, tableBytes(table));
}
