import { existsSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { canonicalPath, hostPlatform } from '../../effects/paths.ts';
import { realFiles } from '../../effects/world.ts';
import { namesIn, readState, statePath, writeState } from '../../state/files.ts';
import { withLock } from '../../state/lock.ts';
import { lostFrom, type Restriction } from '../layers/restrictions.ts';
import type { Project } from '../project.ts';
import { fingerprintOf } from '../trust/loosenings.ts';
import {
  HISTORY_FILE,
  type Loss,
  type PolicyHistory,
  type PolicySummary,
  SUMMARY_FILE,
  touches,
} from './session-state.ts';

/** A file's times can lag the clock by this many milliseconds. */
const CLOCK_TICK = 20;

/** What a session has had and `current` lacks, less what a person has approved. `folder` is the session's. */
export function lossesOf(folder: string, current: Restriction[]): Loss[] {
  const { held = [], lost = [] } = readState<PolicyHistory>(join(folder, HISTORY_FILE)) ?? {};
  const { approved = [] } = readState<PolicySummary>(join(folder, SUMMARY_FILE)) ?? {};
  const fresh = lostFrom(held, current).map((each) => ({ ...each, lostAt: changeTime(each.sources) }));
  return [...lostFrom(lost, current), ...fresh].filter(
    ({ sources, lostAt }) => !approved.some(({ paths, since }) => lostAt > since && touches(paths, sources)),
  );
}

/** The latest time at which the files can have changed. A file that is gone changed its folder. */
function changeTime(files: string[]): number {
  const timeOf = (path: string): number =>
    existsSync(path) || path === dirname(path) ? statSync(path).ctimeMs : timeOf(dirname(path));
  return Math.min(Date.now(), Math.max(...files.map(timeOf)) + CLOCK_TICK);
}

/** Brings a session's history up to `held`, and returns its losses. Those in `accepted` are dropped. */
export async function updateHistory(
  folder: string,
  project: Project,
  held: Restriction[],
  accepted: Restriction[] = [],
): Promise<Loss[]> {
  const update = (): Loss[] => {
    const lost = lostFrom(lossesOf(folder, held), accepted);
    const losses = lost.length > 0 ? fingerprintOf(lost) : undefined;
    // The summary says that the history is up to date, so it is written last.
    writeState(join(folder, HISTORY_FILE), { held, lost } satisfies PolicyHistory);
    writeState(join(folder, SUMMARY_FILE), { project, revision: fingerprintOf(held), losses } satisfies PolicySummary);
    return lost;
  };
  // On a full or read-only disk, the same losses are worked out for each call.
  return withLock(join(folder, 'policy.lock'), update).catch(() => lossesOf(folder, held));
}

/** The sessions that ran in a project or one of its worktrees, ended ones too, since they can be resumed. */
export function sessionsIn({ home, mainRoot, rootId }: Project): { folder: string; project: Project }[] {
  const parent = statePath(home, 'sessions');
  const real = (path: string): string => realFiles(hostPlatform).realPath(canonicalPath(path, '/', hostPlatform));
  return namesIn(parent).flatMap((name) => {
    const folder = join(parent, name);
    const { project } = readState<PolicySummary>(join(folder, SUMMARY_FILE)) ?? {};
    if (!project) return [];
    const isSame = real(project.mainRoot) === real(mainRoot) || (rootId !== undefined && project.rootId === rootId);
    return isSame ? { folder, project } : [];
  });
}
