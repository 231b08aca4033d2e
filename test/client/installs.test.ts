import { describe, expect, test } from 'vitest';
import { packageRoot } from '../../src/installation.ts';
import { until } from '../support/sandbox.ts';
import { afk, auditOf, away, POLICY, pair, workstation } from './harness.ts';
import { bash } from './scripted-model.ts';

const END = 'All finished.';

async function addPlugin(box) {
  for (const args of [
    ['marketplace', 'add', packageRoot],
    ['install', 'afk@afk'],
  ]) {
    expect(await box.launch('claude', ['plugin', ...args]).done).toMatchObject({ code: 0 });
  }
}

test.each(['user', 'local'])('%s scope governs a session in a subfolder, with afk off PATH', async (scope) => {
  const { box } = await away([bash('touch allowed'), bash('touch denied')], { install: `install --scope ${scope}` });
  box.write('api/index.js', '');
  box.removeFromPath('afk');
  box.removeFromPath('node');
  await box.print([], { cwd: 'api' });
  expect([box.exists('api/allowed'), box.exists('api/denied')]).toEqual([true, false]);
});

test('in a new HOME, the model is told that rules wait for trust', async () => {
  const box = await workstation([bash('touch one')]);
  box.write('afk.policy.yaml', 'rules: [{ action: allow, command: touch * }]');
  await afk(box, 'install');
  await box.print([]);
  expect(box.exists('one')).toBe(false);
  expect(JSON.stringify(box.model.requests)).toContain('1 rule waiting for `afk trust`');
});

describe('a teammate without afk', () => {
  async function teammate(flags) {
    const box = await workstation([bash('touch one')]);
    await afk(box, `install --scope project${flags}`);
    box.removeFromPath('afk');
    return box;
  }

  test('is asked about each call, with the way to install it', async () => {
    const box = await teammate('');
    await box.print(['--allowedTools', 'Bash']);
    expect([box.exists('one'), box.model.results[0].text]).toEqual([false, expect.stringContaining('npm install')]);
  });

  test('is only told so under --optional', async () => {
    const box = await teammate(' --optional');
    await box.open(['go', '--allowedTools', 'Bash']).shows('afk is not on PATH');
    await until(() => box.exists('one'));
  });
});

describe.each([
  ['in three scopes', (box) => afk(box, 'install --scope user', 'install --scope local')],
  ['in the project and as a plugin', addPlugin],
  ['in the project and resident', (box) => afk(box, 'install --resident')],
])('installed %s', (_, installMore) => {
  test.each([
    ['claude -p', (box) => box.print()],
    ['the terminal UI', (box) => box.open().shows(END)],
  ])('a call in %s gives one card and one audit line', async (_, session) => {
    const { box, phone } = await away([bash('touch allowed'), bash('touch one'), END]);
    await installMore(box);
    const ended = session(box);
    phone.tap(await phone.card('touch one'), 'Approve');
    await ended;
    await phone.message(END);
    const count = (wanted) => phone.messages.filter(({ text }) => text.includes(wanted)).length;
    expect([count('touch one'), count(END), box.exists('one')]).toEqual([1, 1, true]);
    expect(await auditOf(box)).toMatchObject([{ verdict: 'allow' }, { answer: { result: 'allowed' } }]);
  });
});

describe('the resident hook', () => {
  const install = 'install --scope local --resident';

  test('allows, denies and asks, in a session that has to start the daemon', async () => {
    const { box, phone } = await away([bash('touch allowed'), bash('touch denied'), bash('touch one')], { install });
    await afk(box, 'daemon stop', 'doctor', 'daemon stop');
    const ended = box.print();
    phone.tap(await phone.card('touch one'), 'Approve');
    await ended;
    expect(['allowed', 'denied', 'one'].map((file) => box.exists(file))).toEqual([true, false, true]);
    expect(box.git('status', '--porcelain', '.claude')).toBe('');
  });

  test('blocks while the daemon is down, and the next prompt revives it', async () => {
    const killDaemon = async () => {
      process.kill(JSON.parse((await box.afk(['daemon', 'status', '--json'])).stdout).pid, 'SIGKILL');
      return bash('touch allowed-1');
    };
    const { box, model } = await away([killDaemon, 'Blocked.', bash('touch allowed-2'), END], { install });
    await afk(box, 'off');
    const terminal = box.open(['go', '--allowedTools', 'Bash']);
    await terminal.shows('Blocked.');
    expect([box.exists('allowed-1'), model.results[0].isError]).toEqual([false, true]);
    await terminal.type('try again');
    await terminal.shows(END);
    expect(box.exists('allowed-2')).toBe(true);
  });
});

describe('the plugin', () => {
  test.each(['.', 'plugin'])('passes `claude plugin validate %s`', async (folder) => {
    const box = await workstation();
    const { code, stdout } = await box.launch('claude', ['plugin', 'validate', `${packageRoot}/${folder}`]).done;
    expect([code, stdout]).toEqual([0, expect.stringMatching(/Validation passed$/m)]);
  });

  test('switches this session alone, with no model turn', async () => {
    const box = await workstation([bash('touch one'), END], { 'afk.policy.yaml': POLICY });
    const phone = await pair(box);
    await addPlugin(box);
    await afk(box, 'doctor');
    const status = async () => JSON.parse((await box.afk(['status', '--json'])).stdout);
    const terminal = box.open([]);
    await terminal.shows('for shortcuts');
    await terminal.type('/afk:setup');
    await terminal.shows('afk setup');
    await terminal.type('/afk:enable');
    await until(async () => (await status()).exceptions[0]?.mode === 'on');
    await terminal.type('/afk:status');
    await terminal.shows(/mode +on/);
    expect([(await status()).mode, box.model.requests]).toEqual(['off', []]);

    await terminal.type('go ahead');
    phone.tap(await phone.card('touch one'), 'Approve');
    await terminal.shows(END);
    await terminal.type('/afk:disable');
    await until(async () => (await status()).exceptions[0]?.mode !== 'on');
    expect(box.model.requests).toHaveLength(2);
  });
});
