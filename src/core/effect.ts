import type { Call } from './action.ts';
/** Stands for text that is only known when the command runs. No real argument or path can hold it. */
export const UNKNOWN = '\0';

interface BaseEffect {
  /** The source text of the simple command that this comes from; for other tools, the tool's name. */
  part: string;
  /**
   * The run effect whose arguments cause this one: the `cat` of a read, the `xargs` or `sudo` of an inner command.
   * A redirect has none, so an allowed command does not vouch for it.
   */
  cause?: RunEffect;
  /**
   * Why no allow rule applies, though denies and asks do: it happens as another user or on another machine
   * (`sudo`, `ssh`, `docker exec`), or under a prefix that changes what runs (`PATH=`, `git -c core.pager=`).
   */
  altered?: string;
}

export interface RunEffect extends BaseEffect {
  kind: 'run';
  /** The last segment of the program's path, without `.exe`. Denies and asks match it. */
  program: string;
  /**
   * What an allow has to name: `git` for a program on PATH, in a system folder or among the project's installed
   * tools; `./scripts/x.sh`, relative to the project's root, for a file in the project; else an absolute path.
   */
  name: string;
  /** The arguments after expansion, as the program receives them. */
  args: string[];
  /** `args` without the global options that stand before a subcommand. */
  words: string[];
  /** `words` without options and their values. */
  operands: string[];
  /**
   * Every option, global ones too, under each of its names: bundles split, abbreviations completed, aliases added.
   * One with a value is also listed as `name=value`. `-fX POST` gives `-f`, `--fail`, `-X`, `-X=POST`, `--request`, ...
   */
  flags: string[];
  /** An unknown word stands where the program would take it for an option. */
  unknownFlags: boolean;
  /** It only starts its inner commands (`timeout`, `xargs`), so it needs no rule of its own. */
  wrapper: boolean;
  /** It is a file that its cause interprets (`node x.js`), so an allow of that command means this one too. */
  interpreted?: boolean;
}

export interface FileEffect extends BaseEffect {
  kind: 'read' | 'write' | 'delete';
  /** Absolute and canonical (see `canonicalPath`), unless it starts with `UNKNOWN`. */
  path: string;
  /** `path` with symbolic links followed. */
  realPath: string;
  /** It reaches everything below the path: `rm -r`, `grep -r`, moving a folder. */
  recursive: boolean;
}

export interface FetchEffect extends BaseEffect {
  kind: 'fetch';
  url: string;
  /** In lower case, without a port or a closing dot. */
  host: string;
}

export interface ToolEffect extends BaseEffect, Call {
  kind: 'tool';
}

export interface OpaqueEffect extends BaseEffect {
  kind: 'opaque';
  /** What cannot be known, as a clause: "`eval` runs text that is built at run time". */
  reason: string;
}

export type Effect = RunEffect | FileEffect | FetchEffect | ToolEffect | OpaqueEffect;
