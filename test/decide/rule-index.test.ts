import fc from 'fast-check';
import { expect, test } from 'vitest';
import { matchClause } from '../../src/decide/match/effect.ts';
import { matchingRules } from '../../src/decide/matching-rules.ts';
import { keysOfEffect } from '../../src/decide/rule-index.ts';
import { NO_FILES, realFiles } from '../../src/effects/world.ts';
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

const NAMES = 'prod prod-east staging dev preview/one PROD2 x';
const conditionList = fc.array(one(`${NAMES} pro* *ing !prod [dp]ev`), { minLength: 1, maxLength: 2 });
const condition = fc.oneof(
  fc.record({ branch: conditionList }),
  fc.record({ kube_context: conditionList }),
  fc.record({ subagent: conditionList }),
  fc.record({ env: fc.dictionary(one('STAGE AWS_PROFILE'), conditionList, { minKeys: 1 }) }),
);
const when = fc.array(condition, { minLength: 1, maxLength: 2 });
const assignment = joined('=', one('STAGE AWS_PROFILE OTHER'), one(`${NAMES} pro* *`));
const deployment = joined(
  ' ',
  fc.constantFrom('', 'source ./vars;', 'cd $X;', 'git switch staging &&', 'STAGE=dev;', 'export OTHER=prod;'),
  fc.constantFrom('', 'env', 'sudo', 'dotenv --', 'aws-vault exec staging --'),
  some('STAGE=prod STAGE=$X AWS_PROFILE=dev OTHER=staging'),
  fc.constantFrom('kubectl apply', 'kubectl --context=staging apply', 'aws --profile prod s3 ls', 'touch a.txt'),
);
const context = fc.record(
  {
    branch: one(NAMES),
    kubeContext: one(NAMES),
    subagent: one(NAMES),
    env: fc.dictionary(one('STAGE AWS_PROFILE AWS_DEFAULT_PROFILE OTHER'), one(NAMES)),
  },
  { requiredKeys: [] },
);
const field = fc.oneof(one(`${NAMES} pro* *ing`), fc.array(one(NAMES), { minLength: 1, maxLength: 2 }));
const input = fc.dictionary(one('table schema'), field, { minKeys: 1 });

test.each([
  ['when', fc.record({ command: fc.constant('kubectl *'), when }), deployment],
  ['when, beside an expression', fc.record({ regex: fc.constant('^kubectl'), when }), deployment],
  ['a prefix', fc.record({ command: joined(' ', assignment, one('kubectl aws'), one('*')) }), deployment],
  [
    'input',
    fc
      .oneof(fc.record({ input }), fc.record({ exact_input: input }))
      .map((keys) => ({ tool: 'mcp__db__run', ...keys })),
    input.map((given) => ['mcp__db__run', given]),
  ],
])('rules that differ only in %s are all found', (_, matcher, call) => {
  const rules = fc.array(fc.tuple(one('allow ask-remote'), matcher), { minLength: 220, maxLength: 240 });
  let matches = 0;
  const agrees = (list, calls) => {
    const policy = policyOf(JSON.stringify({ rules: list.map(([action, keys]) => ({ action, ...keys })) }));
    expect([...policy.index.keys()].some((key) => key.startsWith('setting of'))).toBe(true);
    // Rules of a session are tried one by one.
    const bare = policyOf('');
    const sessionRules = policy.rules.filter(({ label }) => label.layer !== 'guard');
    for (const [each, given] of calls) {
      const idsOf = ({ findings }) => findings.map(({ rules }) => rules.map(({ id }) => id).sort());
      const found = idsOf(judged(policy, each, { ...given, files: NO_FILES }));
      const plain = judged({ ...policy, index: bare.index }, each, { ...given, files: NO_FILES, sessionRules });
      expect(found).toEqual(idsOf(plain));
      matches += found.flat().length;
    }
  };
  fc.assert(fc.property(rules, fc.array(fc.tuple(call, context), { minLength: 60, maxLength: 60 }), agrees), {
    seed: 18,
    numRuns: 5,
  });
  expect(matches).toBeGreaterThan(300);
});

test.each([
  [(n) => ({ command: `STAGE=s${n}x deploy *` }), 'STAGE=s512x deploy', {}],
  [(n) => ({ command: `V${n}X=1 deploy *` }), 'deploy', { env: { V512X: '1' } }],
  [(n) => ({ command: `git push -o ci${n}x *` }), 'git push -o ci512x', {}],
  [(n) => ({ command: 'deploy *', when: { branch: `b${n}x` } }), 'deploy', { branch: 'b512x' }],
  [(n) => ({ tool: 'mcp__db__run', input: { table: `t${n}x` } }), ['mcp__db__run', { table: 't512x' }], {}],
])('a call is tried on few of a thousand rules that are nearly alike (%#)', (keysOf, call, given) => {
  const list = Array.from({ length: 1000 }, (_, n) => ({ id: `r${n}`, action: 'deny', ...keysOf(n) }));
  const policy = policyOf(JSON.stringify({ rules: list }));
  let tried = 0;
  const get = (key: string) => {
    tried += policy.index.get(key)?.length ?? 0;
    return policy.index.get(key);
  };
  expect(judged({ ...policy, index: { get } }, call, given).rules).toEqual(['r512']);
  expect(tried).toBeLessThan(60);
});
