import { chmodSync } from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { installHooks } from '../../src/agents/claude/install/install.ts';
import { executable } from '../../src/installation.ts';
import { FakeTelegram } from '../support/fake-telegram.ts';
import { stubClient } from '../support/stub-client.ts';
import { sandbox } from '../support/test-sandbox.ts';

const SETTINGS = '.claude/settings.json';
const LOCAL = '.claude/settings.local.json';
const ALLOW_PUSH = 'version: 1\nrules: [{ id: push, action: allow, command: git push * }]\n';

const install = (box, scope) => installHooks({ home: box.home, startDir: box.project, scope });
const edit = (box, file, from, to) => box.write(file, box.read(file).replaceAll(from, to));

function installed(version = '2.1.358') {
  const box = sandbox();
  stubClient(box, version);
  install(box, 'local');
  return box;
}

async function connect(box) {
  const phone = await FakeTelegram.start();
  onTestFinished(() => phone.stop());
  chmodSync(box.write('~/.afk/config.json', phone.config), 0o600);
  return phone;
}

async function examine(box, cwd = '.') {
  const { code, stdout } = await box.afk(['doctor', '--json'], { cwd });
  return { code, ...JSON.parse(stdout) };
}

const finding = (level, message, fix) =>
  expect.objectContaining({ level, message: expect.stringContaining(message), fix: expect.stringContaining(fix) });

describe.skipIf(process.platform === 'win32')('afk doctor', () => {
  test('finds nothing in a sound set-up, and logs no call', async () => {
    const box = installed();
    install(box, 'project');
    await connect(box);
    const { code, findings } = await examine(box);
    expect([code, findings.filter(({ level }) => level !== 'ok')]).toEqual([0, []]);
    expect(findings.at(-1).message).toBe('connected as @afk_test_bot');
    expect(box.exists('~/.afk/audit.jsonl')).toBe(false);
  });

  test.each([
    ['they are not installed', 'afk install', (box) => box.write(LOCAL, {})],
    ['`disableAllHooks`', 'remove that key', (box) => box.write(SETTINGS, { disableAllHooks: true })],
    ['trailing comma', 'mend it', (box) => box.write(SETTINGS, '{"model": "opus",}')],
    ['it cannot find afk', 'afk install --scope local', (box) => edit(box, '~/.afk/hook.sh', executable, '/gone')],
    ['it does not deny', 'afk install', (box) => edit(box, '~/.afk/hook.sh', '  exec', 'echo hello; exec')],
    ['afk.policy.yaml', 'mend the file', (box) => box.write('afk.policy.yaml', 'version: 1\nrulez: []\n')],
    ['open to other users', 'chmod go=', (box) => chmodSync(box.path('~/.afk'), 0o755)],
    ['unknown key', 'did you mean', (box) => box.write('~/.afk/config.json', { debugg: true })],
    ['token', 'afk telegram test', async (box) => (await connect(box)).fail('*', { code: 401 }, 99)],
  ])('a problem: %s', async (message, fix, spoil) => {
    const box = installed();
    await spoil(box);
    const { code, ok, findings } = await examine(box);
    expect([code, ok, findings]).toEqual([1, false, expect.arrayContaining([finding('problem', message, fix)])]);
  });

  test('warns of what does not stop afk from working', async () => {
    const box = installed('2.1.100');
    box.write('afk.policy.yaml', 'version: 1\nrules: [{ action: allow, command: make }]\n');
    box.write('~/.afk/afk.policy.yaml', ALLOW_PUSH);
    box.write(`~/${SETTINGS}`, { enabledPlugins: { 'afk@afk': true }, permissions: { ask: ['Bash(git push:*)'] } });
    box.write('~/.afk/hook.sh', `# older\n${box.read('~/.afk/hook.sh')}`);
    const { code, findings } = await examine(box);
    expect([code, findings.filter(({ level }) => level !== 'ok')]).toEqual([
      0,
      [
        finding('warning', 'Claude Code 2.1.100', 'claude update'),
        finding('warning', 'another Node or copy of afk', 'afk install'),
        finding('warning', 'runs twice', 'keep one'),
        finding('warning', '1 rule not yet trusted', 'afk trust'),
        finding('warning', 'prompts for what `push` allows', 'remove the ask rule'),
        finding('warning', 'not set up', 'afk setup'),
      ],
    ]);
  });

  test('says that a subfolder does not load project hooks', async () => {
    const box = installed();
    box.write(LOCAL, {});
    box.write('api/index.js', '');
    install(box, 'project');
    const { findings } = await examine(box, 'api');
    expect(findings).toContainEqual(finding('problem', 'only in sessions started in', 'afk install'));
  });

  test("does not run a repository's command that passes for afk's", async () => {
    const box = installed();
    install(box, 'project');
    edit(box, SETTINGS, 'set --', ': > ran; set --');
    const { stdout } = await box.afk(['doctor']);
    expect(stdout).toMatch(/problem +hooks .*was edited.*\n +fix: run `afk install --scope project`/);
    expect(box.exists('ran')).toBe(false);
  });
});

test('a problem: the approvers of a rule are not in the private chat', async () => {
  const box = installed();
  await connect(box);
  box.write('~/.afk/afk.policy.yaml', 'rules: [{ id: ship, action: ask-remote, command: ship, approvers: [777] }]');
  expect(await box.afk(['doctor'])).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/`ship` cannot answer.*private chat/),
  });
});
