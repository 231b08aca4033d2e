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

/** What a search prints, and from which files. With nothing set, it prints every line of every file. */
export interface Search {
  /** Extended regular expressions, of which one has to match. */
  patterns?: string[];
  ignoresCase?: boolean;
  wholeWords?: boolean;
  inverts?: boolean;
  /** Lines of context. */
  before?: number;
  after?: number;
  /** `names` stands for counts too. */
  prints?: 'lines' | 'matches' | 'names';
  /** As in a `.gitignore`, but a plain one names the files to search, and `!` those to leave out. */
  globs?: string[];
  /** As in ripgrep, a file that a glob names is searched even if it is hidden or ignored. */
  globsOverride?: boolean;
  /** ripgrep's names for kinds of file. */
  types?: string[];
  skipsHidden?: boolean;
  skipsIgnored?: boolean;
  skipsUntracked?: boolean;
}

/** A prompt that the agent loads from a file. */
export interface Skill {
  name: string;
  args: string;
  /** Globs of the files that may hold it. A relative one holds in the working folder and in those above it. */
  files: string[];
  /** Globs of the files that hold it if their front matter gives its name. */
  namedFiles: string[];
}

/** What a call does, in terms that no agent owns. Paths are as the agent gave them: relative, absolute or with `~`. */
export type Action =
  | {
      kind: 'shell';
      dialect: ShellDialect;
      text: string;
      /** The agent asks to run it outside the sandbox that the user has set up. */
      unsandboxed?: true;
      /** The agent puts a `grep` of its own into the shell, which skips what git ignores. */
      grepSkipsIgnored?: boolean;
    }
  /** Reads files, or lists folders. */
  | { kind: 'read'; paths: string[] }
  /** Looks inside every file below the paths, or inside those whose names match `filter`. */
  | { kind: 'search'; paths: string[]; filter?: string; search?: Search }
  | { kind: 'change'; changes: FileChange[] }
  | { kind: 'fetch'; urls: string[] }
  | { kind: 'mcp'; server: string; tool: string }
  /** The adapter knows that it changes nothing, beyond the commands that are written into a skill. */
  | { kind: 'inert'; skill?: Skill }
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
  /** The calls that a batch stands for, such as one for each file of a patch. Each is judged as if it came alone. */
  parts?: Call[];
  /** An older tool that does the same work, by whose name `intercept_matcher` also finds this one. */
  olderTool?: string;
}
