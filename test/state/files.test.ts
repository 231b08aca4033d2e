import { readdirSync, writeFileSync } from 'node:fs';
import { afterEach, expect, it, vi } from 'vitest';
import { checkFiles } from '../../src/doctor/examine.ts';
import { readState, writeState } from '../../src/state/files.ts';
import { sandbox } from '../support/test-sandbox.ts';

const busy = vi.hoisted(() => ({ renames: 0 }));
vi.mock('node:fs', async (original) => {
  const fs = await original<typeof import('node:fs')>();
  const renameSync = (from, to) => {
    if (busy.renames-- > 0) throw Object.assign(new Error('EPERM: operation not permitted'), { code: 'EPERM' });
    fs.renameSync(from, to);
  };
  return { ...fs, renameSync };
});

const { platform } = process;
const pretend = (value) => Object.defineProperty(process, 'platform', { value });
afterEach(() => {
  pretend(platform);
  busy.renames = 0;
});

it('on Windows, waits for a file that is open elsewhere', () => {
  const path = sandbox().path('state/modes.json');
  pretend('win32');
  busy.renames = 3;
  writeState(path, { mode: 'on' });
  expect(readState(path)).toEqual({ mode: 'on' });
});

it('on Windows, names a file that stays open, and keeps what it held', () => {
  const box = sandbox();
  const path = box.path('state/modes.json');
  writeState(path, { mode: 'off' });
  pretend('win32');
  busy.renames = Number.POSITIVE_INFINITY;
  expect(() => writeState(path, { mode: 'on' })).toThrow(/modes\.json.*another program has it open/);
  expect([readState(path), readdirSync(box.path('state'))]).toEqual([{ mode: 'off' }, ['modes.json']]);
});

it('leaves alone the draft of a process with the same pid in another namespace', () => {
  const box = sandbox();
  const path = box.write('state/modes.json', '');
  writeFileSync(`${path}.${process.pid}.tmp`, 'theirs');
  writeState(path, {});
  expect(readdirSync(box.path('state'))).toHaveLength(2);
});

it('on Windows, the doctor does not vouch for who can read the secrets', () => {
  const { home, project } = sandbox();
  pretend('win32');
  expect(checkFiles({ home, startDir: project, env: {} })).toMatchObject([
    { message: expect.stringContaining('not checked') },
  ]);
});
