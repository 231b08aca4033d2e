import { isFileEffect } from '../../decide/match-effect.ts';
import { lastSegment } from '../../decide/wildcard.ts';
import { type Effect, type RunEffect, UNKNOWN } from '../../effects/effect.ts';
import type { ProgramTable } from '../../effects/program.ts';
import { literalWord } from '../../policy/patterns/command-pattern.ts';
import { runsAnything, runsItsInput, takesMoreWords } from './command-reach.ts';
import type { Refusal } from './generalise.ts';

const MOST_SUBCOMMANDS = 3;

/** The next word says what is run or set, so `npm run "$X"` must not become `npm run *`. */
const CHOOSES_THE_JOB = /^(?:npm|pnpm|yarn|bun|go|mise|hatch|pdm|rye|composer) run(?:-script)?$| config$/;

export function exactCommand({ program, name, args }: RunEffect, programs: ProgramTable): string | Refusal {
  if (program === 'eval' || runsItsInput(program, args, programs)) {
    return { refused: 'a rule for this would allow any code' };
  }
  if (args.some((arg) => arg.includes(UNKNOWN))) return { refused: 'a part of it is only known at run time' };
  return [name, ...args].map(literalWord).join(' ');
}

/** The program and its subcommands, with any arguments: `npm run build *`. Undefined where that would be too much. */
export function openCommand(run: RunEffect, effects: Effect[], programs: ProgramTable): string | undefined {
  const files = effects.flatMap((effect) => (effect.cause === run && isFileEffect(effect) ? effect.path : []));
  const names = new Set(files.map(lastSegment));
  const needsMore = (words: string[]): boolean => CHOOSES_THE_JOB.test([run.program, ...words].join(' '));
  let head: string[] = [];
  for (const operand of run.operands.slice(0, MOST_SUBCOMMANDS)) {
    // After a subcommand, a closing number marks a value that the next call will not repeat: `git tag v1`.
    const isValue = names.has(operand) || (head.length > 0 && /\d$/.test(operand) && !needsMore(head));
    if (isValue || !/^[a-z][\w:-]*$/i.test(operand)) break;
    head = run.words.slice(0, run.words.indexOf(operand, head.length) + 1);
  }
  if (needsMore(head) || head.some((word) => word.includes(UNKNOWN))) return undefined;
  if (!takesMoreWords(run.program, head, programs) || runsAnything(run.program, run.words, programs)) return undefined;
  return `${[run.name, ...head].map(literalWord).join(' ')} *`;
}
