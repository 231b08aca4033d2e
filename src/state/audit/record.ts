import type { Person } from '../../core/person.ts';
import type { RuleLabel, Verdict } from '../../core/verdict.ts';
import type { Mode } from '../modes.ts';

/** A verdict, written when it falls. Its texts are redacted. */
export interface CallLine {
  type: 'call';
  id: string;
  /** ISO 8601, in UTC. */
  time: string;
  /** Set on lines that come from another machine, or go to one. */
  machine?: string;
  session: string;
  /** The coding agent, as `--agent` names it. A line without one is Claude Code's. */
  client?: string;
  /** The type of the subagent that made the call. */
  agent?: string;
  /** The project's root. */
  project: string;
  startDir: string;
  cwd: string;
  permissionMode?: string;
  /** The session's variables that rules test. One that holds a secret is `UNKNOWN`. */
  env?: Record<string, string>;
  /** Where the call started, and the cluster that it reached. */
  branch?: string;
  kubeContext?: string;
  tool: string;
  input: Record<string, unknown>;
  /** Something besides file contents was cut from `input`, so judging it again may give another verdict. */
  cut?: true;
  /** As it falls when the user is away. */
  verdict: Verdict;
  reason: string;
  /** The rules that decided. */
  rules: Pick<RuleLabel, 'id' | 'file' | 'line'>[];
  /** The verdict that each observed rule would have led to. */
  observed?: { id: string; verdict: Verdict }[];
  /** What it does if it runs, for summaries. Paths are relative to the project. */
  does?: { files?: string[]; moreFiles?: number; commits?: string[]; pushes?: string[] };
  /** What the hook did: an `ask-remote` can also pass (at the desk), or be denied (nobody to ask). */
  handling: 'allow' | 'deny' | 'pass' | 'prompt' | 'wait';
  /** Recorded when it had a bearing on `handling`. */
  mode?: Mode;
  /** The copy that was made before the call, for `afk undo`. */
  kept?: { id: string; paths: string[] };
}

/** How a question ended. */
export interface AuditAnswer {
  time: string;
  /** `terminal`: it was left to the terminal's dialog, or answered there, and afk does not know how. */
  result: 'allowed' | 'denied' | 'terminal' | 'parked';
  how:
    | 'approve'
    | 'deny'
    | 'allow-all'
    | 'hand-back'
    | 'choices'
    | 'instruction'
    | 'timed-out'
    | 'parked'
    /** It repeats a call that is parked, or that was approved late. */
    | 'repeated'
    | 'granted'
    | 'released'
    | 'told'
    | 'keyboard'
    | 'withdrawn'
    | 'undeliverable';
  by?: Person;
  waitedMs: number;
  /** The same, in words: `approved by Ann`, `denied at the keyboard`. */
  summary: string;
  /** The rule that Allow All saved, as YAML. */
  learned?: string;
}

/** A later one for the same call corrects an earlier one. */
export interface AnswerLine extends AuditAnswer {
  type: 'answer';
  /** The call's id. */
  id: string;
}

export type AuditLine = CallLine | AnswerLine;

export interface AuditRecord extends CallLine {
  answer?: AuditAnswer;
  /** What `answer` corrects, oldest first. */
  earlierAnswers?: AuditAnswer[];
}

/** `answers` come oldest first. */
export function withAnswers(call: CallLine, answers: AuditAnswer[] = []): AuditRecord {
  if (answers.length === 0) return call;
  return { ...call, answer: answers.at(-1), ...(answers.length > 1 && { earlierAnswers: answers.slice(0, -1) }) };
}

/** What became of the call, as far as afk knows. */
export function loggedResult({ answer, handling }: AuditRecord): AuditAnswer['result'] | 'passed' | 'waiting' {
  const unanswered = { allow: 'allowed', deny: 'denied', pass: 'passed', prompt: 'terminal', wait: 'waiting' } as const;
  return answer?.result ?? unanswered[handling];
}
