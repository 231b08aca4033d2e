import type { Call } from '../../core/action.ts';
import type { RuleLabel } from '../../core/verdict.ts';
import { callText } from '../../decide/call-text.ts';
import { STRICTEST_FIRST } from '../../decide/judge.ts';
import { isOption } from '../../decide/match/command.ts';
import { isLiteralName } from '../../decide/match/name.ts';
import type { Matcher, Rule } from '../../decide/rule.ts';
import { indexRules } from '../../decide/rule-index.ts';
import type { LoadedPolicy } from '../../policy/layers/assemble.ts';
import type { Pattern } from '../patterns.ts';
import { probe } from '../probe.ts';
import { ANY, witnessesOf } from '../witness.ts';
import type { LintFinding } from './lint-finding.ts';

interface Shadow {
  by: RuleLabel;
  /** Every rule that always wins, `by` first. */
  all: RuleLabel[];
  witness: Call;
}

/** Gives the check for patterns that a stricter rule always wins over. It only reports what it can show. */
export function shadowCheck(policy: LoadedPolicy): (patterns: Pattern[]) => LintFinding[] {
  const rulesByLabel = new Map(policy.rules.map((rule) => [rule.label, rule]));

  // An allow has no say over a stricter rule, unless it overrides it.
  const deciding = policy.rules.filter(({ label, overrides }) => label.action !== 'allow' || overrides);
  const restrictions = { ...policy, index: indexRules(deciding) };

  const shadowOf = (rule: Rule, matcher: Matcher): Shadow | undefined => {
    // No finite set of samples stands for all that an expression matches.
    if (matcher.kind === 'regex' || (matcher.kind === 'path' && matcher.content)) return undefined;
    // What a preset excepts, such as a dry run, is seldom what an allow is for. If it is, the witnesses show that.
    const leavesRoom = (excepted: Matcher, { preset }: RuleLabel): boolean =>
      couldOverlap(matcher, excepted) && (!preset || rule.label.preset);
    const alwaysWins = (label: RuleLabel): boolean => {
      const { when, except = [], exceptBy, expires, matchers = [] } = rulesByLabel.get(label) ?? {};
      // The witnesses show one state of the files, and in the other this rule may still decide.
      if (!label.preset && matchers.some((other) => coversOneState(other, matcher))) return false;
      return (
        STRICTEST_FIRST.indexOf(label.action) < STRICTEST_FIRST.indexOf(rule.label.action) &&
        !exceptBy &&
        (expires === undefined || expires >= (rule.expires ?? Number.POSITIVE_INFINITY)) &&
        (!when || JSON.stringify(when) === JSON.stringify(rule.when)) &&
        (isOneCommand(matcher) || !except.some((excepted) => leavesRoom(excepted, label)))
      );
    };
    let shadow: { by: RuleLabel[]; witness: Call } | undefined;
    for (const witness of witnessesOf(matcher)) {
      const { findings } = probe(restrictions, rule, matcher, witness);
      if (findings.length === 0) continue;
      const by = (shadow?.by ?? findings[0]?.rules.filter(alwaysWins) ?? []).filter((label) =>
        findings.every(({ basis, rules }) => basis === 'rule' && rules.includes(label)),
      );
      // `npm install *` is written for packages, though a preset leaves `npm install` on its own alone.
      const isBare =
        !rule.label.preset &&
        shadow?.by.every(({ preset }) => preset) &&
        matcher.kind === 'command' &&
        !callText(witness, policy).includes(ANY);
      if (by.length === 0 && isBare) continue;
      if (by.length === 0) return undefined;
      shadow = { by, witness: shadow?.witness ?? witness };
    }
    return shadow?.by[0] && { by: shadow.by[0], all: shadow.by, witness: shadow.witness };
  };

  return (patterns) => {
    const dead = patterns.flatMap(({ rule, text, matchers }) => {
      if (rule.label.action === 'deny' || rule.notify) return [];
      const shadows = matchers.map((matcher) => shadowOf(rule, matcher));
      return shadows[0] && shadows.every(Boolean) ? { rule: rule.label, text, ...shadows[0] } : [];
    });
    const isWhole = dead.length === patterns.length && new Set(dead.map(({ by }) => by)).size === 1;
    return dead.slice(0, isWhole ? 1 : undefined).map(({ rule, text, by, all, witness }) => ({
      code: 'shadowed',
      rule,
      message: `${isWhole ? 'the rule' : `\`${text}\``} can never decide: \`${by.id}\` always ${by.action === 'deny' ? 'denies' : 'asks about'} what it matches`,
      witness: callText(witness, policy),
      other: by,
      help: helpFor(
        all.flatMap((label) => rulesByLabel.get(label) ?? []),
        patterns[0]?.rule.overrides,
      ),
    }));
  };
}

function helpFor(winners: Rule[], overrides: string[] = []): string {
  for (const {
    label: { id, preset, layer, action },
    binding,
  } of winners) {
    if (layer === 'guard' || (preset && action === 'deny')) return 'remove it: nothing lifts that rule';
    if (binding) return `remove it: the managed policy extends the preset, so \`overrides\` cannot lift \`${id}\``;
    if (!preset) return `give \`${id}\` an \`except\` for it, or remove it`;
  }
  return `add \`overrides: [${[...overrides, ...winners.map(({ label }) => label.id)].join(', ')}]\`, or remove it`;
}

function coversOneState(stricter: Matcher, matcher: Matcher): boolean {
  if (stricter.kind !== 'path' || matcher.kind !== 'path') return false;
  return (['recoverable', 'undoable'] as const).some(
    (key) => stricter[key] !== undefined && matcher[key] === undefined,
  );
}

function isOneCommand(matcher: Matcher): boolean {
  if (matcher.kind !== 'command' || matcher.flags) return false;
  return [matcher.program, ...matcher.words].every((word) => typeof word === 'string');
}

/** False only where nothing can match both. */
function couldOverlap(a: Matcher, b: Matcher): boolean {
  if (a.kind === 'command' && b.kind === 'command') {
    const others = [b.program, ...b.words];
    for (const [index, word] of [a.program, ...a.words].entries()) {
      const other = others[index];
      if (typeof word !== 'string' || typeof other !== 'string' || isOption(word) || isOption(other)) return true;
      if (word !== other) return false;
    }
    return true;
  }
  if (a.kind === 'path' && b.kind === 'path') {
    const isApart = !`${a.prefix}/`.startsWith(`${b.prefix}/`) && !`${b.prefix}/`.startsWith(`${a.prefix}/`);
    return !(a.anchor === b.anchor && a.anchor !== 'anywhere' && a.prefix && b.prefix && isApart);
  }
  const differ = (x: string, y: string): boolean => isLiteralName(x) && isLiteralName(y) && x !== y;
  if (a.kind === 'domain' && b.kind === 'domain') return !differ(a.host, b.host);
  if (a.kind === 'tool' && b.kind === 'tool') return !differ(a.name, b.name);
  if (a.kind === 'push' || b.kind === 'push') {
    return [a, b].every((each) =>
      each.kind === 'command'
        ? each.program === 'git' && !isOneCommand(each)
        : each.kind === 'push' || each.kind === 'regex',
    );
  }
  return a.kind === 'command' && b.kind === 'regex';
}
