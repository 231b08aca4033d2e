import type { Call } from '../../core/action.ts';
import type { RuleLabel } from '../../core/verdict.ts';
import { callText } from '../../decide/call-text.ts';
import { STRICTEST_FIRST } from '../../decide/judge.ts';
import type { Policy } from '../../decide/policy.ts';
import type { Matcher, PathMatcher, Rule } from '../../decide/rule.ts';
import { indexRules } from '../../decide/rule-index.ts';
import type { LoadedPolicy } from '../../policy/layers/assemble.ts';
import { remembered } from '../../text/remembered.ts';
import type { Pattern } from '../patterns.ts';
import { probe } from '../probe.ts';
import { ANY, witnessesOf } from '../witness.ts';
import type { LintFinding } from './lint-finding.ts';
import { couldOverlap, coversContent, coversOneState, isOneCommand } from './overlap.ts';

interface Shadow {
  /** Every rule that always wins. */
  winners: Rule[];
  witness: Call;
}

/** Gives the check for patterns that a stricter rule always wins over. It only reports what it can show. */
export function shadowCheck(policy: LoadedPolicy): (patterns: Pattern[]) => LintFinding[] {
  const rulesByLabel = new Map(policy.rules.map((rule) => [rule.label, rule]));
  const withOnly = (rules: Rule[]): Policy => ({ ...policy, index: indexRules(rules), problems: [] });
  // Only a stricter rule can shadow another, and only an allow that overrides it can keep it from doing so.
  const rivalsOf = remembered((action: RuleLabel['action']) => {
    const rules = policy.rules.filter(
      ({ label, overrides }) => isStricter(label.action, action) || (action === 'allow' && overrides),
    );
    const byContent = rules.flatMap((rival) => rival.matchers.filter(hasContent).map((wide) => ({ rival, wide })));
    const others = rules.map((rival) => ({ ...rival, matchers: rival.matchers.filter((each) => !hasContent(each)) }));
    return { policy: withOnly(others), byContent };
  });

  const shadowAmong = (rivals: Policy, rule: Rule, matcher: Matcher): Shadow | undefined => {
    let shadow: Shadow | undefined;
    for (const witness of witnessesOf(matcher)) {
      const { findings } = probe(rivals, rule, matcher, witness);
      if (findings.length === 0) continue;
      const candidates =
        shadow?.winners ??
        (findings[0]?.rules ?? [])
          .flatMap((label) => rulesByLabel.get(label) ?? [])
          .filter((rival) => alwaysWins(rival, rule, matcher));
      const winners = candidates.filter(({ label }) =>
        findings.every(({ basis, rules }) => basis === 'rule' && rules.includes(label)),
      );
      if (winners.length > 0) {
        shadow = { winners, witness: shadow?.witness ?? witness };
        continue;
      }
      // `npm install *` is written for packages, though a preset leaves `npm install` on its own alone.
      const isBare = matcher.kind === 'command' && !callText(witness, policy).includes(ANY);
      if (!isBare || rule.label.preset || !shadow?.winners.every(({ label }) => label.preset)) return undefined;
    }
    return shadow;
  };

  const shadowOf = (rule: Rule, matcher: Matcher): Shadow | undefined => {
    // No finite set of samples stands for all that an expression matches.
    if (matcher.kind === 'regex') return undefined;
    const rivals = rivalsOf(rule.label.action);
    if (!hasContent(matcher)) return shadowAmong(rivals.policy, rule, matcher);
    // So the contents are compared as they are written, and witnesses show only that the paths are covered.
    const covering = rivals.byContent
      .filter(({ wide }) => coversContent(wide, matcher))
      .map(({ rival, wide }) => ({ ...rival, matchers: [withoutContent(wide)] }));
    const shadow =
      shadowAmong(rivals.policy, rule, withoutContent(matcher)) ??
      (covering.length > 0 ? shadowAmong(withOnly(covering), rule, withoutContent(matcher)) : undefined);
    return shadow && { ...shadow, witness: witnessesOf(matcher)[0] ?? shadow.witness };
  };

  return (patterns) => {
    const dead = patterns.flatMap(({ rule, text, matchers }) => {
      if (rule.label.action === 'deny' || rule.notify) return [];
      const [shadow, ...others] = matchers.map((matcher) => shadowOf(rulesByLabel.get(rule.label) ?? rule, matcher));
      const by = shadow?.winners[0]?.label;
      return by && others.every(Boolean) ? { rule, text, by, ...shadow } : [];
    });
    const isWhole = dead.length === patterns.length && new Set(dead.map(({ by }) => by)).size === 1;
    return dead.slice(0, isWhole ? 1 : undefined).map(({ rule, text, by, winners, witness }) => {
      const subject = isWhole ? 'the rule' : `\`${text}\``;
      const verb = by.action === 'deny' ? 'denies' : 'asks about';
      return {
        code: 'shadowed',
        rule: rule.label,
        message: `${subject} can never decide: \`${by.id}\` always ${verb} what it matches`,
        witness: callText(witness, policy),
        other: by,
        help: helpFor(winners, rule.overrides),
      };
    });
  };
}

function isStricter(action: RuleLabel['action'], than: RuleLabel['action']): boolean {
  return STRICTEST_FIRST.indexOf(action) < STRICTEST_FIRST.indexOf(than);
}

function hasContent(matcher: Matcher): matcher is PathMatcher & Required<Pick<PathMatcher, 'content'>> {
  return matcher.kind === 'path' && matcher.content !== undefined;
}

function withoutContent({ content: _content, git: _git, ...matcher }: PathMatcher): PathMatcher {
  return matcher;
}

/** Whether a rival that wins on a matcher's witnesses also wins at other times, in other places and on other files. */
function alwaysWins(rival: Rule, rule: Rule, matcher: Matcher): boolean {
  const { label, when, except = [], exceptBy, expires, matchers } = rival;
  // The witnesses show one state of the files, and in the other the rule may still decide.
  if (!label.preset && matchers.some((other) => coversOneState(other, matcher))) return false;
  // What a preset excepts, such as a dry run, is seldom what an allow is for. If it is, the witnesses show that.
  const exceptionsCount = (!label.preset || rule.label.preset) && !isOneCommand(matcher);
  return (
    isStricter(label.action, rule.label.action) &&
    !exceptBy &&
    (expires === undefined || expires >= (rule.expires ?? Number.POSITIVE_INFINITY)) &&
    (!when || JSON.stringify(when) === JSON.stringify(rule.when)) &&
    !(exceptionsCount && except.some((excepted) => couldOverlap(matcher, excepted)))
  );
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
