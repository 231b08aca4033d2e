import { type Effect, type RunEffect, UNKNOWN } from '../core/effect.ts';
import { matchClause } from './match/effect.ts';
import { meetsCondition } from './match/name.ts';
import type { Policy } from './policy.ts';
import type { Clause } from './rule.ts';
import { bestMatch, both, type Match, type Rule, type RuleTerms } from './rule.ts';
import { keysOfEffect } from './rule-index.ts';

/** What a rule's `when` can test, and the rules that hold for one session only. */
export interface Circumstances {
  permissionMode: string;
  sessionRules: Rule[];
}

export interface Hit extends Clause {
  /** False if the match depends on an unknown word. */
  certain: boolean;
}

/** Every rule that matches an effect, once. */
export function matchingRules(policy: Policy, effect: Effect, circumstances: Circumstances): Hit[] {
  const hits: Hit[] = [];
  const consider = (clause: Clause): void => {
    const earlier = hits.find((hit) => hit.rule === clause.rule);
    if (earlier?.certain) return;
    const matched = matchClause(clause, effect, policy);
    const match = matched === 'no' ? matched : both(matched, applies(clause.rule, effect, circumstances));
    if (match === 'no') return;
    if (earlier) earlier.certain = match === 'yes';
    else hits.push({ rule: clause.rule, matchers: clause.matchers, certain: match === 'yes' });
  };
  for (const key of keysOfEffect(effect, policy)) policy.index.get(key)?.forEach(consider);
  if (policy.problems.length === 0) {
    for (const rule of circumstances.sessionRules) consider({ rule, matchers: rule.matchers });
  }
  return effect.kind === 'run' && effect.formats
    ? [...hits, ...protectingFormatted(policy, effect, circumstances)]
    : hits;
}

/**
 * The written denies and asks on files that a formatter may rewrite. Its own settings may skip them, so none is
 * certain. Formatting changes no meaning, so the presets and the guard have nothing to ask.
 */
function protectingFormatted(
  policy: Policy,
  { formats = [], part, branch }: RunEffect,
  circumstances: Circumstances,
): Hit[] {
  const found = new Map<string, Hit>();
  for (const path of formats) {
    const write = { kind: 'write', path, realPath: path, recursive: false, part, branch } as const;
    for (const hit of matchingRules(policy, write, circumstances)) {
      const { id, action, preset, layer } = hit.rule.label;
      if (action !== 'allow' && !preset && layer !== 'guard') found.set(id, { ...hit, certain: false });
    }
  }
  return [...found.values()];
}

function applies({ when, label }: RuleTerms, { branch }: Effect, circumstances: Circumstances): Match {
  if (when?.permissionMode && !meetsCondition(when.permissionMode, circumstances.permissionMode)) return 'no';
  if (!when?.branch) return 'yes';
  if (branch && !branch.includes(UNKNOWN)) return meetsCondition(when.branch, branch) ? 'yes' : 'no';
  if (label.action === 'allow') return 'no';
  const wanted = when.branch.filter((pattern) => pattern[0] !== '!');
  // With no branch checked out, "anywhere but on main" still stops a call.
  if (!branch) return wanted.length === 0 ? 'yes' : 'no';
  return wanted.length === 0 ? 'maybe' : bestMatch(wanted, (pattern) => matchUnknownBranch(pattern, branch));
}

function matchUnknownBranch(pattern: string, branch: string): Match {
  const [known, wanted] = [branch.slice(0, branch.indexOf(UNKNOWN)), pattern.replace(/[*?[{\\].*/s, '')];
  return wanted.startsWith(known) || (wanted !== pattern && known.startsWith(wanted)) ? 'maybe' : 'no';
}
