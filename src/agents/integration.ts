import type { Diagnosis, Examined } from '../doctor/diagnosis.ts';
import type { InstallScope } from './claude/install/install.ts';
import type { TranscriptFile, TranscriptVisitor } from './history/transcript.ts';
import type { Edit } from './install/hooks-file.ts';

export interface InstallPlace extends Examined {
  scope: InstallScope;
}

export interface InstallFlags {
  /** Where afk is missing, calls go ahead. */
  optional?: boolean;
  resident?: boolean;
}

/** An agent's own records of its sessions. */
export interface History {
  /** Matches the start of one of its transcripts. Claude Code's have no fixed start. */
  mark?: RegExp;
  /** Those of sessions that started in `root` or below it, and perhaps others. With an empty `root`, all. */
  transcripts(place: Examined, root: string): TranscriptFile[];
  read(path: string, visitor: TranscriptVisitor, place: Examined): void;
}

/** All that afk does with an agent outside its hooks. None of it is loaded for a call. */
export interface Integration {
  scopes: readonly InstallScope[];
  /** Where the agent keeps the user's settings. It exists once the agent has been used. */
  folder(place: Examined): string;
  install(place: InstallPlace, flags: InstallFlags): Edit | Promise<Edit>;
  /** What the user should know or do after an install. */
  advice(scope: InstallScope): string[];
  uninstall(place: InstallPlace): Edit;
  /** Every place from which a session started here gets afk's hooks. */
  installs(place: Examined): { scope: string; path: string }[];
  /** The doctor's checks, by topic. */
  checks: Record<'client' | 'settings' | 'hooks', (place: Examined) => Diagnosis[] | Promise<Diagnosis[]>>;
  history: History;
}
