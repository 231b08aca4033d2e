import type { ShellDialect } from './action.ts';

export type Environment = Record<string, string | undefined>;

/** Whose settings apply, and where. It decides which policy is in force. Paths are native. */
export interface Workspace {
  home: string;
  /** The folder that the session started in. A `cd` does not change it. */
  startDir: string;
  /** Where the agent keeps the user's settings, if the user has moved them. */
  configDir?: string;
}

/** The context of a call. It travels with the call and its request, so nothing later has to guess it. */
export interface Session extends Workspace {
  /** The adapter's name. */
  agent: string;
  sessionId: string;
  /** The folder that the call runs in. */
  cwd: string;
  permissionMode?: string;
  /** Inside a subagent, its type. */
  subagent?: string;
  /** The shell that its commands run in. */
  shell?: ShellDialect;
  /** The agent's process. */
  pid?: number;
}
