import { callText } from '../../approval/learning/call-text.ts';
import { decide } from '../../decide/decide.ts';
import type { Decision } from '../../decide/decision.ts';
import type { Policy } from '../../decide/policy.ts';
import type { Rule } from '../../decide/rule.ts';
import type { ToolCall } from '../../effects/effect.ts';
import { folderInProject } from '../../policy/policy-tree.ts';
import { redact } from '../../state/redact.ts';
import { shorten } from '../../text/visible.ts';
import { distinct } from '../distinct.ts';
import { type HistorySource, readHistory } from '../history.ts';
import { judgePast } from '../judge-past.ts';
import { type Counted, Tally } from '../tally.ts';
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

/** Which rules differ, and which calls come out differently. */
export async function diffPolicies(pairs: Pair[], history?: HistorySource): Promise<PolicyDiff> {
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
    const written = rules.filter(({ rules: { before, after } }) => !(after ?? before)?.label.preset);
    for (const { name, before, after } of [...settings, ...written]) changes.push({ name, before, after });

    const loosens = (trials: Trial[], source: CallChange['source']): boolean => {
      const shown = trials.flatMap((trial) => attempt(trial, pair, source) ?? []);
      shown.forEach(note);
      return shown.some(({ direction }) => direction === 'loosened');
    };
    loosens(testTrials(pair), 'test');
    for (const change of rules) {
      if (!loosens(ruleTrials(change, pair), 'witness') && loosensRegex(change)) unproven.push(change.name);
    }
    for (const change of settings) {
      if (!loosens(settingTrials(change, pair), 'witness') && isProgram(change)) unproven.push(change.name);
    }
  }

  if (history && changes.length > 0) {
    await readHistory(history, {
      call(past) {
        const started = `${folderInProject(past.startDir, history.project.root)}/`;
        const pair = pairs.findLast(({ folder }) => started.startsWith(`${folder}/`)) ?? pairs[0];
        const change = pair && changeOf(past.call, pair, 'history', (policy) => judgePast(policy, past));
        if (change) note(change);
      },
    });
  }
  const calls = [...found.loosened.ranked(), ...found.tightened.ranked()];
  return { changes: distinct(changes), calls, unproven: distinct(unproven) };
}

function changeOf(
  call: ToolCall,
  pair: Pair,
  source: CallChange['source'],
  judge: (policy: Policy) => Decision,
): CallChange | undefined {
  const [before, after] = [judge(pair.before), judge(pair.after)];
  const shift = shiftOf(before, after);
  if (!shift) return undefined;
  const text = shorten(redact(callText(call, pair.after)), LONGEST_CALL);
  return { call: text, ...shift, source, rules: { before: before.rules, after: after.rules } };
}

/** The first call of the trial that loosens, else the first that tightens. */
function attempt(trial: Trial, pair: Pair, source: CallChange['source']): CallChange | undefined {
  let first: CallChange | undefined;
  for (const { call, context } of trial) {
    const change = changeOf(call, pair, source, (policy) => decide(policy, call, context));
    if (!change) continue;
    const { branch, permissionMode } = context;
    const where = [
      pair.folder && `in ${pair.folder}`,
      branch && `on ${branch}`,
      permissionMode && `in ${permissionMode} mode`,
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
