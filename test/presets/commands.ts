import { readFileSync } from 'node:fs';
import { join } from 'node:path';

export function commandsIn(table: 'routine' | 'risky' | 'writes' | 'beyond'): string[] {
  const lines = readFileSync(join(import.meta.dirname, `${table}.txt`), 'utf8').split('\n');
  return lines.filter((line) => line !== '' && line[0] !== '#').map((line) => line.replaceAll('⏎', '\n'));
}
