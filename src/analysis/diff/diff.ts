import { posix } from 'node:path';
import { callText } from '../../approval/learning/call-text.ts';
import { type CallContext, decide } from '../../decide/decide.ts';
import type { Decision } from '../../decide/decision.ts';
import type { Matcher, Rule } from '../../decide/rule.ts';
import type { ToolCall } from '../../effects/effect.ts';
import { folderInProject } from '../../policy/policy-tree.ts';
import { callOfTest, contextOfTest } from '../../policy/run-tests.ts';
import { redact } from '../../state/redact.ts';
import { shorten } from '../../text/visible.ts';
import { type HistorySource, readHistory } from '../history.ts';
import { judgePast } from '../judge-past.ts';
import { contextsOf } from '../probe.ts';
import { type Counted, Tally } from '../tally.ts';
import { sampleInput } from '../tools.ts';
import { ANY, bash, witnessesOf } from '../witness.ts';
import { type Change, type RuleChange, ruleChanges, settingChanges } from './rule-changes.ts';
import { type Shift, shiftOf } from './shift.ts';
import type { Pair } from './sides.ts';

const LONGEST_CALL = 300;

/** What no rule is likely to match, to show a change of the defaults. */
const UNMATCHED = ['Bash', 'WebFetch', `mcp__${ANY}__${ANY}`].map((tool) => ({ tool, input: sampleInput(tool) }));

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
  const changes = new Map<string, Change>();
  const unproven = new Set<string>();
  const calls = new Tally<CallChange>();
  const note = (pair: Pair, call: ToolCall, [before, after]: Decision[], source: CallChange['source'], where = '') => {
    const shift = before && after && shiftOf(before, after);
    if (!shift) return undefined;
    const text = shorten(redact(callText(call, pair.after)), LONGEST_CALL);
    const rules = { before: before.rules, after: after.rules };
    const change = { ...shift, call: text, ...(where && { where }), source, rules };
    calls.add(`${text} ${shift.before} ${shift.after}`, () => change, source === 'history' ? 1 : 0);
    return shift.direction;
  };

  for (const pair of pairs) {
    const sides = [pair.before, pair.after];
    const compare = (call: ToolCall, context: CallContext, source: CallChange['source']) => {
      const { branch, permissionMode } = context;
      const where = [
        pair.folder && `in ${pair.folder}`,
        branch && `on ${branch}`,
        permissionMode && `in ${permissionMode} mode`,
      ];
      const decisions = sides.map((policy) => decide(policy, call, context));
      return note(pair, call, decisions, source, where.filter(Boolean).join(', '));
    };
    const [rules, settings] = [ruleChanges(pair), settingChanges(pair)];
    const written = rules.filter(({ rules: { before, after } }) => !(after ?? before)?.label.preset);
    for (const { name, before, after } of [...settings, ...written]) {
      changes.set(JSON.stringify([name, before, after]), { name, before, after });
    }
    if (rules.length + settings.length === 0) continue;

    for (const { tests, folder } of sides.flatMap(({ files }) => files)) {
      for (const test of tests) compare(callOfTest(test), contextOfTest(test, folder, pair.after), 'test');
    }
    const isLoosened = (witnesses: ToolCall[], contexts: CallContext[]): boolean =>
      contexts.some((context) => witnesses.some((call) => compare(call, context, 'witness') === 'loosened'));
    for (const change of rules) {
      const contexts = [...Object.values(change.rules), {}].flatMap(contextsOf);
      const distinct = [...new Map(contexts.map((each) => [JSON.stringify(each), each])).values()];
      const shown = matchersAround(change, pair).filter((matcher) => isLoosened(witnessesOf(matcher), distinct));
      if (shown.length === 0 && loosensRegex(change)) unproven.add(change.name);
    }
    const cwd = posix.join(pair.after.root, pair.folder);
    for (const call of UNMATCHED)
      isLoosened(
        [call],
        contextsOf({}).map((context) => ({ ...context, cwd })),
      );
    for (const { name } of settings.filter(({ name }) => name.startsWith('programs.'))) {
      const call = bash(`${name.slice('programs.'.length)} ${ANY}`);
      if (!isLoosened([call], contextsOf({}))) unproven.add(name);
    }
  }

  if (history && changes.size > 0) {
    await readHistory(history, {
      call(past) {
        const started = `${folderInProject(past.startDir, history.project.root)}/`;
        const pair = pairs.findLast(({ folder }) => folder === '' || started.startsWith(`${folder}/`));
        if (pair) note(pair, past.call, [judgePast(pair.before, past), judgePast(pair.after, past)], 'history');
      },
    });
  }
  const ranked = calls.ranked().sort((a, b) => a.direction.localeCompare(b.direction));
  return { changes: [...changes.values()], calls: ranked, unproven: [...unproven] };
}

/** A changed rule's own matchers and exceptions, and those of the rules that it overrides. */
function matchersAround({ rules: { before, after } }: RuleChange, pair: Pair): Matcher[] {
  const overridden = [before, after].flatMap((rule) => rule?.overrides ?? []);
  const others = overridden.length > 0 ? pair.after.rules.filter(({ label }) => overridden.includes(label.id)) : [];
  const all = [before, after, ...others].flatMap((rule) => [...(rule?.matchers ?? []), ...(rule?.except ?? [])]);
  return [...new Map(all.map((matcher) => [JSON.stringify(matcher), matcher])).values()];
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
