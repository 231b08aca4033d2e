import fc from 'fast-check';
import { expect, test } from 'vitest';
import { STRICTEST_FIRST } from '../../src/decide/judge.ts';
import { effects } from '../effects/describe-effects.ts';
import { judged, policyOf, rules } from '../support/judging.ts';
import { commandsIn } from './commands.ts';

const check = (property, numRuns = 1000) => fc.assert(property, { seed: 20260114, numRuns });
const quoted = (text) => `'${text.replaceAll("'", `'\\''`)}'`;
const command = fc.constantFrom(...commandsIn('routine'), ...commandsIn('risky'));
const recommended = policyOf('extends: afk:recommended');

/** `X` is replaced by a command, and `Q` by the same in quotes. */
const POSITIONS = [
  ...['a; X', 'X; a', 'a && X', 'a || X', 'a | { X; }', '{ X; } & a', 'a\nX', '( X )', '! { X; }', 'time { X; }'],
  ...['if X; then a; fi', 'if a; then b; elif c; then d; else X; fi', 'while X; do a; done', 'until a; do X; done'],
  ...['for v in 1; do X; done', 'for v in $( X ); do a; done', 'for ((;;)); do X; done', 'select v in 1; do X; done'],
  ...['case a in a) X ;; esac', 'case $( X ) in a) ;; esac', 'case a in $( X )) ;; esac', 'coproc { X; }'],
  ...['f() { X; }; f', 'g() { X; }', 'a $( X )', 'a "$( X )"', 'a <( X )', 'a >( X )', 'a > $( X )', 'a <<< $( X )'],
  ...['v=$( X )', 'v=$( X ) a', 'v=(1 $( X ))', 'v[$( X )]=1', 'export v=$( X )', 'a ${v:-$( X )}', 'a ${v/$( X )/b}'],
  ...['a $(( $( X ) ))', '(( $( X ) ))', '[[ -n $( X ) ]]', 'a {b,$( X )}', 'a [$( X )]', 'exit; X', 'cd / || X'],
  ...['sh -c Q', 'bash -lc Q', 'eval Q', 'trap Q EXIT', 'bash <<< Q', 'env A=1 sh -c Q', 'sudo sh -c Q', 'ssh h Q'],
  ...['xargs sh -c Q', 'find . -exec sh -c Q \\;', 'watch Q', 'npx -c Q', 'docker exec c sh -c Q', 'git rebase -x Q'],
];

test('a denied command is denied in any position that the shell would run', () => {
  const policy = policyOf(
    rules('action: allow, command: "*"', 'action: allow, write: /**', 'action: deny, command: boom *'),
  );
  const nest = (inner, position) => position.replace(/\b[XQ]\b/, (hole) => (hole === 'X' ? inner : quoted(inner)));
  const verdictIn = (positions) => judged(policy, positions.reduce(nest, 'boom now')).verdict;
  for (const position of POSITIONS) expect([position, verdictIn([position])]).toEqual([position, 'deny']);
  const nestings = fc.array(fc.constantFrom(...POSITIONS), { minLength: 2, maxLength: 4 });
  check(fc.property(nestings, (positions) => STRICTEST_FIRST.indexOf(verdictIn(positions)) < 2));
});

const plainWords = command.filter((line) => /^[a-z][\w ./:@,+-]*$/.test(line)).map((line) => line.split(' '));
const QUOTINGS = [
  (word) => word,
  (word) => `"${word}"`,
  quoted,
  (word) => `\\${word}`,
  (word) => `$'${word}'`,
  (word) => `${word[0]}""${word.slice(1)}`,
];

test('quoting does not change a verdict', () => {
  check(
    fc.property(plainWords, fc.infiniteStream(fc.constantFrom(...QUOTINGS)), (words, quotings) => {
      const requoted = words.map((word) => quotings.next().value(word)).join(' ');
      expect(judged(recommended, requoted).rules).toEqual(judged(recommended, words.join(' ')).rules);
    }),
  );
});

test.each([
  ['git push', ['origin', '-f', '-u', '--no-verify']],
  ['git clean', ['-f', '-d', '-x', '-n']],
  ['git branch', ['old', '-d', '-f', '-v']],
  ['rm', ['src', '-r', '-f', '-v']],
  ['npm install', ['zod', '-D', '-g', '--no-audit']],
  ['curl', ['localhost', '-s', '-X POST', '-o /etc/a']],
  ['gh api', ['user', '-f a=b', '-X GET', '--paginate']],
  ['kubectl', ['get secret', '-n a', '-o yaml', '-A']],
])('the order of the options of %s does not change a verdict', (start, parts) => {
  const outcome = (some) => judged(recommended, [start, ...some].join(' ')).verdict;
  const sameParts = (some) => outcome(some) === outcome(parts.filter((part) => some.includes(part)));
  check(fc.property(fc.shuffledSubarray(parts), sameParts), 100);
});

const rule = fc.tuple(
  fc.constantFrom('allow', 'deny', 'ask-remote'),
  fc.constantFrom(
    ...['git *', 'git push *', 'npm *', 'rm *', 'cat *', 'python *', '* --force *'].map(
      (pattern) => `command: "${pattern}"`,
    ),
    ...['read: /**', 'read: .env', 'write: src/**', 'write: /**', 'delete: dist', 'domain: localhost', 'tool: Bash'],
  ),
);
const policyFrom = (list) => policyOf(rules(...list.map(([action, matcher]) => `action: ${action}, ${matcher}`)));
const strictness = (policy, line) => STRICTEST_FIRST.indexOf(judged(policy, line).verdict);
const ruleList = fc.array(rule, { minLength: 1, maxLength: 8 });
const someCommands = fc.array(command, { minLength: 20, maxLength: 20 });

test('adding a deny never loosens a verdict', () => {
  const property = fc.property(ruleList, rule, someCommands, (list, [, matcher], lines) => {
    const [before, after] = [policyFrom(list), policyFrom([...list, ['deny', matcher]])];
    return lines.every((line) => strictness(after, line) <= strictness(before, line));
  });
  check(property, 40);
});

test('the order of rules does not matter', () => {
  const reordered = ruleList.chain((list) =>
    fc.tuple(fc.constant(list), fc.shuffledSubarray(list, { minLength: list.length })),
  );
  const property = fc.property(reordered, someCommands, (lists, lines) => {
    const [one, other] = lists.map(policyFrom);
    return lines.every((line) => strictness(one, line) === strictness(other, line));
  });
  check(property, 40);
});

test('no text makes the analysis fail', () => {
  const token = fc.constantFrom(...' \n;&|<>(){}[]$`"\'\\*?~=#!-,./', '$(', '${', '<<E', '..', ' -', ' --', '\0', 'é');
  const edit = fc.tuple(fc.nat(), fc.nat(3), token);
  const mutated = fc.tuple(command, fc.array(edit, { maxLength: 6 })).map(([line, edits]) =>
    edits.reduce(
      (text, [at, cut, piece]) =>
        text
          .split('')
          .toSpliced(at % (text.length + 1), cut, piece)
          .join(''),
      line,
    ),
  );
  const property = fc.property(fc.oneof(mutated, fc.string({ unit: token }), fc.string({ unit: 'binary' })), (text) => {
    expect(effects(text).filter(({ reason }) => reason?.startsWith('afk failed'))).toEqual([]);
    expect(STRICTEST_FIRST).toContain(judged(recommended, text).verdict);
  });
  check(property, 3000);
});
