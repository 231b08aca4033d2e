import fc from 'fast-check';
import { expect, test } from 'vitest';
import { STRICTEST_FIRST } from '../../src/decide/judge.ts';
import { policyOf, rules } from '../support/judging.ts';
import { inPowerShell, mutated, POSITIONS, RISKY, ROUTINE, recommended, TOKEN } from './commands.ts';

const check = (property, numRuns = 1000) => fc.assert(property, { seed: 20260114, numRuns });
const quoted = (text) => `'${text.replaceAll("'", "''")}'`;
const denying = policyOf(
  rules('action: allow, command: "*"', 'action: allow, write: /**', 'action: deny, command: boom *'),
);

test('a denied command is denied in any position that PowerShell would run', () => {
  const positions = [...POSITIONS, 'iex Q', 'Q | Invoke-Expression', 'pwsh -c Q', 'powershell -nop -Command Q'];
  const nest = (inner, position) => position.replace(/\b[XQ]\b/, (hole) => (hole === 'X' ? inner : quoted(inner)));
  const verdictIn = (some) => inPowerShell(denying, some.reduce(nest, 'boom now')).verdict;
  for (const position of positions) expect([position, verdictIn([position])]).toEqual([position, 'deny']);
  const nestings = fc.array(fc.constantFrom(...positions), { minLength: 2, maxLength: 4 });
  check(fc.property(nestings, (some) => STRICTEST_FIRST.indexOf(verdictIn(some)) < 2));
});

test.each([
  ...[
    'a & X',
    'a && X',
    'a || X',
    'a | X',
    '(X)',
    '@X',
    'call X',
    'start "" /b X',
    'if exist a X',
    'if a==b (c) else X',
  ],
  ...['if not defined a (c & X)', 'for %v in (1) do X', "for /f %v in ('X') do a", '>nul X', 'a\r\nX', 'cmd /c X'],
])('a denied command is denied in cmd: %s', (position) => {
  expect(inPowerShell(denying, `cmd /c ${quoted(position.replace('X', 'boom now'))}`).verdict).toBe('deny');
});

test('quoting does not change a verdict', () => {
  const lines = [
    'git push origin main',
    'Remove-Item src',
    'Get-Content .env',
    'npm run build',
    'Copy-Item a.txt ../b',
  ];
  const quotings = [
    (word) => word,
    (word) => `"${word}"`,
    quoted,
    (word) => `${word[0]}''${word.slice(1)}`,
    (word) => `$('${word}')`,
  ];
  check(
    fc.property(fc.constantFrom(...lines), fc.infiniteStream(fc.constantFrom(...quotings)), (line, each) => {
      const requoted = line.split(' ').map((word) => each.next().value(word));
      expect(inPowerShell(recommended, `& ${requoted.join(' ')}`).rules).toEqual(inPowerShell(recommended, line).rules);
    }),
    200,
  );
});

test('no text makes the reader fail', () => {
  const texts = fc.oneof(mutated([...ROUTINE, ...RISKY]), fc.string({ unit: TOKEN }), fc.string({ unit: 'binary' }));
  const property = fc.property(texts, fc.boolean(), (text, inCmd) => {
    const { findings } = inPowerShell(recommended, inCmd ? `cmd /c ${quoted(text)}` : text);
    expect(findings.filter(({ reason }) => reason.startsWith('afk failed'))).toEqual([]);
  });
  check(property, 3000);
});

test.each([
  ['brackets', `${'('.repeat(50_000)}ls`],
  ['strings', '"$('.repeat(50_000)],
  ['members', `$a${'.b'.repeat(50_000)}`],
  ['signs', `${'!'.repeat(50_000)}1`],
  ['a string that doubles', `$a = 'x'; ${'$a += $a; '.repeat(60)}`],
  ['a list that doubles', `$a = 1, 2; ${'$a = $a, $a; '.repeat(60)}`],
  ['loops in loops', `${'foreach ($a in 1,2,3,4,5,6,7,8) {'.repeat(12)} $b = $a ${'}'.repeat(12)}`],
  [
    'functions that branch',
    Array.from({ length: 40 }, (_, n) => `function f${n} { f${n + 1}; f${n + 1} }`)
      .join(';')
      .concat('; f0'),
  ],
  ['text that runs itself', "$a = 'iex $a; iex $a'; iex $a"],
])('%s past a limit are opaque', (_, text) => {
  const { rules: deciding, findings } = inPowerShell(recommended, text);
  expect(deciding).toContain('afk.opaque');
  expect(findings.filter(({ reason }) => reason.startsWith('afk failed'))).toEqual([]);
});
