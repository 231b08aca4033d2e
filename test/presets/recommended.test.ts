import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { presetsPage } from '../../scripts/preset-docs.ts';
import { hostPlatform } from '../../src/effects/paths.ts';
import { judged, policyOf } from '../support/judging.ts';
import { sandbox } from '../support/test-sandbox.ts';
import { commandsIn } from './commands.ts';

const recommended = policyOf('extends: afk:recommended');
const baseline = policyOf('extends: afk:baseline');

function faults(file, policy, isRight) {
  return commandsIn(file).flatMap((command) => {
    const decision = judged(policy, command);
    return isRight(decision) ? [] : `${command} => ${decision.verdict}: ${decision.reason}`;
  });
}

test('afk:recommended allows every routine command', () => {
  expect(faults('routine', recommended, ({ verdict }) => verdict === 'allow')).toEqual([]);
});

test.each([
  ['afk:recommended', recommended],
  ['afk:baseline', baseline],
])('%s stops every risky command by a named rule, at the desk too', (_, policy) => {
  const isStopped = ({ verdict, question, rules }) =>
    (verdict === 'deny' || question?.atDesk) && rules.some((id) => !id.startsWith('afk.'));
  expect(faults('risky', policy, isStopped)).toEqual([]);
});

test('afk:baseline allows no write', () => {
  const writes = ({ findings }) => findings.some(({ effect }) => effect.kind === 'write' || effect.kind === 'delete');
  expect(faults('routine', baseline, (decision) => decision.verdict !== 'allow' || !writes(decision))).toEqual([]);
});

test('docs/presets.md is current (run `npm run generate`)', () => {
  expect(readFileSync('docs/presets.md', 'utf8')).toBe(presetsPage());
});

test('a branch whose name looks like a file is checked out without a question', () => {
  const box = sandbox({ '.git/refs/heads/fix/next.js': '' });
  const policy = policyOf('extends: afk:recommended', { root: box.project, home: box.home, platform: hostPlatform });
  expect(judged(policy, 'git checkout fix/next.js').verdict).toBe('allow');
  expect(judged(policy, 'git checkout fix/other.js').rules).toEqual(['git.discard']);
});
