import { type Effect, UNKNOWN } from '../core/effect.ts';
import type { Basis, Finding, Verdict } from '../core/verdict.ts';
import { shortPath } from './explain.ts';
import type { Hit } from './matching-rules.ts';
import type { Policy } from './policy.ts';
import type { RuleTerms } from './rule.ts';

/** All that the verdict on one effect depends on, besides the policy's settings. */
export interface Evidence {
  effect: Effect;
  /** The rules that match the effect itself. */
  hits: Hit[];
  /** The allows and asks on its tool or its command, which cover it too. */
  covering: Hit[];
  /** Whether it needs a rule to go ahead. */
  risky: boolean;
  /** False for a tool that `intercept_matcher` leaves out. */
  intercepted: boolean;
  /** A preset's allow lifts neither the sandbox nor a mode that runs only what is expressly allowed. */
  needsWrittenAllow: boolean;
  /** The user has told the agent to edit files without asking. */
  isAcceptedEdit: boolean;
  /** The agent's own classifier looks at whatever afk passes. */
  hasClassifier: boolean;
}

/** A finding, with the rules that set the terms of its question. */
export interface Ruling {
  finding: Finding;
  rules: RuleTerms[];
}

/** The evidence, with its rules sorted by the part that they play. */
interface Case extends Evidence {
  policy: Policy;
  /** Every allow that matches or covers the effect, in force or not. */
  allows: Hit[];
  /** The allows that let it go ahead. */
  granting: Hit[];
  /** The asks that match it, and the denies that an unknown word could make match, less those that are overridden. */
  asks: Hit[];
  /** The asks on its tool or its command. */
  coveringAsks: Hit[];
}

/** The first of these steps that has something to say decides. */
export function judgeEffect(policy: Policy, evidence: Evidence): Ruling {
  const each = caseOf(policy, evidence);
  if (evidence.effect.body) return denied(each) ?? asked(each) ?? ruling(evidence.effect, 'allow', 'body', []);
  return denied(each) ?? unknowable(each) ?? offTheAllowlist(each) ?? asked(each) ?? allowed(each) ?? unmatched(each);
}

export function isAllow({ rule }: Hit): boolean {
  return rule.label.action === 'allow';
}

function caseOf(policy: Policy, evidence: Evidence): Case {
  const { hits, covering } = evidence;
  const allows = hits.concat(covering).filter(isAllow);
  const inForce = allows.filter(({ rule }) => !rule.dormant && !rule.leavesToAgent);
  const granting = isOnEveryAllowlist(policy, inForce) ? inForce : [];
  const restrictions = hits.filter((hit) => !isAllow(hit));
  const asks = restrictions.filter((hit) => !isOverridden(hit, [...granting, ...restrictions]));
  return { policy, allows, granting, asks, coveringAsks: covering.filter((hit) => !isAllow(hit)), ...evidence };
}

/** Only a preset's ask can be overridden, and not if the managed layer extends that preset. */
function isOverridden({ rule: { label, binding } }: Hit, others: Hit[]): boolean {
  if (!label.preset || label.action !== 'ask-remote' || binding) return false;
  return others.some(({ rule, certain }) => certain && rule.overrides?.includes(label.id));
}

/** Each file that sets `unmatched: deny` has to accept one of these rules. */
function isOnEveryAllowlist({ allowlists }: Policy, hits: Hit[]): boolean {
  return allowlists.every((file) => hits.some(({ rule }) => rule.acceptedBy?.includes(file)));
}

function denied({ effect, hits }: Case): Ruling | undefined {
  const denies = hits.filter(({ certain, rule }) => certain && rule.label.action === 'deny');
  return denies.length > 0 ? ruling(effect, 'deny', 'rule', rulesOf(denies)) : undefined;
}

/** What cannot be known is never allowed. An allowlist denies it, unless it names the command whose path is unknown. */
function unknowable({ effect, policy, allows, asks, coveringAsks }: Case): Ruling | undefined {
  if (effect.kind === 'opaque') {
    const verdict = policy.unmatched === 'deny' ? 'deny' : 'ask-remote';
    return ruling(effect, verdict, 'unknowable', [builtIn('afk.opaque'), ...rulesOf(asks)], effect.reason);
  }
  if ((effect.kind !== 'write' && effect.kind !== 'delete') || !effect.path.includes(UNKNOWN)) return undefined;
  const verdict = isOnEveryAllowlist(policy, [...allows, ...asks, ...coveringAsks]) ? 'ask-remote' : 'deny';
  const reason = `it ${effect.kind}s a path that is only known at run time`;
  return ruling(effect, verdict, 'unknowable', [builtIn('afk.unknown-path'), ...rulesOf(asks)], reason);
}

function offTheAllowlist({ effect, policy, risky, allows, asks, coveringAsks }: Case): Ruling | undefined {
  if (!risky || policy.allowlists.length === 0) return undefined;
  const naming = [...allows, ...asks.filter(({ certain }) => certain), ...coveringAsks];
  if (isOnEveryAllowlist(policy, naming)) return undefined;
  return ruling(effect, 'deny', 'unmatched', [], 'no rule allows this, and the policy sets `unmatched: deny`');
}

function asked({ effect, asks, policy }: Case): Ruling | undefined {
  if (asks.length === 0) return undefined;
  const certain = asks.filter((hit) => hit.certain);
  // A rule that only might match is not named as the cause, but its timeout and approvers still hold.
  if (certain.length > 0) return { ...ruling(effect, 'ask-remote', 'rule', rulesOf(certain)), rules: rulesOf(asks) };
  return ruling(effect, 'ask-remote', 'possible', rulesOf(asks), whyUncertain(effect, asks, policy));
}

function whyUncertain(effect: Effect, asks: Hit[], policy: Policy): string {
  const target = asks.find((hit) => hit.target)?.target;
  if (target) {
    const what =
      target.kind === 'fetch' ? `reach \`${target.host}\`` : `${target.kind} \`${shortPath(target.path, policy)}\``;
    return `it may ${what}, which a rule protects`;
  }
  if ('content' in effect && effect.content) {
    return `afk could not check it: ${effect.content.unread ?? 'git did not say whether it tracks the file'}`;
  }
  if (effect.kind === 'commit') return 'afk could not check it: git failed to list the files, or they are over 10,000';
  return 'a value that is only known at run time could match a rule';
}

function allowed({ effect, hits, granting, needsWrittenAllow, hasClassifier }: Case): Ruling | undefined {
  if (granting.length === 0) return undefined;
  if (granting.every(({ rule }) => rule.label.preset)) {
    const pass = (reason: string): Ruling => ruling(effect, 'pass', 'rule', rulesOf(granting), reason);
    if (hasClassifier && isOnlySearched(effect))
      return pass('afk could not read all of its new code, so auto mode decides');
    if (needsWrittenAllow) return pass('only a preset allows it, so the permission mode decides');
  }
  const own = granting.filter((hit) => hits.includes(hit));
  if (own.length > 0) return ruling(effect, 'allow', 'rule', rulesOf(own));
  return ruling(effect, 'allow', 'covered', rulesOf(granting));
}

function isOnlySearched(effect: Effect): boolean {
  return effect.kind === 'run' && (effect.implied ? effect.cause : effect)?.searchedCode === true;
}

function unmatched({ effect, policy, risky, intercepted, allows, coveringAsks, isAcceptedEdit }: Case): Ruling {
  if (!risky) return ruling(effect, 'pass', 'unmatched', [], 'no rule matches, and it changes nothing');
  // It is part of what that rule asks about, so that rule's timeout is the one that counts.
  if (coveringAsks.length > 0) return ruling(effect, 'ask-remote', 'covered', rulesOf(coveringAsks));
  const [problem] = policy.problems;
  if (problem) return ruling(effect, 'ask-remote', 'broken-policy', [builtIn('afk.broken-policy')], problem);

  const mayPass = policy.unmatched !== 'deny';
  const leaving = allows.filter(({ rule }) => rule.leavesToAgent && !rule.dormant);
  if (mayPass && leaving.length > 0) return ruling(effect, 'pass', 'rule', rulesOf(leaving), 'left to the agent');
  if (mayPass && isAcceptedEdit) return ruling(effect, 'pass', 'unmatched', [], 'the session accepts edits');
  const passes = mayPass && (policy.unmatched === 'pass' || !intercepted);
  return ruling(effect, passes ? 'pass' : 'ask-remote', 'unmatched', [], whyUnmatched(effect, allows));
}

function whyUnmatched(effect: Effect, allows: Hit[]): string {
  const dormant = allows.find(({ rule }) => rule.dormant);
  if (dormant) return `the rule \`${dormant.rule.label.id}\` would allow this once you run \`afk trust\``;
  if (effect.kind === 'tool' && effect.action.kind === 'unknown') return 'afk does not know what this tool does';
  return effect.altered ? `no allow applies: ${effect.altered}` : 'no rule matches';
}

/** Without a `reason`, the first rule that has one gives it. */
function ruling(effect: Effect, verdict: Verdict, basis: Basis, rules: RuleTerms[], reason?: string): Ruling {
  // Written rules come first: their reasons are the team's own words.
  const sorted = rules.toSorted((a, b) => Number(a.label.preset) - Number(b.label.preset));
  const labels = sorted.map((rule) => rule.label);
  const why = reason ?? labels.find((label) => label.reason)?.reason ?? '';
  return { finding: { effect, verdict, basis, rules: labels, reason: why }, rules: sorted };
}

function rulesOf(hits: Hit[]): RuleTerms[] {
  return [...new Set(hits.map((hit) => hit.rule))];
}

function builtIn(id: string): RuleTerms {
  return { label: { id, action: 'ask-remote', layer: 'guard', file: 'afk', line: 0, preset: false } };
}
