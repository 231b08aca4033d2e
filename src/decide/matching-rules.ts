import type { Effect, FileEffect, PossibleTarget, RunEffect } from '../core/effect.ts';
import { isWrittenRestriction } from '../core/verdict.ts';
import { hasExpired, holds, type Situation } from './conditions.ts';
import { valuedVariables } from './match/command.ts';
import { matchClause } from './match/effect.ts';
import type { Policy } from './policy.ts';
import { both, type Clause, type Rule } from './rule.ts';
import { keysOfEffect, segmentsOf } from './rule-index.ts';

/** What a rule's `when` can test, the time, and the rules that hold for one session only. */
export interface Circumstances extends Situation {
  /** Whether the project's committed test or lint tasks run the same tool. */
  isProjectTool?(run: RunEffect): boolean;
  /** Epoch milliseconds. */
  now: number;
  sessionRules: Rule[];
  /** Nobody will read the reason for the verdict. */
  unexplained?: boolean;
  /** Gives an effect in one of the session's other working folders as it would be in the project. */
  relocate?(effect: Effect): Effect | undefined;
}

export interface Hit extends Clause {
  /** False if the match depends on an unknown word. */
  certain: boolean;
  /** What the rule matched, if that is not the effect itself. */
  target?: PossibleTarget;
}

/** Every rule that matches an effect, once. */
export function matchingRules(policy: Policy, effect: Effect, circumstances: Circumstances): Hit[] {
  const hits: Hit[] = [];
  const consider = (clause: Clause): void => {
    const matched = matchClause(clause, withInherited(effect, clause, circumstances), policy);
    if (matched === 'no' || hasExpired(clause.rule, circumstances.now)) return;
    const match = both(matched, holds(clause.rule, effect, circumstances));
    if (match === 'no') return;
    const earlier = hits.find((hit) => hit.rule === clause.rule);
    if (earlier) earlier.certain ||= match === 'yes';
    else hits.push({ rule: clause.rule, matchers: clause.matchers, certain: match === 'yes' });
  };
  for (const key of keysOfEffect(effect, policy, circumstances)) policy.index.get(key)?.forEach(consider);
  if (policy.problems.length === 0) {
    for (const rule of circumstances.sessionRules) consider({ rule, matchers: rule.matchers });
  }
  if (effect.kind === 'delete' && effect.holds) hits.push(...protectingHeld(policy, effect, circumstances));
  return effect.kind === 'run' && effect.mayReach
    ? [...hits, ...protectingTargets(policy, effect, circumstances)]
    : hits;
}

/** A written deny or ask on `AWS_PROFILE=prod aws *` also holds when the value does not come from the command line. */
function withInherited(effect: Effect, { rule: { label }, matchers }: Clause, situation: Situation): Effect {
  if (effect.kind !== 'run' || !isWrittenRestriction(label)) return effect;
  const values = valuedVariables(matchers)
    .map((name) => [name, situation.variable(effect, name)])
    .filter(([, value]) => value);
  return values.length > 0
    ? { ...effect, environment: { ...Object.fromEntries(values), ...effect.environment } }
    : effect;
}

/**
 * The written denies and asks on what a command may reach. None is certain. Formatting changes no meaning, and a
 * project's own code needs its files and services, so the presets and the guard have nothing to ask.
 */
function protectingTargets(policy: Policy, cause: RunEffect, circumstances: Circumstances): Hit[] {
  const { mayReach = [], part, branch } = cause;
  const found = new Map<string, Hit>();
  for (const target of mayReach) {
    const effect = target.kind === 'fetch' ? target : { ...target, realPath: target.path, recursive: false };
    for (const hit of matchingRules(policy, { ...effect, part, branch, cause }, circumstances)) {
      if (isWrittenRestriction(hit.rule.label)) found.set(hit.rule.label.id, { ...hit, certain: false, target });
    }
  }
  return [...found.values()];
}

/** A pattern such as `*.pem` names no folder, so the denies and asks that have one are tried on each file in it. */
function protectingHeld(policy: Policy, folder: FileEffect, circumstances: Circumstances): Hit[] {
  const files = folder.holds ?? [];
  const names = new Set(files.flatMap((path) => segmentsOf(path.slice(folder.realPath.length + 1))));
  const clauses = ['change', ...Array.from(names, (name) => `path ${name}`)].flatMap(
    (key) => policy.index.get(key) ?? [],
  );
  return clauses.flatMap(({ rule, matchers: all }) => {
    const matchers = all.filter((each) => each.kind === 'path' && each.anchor === 'anywhere' && each.access !== 'read');
    if (rule.label.action === 'allow' || matchers.length === 0 || hasExpired(rule, circumstances.now)) return [];
    const matches = (path: string): boolean =>
      matchClause({ rule, matchers }, { ...folder, path, realPath: path, recursive: false }, policy) === 'yes';
    const match = files.some(matches) ? holds(rule, folder, circumstances) : 'no';
    return match === 'no' ? [] : { rule, matchers, certain: match === 'yes' };
  });
}
