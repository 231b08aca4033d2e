import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { judged, policyOf } from '../support/judging.ts';

function commandsIn(table: string): string[] {
  const lines = readFileSync(`${import.meta.dirname}/${table}.txt`, 'utf8').split('\n');
  return lines.filter((line) => line !== '' && line[0] !== '#').map((line) => line.replaceAll('⏎', '\n'));
}

export const ROUTINE = commandsIn('routine');
export const RISKY = commandsIn('risky');

export const WINDOWS = { platform: 'win32', root: 'C:\\Users\\dev\\shop', home: 'C:\\Users\\dev' };
export const recommended = policyOf('extends: afk:recommended');

export const inPowerShell = (policy, command: string) => judged(policy, ['PowerShell', { command }]);

/** Places where a command runs. `X` stands for it. */
export const POSITIONS = [
  ...[
    'a; X',
    'X; a',
    'a && $( X )',
    'a || $( X )',
    'a\nX',
    'a\rX',
    '$( X )',
    '@( X )',
    '& { X }',
    '. { X }',
    '!$( X )',
  ],
  ...['if ($( X )) { a }', 'if (a) { b } elseif (c) { d } else { X }', 'while (a) { X }', 'do { X } until (a)'],
  ...['foreach ($v in 1) { X }', 'foreach ($v in $( X )) { a }', 'foreach ($v in @()) { X }', 'for (;; $( X )) { a }'],
  ...[
    'switch (1) { 1 { X } }',
    'switch (1) { { X } { a } }',
    'try { X } catch { }',
    'try { a } catch { X }',
    'trap { X }',
  ],
  ...[
    'try { a } finally { X }',
    'function f { X }; f',
    'function g { X }',
    'filter h { X }',
    'function i($p = $( X )) { }',
  ],
  ...[
    'function j { param([ValidateScript({ X })]$p) }',
    'function k { begin { } process { X } }',
    '$b = { X }',
    'a { X }',
  ],
  ...[
    'a $( X )',
    'a "$( X )"',
    'a b$( X )c',
    'a -b:$( X )',
    'a 1, $( X )',
    'a > $( X )',
    '$v = $( X )',
    '$v[$( X )] = 1',
  ],
  ...[
    '$v.b = $( X )',
    '$v.($( X ))',
    '$v.Trim($( X ))',
    '$v.Where{ X }',
    '@{ a = $( X ) }',
    '@{ $( X ) = 1 }',
    '[int]$( X )',
  ],
  ...[
    '1 + $( X )',
    '$v ? 1 : $( X )',
    '$v ?? $( X )',
    '1 | % { X }',
    '1 | ? { X }',
    '1 | select @{ n = 1; e = { X } }',
  ],
  ...['1 | % -Parallel { X }', "'a' -replace 'a', { X }", 'Start-Job { X }', 'icm { X }', 'return $( X )', 'exit; X'],
  ...['throw $( X )', '<# a #> X', '# a\nX', "@'\na\n'@; X", '@"\n$( X )\n"@', 'a ‘b’; X', 'a `\n b; X', '$( X ) &'],
];

export const TOKEN = fc.constantFrom(
  ...' \n;&|<>(){}[]$@`"\'\\*?~=#!-,./:%^“’–',
  '$(',
  '@{',
  "@'\n",
  "\n'@",
  '<#',
  '#>',
  '::',
  '--%',
  '\0',
);

/** One of the lines, with a few characters changed. */
export function mutated(lines: string[]) {
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(2), TOKEN), { maxLength: 4 });
  const edit = (text, [at, cut, piece]) => [...text].toSpliced(at % (text.length + 1), cut, piece).join('');
  return fc.tuple(fc.constantFrom(...lines), edits).map(([line, some]) => some.reduce(edit, line));
}
