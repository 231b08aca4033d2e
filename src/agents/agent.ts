import type { Call } from '../core/action.ts';
import type { Environment, Session, Workspace } from '../core/session.ts';
import { UserError } from '../user-error.ts';

export const MAX_PAYLOAD_BYTES = 64 * 1024 * 1024;

/** The `timeout` of every hook entry that can wait for a person. */
export const HOOK_TIMEOUT_SECONDS = 86_400;

export function payloadTooLarge(): UserError {
  return new UserError(`the hook payload is larger than ${MAX_PAYLOAD_BYTES / 1024 / 1024} MiB`);
}

/** The agents that afk has an adapter for, as `--agent` and the audit log name them. */
export const AGENT_NAMES = ['claude', 'codex', 'gemini', 'copilot', 'opencode'] as const;

export type AgentName = (typeof AGENT_NAMES)[number];

/** What people call an agent: `model` is the one who works, and `product` is the program. */
type Titles = { model: string; product: string };

const TITLES: Record<AgentName, Titles> = {
  claude: { model: 'Claude', product: 'Claude Code' },
  codex: { model: 'Codex', product: 'Codex' },
  gemini: { model: 'Gemini', product: 'Gemini CLI' },
  copilot: { model: 'Copilot', product: 'Copilot CLI' },
  opencode: { model: 'OpenCode', product: 'OpenCode' },
};

export function titlesOf(agent: string): Titles {
  return Object.hasOwn(TITLES, agent) ? TITLES[agent as AgentName] : { model: 'The agent', product: 'the agent' };
}

/** Where a session would start, with the variables by which its agent would find its files. */
export interface StartPlace extends Workspace {
  env: Environment;
}

/** How a payload reached afk: through a process that the agent started, or through the resident hook. */
export interface Transport {
  home: string;
  /** The process's environment, or what the HTTP headers carry of it. */
  env: Environment;
  /** Names the installed entry, to tell two installs apart. */
  via: string;
  /** This entry runs in the background and may wait for an instruction. */
  waits: boolean;
  /** When the agent started the hook, in epoch milliseconds. */
  startedAt: number;
  /** The event that this entry was installed for, where the entry names it. */
  event?: string;
  /** The folder that the agent started the hook in, and the agent's process. */
  cwd?(): string;
  clientPid?: number;
  /** Tells the user something while the hook is still running, if the agent shows it. */
  say?(text: string): void;
  /** Gives a signal that aborts when the agent hangs up. A process is killed instead. */
  hangUp?(): AbortSignal;
}

/** What the agent can do in one session. */
export interface Abilities {
  /** It has a terminal, at which a person could answer. */
  terminal: boolean;
  /** The hook can hand a question to the agent's own prompt. */
  ask: boolean;
  /**
   * Where an allow spares the user the agent's prompt: before the call, or once the prompt is due. It is `never` if the
   * agent ignores an allow, or if one would override the user's own deny rules.
   */
  grant: 'gate' | 'dialog' | 'never';
  /** The reply to a call can carry a message for the model. */
  takesContext: boolean;
  /** The reply to a call can end the turn. */
  endsTurn: boolean;
  /** The hook hears of the agent's prompt, and can answer it while it is on screen. */
  racesDialog: boolean;
  /** A hook that waits at the end of a turn can start a new one, and keeps no script from ending. */
  wake: boolean;
  /** How long the agent waits for a hook, in milliseconds. */
  longestWait: number;
}

/** A question that the agent puts to the user, with the answers that it offers. */
export interface Choice {
  question: string;
  header?: string;
  options: { label: string; description?: string }[];
  multiSelect: boolean;
}

/** The answer to a `Choice`: the places of the options that were picked, and the person's own words. */
export interface Chosen {
  picked: number[];
  text?: string;
}

/** Each question with its answer in words, which is empty if it has none. */
export function answersIn(choices: Choice[], chosen: Chosen[]): [question: string, answer: string][] {
  return choices.map(({ question, options }, index) => {
    const { picked = [], text } = chosen[index] ?? {};
    return [question, [...picked.map((place) => options[place]?.label), text].filter(Boolean).join(', ')];
  });
}

export interface BaseEvent {
  session: Session;
  abilities: Abilities;
  transport: Transport;
  /** The id of the prompt that began this turn. */
  turn?: string;
  /** `afk run` started the session, so it counts as away in every mode. */
  isRun: boolean;
  /** It is `afk doctor` that calls, so nothing is logged or sent. */
  isProbe?: boolean;
}

export interface CallEvent extends BaseEvent {
  /** A `call` is about to be made. At a `dialog`, the agent is about to ask the user whether to make it. */
  kind: 'call' | 'dialog';
  call: Call;
  callId?: string;
  /** Tells the subagents of a session apart. */
  subagentId?: string;
  /** What the dialog asks, if that is not permission. */
  form?: { kind: 'question'; questions: Choice[] } | { kind: 'plan'; plan: string };
  /** In place of a dialog, the agent has refused the call by its own judgement, for this reason, and has gone on. */
  refusal?: string;
  /** The folders that the user has added to the session. Finding them may read a large file. */
  addedFolders?(): string[];
  /** Allowing this dialog may take the call out of the agent's sandbox, so only a person can, and only here. */
  leavesSandbox?: boolean;
}

type LifeEvent = BaseEvent &
  (
    | { kind: 'session-start'; cause: 'new' | 'clear' | 'compact' }
    /** A session that has just started could take a first instruction. */
    | { kind: 'ready' }
    /** It has sat idle for a while. A turn that was cut short is followed by nothing else. */
    | { kind: 'idle' }
    /** `text` is absent when a background task, not a person, started the turn. */
    | { kind: 'prompt'; text?: string }
    /** Unless they `ran`, these calls are over but may have been refused. `duration` is in milliseconds. */
    | { kind: 'calls-done'; callIds: string[]; ran: boolean; duration?: number }
    /** With `resumes`, work goes on in the background, and another end of the turn follows. */
    | { kind: 'turn-end'; message?: string; error?: string; resumes: boolean }
    /** One of afk's own commands, typed into the agent. */
    | { kind: 'command'; name: string }
    /** With `isAbrupt`, nobody asked it to end: its terminal was closed, or it was sent a signal. */
    | { kind: 'session-end'; cleared: boolean; isAbrupt?: boolean }
  );

export type AgentEvent = CallEvent | LifeEvent;
export type EventOf<Kind extends LifeEvent['kind']> = Extract<LifeEvent, { kind: Kind }>;

/** What the gateway has to say about an event. A `warning` is for the user alone, and `context` for the model. */
export type Result = { warning?: string; context?: string } & (
  | { kind: 'pass' }
  /** `ask` opens the agent's own prompt, or leaves it open. */
  | { kind: 'ask' | 'deny'; reason: string; endsTurn?: boolean }
  | { kind: 'allow'; reason: string; chosen?: Chosen[]; acceptEdits?: boolean }
  /** The user's next prompt. */
  | { kind: 'instruct'; text: string }
  /** What one of afk's commands prints. */
  | { kind: 'print'; text: string }
  /** afk failed on an event that has no verdict to fail. */
  | { kind: 'failed'; cause: string }
);

export const PASS: Result = { kind: 'pass' };

/** What the hook hands back to the agent. Empty means no opinion. */
export interface Reply {
  /** For stdout, or the body of the HTTP response. */
  output?: Record<string, unknown>;
  /** For stderr. */
  note?: string;
  /** Exit code 2, or an HTTP error. */
  interrupts?: boolean;
}

/** Translates between one agent's hooks and the gateway. */
export interface Agent {
  /**
   * Throws for a payload that lacks what a verdict depends on, or whose event afk does not handle.
   * Gives nothing for an event that is known, and needs no answer from this hook.
   */
  parse(payload: string, transport: Transport): AgentEvent | undefined;
  reply(event: AgentEvent, result: Result): Reply | Promise<Reply>;
  /** The reply to a payload that could not be parsed. If it may be a tool call, this has to block it. */
  refuse(payload: string, cause: string, transport: Transport): Reply;
}
