import type { Diagnosis } from '../doctor/diagnosis.ts';
import type { StartPlace } from './agent.ts';
import type { SettingsScope } from './claude/settings-files.ts';
import type { TranscriptFile, TranscriptVisitor } from './history/transcript.ts';
import type { Edit } from './install/hooks-file.ts';

export type InstallPlace = StartPlace & { scope: SettingsScope };

export interface InstallFlags {
  /** Where afk is missing, calls go ahead. */
  optional?: boolean;
  resident?: boolean;
}

/** A file from which a session gets afk's hooks. */
export interface Installed {
  scope: string;
  path: string;
}

/** An agent's own records of its sessions. */
export interface History {
  /** Matches the start of one of its transcripts. Claude Code's have no fixed start. */
  mark?: RegExp;
  /** Those of sessions that started in `root` or below it, and perhaps others. With an empty `root`, all. */
  transcripts(place: StartPlace, root: string): TranscriptFile[];
  read(path: string, visitor: TranscriptVisitor, place: StartPlace): void;
}

/** All that afk does with an agent outside its hooks. None of it is loaded for a call. */
export interface Integration {
  scopes: readonly SettingsScope[];
  /** Where the agent keeps the user's settings. It exists once the agent has been used. */
  folder(place: StartPlace): string;
  install(place: InstallPlace, flags: InstallFlags): Edit | Promise<Edit>;
  /** What the user should know or do after an install. */
  advice(scope: SettingsScope): string[];
  uninstall(place: InstallPlace): Edit;
  /** Every place from which a session started here gets afk's hooks. */
  installs(place: StartPlace): Installed[];
  /** The doctor's checks, by topic. */
  checks: Record<'client' | 'settings' | 'hooks', (place: StartPlace) => Diagnosis[] | Promise<Diagnosis[]>>;
  history: History;
}
