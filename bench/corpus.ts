import { readFileSync } from 'node:fs';

/** The commands of the JSON Lines file of `{"command": ...}` that AFK_CORPUS names, if it names one. */
export function corpus(): string[] | undefined {
  const file = process.env.AFK_CORPUS;
  if (!file) return undefined;
  const lines = readFileSync(file, 'utf8').trim().split('\n');
  return lines.map((line) => JSON.parse(line).command);
}
