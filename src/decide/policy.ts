import type { Timeout } from '../core/verdict.ts';
import type { Platform } from '../effects/paths.ts';
import type { ProgramTable } from '../effects/programs/program.ts';
import type { RuleIndex } from './rule.ts';

/** What relative patterns start from. Paths are canonical. */
export interface Places {
  platform: Platform;
  home: string;
  root: string;
  /** Each anchor as it is spelled and with its links followed. In a call, `root` also holds the worktrees that it reaches. */
  anchors: Record<'root' | 'home' | 'temp', string[]>;
  /** How the project's other worktrees are told from other folders. The path is native. */
  repository?: { mainRoot: string; rootId?: string };
  /** The places that allows go by, if they leave a worktree out. */
  forAllows?: Places;
}

/** The part of a policy that is plain JSON. */
export interface PolicySettings extends Places {
  unmatched: 'ask-remote' | 'deny' | 'pass';
  /** The files that set `unmatched: deny`. Every one of them has to let a risky effect through. */
  allowlists: string[];
  /** For questions whose rule sets no timeout. */
  timeout: Timeout;
  /** False while `timeout` is only the fallback. */
  setsTimeout: boolean;
  /** A regular expression for the tools whose unmatched effects ask, in place of the usual ones. */
  intercept?: string;
  programs: ProgramTable;
  /** The variables that rules test. */
  variables: string[];
  /** The programs that rules on the kube context name. */
  kubeClients: string[];
  /** A rule names `add-dependency`. */
  watchesDependencies: boolean;
  /** A written deny or ask names a path or a host. */
  protectsTargets: boolean;
  /** The settings that are gone from their files and still hold: `unmatched: deny`, and entries of `programs`. */
  kept?: { unmatched: boolean; programs: string[] };
  /** How many rules and settings wait for `afk trust`. */
  waiting: number;
  /** Why a file did not load, a line each. While there is one, nothing is allowed. */
  problems: string[];
}

/** All layers, merged and indexed. */
export interface Policy extends PolicySettings {
  index: RuleIndex;
}
