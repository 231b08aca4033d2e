import type { Call } from '../../core/action.ts';
import type { Decision } from '../../core/verdict.ts';
import { callText } from '../../decide/call-text.ts';
import type { Policy } from '../../decide/policy.ts';
import type { Rule } from '../../decide/rule.ts';
import { folderInProject } from '../../policy/project.ts';
import { redactorFor } from '../../secrets/redact.ts';
import { distinct } from '../../text/distinct.ts';
import { shorten } from '../../text/visible.ts';
import { judgePast, oncePerDistinctCall } from '../history/judge-past.ts';
import { type HistorySource, readHistory } from '../history/read-history.ts';
import { type Counted, Tally } from '../history/tally.ts';
import { type Change, type RuleChange, ruleChanges, settingChanges } from './rule-changes.ts';
import { type Shift, shiftOf } from './shift.ts';
import type { Pair } from './sides.ts';
import { isProgram, ruleTrials, settingTrials, type Trial, testTrials } from './trials.ts';

const LONGEST_CALL = 300;

export interface CallChange extends Shift {
  call: string;
  /** What else the change depends on: a folder, a branch or a mode. */
  where?: string;
  source: 'test' | 'witness' | 'history';
  /** The rules that decide it, before and after. */
  rules: { before: string[]; after: string[] };
}

export interface PolicyDiff {
  changes: Change[];
  /** Loosenings first. For history, `count` is how often the call was made. */
  calls: Counted<CallChange>[];
  /** Changes that can loosen, though no call was found to show it. */
  unproven: string[];
}

/** Which rules differ, and which calls come out differently. `perPresetRule` caps the patterns tried of a preset's rule. */
export async function diffPolicies(
  pairs: Pair[],
  history?: HistorySource,
  perPresetRule?: number,
): Promise<PolicyDiff> {
  const changes: Change[] = [];
  const unproven: string[] = [];
  // Apart, so that no number of other calls can crowd a loosening out.
  const found = { loosened: new Tally<CallChange>(), tightened: new Tally<CallChange>() };
  const note = (change: CallChange): void => {
    const { direction, call, before, after, source } = change;
    found[direction].add(`${call} ${before} ${after}`, () => change, source === 'history' ? 1 : 0);
  };

  for (const pair of pairs) {
    const [rules, settings] = [ruleChanges(pair), settingChanges(pair)];
    if (rules.length + settings.length === 0) continue;
    const written = rules.filter(isOfWrittenRule);
    for (const { name, before, after } of [...settings, ...written]) changes.push({ name, before, after });

    const loosens = (trials: Trial[], source: CallChange['source']): boolean => {
      const shown = trials.flatMap((trial) => attempt(trial, pair, source) ?? []);
      shown.forEach(note);
      return shown.some(({ direction }) => direction === 'loosened');
    };
    loosens(testTrials(pair), 'test');
    for (const change of rules) {
      const trials = ruleTrials(change, pair).slice(0, isOfWrittenRule(change) ? undefined : perPresetRule);
      if (!loosens(trials, 'witness') && loosensRegex(change)) unproven.push(change.name);
    }
    for (const change of settings) {
      if (!loosens(settingTrials(change, pair), 'witness') && isProgram(change)) unproven.push(change.name);
    }
  }

  if (history && changes.length > 0) {
    const compare = oncePerDistinctCall((past) => {
      const started = `${folderInProject(past.startDir, history.project.root)}/`;
      const pair = pairs.findLast(({ folder }) => started.startsWith(`${folder}/`)) ?? pairs[0];
      return pair && changeOf(past.call, pair, 'history', (policy) => judgePast(policy, past));
    });
    await readHistory(history, {
      call(past) {
        const change = compare(past);
        if (change) note(change);
      },
    });
  }
  const calls = [...found.loosened.ranked(), ...found.tightened.ranked()];
  return { changes: distinct(changes), calls, unproven: distinct(unproven) };
}

function isOfWrittenRule({ rules: { before, after } }: RuleChange): boolean {
  return !(after ?? before)?.label.preset;
}

function changeOf(
  call: Call,
  pair: Pair,
  source: CallChange['source'],
  judge: (policy: Policy) => Decision,
): CallChange | undefined {
  const [before, after] = [judge(pair.before), judge(pair.after)];
  const shift = shiftOf(before, after);
  if (!shift) return undefined;
  const text = shorten(redactorFor(call)(callText(call, pair.after)), LONGEST_CALL);
  return { call: text, ...shift, source, rules: { before: before.rules, after: after.rules } };
}

/** The first call of the trial that loosens, else the first that tightens. */
function attempt(trial: Trial, pair: Pair, source: CallChange['source']): CallChange | undefined {
  let first: CallChange | undefined;
  for (const { call, context, judge } of trial) {
    const change = changeOf(call, pair, source, judge);
    if (!change) continue;
    const { branch, permissionMode, env = {}, kubeContext, agent, subagent, now } = context;
    const where = [
      pair.folder && `in ${pair.folder}`,
      branch && `on ${branch}`,
      permissionMode && `in ${permissionMode} mode`,
      ...Object.entries(env).map(([name, value]) => value && `with ${name}=${value}`),
      kubeContext && `in the kube context ${kubeContext}`,
      agent && `by ${agent}`,
      subagent && 'in a subagent',
      now && `on ${new Date(now).toISOString().slice(0, 10)}`,
      context.assumed && (context.assumed.recoverable ? 'where it is recoverable' : 'where no copy can be kept'),
    ];
    change.where = where.filter(Boolean).join(', ') || undefined;
    if (change.direction === 'loosened') return change;
    first ??= change;
  }
  return first;
}

/** Samples cannot show that an expression lets nothing more through. */
function loosensRegex({ rules: { before, after } }: RuleChange): boolean {
  const sources = (rule: Rule | undefined, permits: boolean): string[] => {
    const matchers = (rule?.label.action === 'allow') === permits ? rule?.matchers : rule?.except;
    return (matchers ?? []).flatMap((matcher) => (matcher.kind === 'regex' ? matcher.source : []));
  };
  return (
    sources(after, true).some((source) => !sources(before, true).includes(source)) ||
    sources(before, false).some((source) => !sources(after, false).includes(source))
  );
}
