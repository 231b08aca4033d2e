import { spawnSync } from 'node:child_process';
import { chmodSync, statSync, symlinkSync, utimesSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { wiring } from '../../src/agents/claude/install/wiring.ts';
import { isOwnHandler } from '../../src/agents/install/hooks.ts';
import { isPinStale, pinHook, repinHook } from '../../src/agents/install/pin.ts';
import { executable } from '../../src/installation.ts';
import { sandbox } from '../support/test-sandbox.ts';

const PIN = '~/.afk/hook.sh';
const resident = { url: 'http://127.0.0.1:4000/', headers: { 'x-afk-run': '' }, allowedEnvVars: [] };
const direct = { node: 'C:\\node\\node.exe', executable: 'C:\\npm\\afk\\dist\\afk.cjs' };

test.each([{}, { optional: true }, { plugin: true }, { resident }, { direct }])(
  'uninstall knows all of %j',
  (options) => {
    const handlers = Object.values(wiring(options)).flatMap((groups) => groups.flatMap(({ hooks }) => hooks));
    expect(handlers.filter((handler) => !isOwnHandler(handler))).toEqual([]);
    expect(wiring(options).PreToolUse[0].hooks).toMatchObject([{ onFailure: 'block' }]);
  },
);

describe.skipIf(process.platform === 'win32')('the shell command', () => {
  /** PATH holds only what a test puts in `bin`. */
  function fire(box, { event = 'PreToolUse', options = {}, env = {} } = {}) {
    const call = { tool_name: 'Read', tool_input: { file_path: box.path('~/.afk/config.json') } };
    return spawnSync('/bin/sh', ['-c', wiring(options)[event][0].hooks[0].command], {
      input: JSON.stringify({ hook_event_name: event, session_id: 's', cwd: box.project, ...call }),
      env: { HOME: box.home, PATH: box.path('bin'), ...env },
      encoding: 'utf8',
    });
  }
  const verdict = ({ stdout }) => JSON.parse(stdout).hookSpecificOutput.permissionDecision;
  const move = (box, path) => box.write(PIN, box.read(PIN).replace(path, '/gone'));

  function pinned(programs = {}) {
    const box = sandbox({ 'bin/.keep': '' });
    pinHook(box.home);
    for (const [name, path] of Object.entries(programs)) symlinkSync(path, box.path(`bin/${name}`));
    return box;
  }

  test('needs nothing on PATH while the pinned paths hold', () => {
    expect(verdict(fire(pinned()))).toBe('deny');
  });

  test('gives no options to a Node that was built after the pinned one', () => {
    const box = pinned();
    const node = box.write('bin/node', '#!/bin/sh\necho "$1"');
    chmodSync(node, 0o755);
    const { mtime } = statSync(box.path(PIN));
    box.write(PIN, box.read(PIN).replace(process.execPath, node));
    utimesSync(box.path(PIN), mtime, mtime);
    const firstWordWhen = (seconds) => {
      const builtAt = statSync(process.execPath).mtimeMs / 1000 + seconds;
      utimesSync(node, builtAt, builtAt);
      return fire(box).stdout.trim();
    };
    expect([firstWordWhen(0), firstWordWhen(5)]).toEqual(['--no-rehash-snapshot', executable]);
  });

  test('takes Node from PATH when the pinned one has gone', () => {
    const box = pinned({ node: process.execPath });
    move(box, process.execPath);
    expect(verdict(fire(box))).toBe('deny');
  });

  test('takes afk from PATH when the pinned one has gone', () => {
    const box = pinned({ node: process.execPath, afk: executable });
    move(box, executable);
    expect(verdict(fire(box))).toBe('deny');
  });

  test('asks when afk is nowhere, unless it is optional', () => {
    const box = pinned({ node: process.execPath });
    move(box, executable);
    expect(verdict(fire(box))).toBe('ask');
    expect(fire(box, { options: { optional: true } })).toMatchObject({ status: 0, stdout: '' });
    expect(fire(box, { event: 'Stop' })).toMatchObject({ status: 0, stdout: '' });
  });

  test('starts afk after a call only while a request waits', () => {
    const box = sandbox({ 'bin/afk': '#!/bin/sh\necho started' });
    chmodSync(box.path('bin/afk'), 0o755);
    expect(fire(box, { event: 'PostToolUse' }).stdout).toBe('');
    box.write('~/.afk/run/waiting', '');
    expect(fire(box, { event: 'PostToolUse' }).stdout).toBe('started\n');
  });

  test('keeps a preloaded module from printing before the answer', () => {
    const box = pinned();
    const env = { NODE_OPTIONS: `--require ${box.write('chatty.cjs', 'console.log("loaded")')}` };
    expect(verdict(fire(box, { env }))).toBe('deny');
  });

  test('follows the copy of afk that ran last, but only if one was pinned', () => {
    const [box, fresh] = [pinned(), sandbox()];
    move(box, executable);
    expect(isPinStale(box.home)).toBe(true);
    for (const { home } of [box, fresh]) repinHook(home);
    expect([isPinStale(box.home), fresh.exists(PIN)]).toEqual([false, false]);
  });
});
