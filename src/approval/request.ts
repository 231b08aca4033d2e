import type { ToolCall } from '../core/action.ts';
import type { RuleLabel, TimeoutAction } from '../core/verdict.ts';

/** The Claude Code session that a request or notice comes from. */
export interface Origin {
  sessionId: string;
  /** Set inside a subagent. */
  agentType?: string;
  root: string;
  startDir: string;
  cwd: string;
  branch?: string;
  /** What Claude was working on: the user's latest prompt. */
  task?: string;
}

interface BaseRequest {
  /** Random, short enough to type, and the same after the daemon restarts. */
  id: string;
  origin: Origin;
  /** Epoch milliseconds, like `deadline`. */
  createdAt: number;
  deadline: number;
  onTimeout: TimeoutAction;
}

/** One part of a call that needs a person. */
export interface Ask {
  part: string;
  reason: string;
  rule?: RuleLabel;
}

export type LearningScope = 'exact' | 'pattern' | 'session';

/** What Allow All would save, as YAML, for each scope that is on offer; or why none is. */
export type LearningOffer = { rules: Partial<Record<LearningScope, string>> } | { refused: string };

export interface CallRequest extends BaseRequest {
  kind: 'call';
  call: ToolCall;
  asks: Ask[];
  /** Only these ids may allow it, and the terminal cannot. */
  approvers?: number[];
  /** Unless true, `approvers` comes from an untrusted repository: it keeps others out, and lets nobody new in. */
  approversTrusted?: boolean;
  /** False when there is no terminal dialog to hand the question to. */
  canHandBack: boolean;
  learning: LearningOffer;
}

export interface Choice {
  question: string;
  header?: string;
  options: { label: string; description?: string }[];
  multiSelect: boolean;
}

export interface QuestionRequest extends BaseRequest {
  kind: 'question';
  questions: Choice[];
}

export interface PlanRequest extends BaseRequest {
  kind: 'plan';
  plan: string;
}

/** A session that has started or finished a turn, and takes an instruction. */
export interface FollowUpRequest extends BaseRequest {
  kind: 'follow-up';
  after: 'start' | 'stop';
  message?: string;
}

/** Its texts are raw: redact them before they leave the machine or reach a file. */
export type Request = CallRequest | QuestionRequest | PlanRequest | FollowUpRequest;

export type Answer =
  /** For a call or a plan. */
  | { kind: 'approve'; acceptEdits?: boolean }
  | { kind: 'deny'; guidance?: string }
  /** "Ask Claude UI"; for a follow-up, "let it stop". */
  | { kind: 'hand-back' }
  | { kind: 'allow-all'; scope: LearningScope }
  /** Keyed by each question's text. */
  | { kind: 'choices'; answers: Record<string, string> }
  | { kind: 'instruction'; text: string };

export interface Person {
  via: 'telegram' | 'cli';
  id?: number;
  name: string;
}

export type Outcome =
  /** `learned` is the rule that Allow All saved, as YAML. */
  | { kind: 'answered'; answer: Answer; by: Person; learned?: string }
  /** `action` is what was really done: an `allow` that may have lost a tap becomes `deny`, with a `note`. */
  | { kind: 'timed-out'; action: Exclude<TimeoutAction, 'wait'>; note?: string }
  /** A rule learned from another request covers this one. */
  | { kind: 'released'; rule: string }
  | { kind: 'keyboard'; ran?: boolean }
  | { kind: 'withdrawn'; why: 'switched-off' | 'session-ended' | 'superseded' | 'interrupted' }
  | { kind: 'undeliverable'; why: string };

/** Told to the phone; needs no answer. */
export type Notice = { origin: Origin } & (
  | { kind: 'call'; call: ToolCall; verdict: 'allow' | 'deny' | 'ask-remote' | 'pass'; reason: string }
  | { kind: 'start' }
  | { kind: 'stop'; message?: string }
  | { kind: 'failure'; error: string; message?: string }
);
