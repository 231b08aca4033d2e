import { posix } from 'node:path';
import { FETCH_TOOL, SHELL_TOOL, sampleCall, shellCall } from '../../agents/claude/tools.ts';
import type { Call } from '../../core/action.ts';
import type { CallContext } from '../../decide/decide.ts';
import type { Matcher, Rule } from '../../decide/rule.ts';
import { callOfTest, contextOfTest } from '../../policy/run-tests.ts';
import { distinct } from '../patterns.ts';
import { contextsOf } from '../probe.ts';
import { ANY, witnessesOf } from '../witness.ts';
import type { Change, RuleChange } from './rule-changes.ts';
import type { Pair } from './sides.ts';

const PROGRAM_KEY = 'programs.';

/** What no rule is likely to match, to show a change of the defaults. */
const UNMATCHED = [SHELL_TOOL, FETCH_TOOL, `mcp__${ANY}__${ANY}`].map((tool) => sampleCall(tool));

/** Calls that stand for the same thing, so that one of them is enough to show. */
export type Trial = { call: Call; context: CallContext }[];

function trialOf(calls: Call[], contexts: CallContext[]): Trial {
  return contexts.flatMap((context) => calls.map((call) => ({ call, context })));
}

export function testTrials({ before, after }: Pair): Trial[] {
  return [...before.files, ...after.files].flatMap(({ tests, folder }) =>
    tests.map((test) => trialOf([callOfTest(test)], [contextOfTest(test, folder, after)])),
  );
}

/** For a changed rule's own matchers and exceptions, and those of the rules that it overrides. */
export function ruleTrials({ rules: { before, after } }: RuleChange, pair: Pair): Trial[] {
  const overridden = [before, after].flatMap((rule) => rule?.overrides ?? []);
  const others = overridden.length > 0 ? pair.after.rules.filter(({ label }) => overridden.includes(label.id)) : [];
  const matchersOf = (rule?: Rule): Matcher[] => [...(rule?.matchers ?? []), ...(rule?.except ?? [])];
  const contexts = distinct([before, after, {}].flatMap((rule) => (rule ? contextsOf(rule) : [])));
  return distinct([before, after, ...others].flatMap(matchersOf)).map((each) => trialOf(witnessesOf(each), contexts));
}

export function isProgram({ name }: Change): boolean {
  return name.startsWith(PROGRAM_KEY);
}

export function settingTrials(change: Change, { after, folder }: Pair): Trial[] {
  const contexts = contextsOf({}).map((context) => ({ ...context, cwd: posix.join(after.root, folder) }));
  const calls = isProgram(change) ? [shellCall(`${change.name.slice(PROGRAM_KEY.length)} ${ANY}`)] : UNMATCHED;
  return calls.map((call) => trialOf([call], contexts));
}
