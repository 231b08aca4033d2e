import { compiledPolicy } from '../cache/live-policy.ts';
import { lossesOf, sessionsIn, updateHistory } from '../cache/session-losses.ts';
import type { LoadedPolicy } from '../layers/assemble.ts';
import { lastGoodStore } from '../layers/last-good.ts';
import { describeRestriction, type Restriction } from '../layers/restrictions.ts';
import type { Project } from '../project.ts';
import { readPolicyText } from '../syntax/policy-text.ts';

export interface PendingLosses {
  /** Each once, though several sessions may keep it. */
  losses: Restriction[];
  /** Accepts these and no later ones. Saving the trust file afterwards renews the caches. */
  accept(): Promise<void>;
}

/** What is gone from a project's policy and still holds, in one of its sessions or because a file was emptied. */
export async function pendingLosses(project: Project, policy: LoadedPolicy): Promise<PendingLosses> {
  const emptied = policy.restrictions.filter((each) => each.emptied);
  const sessions: (ReturnType<typeof sessionsIn>[number] & Record<'held' | 'lost', Restriction[]>)[] = [];
  for (const session of sessionsIn(project)) {
    const restrictions = (await compiledPolicy(session.project)).restrictions();
    const held = restrictions.filter((each) => !each.emptied);
    emptied.push(...restrictions.filter((each) => each.emptied));
    sessions.push({ ...session, held, lost: lossesOf(session.folder, held) });
  }
  const all = [...emptied, ...sessions.flatMap(({ lost }) => lost)];
  return {
    losses: [...new Map(all.map((each) => [`${each.sources[0]} ${describeRestriction(each)}`, each])).values()],
    async accept() {
      for (const file of new Set(emptied.flatMap(({ sources }) => sources))) {
        const text = readPolicyText(file);
        if (typeof text === 'string' && !text.trim()) lastGoodStore(project.home).set(file, text);
      }
      for (const { folder, project: own, held, lost } of sessions) {
        if (lost.length > 0) await updateHistory(folder, own, held, lost);
      }
    },
  };
}
