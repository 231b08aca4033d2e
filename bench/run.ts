import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import { print, table } from '../src/cli/output.ts';
import type { Figure } from './measure.ts';

const SUFFIX = '.bench.ts';
const all = readdirSync(import.meta.dirname).flatMap((file) =>
  file.endsWith(SUFFIX) ? file.slice(0, -SUFFIX.length) : [],
);
const wanted = process.argv.slice(2);

print(`Node ${process.version}, ${process.platform} ${process.arch}, ${cpus().length} x ${cpus()[0]?.model}`);
for (const name of wanted.length > 0 ? wanted : all) {
  const { run }: { run(): Promise<Figure[]> } = await import(`./${name}${SUFFIX}`);
  const rows = (await run()).map((figure) => [figure.name, figure.value, figure.goal ? `goal: ${figure.goal}` : '']);
  print('', name, ...table(rows, '  '));
}
