import { readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { decide } from '../../src/index.ts';
import { cachePath, readCache } from '../../src/policy/cache/cache.ts';
import { livePolicy } from '../../src/policy/cache/live-policy.ts';
import { recompile } from '../../src/policy/cache/recompile.ts';
import { loadLayers } from '../../src/policy/load.ts';
import { projectOf } from '../../src/policy/project.ts';
import { rules } from '../support/judging.ts';
import { until } from '../support/sandbox.ts';
import { sandbox } from '../support/test-sandbox.ts';

const bash = (policy, command) => decide(policy, { tool: 'Bash', input: { command } });
const deny = (command) => rules(`action: deny, command: ${command}`);

async function cached(files) {
  const box = sandbox(files);
  const project = projectOf({ home: box.home, startDir: box.project });
  await until(() => recompile(project) && readCache(project));
  return {
    box,
    project,
    verdict: async (command) => bash(await livePolicy({ home: box.home, startDir: box.project }), command).verdict,
  };
}

test('a cached policy decides as the loaded one does', async () => {
  const { project } = await cached({ '~/.afk/afk.policy.yaml': `extends: afk:recommended\n${deny('café *')}` });
  for (const command of ['npm test | tail', 'git push -f', 'cat .env', 'café', 'rm -rf ~', 'git $X', 'constructor']) {
    expect(bash(readCache(project).policy, command)).toEqual(bash(loadLayers(project), command));
  }
});

test.each([
  ['afk.policy.yml', deny('ls')],
  ['afk.policy.local.yaml', deny('ls')],
  ['base.yaml', deny('ls')],
  ['~/.afk/afk.policy.yaml', deny('ls')],
  ['.claude/settings.local.json', { permissions: { deny: ['Bash(ls)'] } }],
])('a new or changed %s is seen by the next call', async (file, content) => {
  const { box, verdict } = await cached({ 'afk.policy.yaml': 'extends: base.yaml', 'base.yaml': '' });
  expect(await verdict('ls')).toBe('allow');
  box.write(file, content);
  expect(await verdict('ls')).toBe('deny');
});

test('edits of the same size and date, one right after another, are each seen', async () => {
  const { box, verdict } = await cached({});
  for (let round = 10; round < 25; round++) {
    utimesSync(box.write('afk.policy.yaml', deny(`x${round}`)), 1000, 1000);
    expect(await verdict(`x${round}`)).toBe('deny');
  }
});

test('a cache that is cut short is not used, and one that is damaged inside is dropped', async () => {
  const { project } = await cached({ 'afk.policy.yaml': deny('zzz') });
  const whole = readFileSync(cachePath(project), 'latin1');
  writeFileSync(cachePath(project), whole.slice(0, -9), 'latin1');
  expect(readCache(project)).toBeUndefined();
  writeFileSync(cachePath(project), whole.replace('"program":"zzz"', '"program":!zzz"'), 'latin1');
  expect(() => bash(readCache(project).policy, 'zzz')).toThrow('damaged');
  expect(readCache(project)).toBeUndefined();
});

test('a hole anywhere in a cache never hides a deny', async () => {
  const { project } = await cached({ 'afk.policy.yaml': deny('zzz') });
  const whole = readFileSync(cachePath(project));
  const HOLE = 64;
  const outcomes = new Set();
  for (let start = 0; start < 8 * whole.readUInt32LE(0); start += HOLE) {
    writeFileSync(cachePath(project), Buffer.from(whole).fill(0, start, start + HOLE));
    try {
      const compiled = readCache(project);
      outcomes.add(compiled ? bash(compiled.policy, 'zzz').verdict : 'not used');
    } catch (error) {
      outcomes.add(error.message.includes('damaged') ? 'dropped' : error.message);
    }
  }
  expect([...outcomes].sort()).toEqual(['deny', 'dropped', 'not used']);
});

test('a cache that cannot be written changes no verdict', async () => {
  const { box, verdict } = await cached({});
  rmSync(box.path('~/.afk/cache'), { recursive: true });
  box.write('~/.afk/cache', 'a file where the folder should be');
  box.write('afk.policy.yaml', deny('ls'));
  expect(await verdict('ls')).toBe('deny');
});
