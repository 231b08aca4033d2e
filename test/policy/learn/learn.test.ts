import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { callOf } from '../../../src/agents/claude/tools.ts';
import { decide } from '../../../src/index.ts';
import { learn, unlearn } from '../../../src/policy/learn/learn.ts';
import { loadLayers } from '../../../src/policy/load.ts';
import { projectOf } from '../../../src/policy/project.ts';
import { allowAll as saveRuleFor } from '../../support/allow-all.ts';
import { sandbox } from '../../support/test-sandbox.ts';

const LOCAL = 'afk.policy.local.yaml';
const bash = (command) => callOf({ tool: 'Bash', input: { command } });

function setUp(files = {}) {
  const box = sandbox({ '~/.afk/afk.policy.yaml': '', ...files });
  const { home, project: startDir } = box;
  return {
    box,
    allowAll: (command, scope = 'pattern') => saveRuleFor(box, 'Bash', { command }, scope),
    undo: (id) => unlearn({ home, startDir }, id),
    verdict: (command, { dir = startDir, sessionRules = [] } = {}) =>
      decide(loadLayers(projectOf({ home, startDir: dir })), bash(command), { sessionRules }).verdict,
  };
}

test('a learned pattern holds for the next call, in every worktree, and stays out of git', async () => {
  const { box, allowAll, verdict } = setUp();
  await allowAll('pytest t/a.py');
  box.git('commit', '--allow-empty', '-m', 'first');
  box.git('worktree', 'add', '--quiet', '../other');
  expect(verdict('pytest t/b.py')).toBe('allow');
  expect(verdict('pytest t/b.py', { dir: box.path('../other') })).toBe('allow');
  expect(box.git('status', '--porcelain')).toBe('');
});

test('it notes who, when and the call, without its secret', async () => {
  const { box, allowAll } = setUp();
  await allowAll('API_TOKEN=s3cr3tvalue99 mytool sync');
  const [{ learned }] = parse(box.read(LOCAL)).rules;
  expect(learned).toEqual({
    by: 'Ann',
    at: expect.stringMatching(/^20.*Z$/),
    call: 'API_TOKEN=[redacted] mytool sync',
  });
});

test('only the new rule is trusted, and undoing restores the file', async () => {
  const text = '\uFEFF# mine\r\nrules:\r\n- { action: allow, command: deploy }\r\n';
  const { box, allowAll, undo, verdict } = setUp({ [LOCAL]: text });
  const { id } = await allowAll('mytool sync');
  expect([verdict('mytool sync'), verdict('deploy')]).toEqual(['allow', 'ask-remote']);
  await undo(id);
  expect(box.read(LOCAL)).toBe(text);
  await expect(undo(id)).rejects.toThrow(/no learned rule/);
});

test('twenty at once lose nothing and repeat nothing', async () => {
  const { box } = setUp();
  const lesson = (n) => ({
    yaml: `- { action: allow, command: tool${n % 10}x run }`,
    scope: 'exact' as const,
    by: 'Ann',
    call: '',
  });
  const results = await Promise.all(
    Array.from({ length: 20 }, (_, n) => learn({ home: box.home, startDir: box.project }, lesson(n))),
  );
  expect(parse(box.read(LOCAL)).rules).toHaveLength(10);
  expect(new Set(results.map(({ id }) => id)).size).toBe(10);
});

test('the session scope writes nothing', async () => {
  const { box, allowAll, verdict } = setUp();
  const { sessionRules } = await allowAll('pytest t/a.py', 'session');
  expect([verdict('pytest t/b.py', { sessionRules }), verdict('pytest t/b.py')]).toEqual(['allow', 'ask-remote']);
  expect(box.exists(LOCAL)).toBe(false);
});

test('a rule that would break a test is refused, and a narrower one is not', async () => {
  const { allowAll } = setUp({ 'afk.policy.yaml': 'tests:\n  - { command: mytool sync --prod, expect: ask }\n' });
  await expect(allowAll('mytool sync')).rejects.toThrow('`mytool sync --prod` at afk.policy.yaml:2');
  await expect(allowAll('mytool sync', 'exact')).resolves.toMatchObject({ yaml: expect.stringContaining('sync') });
});

test('a local file that does not load is left alone', async () => {
  const { box, allowAll } = setUp({ [LOCAL]: 'rules: [' });
  await expect(allowAll('mytool sync')).rejects.toThrow(/does not load/);
  expect(box.read(LOCAL)).toBe('rules: [');
});
