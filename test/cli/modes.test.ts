import { expect, it } from 'vitest';
import { modeOf } from '../../src/state/modes.ts';
import { gateway, gatewayWithPhone } from '../support/gateway.ts';
import { until } from '../support/sandbox.ts';
import { sandbox } from '../support/test-sandbox.ts';

it('installs and switches on at the first bare `afk`, and toggles after that', async () => {
  const box = sandbox();
  expect((await box.afk([])).stdout).toMatch(/Installed the hooks.*\nafk is on everywhere/);
  expect(box.read('~/.claude/settings.json')).toContain('PreToolUse');
  expect((await box.afk([])).stdout).toBe('afk is off everywhere: questions stay in the terminal.\n');
});

it('switches one project, from any folder in it', async () => {
  const box = sandbox({ 'api/file': '' });
  await box.afk(['on', '--project'], { cwd: 'api' });
  expect([box.project, `${box.project}-2`].map((startDir) => modeOf(box.home, { startDir }))).toEqual(['on', 'off']);
  expect((await box.afk(['status'])).stdout).toContain(`on in ${box.project}`);
});

it('switches one session, and asks which if there are several', async () => {
  const { box, terminal, headless } = await gateway('off');
  expect(await box.afk(['on', '--session'])).toMatchObject({ code: 2, stderr: expect.stringContaining('no session') });
  await terminal.send('SessionStart');
  await box.afk(['on', '--session']);
  await headless.send('SessionStart');
  expect((await box.afk(['on', '--session'])).stderr).toContain(headless.id.slice(0, 8));
  await box.afk(['readonly', '--session', headless.id.slice(0, 8)]);
  expect([terminal, headless].map(({ id }) => modeOf(box.home, { sessionId: id }))).toEqual(['on', 'readonly']);
});

it('shows the status without starting the daemon', async () => {
  const box = sandbox({ 'afk.policy.yaml': 'rules: [{ action: allow, command: make * }]' });
  expect((await box.afk(['status'])).stdout).toMatchInlineSnapshot(`
    "mode      off: questions stay in the terminal
    hooks     not installed; run \`afk install\`
    policy    1 rule will apply after \`afk trust\`
    telegram  not set up; run \`afk setup\`
    daemon    not running; it starts when needed
    "
  `);
  expect(JSON.parse((await box.afk(['daemon', 'status', '--json'])).stdout)).toEqual({ running: false, pid: null });
});

it('connects to Telegram on `afk on`', async () => {
  const { box } = await gatewayWithPhone('off');
  await box.afk(['on']);
  await until(async () => (await box.afk(['status'])).stdout.includes('connected as @afk_test_bot'));
});
