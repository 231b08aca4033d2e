import type { RunEffect } from '../../core/effect.ts';
import { rememberedFor } from '../../text/remembered.ts';

/** One `s` command of sed or Perl, with its line numbers and flags. The second group is its pattern. */
const SUBSTITUTION = /[\s;\d,$]*s([^\w\s\\])((?:\\.|(?!\1)[^\\])*)\1(?:\\.|(?!\1)[^\\])*\1[gIi\d]*[\s;]*/gsy;

/** A glob can hand one command thousands of files, so its script is read only once. */
const isSwap = rememberedFor(onlySwapsText);

/** For a program that can empty the files that it writes: whether it may do so with these arguments. */
export function replacesOutput(run: RunEffect): boolean {
  const { program, flags } = run;
  if (program === 'tee' || program === 'sponge') return !flags.includes('-a') && !flags.includes('--append');
  return !/^(?:g?sed|perl)$/.test(program) || !isSwap(run);
}

/** Whether an edit in place keeps every line, and changes only text that it spells out, as an agent's edit tool does. */
function onlySwapsText({ program, flags, operands }: RunEffect): boolean {
  const keepsLines = program === 'perl' ? flags.includes('-p') : !flags.includes('-n') && !flags.includes('-f');
  const given = flags.flatMap((flag) => (flag.startsWith('-e=') ? flag.slice('-e='.length) : []));
  // On macOS, an empty word follows `-i`.
  const script = given.length > 0 ? given.join('\n') : (operands.find(Boolean) ?? '');
  const commands = [...script.matchAll(SUBSTITUTION)];
  const isAllRead = commands.map(([text]) => text).join('') === script;
  return (
    keepsLines && isAllRead && commands.length > 0 && commands.every(([, , pattern = '']) => isSpelledOut(pattern))
  );
}

/** It names a letter or digit, and has nothing that repeats or offers a choice. */
function isSpelledOut(pattern: string): boolean {
  return !/[*+{[|]/.test(pattern) && /[\p{L}\d]/u.test(pattern.replace(/\\./gs, ''));
}
