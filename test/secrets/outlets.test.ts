import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { hideSecrets } from '../../src/agents/claude/permissions/hide-secrets.ts';
import { suggest } from '../../src/analysis/history/suggest.ts';
import { promote } from '../../src/analysis/promote.ts';
import { loadLayers } from '../../src/policy/load.ts';
import { projectOf } from '../../src/policy/project.ts';
import { isUserError } from '../../src/user-error.ts';
import { allowAll } from '../support/allow-all.ts';
import { gateway, gatewayWithPhone } from '../support/gateway.ts';
import { until } from '../support/sandbox.ts';
import { bash, callTo, pending } from '../support/session.ts';
import { sandbox } from '../support/test-sandbox.ts';
import { writeTranscript } from '../support/transcripts.ts';
import { BARE, INPUTS, planted, QUOTED } from './positions.ts';

const SECRET = 'Zq7xaB39Wvk';
const LEAK = /Zq7x|9Wvk/;
const POSITIONS = [...QUOTED, ...BARE, ...INPUTS];

const projectIn = (box) => projectOf({ home: box.home, startDir: box.project });
const refused = (error) => expect(isUserError(error), error.stack).toBe(true);

/** The files below HOME, the project's among them, that hold the secret. */
function leakingFiles({ home }) {
  return readdirSync(home, { recursive: true, encoding: 'utf8' }).filter((file) => {
    const path = join(home, file);
    return statSync(path, { throwIfNoEntry: false })?.isFile() && LEAK.test(readFileSync(path, 'latin1'));
  });
}

test('no secret reaches the phone, the commands that show calls, or a file', async () => {
  const { box, phone, headless } = await gatewayWithPhone();
  const sample = fc.sample(fc.shuffledSubarray([...QUOTED, ...BARE], { minLength: 5, maxLength: 5 }), {
    seed: 1,
    numRuns: 1,
  });
  const calls = [...sample[0].map((command) => `${command}\n./ask.sh`), INPUTS[0], INPUTS[3]].map((position) =>
    planted(position, SECRET),
  );
  const replies = calls.map(({ tool, input }) => headless.gate(callTo(tool, input)));
  await until(async () => (await pending(box)).length === calls.length);
  await until(() => phone.calls.filter((call) => JSON.stringify(call).includes('[redacted]')).length >= calls.length);
  const shown = await Promise.all(
    [['pending'], ['pending', '--json'], ['log'], ['log', '--json']].map((args) => box.afk(args)),
  );
  for (const { stdout } of shown) expect(stdout).toContain('[redacted]');
  expect(JSON.stringify([shown, phone.calls])).not.toMatch(LEAK);
  expect(leakingFiles(box)).toEqual([]);
  for (const { child } of replies) child.kill();
}, 90_000);

test('no secret reaches a learned rule or the promoted file', async () => {
  const box = sandbox();
  for (const [index, position] of POSITIONS.entries()) {
    const { tool, input } = planted(position, SECRET);
    await allowAll(box, tool, input, index % 3 ? 'exact' : 'pattern').catch(refused);
    expect([position, leakingFiles(box)]).toEqual([position, []]);
  }
  await promote(projectIn(box), []);
  expect(box.read('afk.policy.yaml')).toContain('mytool sync');
  expect(leakingFiles(box)).toEqual([]);
}, 90_000);

test('no secret reaches a suggestion', async () => {
  const box = sandbox();
  const calls = POSITIONS.map((position) => planted(position, SECRET)).map(({ tool, input }) => [tool, input]);
  writeTranscript(box, [...calls, ...calls]);
  const { suggestions } = await suggest({ project: projectIn(box) }, loadLayers(projectIn(box)), 50);
  expect(suggestions).not.toEqual([]);
  expect(JSON.stringify(suggestions)).not.toMatch(LEAK);
});

const learnedEarlier = (command, call) =>
  sandbox({
    'afk.policy.local.yaml': stringify({
      rules: [
        { id: 'learned-a-3fa2', action: 'allow', command, learned: { at: '2026-01-01T00:00:00Z', by: 'Ann', call } },
      ],
    }),
  });

test.each([`SECRET_KEY_BASE=${SECRET} mytool sync`, `DSN=${SECRET} mytool sync`, `mytool sync --stripe-key ${SECRET}`])(
  'a stored call `%s` does not become a test',
  async (call) => {
    const box = learnedEarlier('mytool sync *', call);
    await promote(projectIn(box), []);
    expect(box.read('afk.policy.yaml')).toContain('tests:');
    expect(box.read('afk.policy.yaml')).not.toMatch(LEAK);
  },
);

test('a stored rule that holds a secret is not promoted', async () => {
  const box = learnedEarlier(`redis-cli -a ${SECRET} ping`, 'redis-cli');
  await expect(promote(projectIn(box), [])).rejects.toThrow('holds a secret');
  expect(box.exists('afk.policy.yaml')).toBe(false);
});

test("a token in one of Claude Code's permissions is in no rule's id", async () => {
  const permissions = {
    deny: [`Bash(redis-cli -a ${SECRET} flushall:*)`],
    allow: [`Bash(mytool --token ${SECRET}:*)`],
  };
  const { box, headless } = await gateway('on', { '.claude/settings.json': { permissions } });
  const reply = await headless.gate(bash(`redis-cli -a ${SECRET} flushall`));
  expect(reply).toMatchObject({ verdict: 'deny', reason: expect.stringContaining('-a [redacted] flushall:*)') });
  const commands = [['log'], ['log', '--json'], ['policy', 'show'], ['policy', 'show', '--json'], ['trust', '--json']];
  for (const { stdout } of await Promise.all(commands.map((args) => box.afk(args)))) {
    expect(stdout).toContain('[redacted]');
    expect(stdout).not.toMatch(LEAK);
  }
});

test.each([
  'Bash(gh auth token:*)',
  'Bash(mysql -p:*)',
  'Bash(curl -u *)',
  'Bash(redis-cli -a *)',
  'Bash(TOKEN=* make:*)',
  'Read(./secrets/**)',
])('the permission %s stays as it is', (permission) => {
  expect(hideSecrets(permission)).toBe(permission);
});
