import { posix } from 'node:path';
import { FETCH_TOOL, SHELL_TOOL, sampleCall, shellCall } from '../../agents/claude/tools.ts';
import type { Call } from '../../core/action.ts';
import type { Decision } from '../../core/verdict.ts';
import type { CallContext } from '../../decide/decide.ts';
import type { Policy } from '../../decide/policy.ts';
import type { Matcher, Rule } from '../../decide/rule.ts';
import { callOfTest, contextOfTest, decideTest } from '../../policy/run-tests.ts';
import { distinct } from '../../text/distinct.ts';
import { contextsOf, judgeWitness, stateFor } from '../probe.ts';
import { ANY, commandLines, pathsOf, shellWord, witnessesOf } from '../witness.ts';
import type { Change, RuleChange } from './rule-changes.ts';
import type { Pair } from './sides.ts';

const PROGRAM_KEY = 'programs.';

/** What no rule is likely to match, to show a change of the defaults. */
const UNMATCHED = [SHELL_TOOL, FETCH_TOOL, `mcp__${ANY}__${ANY}`].map((tool) => sampleCall(tool));

const CLIENTS = ['kubectl get pods', 'aws s3 ls'].map((line) => shellCall(line));

/** Calls that stand for the same thing, so that one of them is enough to show. */
export type Trial = { call: Call; context: CallContext; judge(policy: Policy): Decision }[];

function trialOf(calls: Call[], contexts: CallContext[]): Trial {
  return contexts.flatMap((context) =>
    calls.map((call) => ({ call, context, judge: (policy: Policy) => judgeWitness(policy, call, context) })),
  );
}

export function testTrials({ before, after }: Pair): Trial[] {
  const tests = [...before.files, ...after.files].flatMap(({ tests, folder }) =>
    tests.map((test) => ({ test, folder })),
  );
  return distinct(tests).map(({ test, folder }) => [
    {
      call: callOfTest(test),
      context: contextOfTest(test, folder, after),
      judge: (policy) => decideTest(policy, test, folder),
    },
  ]);
}

/** For a changed rule's own matchers and exceptions, and those of the rules that it overrides. */
export function ruleTrials({ rules: { before, after } }: RuleChange, pair: Pair): Trial[] {
  const overridden = [before, after].flatMap((rule) => rule?.overrides ?? []);
  const others = overridden.length > 0 ? pair.after.rules.filter(({ label }) => overridden.includes(label.id)) : [];
  const matchersOf = (rule?: Rule): Matcher[] => [...(rule?.matchers ?? []), ...(rule?.except ?? [])];
  const situations = contextsIn(before, after);
  // A rule on every command needs a client to show a condition on the cluster or the profile.
  const byClients = before?.when || after?.when ? [trialOf(CLIENTS, situations)] : [];
  const matchers = distinct([before, after, ...others].flatMap(matchersOf));
  const contexts = statesFor(matchers).flatMap((assumed) => situations.map((each) => ({ ...each, assumed })));
  const byCommands = [before, after].flatMap((rule) => (rule ? exceptedCalls(rule) : []));
  const calls = [...matchers.flatMap(witnessGroupsOf), ...byCommands];
  return [...calls.map((each) => trialOf(each, contexts)), ...byClients];
}

/** Narrowing a rule to what cannot be recovered changes the verdict only on what can, so that is tried too. */
function statesFor(matchers: Matcher[]): CallContext['assumed'][] {
  const states = matchers.map((each) =>
    each.kind === 'path' && each.recoverable === false ? { recoverable: true } : stateFor(each),
  );
  return distinct([undefined, ...states]);
}

function contextsIn(...rules: (Rule | undefined)[]): CallContext[] {
  // What a `!` leaves out, and the time after a rule's end, are where a narrower rule lets something through.
  const outside = rules.flatMap((rule) => {
    const { when, expires } = rule ?? {};
    if (!when && !expires) return [];
    const named = JSON.parse(JSON.stringify(when ?? []), (_, value) =>
      typeof value === 'string' ? value.replace(/^!/, '') : value,
    );
    const afterwards =
      expires && expires > Date.now() ? contextsOf({ when }).map((each) => ({ ...each, now: expires })) : [];
    return [...contextsOf({ when: named }), ...afterwards];
  });
  return distinct([...[...rules, {}].flatMap((rule) => (rule ? contextsOf(rule) : [])), ...outside]);
}

/** Each of a push's branches is shown on its own. */
function witnessGroupsOf(matcher: Matcher): Call[][] {
  return matcher.kind === 'push' ? witnessesOf(matcher).map((call) => [call]) : [witnessesOf(matcher)];
}

/** Each command under `by`, given the rule's paths, as it is and as a formatter is told to write. */
function exceptedCalls({ exceptBy = [], matchers }: Rule): Call[][] {
  const paths = matchers.flatMap((matcher) => (matcher.kind === 'path' ? pathsOf(matcher).slice(0, 1) : []));
  return exceptBy.map((command) => {
    const line = commandLines({ ...command, words: command.words.filter((word) => word !== null) })[0];
    return paths.flatMap((path) =>
      ['', ' --write', ' --fix'].map((flag) => shellCall(`${line}${flag} ${shellWord(path)}`)),
    );
  });
}

export function isProgram({ name }: Change): boolean {
  return name.startsWith(PROGRAM_KEY);
}

export function settingTrials(change: Change, { after, folder }: Pair): Trial[] {
  const contexts = contextsOf({}).map((context) => ({ ...context, cwd: posix.join(after.root, folder) }));
  const calls = isProgram(change) ? [shellCall(`${change.name.slice(PROGRAM_KEY.length)} ${ANY}`)] : UNMATCHED;
  return calls.map((call) => trialOf([call], contexts));
}
