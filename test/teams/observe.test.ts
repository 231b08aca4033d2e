import { expect, test, vi } from 'vitest';
import { diffPolicies } from '../../src/analysis/diff/diff.ts';
import { lint } from '../../src/analysis/lint/lint.ts';
import { decide } from '../../src/index.ts';
import { sessionPolicy } from '../../src/policy/cache/session-policy.ts';
import { projectOf } from '../../src/policy/project.ts';
import { HOME, judged, policyOf, ROOT, rules } from '../support/judging.ts';
import { sandbox } from '../support/test-sandbox.ts';

const ALLOW = 'id: base, action: allow, command: ship *';

test.each([
  ['action: deny, observe: true', '2030-01-01', 'allow', ['deny']],
  ['action: deny, observe: false', '2030-01-01', 'deny', []],
  ['action: ask, observe: { until: 2030-01-08 }', '2030-01-07T23:59Z', 'allow', ['ask-remote']],
  ['action: ask, observe: { until: 2030-01-08 }', '2030-01-08', 'ask-remote', []],
  ['action: deny, expires: 2030-01-08 09:00+02', '2030-01-08T06:59Z', 'deny', []],
  ['action: deny, expires: 2030-01-08 09:00+02', '2030-01-08T07:00Z', 'allow', []],
])('%s at %s', (terms, time, verdict, observed) => {
  const decision = judged(rules(ALLOW, `command: ship *, ${terms}`), 'ship it', { now: Date.parse(time) });
  expect([decision.verdict, decision.observed?.map((each) => each.verdict) ?? []]).toEqual([verdict, observed]);
});

test('an observed allow lifts nothing', () => {
  const policy = `extends: afk:recommended\n${rules('id: own, action: allow, push: feat/*, observe: true')}`;
  expect(judged(policy, 'git push origin feat/a')).toMatchObject({
    rules: ['git.push'],
    observed: [{ rule: { id: 'own' }, verdict: 'allow' }],
  });
});

function session(terms) {
  const text = (more) => rules(`id: it, command: ship *, ${more}`);
  const box = sandbox({ 'afk.policy.yaml': text(terms) });
  const policy = () => sessionPolicy({ home: box.home, startDir: box.project, sessionId: 'one' });
  const verdict = async () => decide(await policy(), { tool: 'Bash', input: { command: 'ship it' } }).verdict;
  return { box, policy, verdict, edit: (more) => box.write('afk.policy.yaml', text(more)) };
}

test('a compiled policy follows the clock', async ({ onTestFinished }) => {
  const { verdict } = session('action: deny, observe: { until: 2090-01-01 }, expires: 2091-01-01');
  const clock = vi.spyOn(Date, 'now');
  onTestFinished(() => clock.mockRestore());
  const verdicts = [];
  for (const year of ['2089', '2090', '2091']) {
    clock.mockReturnValue(Date.parse(year));
    verdicts.push(await verdict());
  }
  expect(verdicts).toEqual(['ask-remote', 'deny', 'ask-remote']);
});

test.each(['observe: true', 'observe: { until: 2090-01-01 }', 'expires: 2020-01-01', 'when: { subagent: true }'])(
  'a session keeps a deny that gets `%s`',
  async (terms) => {
    const { verdict, edit } = session('action: deny');
    await verdict();
    edit(`action: deny, ${terms}`);
    expect(await verdict()).toBe('deny');
  },
);

test.each([
  ['action: deny, observe: true', 'action: ask'],
  ['action: deny, observe: { until: 2090-01-01 }', 'action: deny'],
  ['action: deny, expires: 2090-01-01', 'action: deny, expires: 2091-01-01'],
  ['action: ask, approvers: [1]', 'action: ask, approvers: { Ann: 1 }'],
])('from `%s` to `%s` nothing is lost', async (before, after) => {
  const { box, verdict, edit } = session(before);
  await verdict();
  edit(after);
  expect(JSON.parse((await box.afk(['trust', '--json'])).stdout).lost).toEqual([]);
});

test('an allow waits for trust once it is enforced, and again when it is prolonged', async () => {
  const { box, policy, verdict, edit } = session('action: allow, observe: true');
  expect((await policy()).waiting).toBe(0);
  edit('action: allow, expires: 2090-01-01');
  expect(await verdict()).toBe('ask-remote');
  await box.afk(['trust', '--yes']);
  expect(await verdict()).toBe('allow');
  edit('action: allow, expires: 2091-01-01');
  expect(await verdict()).toBe('ask-remote');
});

const DENY = 'action: deny, command: "*"';

test.each([
  [DENY, `${DENY}, observe: true`],
  [DENY, `${DENY}, observe: { until: 2090-01-01 }`],
  [`${DENY}, observe: { until: 2090-01-01 }`, `${DENY}, observe: { until: 2091-01-01 }`],
  [`${DENY}, expires: 2091-01-01`, `${DENY}, expires: 2090-01-01`],
  [DENY, `${DENY}, expires: 2090-01-01`],
  [`${DENY}, when: { env: { STAGE: [live, demo] } }`, `${DENY}, when: { env: { STAGE: live } }`],
  [`${DENY}, when: { kube_context: prod* }`, `${DENY}, when: { kube_context: prod }`],
  [`${DENY}, when: { kube_context: "!dev" }`, `${DENY}, when: { kube_context: ["!dev", "!demo"] }`],
  [`${DENY}, when: { branch: "!dev" }`, `${DENY}, when: { branch: ["!dev", "!demo"] }`],
  [`${DENY}, when: { subagent: true }`, `${DENY}, when: { subagent: Explore }`],
  [`${DENY}, when: { agent: [codex, gemini] }`, `${DENY}, when: { agent: codex }`],
  ['action: deny, push: [main, next]', 'action: deny, push: main'],
  ['action: deny, write: gen/**', 'action: deny, write: gen/**, except: { by: prettier * }'],
])('diff finds a loosening from `%s` to `%s`', async (before, after) => {
  const { calls } = await diffPolicies([
    { folder: '', before: policyOf(rules(before)), after: policyOf(rules(after)) },
  ]);
  expect(calls[0]?.direction).toBe('loosened');
});

test.each([
  [['action: allow, push: feat/*'], []],
  [['action: allow, push: feat/*, command: make'], ['shadowed: add `overrides: [git.push]`, or remove it']],
  [
    ['action: allow, push: feat/a', 'id: no, action: deny, push: feat/*'],
    ['shadowed: give `no` an `except` for it, or remove it'],
  ],
  [['action: allow, push: "*"', 'action: deny, push: HEAD'], []],
  [['action: deny, push: origin/main'], ['misses: write `push: "main"`']],
  [['action: allow, command: ship', 'action: deny, command: ship, observe: true'], []],
  [['action: allow, command: ship', 'action: deny, command: ship, expires: 2090-01-01'], []],
  [['action: deny, command: ship, expires: 2020-01-01'], ['expired: remove it, or give it a later `expires`']],
  [
    [
      'action: allow, command: ship, when: { env: { CI: true } }',
      'id: no, action: deny, command: ship, when: { env: { CI: true } }',
    ],
    ['shadowed: give `no` an `except` for it, or remove it'],
  ],
])('lint of %j', (bodies, expected) => {
  const policy = policyOf(`extends: afk:strict\n${rules(...bodies)}`);
  const found = lint({ policy, own: policy.files }, projectOf({ home: HOME, startDir: ROOT }));
  expect(found.map(({ code, help }) => `${code}: ${help}`)).toEqual(expected);
});
