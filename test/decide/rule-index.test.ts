import fc from 'fast-check';
import { expect, test } from 'vitest';
import { matchClause } from '../../src/decide/match/effect.ts';
import { matchingRules } from '../../src/decide/matching-rules.ts';
import { keysOfEffect } from '../../src/decide/rule-index.ts';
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

const circumstances = { permissionMode: 'default', variable: () => '', sessionRules: [] };

/** Returns how many written rules matched. */
function expectSameAsSearch(policy, calls) {
  let matches = 0;
  for (const { effect } of calls.flatMap((each) => judged(policy, each, { files: realFiles('linux') }).findings)) {
    const all = policy.rules.filter((rule) => matchClause({ rule, matchers: rule.matchers }, effect, policy) !== 'no');
    const found = matchingRules(policy, effect, circumstances);
    expect(new Set(found.map(({ rule }) => rule.label))).toEqual(new Set(all.map(({ label }) => label)));
    matches += all.filter(({ label }) => label.layer !== 'guard').length;
  }
  return matches;
}

test('the index finds every rule that a search of all rules finds', () => {
  fc.assert(
    fc.property(
      fc.array(rule, { minLength: 20, maxLength: 30 }),
      fc.array(command, { minLength: 10 }),
      (list, commands) => void expectSameAsSearch(policyOf(JSON.stringify({ rules: list })), commands),
    ),
    { seed: 7, numRuns: 200 },
  );
});

const one = (text: string) => fc.constantFrom(...text.split(' '));
const joined = (separator: string, ...parts) => fc.tuple(...parts).map((all) => all.flat().join(separator));
const some = (text: string) => words(...text.split(' '));
const SOME_COMMAND = joined(
  ' ',
  one('git /opt/git rm ./tools/deploy DEPLOY'),
  some('push prod PROD --force --forc -f -rfv -vfr --env=prod --env $X pro$X ~/prod \u017fync'),
);

test.each([
  [
    'run',
    fc.record({ regex: joined('', one('^ (?i) \\b'), some('git push (prod|rm) (push)? sync --force .* \\s+ deploy')) }),
    SOME_COMMAND,
  ],
  [
    'run',
    fc.record(
      {
        command: joined(' ', one('* *git *dep*loy'), some('* * push pro* --force -rfv --env prod ~/prod --afk-help')),
        flags: fc.array(one('--force -f --env=pro* --afk-help'), { minLength: 1, maxLength: 2 }),
      },
      { requiredKeys: ['command'] },
    ),
    fc.oneof(SOME_COMMAND, fc.constant('git --help')),
  ],
  [
    'run',
    fc.record({ command: joined(' ', one('*-Item *move* *del'), some('* * -Recurse prod* Src\\\\*')) }),
    joined(' ', one('Remove-Item del ri'), some('-rec -Recurse PROD src/a')).map((command) => [
      'PowerShell',
      { command },
    ]),
  ],
  [
    'change',
    fc.record({
      write: joined('/', one('** * . ~'), one('*.pem *.PEM key* [kb]ey.pem *cafe\u0301 **'), some('* old')),
    }),
    joined(' ', one('touch rm'), one('-r -f'), path('key.pem', 'KEY.PEM', 'old', 'caf\u00e9', '$X', 'dev')),
  ],
  [
    'push',
    fc.record({ push: fc.array(one('HEAD main rel*/one [fm]ain team/* *'), { minLength: 1, maxLength: 2 }) }),
    joined(' ', fc.constant('git push origin'), some('main master release/one team/a $X')),
  ],
  [
    'fetch',
    fc.record({ domain: one('*.example.com *.org api.*.com [a-z]pi.shop.com') }),
    joined('', fc.constant('curl https://'), one('api.example.com api.shop.com x.org $HOST')),
  ],
  [
    'tool ',
    fc.record({ tool: one('*__query mcp__*__drop* *search *') }),
    one('mcp__db__query mcp__db__DROP_table WebSearch').map((tool) => [tool, {}]),
  ],
])('it does so too once the key `%s` has been split (%#)', (key, matcher, call) => {
  const rules = fc.array(fc.tuple(one('allow deny'), matcher), { minLength: 40, maxLength: 50 });
  let matches = 0;
  const agrees = (list, calls, platform) => {
    const text = JSON.stringify({ rules: list.map(([action, keys]) => ({ action, ...keys })) });
    const policy = policyOf(text, { platform });
    fc.pre(policy.index.has(`rest of ${key}`));
    matches += expectSameAsSearch(policy, calls);
  };
  fc.assert(fc.property(rules, fc.array(call, { minLength: 10 }), one('linux darwin'), agrees), {
    seed: 7,
    numRuns: 30,
  });
  expect(matches).toBeGreaterThan(300);
});

test('a command is tried on few of a thousand expressions', () => {
  const list = Array.from({ length: 1000 }, (_, n) => ({ id: `r${n}`, action: 'deny', regex: `^git push .*rel${n}$` }));
  const policy = policyOf(JSON.stringify({ rules: list }));
  const { rules, findings } = judged(policy, 'git push origin rel512');
  expect(rules).toEqual(['r512']);
  const tried = keysOfEffect(findings[0].effect, policy).flatMap((key) => policy.index.get(key) ?? []);
  expect(tried.length).toBeLessThan(20);
});
