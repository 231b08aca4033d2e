import { canonicalPath, hostPlatform, pathBelow } from '../../effects/paths.ts';
import { realFiles } from '../../effects/world.ts';
import { readState } from '../../state/files.ts';
import { sessionPath } from '../../state/sessions.ts';
import type { Restriction } from '../layers/restrictions.ts';
import type { Project } from '../project.ts';

export const SUMMARY_FILE = 'policy.json';
export const HISTORY_FILE = 'restrictions.json';

/** What every call reads of its session's policy. It stays small, however large the policy is. */
export interface PolicySummary {
  /** As it was first found, so that a folder that goes away does not move the project. */
  project: Project;
  /** The revision of the policy that the history was last compared with. */
  revision?: string;
  /** Names the session's losses. Absent if there are none. */
  losses?: string;
  /** Writes that a person has approved since the session's last call, and when each asked. */
  approved?: { paths: string[]; since: number }[];
}

/** A restriction that is gone from its file, and when it went, in epoch milliseconds. */
export type Loss = Restriction & { lostAt: number };

/** Read only when the policy has changed. */
export interface PolicyHistory {
  held: Restriction[];
  lost: Loss[];
}

export function readSummary(home: string, sessionId: string): PolicySummary | undefined {
  return readState(sessionPath(home, sessionId, SUMMARY_FILE));
}

/** Whether writing the canonical paths `written` can change any of these files. */
export function touches(written: string[], files: string[]): boolean {
  const spelled = files.map((file) => canonicalPath(file, '/', hostPlatform));
  const spellings = [...spelled, ...spelled.map(realFiles(hostPlatform).realPath)];
  return written.some((path) => spellings.some((file) => pathBelow(path, file) !== undefined));
}
