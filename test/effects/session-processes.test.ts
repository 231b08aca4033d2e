import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { isSessionProcess } from '../../src/effects/session-processes.ts';
import { judged, policyOf } from '../support/judging.ts';

async function started(env = {}, ...args) {
  const child = spawn(process.execPath, ['-e', 'setTimeout(() => {}, 30000)', ...args], { env });
  onTestFinished(() => void child.kill());
  await once(child, 'spawn');
  return child.pid;
}

test.skipIf(!existsSync('/bin/ps'))(
  "a session's processes are its descendants and those that carry its id",
  async () => {
    const session = { sessionId: 'abc-1', pid: process.pid };
    const [child, marked, daemon] = [
      await started(),
      await started({ A_SESSION_ID: 'abc-1' }),
      await started({}, '/a/daemon.cjs'),
    ];
    expect(isSessionProcess(child, session)).toBe(true);
    expect(isSessionProcess(child, { sessionId: 'abc-1' })).toBe(false);
    expect(isSessionProcess(marked, { sessionId: 'abc-1' })).toBe(true);
    expect(isSessionProcess(marked, { sessionId: 'abc' })).toBe(false);
    for (const pid of [daemon, process.pid, process.ppid]) expect(isSessionProcess(pid, session)).toBe(false);
  },
);

const recommended = policyOf('extends: afk:recommended');

test.each([
  ['kill 41', 'core.own-jobs'],
  ['kill -9 41 %1', 'core.own-jobs'],
  ['kill -s TERM 41', 'core.own-jobs'],
  ['kill 41 42', 'system.kill'],
  ['kill -9 -41', 'system.kill'],
  ['kill --afk-own 42', 'system.kill'],
  ['ssh web kill 41', 'system.kill'],
])('%s is decided by %s', (command, rule) => {
  const { rules } = judged(recommended, command, { startedProcess: (pid) => pid === 41 });
  expect(rules).toContain(rule);
});
