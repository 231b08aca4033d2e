import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compileRegex } from '../../src/decide/match/name.ts';
import { matchesRegex } from '../../src/decide/match/regex.ts';
import { regexNeedles } from '../../src/policy/syntax/patterns/regex-needles.ts';

test.each([
  ['^deploy .*--force', [['deploy '], ['--force']]],
  ['(npm|yarn) +publish', [['publish'], ['npm', 'yarn'], [' ']]],
  ['(?i)DROP\\s+TABLE', [['table'], ['drop']]],
  ['colou?r\\.js', [['colo'], ['r.js']]],
  ['(?:sudo )?rm[]|x]', [['rm']]],
  ['ab(?i)*', [['a']]],
  ['rm|.*', []],
  ['\\x41BC', []],
])('the needles of %s', (source, needles) => {
  expect(regexNeedles(source)).toEqual(needles);
});

const PIECES =
  String.raw`a b s k S K ab sk é ſ 1 - , : ] { } . ^ $ | | * + ? *? +? {0} {1} {2} {0,1} {1,} {,1} {01} (?i) (?-i) (?s)
  \. \| \( \) \[ \] \\ \* \- \b \B \d \w \W \s \z \A \n \x61 \x{61} \141 \pL \p{Ll} \Q \E [ [^ [ab] []a] [^]a] [a\]] [|] [(] [)]
  [[:alpha:]] [+-[:alpha:] ( )`.split(/\s+/);
const GROUPS = ['(', '(?:', '(?i:', '(?P<n>', '(?<m>'];
const CHARACTERS = [...'aaabbbskSKAB\u017f\u212aİé1-,:]{}.|()[\\* \n'];

const { expression } = fc.letrec((tie) => ({
  group: fc.tuple(fc.constantFrom(...GROUPS), tie('expression')).map(([open, inner]) => `${open}${inner})`),
  piece: fc.oneof(
    { maxDepth: 2 },
    { weight: 4, arbitrary: fc.constantFrom(...PIECES) },
    { weight: 3, arbitrary: fc.constantFrom(...'absk') },
    { weight: 1, arbitrary: tie('group') },
  ),
  expression: fc.array(tie('piece'), { maxLength: 5 }).map((pieces) => pieces.join('')),
}));

function isValid(source) {
  try {
    return Boolean(compileRegex(source));
  } catch {
    return false;
  }
}

test('needles never change what an expression matches', () => {
  const texts = fc.sample(fc.string({ unit: fc.constantFrom(...CHARACTERS), maxLength: 6 }), { seed: 1, numRuns: 200 });
  const runs = texts.map((text) => ({ name: text, program: text, words: [], args: [] }));
  let matchesWithNeedles = 0;
  const agrees = (source) => {
    const matcher = { kind: 'regex', source, needles: regexNeedles(source) };
    const matched = runs.filter(({ name }) => compileRegex(source).matcher(name).find());
    if (matcher.needles.length > 0) matchesWithNeedles += matched.length;
    expect(runs.filter((run) => matchesRegex(matcher, run, 'broad'))).toEqual(matched);
  };
  fc.assert(fc.property(expression.filter(isValid), agrees), { seed: 1, numRuns: 2000 });
  expect(matchesWithNeedles).toBeGreaterThan(5000);
});
