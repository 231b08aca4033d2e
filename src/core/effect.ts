import type { Call, Replacement } from './action.ts';

/** Stands for text that is only known when the command runs. No real argument or path can hold it. */
export const UNKNOWN = '\0';

interface BaseEffect {
  /** The source text of the simple command that this comes from; for other tools, the tool's name. */
  readonly part: string;
  /**
   * The run effect whose arguments cause this one: the `cat` of a read, the `xargs` or `sudo` of an inner command.
   * A redirect has none, so an allowed command does not vouch for it.
   */
  readonly cause?: RunEffect;
  /**
   * Why no allow rule applies, though denies and asks do: it happens as another user or on another machine
   * (`sudo`, `ssh`, `docker exec`), or under a prefix that changes what runs (`PATH=`, `git -c core.pager=`).
   */
  readonly altered?: string;
  /** The git branch that is checked out where and when it happens, if any. It may hold `UNKNOWN`. */
  readonly branch?: string;
  /** For an effect of a task or a script, how the call comes to it: `npm test`, `package.json#pretest`, `db.sh:4`. */
  readonly chain?: readonly string[];
  /**
   * Set where only what is known to happen counts, so that the effect needs no allow: on a `committed` line, or in
   * text that was only `searched` for harm. On a committed line, most of the presets' asks do not count either.
   */
  readonly body?: 'committed' | 'searched';
}

/** What a command amounts to, though nobody typed it. Policies name each kind as a command. */
export type Implication =
  | { readonly kind: 'task'; readonly words: readonly string[] }
  /** It shows an environment variable. An empty name stands for all of them. */
  | { readonly kind: 'variable'; readonly name: string }
  | { readonly kind: 'code'; readonly language: string }
  /** It installs from a manifest that the same call has written. */
  | { readonly kind: 'package'; readonly manifest: string }
  /** A test or a script is told to use production's settings. */
  | { readonly kind: 'production'; readonly setting: string }
  /** New code has a statement or a call that destroys a database's data. */
  | { readonly kind: 'data-loss'; readonly statement: string }
  /** It adds a package, by a command or in a manifest. The name may be `UNKNOWN`. */
  | { readonly kind: 'dependency'; readonly name: string }
  /** Another spelling of the same command: `git restore x` for `git checkout x`. */
  | { readonly kind: 'command'; readonly words: readonly string[] };

/** What a push does to its remote. */
export interface Push {
  /** The remote's branches that it updates or deletes. A name may hold `UNKNOWN`. */
  readonly branches: readonly string[];
  /** The remote's default branch, or else the usual names of one. */
  readonly defaults: readonly string[];
  /** It only adds commits to branches of a named remote: no force, no delete, no tags. */
  readonly plain?: boolean;
  readonly dryRun?: boolean;
}

/** What an effect destroys that neither git nor a build can bring back. Paths are canonical. */
export interface LostWork {
  readonly files: readonly string[];
  /** Those of `files` that afk copies before the call runs. */
  readonly keeps: readonly string[];
  /** The changed lines that git discards. */
  readonly lines?: number;
  /** Commits that nothing else holds: how many, what names them now, and the newest. */
  readonly commits?: { readonly count: number; readonly of: string; readonly tip: string };
  /** There may be more than is listed. */
  readonly isPartial?: boolean;
}

/**
 * What afk has found out about a command. `help`: it only asks for its version or its help. `report`: it asks an unknown
 * program for a report, such as `status`. `own`: it stops only the session's processes, or tests in the project's Compose
 * service. `local`: nothing in its inline code speaks of a change. `project`: it is a program that the project makes.
 */
export type Trait = 'help' | 'report' | 'own' | 'local' | 'project';

/** A cmdlet or one of Windows' own tools as it was typed, in lower case. A rule may spell it in any case. */
export interface Caseless {
  /** Its own name, then its aliases. */
  readonly names: readonly string[];
  readonly args: readonly string[];
  readonly operands: readonly string[];
  readonly flags: readonly string[];
}

/** A file that a formatter would find in a folder, or a file or an address that is handed to code which afk has not read. */
export type PossibleTarget = { kind: 'read' | 'write'; path: string } | { kind: 'fetch'; url: string; host: string };

export interface RunEffect extends BaseEffect {
  readonly kind: 'run';
  /** The last segment of the program's path, without `.exe`. Denies and asks match it. */
  readonly program: string;
  /**
   * What an allow has to name: `git` for a program on PATH, in a system folder or among the project's installed
   * tools; `./scripts/x.sh`, relative to the project's root, for a file in the project; else an absolute path.
   */
  readonly name: string;
  /** The arguments after expansion, as the program receives them. */
  readonly args: readonly string[];
  /** `args` without the global options that stand before a subcommand. */
  readonly words: readonly string[];
  /** `words` without options and their values. */
  readonly operands: readonly string[];
  /**
   * Every option, global ones too, under each of its names: bundles split, abbreviations completed, aliases added.
   * One with a value is also listed as `name=value`. `-fX POST` gives `-f`, `--fail`, `-X`, `-X=POST`, `--request`, ...
   */
  readonly flags: readonly string[];
  /** An unknown word stands where the program would take it for an option. */
  readonly unknownFlags: boolean;
  /** It only starts its inner commands (`timeout`, `xargs`), so it needs no rule of its own. */
  readonly wrapper: boolean;
  /** It is a file that its cause interprets (`node x.js`), so an allow of that command means this one too. */
  readonly interpreted?: boolean;
  /** The variables that the command line puts into its environment. A value may hold `UNKNOWN`. */
  readonly environment: Readonly<Record<string, string>>;
  /** Those in capitals that the line sets without `export`. They reach it only if the session exports them. */
  readonly unexported: Readonly<Record<string, string>>;
  /** It runs as another user or on another machine, so its variables are not the session's. */
  readonly elsewhere?: boolean;
  /** Set for a command that reaches a cluster: the kube context that it uses, or empty. It may hold `UNKNOWN`. */
  readonly kubeContext?: string;
  readonly push?: Push;
  /** Its standard input: a text that may hold `UNKNOWN`, or the path of a file. */
  readonly input?: { readonly from: 'heredoc' | 'pipe' | 'file'; readonly text: string };
  /** afk has read all of its inline code, which only computes, prints and opens named files. */
  readonly plainCode?: boolean;
  readonly traits?: readonly Trait[];
  /** afk has read the task or script that it runs, whose effects follow. */
  readonly bodyRead?: boolean;
  /** It runs new code that afk could search, but not read through. */
  readonly searchedCode?: boolean;
  /** Only listed where a written deny or ask names a path or a host. */
  readonly mayReach?: readonly PossibleTarget[];
  /** For git and Terraform: the folder that it runs in. */
  readonly folder?: string;
  /** It is a git discard that loses nothing, or only files that it names, which are effects of their own. */
  readonly recoverable?: boolean;
  readonly loses?: LostWork;
  /** A second spelling that rules match. The fields above then hold the like program, if any: `rm` for `Remove-Item`. */
  readonly caseless?: Caseless;
  /** Set when nobody typed it. The fields above then hold the spelling that policies use. */
  readonly implied?: Implication;
}

/** A file outside any repository is untracked. */
export type GitState = 'tracked' | 'untracked' | 'ignored';

export interface ContentMatch {
  /** As a rule's `content` has it. */
  readonly pattern: string;
  readonly line?: number;
  /** The kind of secret, for a person: "a private key". */
  readonly what?: string;
}

/** What was found in the text that an effect prints, writes or commits. It never holds the text. */
export interface ContentFound {
  readonly matches: readonly ContentMatch[];
  /** Why some of the text is not known, as a clause. */
  readonly unread?: string;
  /** Absent if no rule asks, or git does not say. */
  readonly git?: GitState;
}

export interface FileEffect extends BaseEffect {
  /** `commit`: git stages or commits the file. */
  readonly kind: 'read' | 'write' | 'delete' | 'commit';
  /** Absolute and canonical (see `canonicalPath`), unless it starts with `UNKNOWN`. */
  readonly path: string;
  /** `path` with symbolic links followed. */
  readonly realPath: string;
  /** It reaches everything below the path: `rm -r`, `grep -r`, moving a folder. */
  readonly recursive: boolean;
  /** It is a write that leaves nothing of what the file held. */
  readonly replaces?: boolean;
  /** The path that is copied or moved here. */
  readonly source?: string;
  /** There is evidence that nothing is lost: git holds it unchanged, it is build output, or the call made it. */
  readonly recoverable?: boolean;
  readonly loses?: LostWork;
  /** The files in a recoverable folder that is deleted. */
  readonly holds?: readonly string[];
  /** What a redirect sends to the file. It may hold `UNKNOWN`. */
  readonly text?: string;
  /** What a tool changes in the file. Writing it whole is one edit with nothing `before`. */
  readonly edits?: readonly Replacement[];
  /** What is committed is the staged text, which differs from the file's. */
  readonly fromIndex?: boolean;
  /** Nobody named this file: a search of its folder prints from it. */
  readonly searched?: boolean;
  readonly content?: ContentFound;
}

export interface FetchEffect extends BaseEffect {
  readonly kind: 'fetch';
  readonly url: string;
  /** In lower case, without a port or a closing dot. */
  readonly host: string;
  /** The agent's own fetch tool gets the page, and can do nothing else there. */
  readonly readOnly?: boolean;
  /** An MCP tool is given an address of the product that its server is for. */
  readonly ownService?: boolean;
}

export interface ToolEffect extends BaseEffect, Readonly<Call> {
  readonly kind: 'tool';
  /** As far as its name and its input show, it only reads, and what it reads is not named as a secret. */
  readonly readOnly: boolean;
}

export interface OpaqueEffect extends BaseEffect {
  readonly kind: 'opaque';
  /** What cannot be known, as a clause: "`eval` runs text that is built at run time". */
  readonly reason: string;
}

export type Effect = RunEffect | FileEffect | FetchEffect | ToolEffect | OpaqueEffect;

export function hasFlag({ flags }: Pick<RunEffect, 'flags'>, ...names: string[]): boolean {
  return names.some((name) => flags.includes(name));
}

/** The values that a command gives these options, in order. */
export function flagValues({ flags }: Pick<RunEffect, 'flags'>, ...names: string[]): string[] {
  return flags.flatMap((flag) =>
    names.flatMap((name) => (flag.startsWith(`${name}=`) ? flag.slice(name.length + 1) : [])),
  );
}
