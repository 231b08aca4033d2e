import { type Effect, type RunEffect, UNKNOWN } from '../core/effect.ts';
import type { Basis, Finding, RuleLabel, Verdict } from '../core/verdict.ts';
import { lastSegment } from './match/wildcard.ts';
import type { Hit } from './matching-rules.ts';
import type { Policy } from './policy.ts';
import type { RuleTerms } from './rule.ts';

/** A finding, with the rules behind its labels. */
export interface Ruling {
  finding: Finding;
  rules: RuleTerms[];
}

export interface Evidence {
  effect: Effect;
  /** The rules that match the effect. */
  hits: Hit[];
  /** The allows and asks of its tool or command that extend to it. */
  vouchers: Hit[];
  /** Whether it needs a rule to go ahead. */
  risky: boolean;
  /** False for a tool that `intercept_matcher` leaves out. */
  intercepted: boolean;
}

function builtIn(id: string): RuleTerms {
  const label: RuleLabel = { id, action: 'ask-remote', layer: 'guard', file: 'afk', line: 0, preset: false };
  return { label };
}

export function isAllow({ rule }: Hit): boolean {
  return rule.label.action === 'allow';
}

export function canVouch({ rule, certain }: Hit): boolean {
  return certain && rule.label.action !== 'deny';
}

/** The written rules on a command that extend to an effect that it causes. */
export function vouchersFrom(cause: RunEffect, hits: Hit[], effect: Effect): Hit[] {
  const written = hits.filter((hit) => canVouch(hit) && !hit.rule.label.preset);
  if (effect.kind !== 'run' || effect.interpreted || (effect.altered && !cause.wrapper)) return written;
  // `xargs *` must not vouch for whatever xargs starts; `npx prisma *` names it.
  const namesProgram = (word: unknown): boolean =>
    typeof word === 'string' && lastSegment(word).split('@')[0] === effect.program;
  return written.filter(({ matchers }) =>
    matchers.some((matcher) => matcher.kind === 'command' && matcher.words.some(namesProgram)),
  );
}

export function judgeEffect(policy: Policy, evidence: Evidence): Ruling {
  const { effect, hits, vouchers } = evidence;
  const ruling = (verdict: Verdict, basis: Basis, rules: RuleTerms[], reason?: string): Ruling => {
    // Written rules come first: their reasons are the team's own words.
    const sorted = rules.length > 1 ? rules.toSorted((a, b) => +a.label.preset - +b.label.preset) : rules;
    const labels = sorted.map((rule) => rule.label);
    const why = reason ?? labels.find((label) => label.reason)?.reason ?? '';
    return { finding: { effect, verdict, basis, rules: labels, reason: why }, rules: sorted };
  };

  const denies = hits.filter((hit) => hit.certain && hit.rule.label.action === 'deny');
  if (denies.length > 0) return ruling('deny', 'rule', rulesOf(denies));

  const allows = [...hits, ...vouchers].filter(isAllow);
  const askedWith = vouchers.filter((hit) => !isAllow(hit));
  const inForce = allows.filter(({ rule }) => !rule.dormant && !rule.yields);
  const allowed = inForce.length > 0 && clearsFences(policy, inForce);
  const restrictions = hits.filter((hit) => !isAllow(hit));
  const asks = withoutOverridden(restrictions, allowed ? [...inForce, ...restrictions] : restrictions);
  const fenced = policy.unmatched === 'deny';

  const unknown = whatIsUnknown(effect);
  if (unknown) {
    const rules = [builtIn(effect.kind === 'opaque' ? 'afk.opaque' : 'afk.unknown-path'), ...rulesOf(asks)];
    const denied = fenced && (effect.kind === 'opaque' || !clearsFences(policy, [...allows, ...asks, ...askedWith]));
    return ruling(denied ? 'deny' : 'ask-remote', 'unknowable', rules, unknown);
  }
  const certain = asks.filter((hit) => hit.certain);
  const shutOut = fenced && evidence.risky && !clearsFences(policy, [...allows, ...certain, ...askedWith]);
  if (shutOut) return ruling('deny', 'unmatched', [], 'no rule allows this, and the policy sets `unmatched: deny`');
  if (certain.length > 0) {
    return { ...ruling('ask-remote', 'rule', rulesOf(certain)), rules: rulesOf(asks) };
  }
  if (asks.length > 0) {
    return ruling('ask-remote', 'possible', rulesOf(asks), 'a value that is only known at run time could match a rule');
  }
  if (allowed) {
    const own = inForce.filter((hit) => hits.includes(hit));
    return own.length > 0 ? ruling('allow', 'rule', rulesOf(own)) : ruling('allow', 'covered', rulesOf(inForce));
  }

  if (!evidence.risky) return ruling('pass', 'unmatched', [], 'no rule matches, and it changes nothing');
  // It is part of what that rule asks about, so that rule's timeout is the one that counts.
  if (askedWith.length > 0) return ruling('ask-remote', 'covered', rulesOf(askedWith));
  const [problem] = policy.problems;
  if (problem) return ruling('ask-remote', 'broken-policy', [builtIn('afk.broken-policy')], problem);
  const yielding = allows.filter(({ rule }) => rule.yields && !rule.dormant);
  if (!fenced && yielding.length > 0) return ruling('pass', 'rule', rulesOf(yielding), 'left to Claude Code');
  const verdict = !fenced && (policy.unmatched === 'pass' || !evidence.intercepted) ? 'pass' : 'ask-remote';
  return ruling(verdict, 'unmatched', [], whyUnmatched(effect, allows));
}

function rulesOf(hits: Hit[]): RuleTerms[] {
  return hits.map((hit) => hit.rule).filter((rule, index, all) => all.indexOf(rule) === index);
}

function clearsFences(policy: Policy, hits: Hit[]): boolean {
  return hits.reduce((cleared, { rule }) => cleared | (rule.fences ?? 0), 0) === policy.fences;
}

function withoutOverridden(restrictions: Hit[], overriders: Hit[]): Hit[] {
  return restrictions.filter(({ rule: { label, binding } }) => {
    const canYield = label.preset && label.action === 'ask-remote' && !binding;
    return !(canYield && overriders.some(({ rule, certain }) => certain && rule.overrides?.includes(label.id)));
  });
}

function whatIsUnknown(effect: Effect): string | undefined {
  if (effect.kind === 'opaque') return effect.reason;
  if ((effect.kind !== 'write' && effect.kind !== 'delete') || !effect.path.includes(UNKNOWN)) return undefined;
  return `it ${effect.kind}s a path that is only known at run time`;
}

function whyUnmatched(effect: Effect, allows: Hit[]): string {
  const dormant = allows.find(({ rule }) => rule.dormant);
  if (dormant) return `the rule \`${dormant.rule.label.id}\` would allow this once you run \`afk trust\``;
  return effect.altered ? `no allow applies: ${effect.altered}` : 'no rule matches';
}
