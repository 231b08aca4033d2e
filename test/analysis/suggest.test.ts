import { appendFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { suggest } from '../../src/analysis/history/suggest.ts';
import { loadLayers } from '../../src/policy/load.ts';
import { projectOf } from '../../src/policy/project.ts';
import { sandbox } from '../support/test-sandbox.ts';
import { exchange, REJECTED, writeTranscript } from '../support/transcripts.ts';
import { DENIED, logCall } from './audit-lines.ts';

const times = (count, command) => Array.from({ length: count }, (_, n) => command.replace('#', `${n}.txt`));

async function suggested(box) {
  const project = projectOf({ home: box.home, startDir: box.project });
  const { suggestions } = await suggest({ project }, loadLayers(project), 5);
  return suggestions.map(({ grants, saves }) => [saves, ...grants.flatMap((grant) => grant.command ?? grant.write)]);
}

test('the rules that save most come first, each with what it adds', async () => {
  const box = sandbox();
  const edit = ['Edit', { file_path: 'src/a.ts' }];
  writeTranscript(box, [
    ...times(5, 'alpha sync #'),
    ...times(3, 'alpha sync && beta check #'),
    edit,
    edit,
    'once only',
  ]);
  expect(await suggested(box)).toEqual([
    [5, 'alpha sync *'],
    [3, 'beta check *'],
    [2, 'src/**'],
  ]);
});

test('nothing that a person denied is proposed, at the keyboard or on the phone', async () => {
  const box = sandbox();
  const file = writeTranscript(
    box,
    ['alpha', 'beta', 'gamma'].flatMap((name) => times(3, `${name} sync #`)),
  );
  appendFileSync(file, exchange('alpha sync --prod', box.project, REJECTED));
  logCall(box, 'ls && beta sync all', { session: 'session' }, DENIED);
  expect(await suggested(box)).toEqual([[3, 'gamma sync *']]);
});

test('it lifts no ask, opens no interpreter and breaks no test', async () => {
  const box = sandbox({ 'afk.policy.yaml': 'tests: [{ command: alpha sync --prod, expect: ask }]' });
  writeTranscript(
    box,
    ['git reset --hard', 'cat .env', 'ruby -e "puts #"', 'alpha sync #'].flatMap((each) => times(3, each)),
  );
  expect(await suggested(box)).toEqual([]);
});

test('--write saves rules that hold at once', async () => {
  const box = sandbox();
  writeTranscript(box, times(2, 'alpha sync #'));
  expect((await box.afk(['policy', 'suggest', '--write'])).stdout).toContain('saved 2 of 2 questions');
  expect((await box.afk(['policy', 'test', '--command', 'alpha sync x'])).stdout).toContain('verdict: allow');
});

test('a logged call is judged again unless the rules that decided it still hold', async () => {
  const box = sandbox({ '~/.afk/afk.policy.yaml': 'rules: [{ id: held, action: ask-remote, command: gamma * }]' });
  const file = box.path('~/.afk/afk.policy.yaml');
  const by = (id, verdict) => ({ verdict, rules: [{ id, file, line: 1 }] });
  for (const command of times(2, 'alpha sync #')) logCall(box, command, by('gone', 'allow'));
  for (const command of times(3, 'beta sync #')) logCall(box, command);
  for (const command of times(4, 'delta sync #')) logCall(box, command, by('held', 'ask-remote'));
  expect(await suggested(box)).toEqual([
    [3, 'beta sync *'],
    [2, 'alpha sync *'],
  ]);
  expect((await box.afk(['policy', 'suggest'])).stdout).toContain('saved 5 of 9 questions');
});
