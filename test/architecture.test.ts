import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { expect, test } from 'vitest';

/** A folder may import from the lines above its own. */
const STAGES = [
  ['installation.ts', 'user-error.ts', 'text'],
  ['shell'],
  ['effects'],
  ['decide'],
  ['state'],
  ['claude'],
  ['policy'],
  ['approval'],
  ['telegram'],
  ['daemon'],
  ['hook'],
  ['analysis', 'runner', 'doctor'],
  ['cli', 'bin', 'index.ts'],
];

const sources = readdirSync('src', { recursive: true })
  .map((file) => file.replaceAll('\\', '/'))
  .filter((file) => file.endsWith('.ts'))
  .map((file) => {
    const text = readFileSync(`src/${file}`, 'utf8');
    const imports = [...text.matchAll(/(?:from |import\(|require\()'([^']+)'/g)].map(([, name]) => name);
    return { file, folder: file.split('/')[0], imports };
  });

test('imports point one way', () => {
  const stageOf = (folder) => STAGES.findIndex((stage) => stage.includes(folder));
  const upward = sources.flatMap(({ file, folder, imports }) =>
    imports
      .filter((name) => name.startsWith('.'))
      .map((name) => posix.join(posix.dirname(file), name))
      .filter((target) => target.split('/')[0] !== folder && stageOf(target.split('/')[0]) >= stageOf(folder))
      .map((target) => `${file} -> ${target}`),
  );
  expect(upward).toEqual([]);
});

test.each([
  ['unbash', 'shell'],
  ['grammy', 'telegram'],
  ['cosmiconfig', 'policy'],
  ['commander', 'cli'],
])('only one folder imports %s', (library, folder) => {
  const importers = sources.filter(({ imports }) => imports.some((name) => name.split('/')[0] === library));
  expect([...new Set(importers.map((source) => source.folder))]).toEqual([folder]);
});

test('every dependency is used', () => {
  const used = new Set(sources.flatMap(({ imports }) => imports));
  const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
  expect(Object.keys(dependencies).filter((name) => !used.has(name))).toEqual([]);
});
