/** Parts a folder from a name pattern in a path that stands for whatever a search finds below that folder. */
export const ANYWHERE_BELOW = '/**/';

/** What a command finds on its standard input. */
export interface Input {
  from: 'heredoc' | 'pipe' | 'file';
  /** The text, or the path of the file. */
  text: string;
}

export interface SimpleCommand {
  source: string;
  /** The program and its arguments, after expansion. */
  words: string[];
  cwd: string;
  /** The variables that this line has put into the command's environment. */
  environment: ReadonlyMap<string, string>;
  input?: Input;
  /** The glob behind each word that one produced. */
  globbed: ReadonlyMap<string, string>;
  /** The variables from outside this line whose values are in the words or the input. */
  inherited: readonly string[];
}

export interface Redirection {
  source: string;
  kind: 'read' | 'write';
  path: string;
  cwd: string;
  /** What goes into the file, when it is the command's standard output. */
  text?: string;
  appends: boolean;
}

/** Receives what a command line does. */
export interface Host {
  home: string;
  disk: Disk;
  budget: Budget;
  /** Returns what the command prints, as far as that is known. */
  run(command: SimpleCommand): string;
  redirect(redirection: Redirection): void;
  opaque(source: string, reason: string): void;
}

/** What the shell would ask the file system. */
export interface Disk {
  resolve(path: string, cwd: string): string;
  /** Whether a `cd` there is sure to succeed. */
  canEnter(folder: string): boolean;
  list(folder: string): string[];
  exists(path: string): boolean;
}

/** The work done so far for one call, across nested shells. */
export interface Budget {
  steps: number;
  depth: number;
  folders: number;
}
