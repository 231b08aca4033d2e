import { expect, test } from 'vitest';
import { judged, policyOf, rules } from '../support/judging.ts';

const recommended = policyOf('extends: afk:recommended');

test.each([
  'npm $TASK',
  'git $WHAT',
  'make "$TARGET"',
  'docker $ARGS',
  'git push origin $BRANCH',
  'PATH=/tmp/bin npm test',
  `python3 -c 'import shutil; shutil.rmtree("a")'`,
])('the question about %s names one cause', (command) => {
  const { verdict, rules, reason } = judged(recommended, command);
  expect(verdict).toBe('ask-remote');
  expect(rules.length).toBeLessThanOrEqual(1);
  expect(reason.split('\n')).toHaveLength(1);
});

test('each command of a call keeps its own cause', () => {
  expect(judged(recommended, 'unheard-of && git push').reason).toMatch(/unheard-of.*\n.*git\.push/);
});

test('a written rule is always named', () => {
  const policy = `extends: afk:recommended\n${rules('id: no-force, action: deny, command: git push *, flags: [--force]')}`;
  expect(judged(policy, 'git $WHAT').rules).toContain('no-force');
});
