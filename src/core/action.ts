export type ShellDialect = 'bash' | 'zsh' | 'powershell';

/** One piece of text that an edit replaces. */
export interface Replacement {
  before: string;
  after: string;
  everywhere?: boolean;
}

export type FileChange =
  | { kind: 'write'; path: string; content: string }
  | { kind: 'edit'; path: string; replacements: Replacement[] }
  | { kind: 'delete'; path: string };

/** What a call does, in terms that no agent owns. Paths are as the agent gave them: relative, absolute or with `~`. */
export type Action =
  /** `unsandboxed`: the agent asks to run it outside the sandbox that the user has set up. */
  | { kind: 'shell'; dialect: ShellDialect; text: string; unsandboxed?: true }
  /** Reads files, or lists folders. */
  | { kind: 'read'; paths: string[] }
  /** Looks inside every file below the paths, or inside those whose names match `filter`. */
  | { kind: 'search'; paths: string[]; filter?: string }
  | { kind: 'change'; changes: FileChange[] }
  | { kind: 'fetch'; urls: string[] }
  | { kind: 'mcp'; server: string; tool: string }
  /** The adapter knows that it changes nothing. */
  | { kind: 'inert' }
  /** A tool that afk does not know. It is risky, like any program that no rule covers. */
  | { kind: 'unknown' };

/** A call as policies, tests and the audit log name it. */
export interface ToolCall {
  tool: string;
  input: Record<string, unknown>;
}

/** A call that an agent's adapter has read. */
export interface Call extends ToolCall {
  action: Action;
  /** The fields of `input` that `action` says nothing about. A card shows them beside it. */
  details: Record<string, unknown>;
  /** How the input differs from what its tool is known to take. Such a call is opaque, whatever else it does. */
  oddity?: string;
  /** An older tool that does the same work, by whose name `intercept_matcher` also finds this one. */
  olderTool?: string;
}
