import { packageRoot } from '../installation.ts';
import { openTable } from '../text/stored-table.ts';
import { entryOf, type Program } from './program.ts';

/** A stored table, so that a call parses only the programs that it uses. */
export const PROGRAMS_FILE: string = `${packageRoot}/dist/programs.bin`;

let lookUp: ((name: string) => unknown) | undefined;

export function shippedProgram(name: string): Program | undefined {
  lookUp ??= openTable(PROGRAMS_FILE);
  return lookUp(name) as Program | undefined;
}

export function subcommandOf({ commands }: Program, name: string): Program | undefined {
  if (typeof commands !== 'string') return entryOf(commands, name);
  return name.includes('/') ? undefined : shippedProgram(commands + name);
}
