import type { Effect } from './effect.ts';

export type RuleAction = 'allow' | 'deny' | 'ask-remote';

/** `pass` means that afk has no opinion, and Claude Code's own flow decides. */
export type Verdict = RuleAction | 'pass';

/** `park` lets the agent go on while the card stays open; `ask` leaves the question to the terminal; `wait` denies just before Claude Code's own deadline. */
export type TimeoutAction = 'deny' | 'park' | 'wait' | 'ask' | 'allow';

export type Layer = 'guard' | 'managed' | 'user' | 'project' | 'local' | 'claude' | 'session';

export interface Timeout {
  milliseconds: number;
  action: TimeoutAction;
}

/** A rule as people see it. */
export interface RuleLabel {
  id: string;
  action: RuleAction;
  layer: Layer;
  /** An absolute path, or a preset's name such as `afk:git`. */
  file: string;
  line: number;
  preset: boolean;
  /** For the model: what to do instead. */
  reason?: string;
  /** For the person who is asked: what is at stake. */
  risk?: string;
}

/** Whether a person wrote the rule. The others are afk's own: the presets and the guard. */
export function isWritten({ preset, layer }: RuleLabel): boolean {
  return !preset && layer !== 'guard';
}

/** A deny or an ask that a person wrote. These reach further than afk's own, which are meant to be quiet. */
export function isWrittenRestriction(label: RuleLabel): boolean {
  return label.action !== 'allow' && isWritten(label);
}

export type Basis =
  /** A rule matched. */
  | 'rule'
  /** An unknown word could complete a deny or an ask. */
  | 'possible'
  /** An allow or ask of the command or tool that causes this effect covers it. */
  | 'covered'
  /** It is opaque, or it writes or deletes at an unknown path. */
  | 'unknowable'
  /** It is in a body of which only what is known to do harm counts, and no such rule matches. */
  | 'body'
  /** A policy file did not load. */
  | 'broken-policy'
  | 'unmatched';

/** The verdict on one effect. */
export interface Finding {
  effect: Effect;
  verdict: Verdict;
  basis: Basis;
  rules: RuleLabel[];
  reason: string;
}

/** The terms of the one question that a call raises. */
export interface Question {
  /** It is asked at the desk too. If not, only unmatched effects ask, and at the desk they pass. */
  atDesk: boolean;
  timeout: Timeout;
  /** Only these people may allow it. Empty when two rules have no approver in common. */
  approvers?: number[];
  /** By id, for those that a rule names. */
  approverNames?: Record<string, string>;
  /** False while a rule that names them waits for trust: it then keeps others out, and lets nobody new in. */
  approversTrusted?: boolean;
}

/** The verdict that a call would get, were this observed rule enforced. */
export interface Observation {
  rule: RuleLabel;
  verdict: Verdict;
}

export interface Decision {
  /** As it falls when the user is away. */
  verdict: Verdict;
  /** The ids of the rules that decided; empty when nothing matched. */
  rules: string[];
  /** For the model and the user: the parts that decided, and why. */
  reason: string;
  /** One for each effect that counts, in the order of the call. */
  findings: Finding[];
  /** Present when the verdict is `ask-remote`. */
  question?: Question;
  /** A rule with `notify: true` matched. */
  notify: boolean;
  /** The observed rules that would have had a part in deciding. */
  observed?: Observation[];
  /** The real paths of the task files and scripts that were read. */
  bodies: string[];
}
