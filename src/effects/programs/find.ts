import { UNKNOWN } from '../../core/effect.ts';
import { ANYWHERE_BELOW } from '../bash/listener.ts';
import type { Arguments, Value } from './arguments.ts';

const RUNS = /^-(?:exec|ok)(?:dir)?$/;
const WRITES = /^-f(?:print[0f]?|ls)$/;
const TAKES_VALUE =
  /^-(?:i?(?:name|lname|path|wholename|regex)|x?type|[acmB](?:time|min|newer)|newer\w*|(?:max|min)depth|size|perm|user|group|[ug]id|links|inum|samefile|fstype|regextype|printf|used)$/;

/** find has a grammar of its own: folders, then tests and actions. */
export function readFind(args: string[]): Arguments {
  const start = args.findIndex((arg) => !/^-(?:[HLPEXdsx]|O\d)$/.test(arg));
  const rest = start < 0 ? [] : args.slice(start);
  const end = rest.findIndex((arg) => /^[-(!]/.test(arg));
  const operands = end < 0 ? rest : rest.slice(0, end);
  const expression = rest.slice(operands.length);
  const folders = expression.includes('-files0-from') ? [UNKNOWN] : operands.length > 0 ? operands : ['.'];
  const values = folders.map((text): Value => ({ role: 'list', text, operand: true }));
  const flags: string[] = [];
  const tests: string[] = [];
  const found = (): string[] =>
    namePatterns(tests).flatMap((name) => folders.map((folder) => folder.replace(/\/$/, '') + ANYWHERE_BELOW + name));
  for (let at = 0; at < expression.length; at++) {
    const word = expression[at] ?? '';
    if (word[0] === '-') flags.push(word);
    if (RUNS.test(word)) {
      const close = expression.findIndex(
        (arg, index) => index > at && (arg === ';' || (arg === '+' && expression[index - 1] === '{}')),
      );
      const command = expression.slice(at + 1, close < 0 ? undefined : close);
      at += command.length + 1;
      for (const path of found()) {
        // Inside a longer word, such as a shell's script, a file's name could be anything.
        const [text, ...words] = command.map((arg) => (arg === '{}' ? path : arg.replaceAll('{}', UNKNOWN)));
        if (text !== undefined) values.push({ role: 'command', text, rest: words });
      }
      if (word.endsWith('dir')) values.push({ role: 'folder', text: UNKNOWN });
    } else if (word === '-delete') values.push(...found().map((text): Value => ({ role: 'delete', text })));
    else if (WRITES.test(word)) values.push({ role: 'write', text: expression[++at] ?? '' });
    else if (TAKES_VALUE.test(word)) {
      const value = expression[++at] ?? '';
      flags.push(`${word}=${value}`);
      tests.push(word === '-name' ? `name:${value}` : word);
    } else if (word === UNKNOWN) values.push({ role: 'command', text: word, rest: [] });
    else tests.push(word);
  }
  const unknownFlags = rest.some((arg) => arg === UNKNOWN);
  const printsPaths = !flags.some((flag) => RUNS.test(flag) || flag === '-printf' || flag === '-ls');
  return {
    usage: {},
    subcommands: [],
    words: args,
    operands,
    flags,
    unknownFlags,
    values,
    assignments: [],
    found: printsPaths ? found() : undefined,
  };
}

/** Patterns, one of which the name of everything found must match. Any test that is not understood widens them. */
function namePatterns(tests: string[]): string[] {
  const last = tests.lastIndexOf('-prune');
  const relevant = last >= 0 && tests[last + 1] === '-o' ? tests.slice(last + 2) : tests;
  const branches: string[][] = [[]];
  for (const [index, test] of relevant.entries()) {
    const negated = relevant[index - 1] === '!' || relevant[index - 1] === '-not';
    if (test === ',' || (negated && test === '(')) return ['*'];
    if (test === '-o' || test === '-or') branches.push([]);
    else if (test.startsWith('name:') && !negated && !/[/\s]/.test(test))
      branches.at(-1)?.push(test.slice('name:'.length));
  }
  return branches.every((names) => names.length > 0) ? branches.map((names) => names.at(-1) ?? '*') : ['*'];
}
