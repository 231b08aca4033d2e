import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Workspace } from '../../core/session.ts';
import type { Policy } from '../../decide/policy.ts';
import { readState, writeState } from '../../state/files.ts';
import { sessionPath } from '../../state/sessions.ts';
import { type Project, projectOf } from '../project.ts';
import { type CompiledPolicy, cachePath } from './cache.ts';
import { cachedPolicy, compiledPolicy } from './live-policy.ts';
import {
  HISTORY_FILE,
  type PolicyHistory,
  type PolicySummary,
  readSummary,
  SUMMARY_FILE,
  touches,
} from './session-state.ts';

type PolicySession = Workspace & { sessionId: string };

/** The policy on disk, with every deny and ask that the session has had and whose loss no person has accepted. */
export async function sessionPolicy(session: PolicySession): Promise<Policy> {
  const { home, sessionId, startDir, configDir } = session;
  const summary = readSummary(home, sessionId);
  const isPinned = summary?.project?.startDir === resolve(startDir);
  const project = isPinned ? { ...summary.project, home, configDir } : projectOf(session);
  const live = await compiledPolicy(project);
  const folder = sessionPath(home, sessionId);

  if (isPinned && summary.revision === live.revision && !summary.approved) {
    if (!summary.losses) return live.policy;
    const kept = cachedPolicy(project, { path: cachePath(project, folder), variant: summary.losses });
    if (kept) return kept.policy;
  } else if (!summary && startHistory(sessionId, project, live)) {
    return live.policy;
  }
  return (await (await import('./recompile.ts')).reviseSession(folder, project, live)).policy;
}

/** Spares a new session the compiler. False if the session has a history already. */
function startHistory(sessionId: string, project: Project, live: CompiledPolicy): boolean {
  const history = sessionPath(project.home, sessionId, HISTORY_FILE);
  if (existsSync(history)) return false;
  try {
    writeState(history, { held: live.restrictions(), lost: [] });
    writeState(sessionPath(project.home, sessionId, SUMMARY_FILE), { project, revision: live.revision });
  } catch {
    // On a full or read-only disk, the policy on disk still applies.
  }
  return true;
}

/**
 * Accepts what an approved write to `written` drops from the policy, whether or not it has happened yet. The session's
 * next call settles it, so a write that fails leaves nothing open. What was lost before `since` is still kept.
 */
export function acceptPolicyEdits({ home, sessionId }: PolicySession, written: string[], since: number): void {
  const summary = written.length > 0 && readSummary(home, sessionId);
  if (!summary) return;
  const { held = [], lost = [] } = readState<PolicyHistory>(sessionPath(home, sessionId, HISTORY_FILE)) ?? {};
  if (!touches(written, [...new Set([...held, ...lost].flatMap(({ sources }) => sources))])) return;
  const approved: PolicySummary['approved'] = [...(summary.approved ?? []), { paths: written, since }];
  try {
    writeState(sessionPath(home, sessionId, SUMMARY_FILE), { ...summary, approved });
  } catch {
    // The session then keeps the rules, which is the safe side.
  }
}
