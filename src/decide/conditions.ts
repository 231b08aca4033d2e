import { type Effect, UNKNOWN } from '../core/effect.ts';
import type { Environment } from '../core/session.ts';
import { meetsCondition } from './match/name.ts';
import { couldMatch } from './match/wildcard.ts';
import { bestMatch, both, type Condition, type Match, type RuleTerms } from './rule.ts';

/** What a rule's `when` can test, besides the effect itself. */
export interface Situation {
  permissionMode: string;
  agent: string;
  /** The subagent's type. Empty in the main conversation. */
  subagent: string;
  /** The variables that the session's commands inherit. */
  env?: Environment;
  /** The value that an effect meets. Empty if it is not set. */
  variable(effect: Effect, name: string): string;
}

export function hasExpired({ expires }: RuleTerms, now: number): boolean {
  return expires !== undefined && now >= expires;
}

export function isObserved({ observe }: RuleTerms, now: number): boolean {
  return observe === true || (observe !== undefined && now < observe);
}

/** Whether a rule's `when` holds for an effect. An allow needs to be sure. */
export function holds({ when, label }: RuleTerms, effect: Effect, situation: Situation): Match {
  if (!when) return 'yes';
  const allows = label.action === 'allow';
  const match = bestMatch(when, (condition) => isMet(condition, effect, situation, allows));
  return allows && match === 'maybe' ? 'no' : match;
}

function isMet(condition: Condition, effect: Effect, situation: Situation, allows: boolean): Match {
  const { permissionMode, agent, subagent, branch, kubeContext, env = {} } = condition;
  if (permissionMode && !meetsCondition(permissionMode, situation.permissionMode)) return 'no';
  const matches = [
    agent && matchValue(agent, situation.agent),
    subagent && matchValue(subagent, situation.subagent),
    branch && matchBranch(branch, effect.branch, allows),
    kubeContext && matchKubeContext(kubeContext, effect, allows),
    ...Object.entries(env).map(([name, patterns]) => matchValue(patterns, situation.variable(effect, name))),
  ];
  return matches.reduce((all: Match, each) => both(all, each ?? 'yes'), 'yes');
}

/** It must match none of the `!` patterns, and one of the others if there are any. An empty value matches no pattern. */
export function matchValue(patterns: string[], value: string): Match {
  const matchAny = (some: string[]): Match =>
    bestMatch(some, (pattern) => {
      if (value === '') return 'no';
      return value === UNKNOWN ? 'maybe' : couldMatch(pattern.includes('*') ? pattern.split('*') : pattern, value);
    });
  const wanted = patterns.filter((pattern) => pattern[0] !== '!');
  const excluded = matchAny(patterns.flatMap((pattern) => (pattern[0] === '!' ? pattern.slice(1) : [])));
  if (excluded === 'yes') return 'no';
  return both(wanted.length > 0 ? matchAny(wanted) : 'yes', excluded === 'maybe' ? 'maybe' : 'yes');
}

function matchKubeContext(patterns: string[], effect: Effect, allows: boolean): Match {
  const context = effect.kind === 'run' ? effect.kubeContext : undefined;
  // With no context, a client may still reach the cluster that it runs in.
  return context === undefined || (context === '' && allows) ? 'no' : matchValue(patterns, context);
}

function matchBranch(patterns: string[], branch: string | undefined, allows: boolean): Match {
  if (branch && !branch.includes(UNKNOWN)) return meetsCondition(patterns, branch) ? 'yes' : 'no';
  if (allows) return 'no';
  const wanted = patterns.filter((pattern) => pattern[0] !== '!');
  // With no branch checked out, "anywhere but on main" still stops a call.
  if (!branch) return wanted.length === 0 ? 'yes' : 'no';
  return wanted.length === 0 ? 'maybe' : bestMatch(wanted, (pattern) => matchUnknownBranch(pattern, branch));
}

function matchUnknownBranch(pattern: string, branch: string): Match {
  const [known, wanted] = [branch.slice(0, branch.indexOf(UNKNOWN)), pattern.replace(/[*?[{\\].*/s, '')];
  return wanted.startsWith(known) || (wanted !== pattern && known.startsWith(wanted)) ? 'maybe' : 'no';
}
