import { UNKNOWN } from '../../../core/effect.ts';
import type { Arguments } from '../arguments.ts';
import type { InnerStep, Invocation } from '../inner-step.ts';

/** As `xargs` does: the input's words go in place of the placeholder, or else at the end. */
export function appendedSteps(words: string[], parsed: Arguments, invocation: Invocation): InnerStep[] {
  const { input } = invocation;
  const split = !parsed.flags.some((flag) => flag === '-d' || flag === '-a');
  const known = input && input.from !== 'file' && split && !/['"\\]/.test(input.text) ? input.text : UNKNOWN;
  const items = known.split(/\s+/).filter(Boolean);
  const placeholder =
    parsed.values.find(({ role }) => role === 'placeholder')?.text ||
    (words.join(' ').includes('{}') ? '{}' : undefined);
  const lines = known.split('\n').filter(Boolean);
  const commands = placeholder
    ? (lines.length > 0 ? lines : [UNKNOWN]).map((line) =>
        words.map((word) => word.replaceAll(placeholder, () => line)),
      )
    : [[...words, ...items]];
  return commands.map((each) => ({ kind: 'command', invocation: { ...invocation, words: each, input: undefined } }));
}
