import type { FileEffect, GitState } from '../core/effect.ts';
import type { RuleLabel, Timeout } from '../core/verdict.ts';

/** Literal text, or the literal pieces between stars: `a*b` is `['a', 'b']`. */
export type Wildcard = string | string[];

/** `null` is a star on its own: zero or more words. */
export type WordPattern = Wildcard | null;

export interface CommandMatcher {
  kind: 'command';
  program: Wildcard;
  words: WordPattern[];
  /** One of these must be present. */
  flags?: Wildcard[];
}

export interface PathMatcher {
  kind: 'path';
  access: FileEffect['kind'];
  anchor: 'root' | 'home' | 'temp' | 'absolute' | 'anywhere';
  /** The literal segments that the pattern starts with. */
  prefix: string;
  /** The rest, for minimatch. */
  glob?: string;
  /** Text that every match of `glob` holds. It saves compiling globs that cannot match. */
  needle?: string;
  /** It also covers everything below a match. */
  below?: boolean;
  recursive?: boolean;
  recoverable?: boolean;
  undoable?: boolean;
  /** `secret`, or RE2 expressions. The text that is printed, written or committed has to hold one. */
  content?: string[];
  git?: GitState[];
}

export interface ToolMatcher {
  kind: 'tool';
  /** In lower case. */
  name: string;
  /** By dotted field. Every field must match one of its values. */
  input?: Record<string, Wildcard[]>;
  exactInput?: Record<string, unknown>;
  readOnly?: boolean;
}

export interface PushMatcher {
  kind: 'push';
  branches: string[];
}

export interface RegexMatcher {
  kind: 'regex';
  source: string;
  /** Every match holds one text from each list, in some letter case. It saves compiling expressions that cannot match. */
  needles?: string[][];
}

export interface DomainMatcher {
  kind: 'domain';
  host: string;
  readOnly?: boolean;
}

export type Matcher = CommandMatcher | PathMatcher | PushMatcher | ToolMatcher | RegexMatcher | DomainMatcher;

/** Every part must hold. Each is a list of patterns, of which those that start with `!` negate. */
export interface Condition {
  branch?: string[];
  permissionMode?: string[];
  env?: Record<string, string[]>;
  kubeContext?: string[];
  agent?: string[];
  subagent?: string[];
}

/** All of a rule but what it matches. */
export interface RuleTerms {
  label: RuleLabel;
  except?: Matcher[];
  /** The rule leaves alone what these commands do to files. */
  exceptBy?: CommandMatcher[];
  /** Alternatives. */
  when?: Condition[];
  /** It changes no verdict: for good, or until this time in epoch milliseconds. */
  observe?: true | number;
  expires?: number;
  timeout?: Partial<Timeout>;
  approvers?: number[];
  approverNames?: Record<string, string>;
  overrides?: string[];
  notify?: boolean;
  /** A preset's ask that `overrides` cannot name, because the managed layer extends the preset. */
  binding?: boolean;
  /** An allow, or a right to approve, that is not in force: it waits for trust, or a policy file is broken. */
  dormant?: boolean;
  /** An allow that grants nothing: what would ask only because no rule matches is left to the agent. */
  leavesToAgent?: boolean;
  /** The files with `unmatched: deny` that let an effect through on this rule's word. */
  acceptedBy?: string[];
}

/** Plain JSON. Its matchers are alternatives. */
export interface Rule extends RuleTerms {
  matchers: Matcher[];
}

/** `maybe`: it depends on something that is only known when the command runs. */
export type Match = 'yes' | 'maybe' | 'no';

/** Denies and asks match `broad`ly, in every spelling. Allows match `narrow`ly. An `except` is the opposite of its rule. */
export type Reach = 'broad' | 'narrow';

export function bestMatch<T>(candidates: readonly T[], match: (candidate: T) => Match): Match {
  let best: Match = 'no';
  for (const candidate of candidates) {
    const found = match(candidate);
    if (found === 'yes') return found;
    if (found === 'maybe') best = found;
  }
  return best;
}

export function both(a: Match, b: Match): Match {
  return a === 'yes' || b === 'no' ? b : a;
}

/** A rule with those of its matchers that are filed under one key. */
export interface Clause {
  rule: RuleTerms;
  matchers: Matcher[];
}

/** Adds a matcher to an index that is being built, one rule after another. */
export function fileUnder(index: Map<string, Clause[]>, key: string, rule: RuleTerms, matcher: Matcher): void {
  const clauses = index.get(key);
  const last = clauses?.[clauses.length - 1];
  if (!clauses) index.set(key, [{ rule, matchers: [matcher] }]);
  else if (last?.rule === rule) last.matchers.push(matcher);
  else clauses.push({ rule, matchers: [matcher] });
}

/**
 * Each matcher is filed under a literal word that every effect it matches must hold, so that the cost of a verdict
 * does not grow with the policy. Keys that end in `?` list every deny and ask of a kind, for effects with unknown parts.
 */
export interface RuleIndex {
  get(key: string): Clause[] | undefined;
}
