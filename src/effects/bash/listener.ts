import type { Budget } from './limits.ts';

/** Parts a folder from a name pattern in a path that stands for whatever a search finds below that folder. */
export const ANYWHERE_BELOW = '/**/';

export type Dialect = 'bash' | 'zsh';

/** What the call has switched so far: branches by the root of each working tree, and kube contexts by their file. */
export type Branches = ReadonlyMap<string, { readonly current: string; readonly previous: string }>;

export interface CommandResult {
  /** What it prints, as far as that is known. */
  output: string;
  /** The branches that it may leave when it succeeds, and when it fails. */
  ok: readonly Branches[];
  failed: readonly Branches[];
  /** The files that the shell now has to run itself. */
  sourced?: SourcedFile[];
}

export interface SourcedFile {
  text: string;
  /** Its path, and then its parameters. */
  args: string[];
  listener: ShellListener;
}

/** What a command finds on its standard input. */
export interface Input {
  from: 'heredoc' | 'pipe' | 'file';
  /** The text, or the path of the file. */
  text: string;
}

/** The point in a command line at which something happens. */
interface Point {
  source: string;
  cwd: string;
  branches: Branches;
  /** The line may go on without having passed it. */
  conditional: boolean;
}

export interface SimpleCommand extends Point {
  /** The program and its arguments, after expansion. */
  words: string[];
  /** The variables that this line has put into the command's environment. */
  environment: ReadonlyMap<string, string>;
  unexported: Record<string, string>;
  input?: Input;
  /** The glob behind each word that one produced. */
  globbed: ReadonlyMap<string, string>;
  /** The variables from outside this line whose values are in the words or the input. */
  inherited: readonly string[];
}

export interface Redirection extends Point {
  kind: 'read' | 'write';
  path: string;
  /** What goes into the file, when it is the command's standard output. */
  text?: string;
  appends: boolean;
}

/** Receives what a command line does. */
export interface ShellListener {
  dialect: Dialect;
  home: string;
  disk: Disk;
  budget: Budget;
  run(command: SimpleCommand): CommandResult;
  redirect(redirection: Redirection): void;
  opaque(source: string, reason: string): void;
  /** Set in a body. Committed text is passed over where it is known not to run. */
  isCommitted?(source: string): boolean;
}

/** What the shell would ask the file system. */
export interface Disk {
  resolve(path: string, cwd: string): string;
  /** Whether a `cd` there is sure to succeed. */
  canEnter(folder: string): boolean;
  list(folder: string): string[];
  exists(path: string): boolean;
}
