import fc from 'fast-check';
import { expect, test } from 'vitest';
import { matchClause } from '../../src/decide/match/effect.ts';
import { matchingRules } from '../../src/decide/matching-rules.ts';
import { realFiles } from '../../src/effects/world.ts';
import { judged, policyOf } from '../support/judging.ts';

const words = (...choices) => fc.array(fc.constantFrom(...choices), { maxLength: 3 });
const path = (...segments) =>
  fc
    .tuple(fc.constantFrom('', './', '../', '~/', '/', '/home/'), words(...segments))
    .map(([anchor, rest]) => anchor + rest.join('/') || '.');
const line = (programs, args) => fc.tuple(fc.constantFrom(...programs), args).map((parts) => parts.flat().join(' '));

const rule = fc
  .tuple(
    fc.constantFrom('allow', 'deny', 'ask-remote'),
    fc.oneof(
      fc.record({
        command: line(['git', 'rm', './x', 'g*', '*'], words('push', 'a', '-f', '-C', '--', '*', 'a*', '~')),
      }),
      fc.record({ read: path('a', 'b', 'dev', 'shop', '*', '**', '*.x') }),
      fc.record({ write: path('a', 'b', 'dev', 'shop', '*', '**') }),
      fc.record({ domain: fc.constantFrom('a.com', '*.com') }),
    ),
  )
  .map(([action, matcher]) => ({ action, ...matcher }));
const command = fc.oneof(
  line(['git', '/opt/git', 'rm', './x'], words('push', 'a', '-f', '-C', '--', '$X', '~')),
  line(['cat', 'grep -r x', 'rm -r', 'touch'], path('a', 'b', 'dev', 'shop', 'c.x', '$X')),
  line(['curl'], fc.constantFrom('https://a.com', 'https://$HOST/')),
);

test('the index finds every rule that a search of all rules finds', () => {
  const circumstances = { permissionMode: 'default', branch: () => undefined, sessionRules: [] };
  fc.assert(
    fc.property(
      fc.array(rule, { minLength: 20, maxLength: 30 }),
      fc.array(command, { minLength: 10 }),
      (list, commands) => {
        const policy = policyOf(JSON.stringify({ rules: list }));
        for (const { effect } of commands.flatMap(
          (each) => judged(policy, each, { files: realFiles('linux') }).findings,
        )) {
          const all = policy.rules.filter(
            (rule) => matchClause({ rule, matchers: rule.matchers }, effect, policy) !== 'no',
          );
          const found = matchingRules(policy, effect, circumstances);
          expect(new Set(found.map(({ rule }) => rule.label))).toEqual(new Set(all.map(({ label }) => label)));
        }
      },
    ),
    { seed: 7, numRuns: 200 },
  );
});
