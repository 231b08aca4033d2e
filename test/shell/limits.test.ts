import fc from 'fast-check';
import { expect, test } from 'vitest';
import { diskOf, effects, touches } from '../effects/describe-effects.ts';
import { judged, policyOf, rules } from '../support/judging.ts';

const policy = policyOf(
  rules(
    'id: force, action: deny, command: git push *, flags: [-f]',
    'action: allow, command: ["curl https://a.example", "echo *", "true"]',
  ),
);

const PAST_A_LIMIT = [
  ['expanded word', `v=aaaaaaaa; ${'v=$v$v$v$v; '.repeat(20)}true`],
  ['inline code', `python -c '${'a'.repeat(300_000)}'`],
  ['words in one command', `v=(aaaaaaaa); ${'v=("${v[@]}" "${v[@]}"); '.repeat(17)}true`],
  ['nesting', `${'$('.repeat(100)}x${')'.repeat(100)}`],
  ['nesting', 'f() { f; }; f'],
  ['nesting', `${'nice '.repeat(100)}x`],
  ['brace expansion', 'echo {1..999999999}'],
];
const SLOW = [
  ['brace expansion', `echo ${'{a,b}'.repeat(40)}`],
  ['loops unrolled', 'for a in {1..999}; do for b in {1..999}; do [[ a ]]; done; done'],
  ['loops unrolled', 'f() { f; f; }; f'],
];

test.each([...PAST_A_LIMIT, ...SLOW])(
  'past the limit on %s, that part is opaque and the rest is judged',
  (limit, part) => {
    const { rules: deciding, findings } = judged(policy, `${part}; for o in -f; do git {push,x} $o; done`);
    expect(deciding).toEqual(['force']);
    expect(findings.map(({ effect }) => effect.reason)).toContainEqual(
      expect.stringMatching(`past the limit of \\d+ .*${limit}`),
    );
  },
  30_000,
);

test.each(['for i in {1..99999}; do git push -f; done', 'git push -f {1..99999}'])('%s is denied', (command) => {
  expect(judged(policy, command).rules).toEqual(['force']);
});

test.each(['$(', '$((', '${a:-', '<('])(
  'megabytes of nested %s are opaque, and what comes before is judged',
  (opener) => {
    const { rules: deciding, findings } = judged(policy, `git push -f; ${opener.repeat(1_000_000)}`);
    expect(deciding).toEqual(['force']);
    expect(findings.map(({ effect }) => effect.reason)).toContainEqual(
      expect.stringContaining('too long for the depth'),
    );
  },
);

test('a glob stops at the limit on folders, and the walk goes on', () => {
  const files = { realPath: (path) => path, kindOf: () => 'folder', list: () => ['a', 'b', 'c'] };
  expect(touches('x **/y > z', { files })).toEqual([expect.stringContaining('folders searched'), 'write /p/z']);
});

test.each(["'E'", 'E'])('a heredoc of megabytes (<<%s) into a file is ordinary work', (delimiter) => {
  expect(touches(`cat > a <<${delimiter}\n$PWD\n${'a line of text\n'.repeat(200_000)}E`)).toEqual(['write /p/a']);
});

test('a glob over 20,000 files is ordinary work', () => {
  const names = Array.from({ length: 20_000 }, (_, index) => `${index}.ts`);
  const found = effects('cat *.ts', { files: { ...diskOf(), list: () => names } });
  expect(found.map(({ kind }) => kind)).toEqual(['run', ...names.map(() => 'read')]);
});

test('adding a command, or a part past a limit, never hides a deny', () => {
  const ordinary = [
    'true',
    'cd x',
    'git push',
    'git checkout $B',
    '$CMD',
    'echo a > x.sh',
    'sh x.sh',
    'export PATH=/x',
    'exit',
  ];
  const added = fc.array(
    fc.tuple(
      fc.constantFrom(...ordinary, ...PAST_A_LIMIT.map(([, part]) => part)),
      fc.constantFrom('; ', ' && ', ' || ', ' | ', ' & '),
    ),
    { maxLength: 2 },
  );
  const denied = fc.constantFrom('git push -f', 'sh -c "git push -f"', 'for o in -n -f; do git push $o; done');
  const property = fc.property(added, denied, added, (before, command, after) => {
    const line = before.flat().join('') + command + after.map(([part, joint]) => joint + part).join('');
    expect(judged(policy, line).rules).toEqual(['force']);
  });
  fc.assert(property, { seed: 5, numRuns: 40 });
}, 30_000);

test("the order of a loop's values never changes a verdict", () => {
  const values = fc.shuffledSubarray(['""', '-L', '-f', '-n', '$X', 'a'], { minLength: 2 });
  const body = fc.constantFrom(
    'curl $o https://a.example',
    'git push $o',
    'echo $o',
    'timeout 1 curl https://a.example $o',
  );
  const property = fc.property(values, body, (list, command) => {
    const verdict = (order) => judged(policy, `for o in ${order.join(' ')}; do ${command}; done`).verdict;
    expect(verdict(list.toReversed())).toBe(verdict(list));
  });
  fc.assert(property, { seed: 7, numRuns: 200, examples: [[['""', '-L'], 'curl $o https://a.example']] });
});
