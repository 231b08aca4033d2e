import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parse } from 'yaml';
import * as z from 'zod';
import type { Program } from '../src/effects/programs/program.ts';
import { PROGRAMS_FILE } from '../src/effects/programs/program.ts';
import { shippedProgramsSchema } from '../src/policy/syntax/program-schema.ts';
import { tableBytes } from '../src/text/stored-table.ts';

const FOLDER = 'policies/programs';

/** A policy may describe any other program itself. Stored policies may already do so, so this list must not grow. */
const FIXED = 'fixed-names.txt';

export function buildPrograms(): void {
  const table = new Map<string, Program>();
  // Each subcommand is an entry of its own: parsing all of git's would slow every `git status`.
  const add = (name: string, { commands, ...program }: Program): void => {
    table.set(name, commands ? { ...program, commands: `${name}/` } : program);
    for (const [word, inner] of Object.entries(commands ?? {})) add(`${name}/${word}`, inner);
  };
  const fixed = new Set(readFileSync(join(FOLDER, FIXED), 'utf8').replace(/^#.*/gm, '').split(/\s+/));
  const files = readdirSync(FOLDER, { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith('.yaml'));
  for (const file of files.sort()) {
    const result = shippedProgramsSchema.safeParse(parse(readFileSync(join(FOLDER, file), 'utf8')));
    if (!result.success) throw new Error(`${FOLDER}/${file}\n${z.prettifyError(result.error)}`);
    for (const [name, program] of Object.entries(result.data)) {
      if (table.has(name)) throw new Error(`${FOLDER}/${file}: \`${name}\` is described twice`);
      add(name, fixed.has(name) ? program : { ...program, replaceable: true });
    }
  }
  mkdirSync(dirname(PROGRAMS_FILE), { recursive: true });
  writeFileSync(PROGRAMS_FILE, tableBytes(table));
}
