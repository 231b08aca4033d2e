import { existsSync, rmSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { FakeTelegram } from '../support/fake-telegram.ts';
import { WindowsMachine } from './windows-machine.ts';

// The tests are the steps of one story, and run in order.

const POLICY = `version: 1
extends: [afk:recommended]
rules:
  - { id: frozen, action: deny, write: ./frozen/** }
`;

let machine: WindowsMachine;
let phone: FakeTelegram;

const powerShell = (command: string) => machine.hook('PowerShell', { command });
const afk = async (...args: string[]) => {
  const run = await machine.afk(...args);
  expect(run.code, run.stdout + run.stderr).toBe(0);
  return run.stdout;
};

beforeAll(async () => {
  machine = new WindowsMachine();
  phone = await FakeTelegram.start();
  machine.write('.afk/config.json', phone.config);
  machine.write('shop/afk.policy.yaml', POLICY.replaceAll('\n', '\r\n'));
});

afterAll(async () => {
  machine?.remove();
  await phone?.stop();
});

test('install wires a hook that needs no shell', async () => {
  await afk('install', '--scope', 'user');
  await afk('trust', '--yes');
  await afk('on');
  const [hook] = JSON.parse(machine.read('.claude/settings.json')).hooks.PreToolUse[0].hooks;
  expect(hook.command).toBe('C:\\node.exe');
});

test('the hook allows and denies, by Windows paths', async () => {
  machine.write('shop/src/a.ts', '');
  const routine = 'gci SRC -r | sls TODO > $env:TEMP\\todo.txt; npm.cmd test';
  expect(await powerShell(routine)).toMatchObject({ verdict: 'allow' });
  const denied = { verdict: 'deny', reason: expect.stringContaining('frozen') };
  expect(await powerShell(`Set-Content '${machine.project.toUpperCase()}\\Frozen\\a.txt' x`)).toMatchObject(denied);
  expect(await machine.hook('Write', { file_path: `${machine.project}\\frozen\\a.txt`, content: '' })).toMatchObject(
    denied,
  );
});

test('the daemon sends a card, and Approve lets the call run', async () => {
  const reply = powerShell('Stop-Process -Name node');
  phone.tap(await phone.card('Stop-Process', 60_000), 'Approve');
  expect(await reply).toMatchObject({ verdict: 'allow' });
  expect(machine.read('.afk/run/pipe.json')).toContain('pipe');
});

test('Allow All saves a rule that covers the next call', async () => {
  const reply = powerShell('Get-Widget a.txt');
  const card = await phone.card('Get-Widget', 60_000);
  phone.tap(card, 'Allow All');
  phone.tap(await phone.shows(card, 'Get-Widget *'), 'Pattern');
  expect(await reply).toMatchObject({ verdict: 'allow' });
  expect(machine.read('shop/afk.policy.local.yaml')).toContain('Get-Widget *');
  expect(await powerShell('get-widget b.txt')).toMatchObject({ verdict: 'allow' });
});

test('without git, a deleted file is kept and undo brings it back', async () => {
  machine.write('shop/docs/notes.md', 'Not committed.\r\n');
  expect(await powerShell('Remove-Item docs\\notes.md')).toMatchObject({ verdict: 'allow' });
  rmSync(machine.path('shop/docs/notes.md'));
  await afk('undo', '--last', '--yes');
  expect(machine.read('shop/docs/notes.md')).toBe('Not committed.\r\n');
});

test('without git, deleting a folder asks', async () => {
  const reply = powerShell('Remove-Item docs -Recurse');
  phone.tap(await phone.card('-Recurse', 60_000), 'Deny');
  expect(await reply).toMatchObject({ verdict: 'deny' });
});

test('the log has the calls, and the daemon and the hooks go away', async () => {
  expect(await afk('log')).toContain('Stop-Process');
  await afk('daemon', 'stop');
  await afk('uninstall');
  const settings = existsSync(machine.path('.claude/settings.json')) ? machine.read('.claude/settings.json') : '';
  expect(settings).not.toContain('afk');
});
