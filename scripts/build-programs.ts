import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parse } from 'yaml';
import { z } from 'zod';
import type { ProgramTable } from '../src/effects/program.ts';
import { PROGRAMS_FILE, serializePrograms } from '../src/effects/shipped-programs.ts';
import { shippedProgramsSchema } from '../src/policy/program-schema.ts';

const FOLDER = 'policies/programs';

export function buildPrograms(): void {
  const table: ProgramTable = {};
  for (const file of readdirSync(FOLDER).sort()) {
    const result = shippedProgramsSchema.safeParse(parse(readFileSync(join(FOLDER, file), 'utf8'), { merge: true }));
    if (!result.success) throw new Error(`${FOLDER}/${file}\n${z.prettifyError(result.error)}`);
    for (const [name, program] of Object.entries(result.data)) {
      if (Object.hasOwn(table, name)) throw new Error(`${FOLDER}/${file}: \`${name}\` is described twice`);
      table[name] = program;
    }
  }
  mkdirSync(dirname(PROGRAMS_FILE), { recursive: true });
  writeFileSync(PROGRAMS_FILE, serializePrograms(table));
}
