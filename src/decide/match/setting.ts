import { type Effect, UNKNOWN } from '../../core/effect.ts';
import type { Situation } from '../conditions.ts';
import type { Condition, Matcher, RuleTerms, Wildcard } from '../rule.ts';
import { splitAssignments } from './command.ts';
import { needleOfName } from './name.ts';

// Rules for one command or tool may differ only in its setting: the variables, the branch, the cluster, the subagent or
// the tool's input. The index tells them apart by text that the setting must hold.

/** Trying every rule is quicker than taking a longer input apart. */
const LONGEST_INPUT = 10_000;

/** Wherever the rule matches, the setting holds the words of one needle from each list. */
export function settingNeedles({ when = [] }: RuleTerms, matcher: Matcher): string[][] {
  const wantedBy = (patternsIn: (condition: Condition) => string[] | undefined, name = ''): string[] =>
    when.flatMap((condition) => {
      const wanted = patternsIn(condition)?.filter((pattern) => pattern[0] !== '!') ?? [];
      return wanted.length > 0 ? wanted.map((pattern) => `${name}=${needleOfName(pattern)}`) : '';
    });
  return [
    ...(['branch', 'kubeContext', 'subagent'] as const).map((key) => wantedBy((condition) => condition[key])),
    ...Object.keys(when[0]?.env ?? {}).map((name) => wantedBy(({ env }) => env?.[name], name)),
    ...needlesOfMatcher(matcher),
  ];
}

function needlesOfMatcher(matcher: Matcher): string[][] {
  const spelled = (pattern: Wildcard): string => [pattern].flat().join('*');
  if (matcher.kind === 'command')
    return (splitAssignments(matcher)?.variables ?? []).map(([name, value]) => [`${name}=${spelled(value)}`]);
  if (matcher.kind !== 'tool') return [];
  const { input = {}, exactInput = {} } = matcher;
  return [[JSON.stringify(exactInput)], ...Object.values(input).map((patterns) => patterns.map(spelled))];
}

/** It holds `UNKNOWN` if some of the setting could be anything. */
export function settingOf(effect: Effect, situation: Situation): string {
  const run = effect.kind === 'run' ? effect : effect.cause;
  const onLine = [run?.environment, run?.unexported].flatMap((variables) => Object.entries(variables ?? {}));
  // The empty name stands for the variables that nothing here sets, which a sourced file still may.
  const names = [...Object.keys(situation.env ?? {}), ...onLine.map(([name]) => name), 'AWS_PROFILE', ''];
  const input = effect.kind === 'tool' ? JSON.stringify(effect.input) : '';
  return [
    effect.branch,
    run?.kubeContext,
    situation.subagent,
    ...onLine.flat(),
    ...names.map((name) => `${name}=${situation.variable(effect, name)}`),
    input.length > LONGEST_INPUT ? UNKNOWN : input,
  ].join(' ');
}
