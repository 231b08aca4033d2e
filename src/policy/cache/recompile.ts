import { readdirSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { RuleTerms } from '../../decide/rule.ts';
import { replaceFile } from '../../state/files.ts';
import { tableBytes } from '../../text/stored-table.ts';
import type { LoadedPolicy } from '../layers/assemble.ts';
import type { Restriction } from '../layers/restrictions.ts';
import { loadLayers } from '../load.ts';
import type { Project } from '../project.ts';
import { fingerprintOf } from '../trust/loosenings.ts';
import { trustPath } from '../trust/store.ts';
import {
  type CacheHeader,
  type CacheSlot,
  type CompiledPolicy,
  cachePath,
  exceptKey,
  HEADER_KEY,
  identityOf,
  RESTRICTIONS_KEY,
  type StoredClause,
  stampOf,
} from './cache.ts';
import { updateHistory } from './session-losses.ts';

const MOST_CACHES = 64;

/** Loads all layers from their YAML, and caches the result for the calls to come. */
export function recompile(
  project: Project,
  slot: CacheSlot = { path: cachePath(project) },
  earlier?: Restriction[],
): CompiledPolicy {
  const stamps: CacheHeader['stamps'] = [];
  const beforeInput = (file: string): void => {
    const stamp = stampOf(file);
    // A second edit in the same tick of the clock would leave the stamp as it is, so such a stamp must never match.
    stamps.push([file, isWithinTick(stamp) ? 'fresh' : stamp]);
  };
  beforeInput(trustPath(project.home));
  const policy = loadLayers(project, { beforeInput, earlier });
  const { restrictions } = policy;
  const compiled = {
    identity: identityOf(project, slot),
    stamps,
    revision: fingerprintOf(restrictions),
    policy,
    restrictions: () => restrictions,
  };
  try {
    writeCache(slot.path, compiled);
    removeOldest(dirname(cachePath(project)));
  } catch {
    // On a full or read-only disk, calls are slower and no less right.
  }
  return compiled;
}

/** Compares a session's history with the policy on disk, and compiles what the session has lost back in. */
export async function reviseSession(folder: string, project: Project, live: CompiledPolicy): Promise<CompiledPolicy> {
  const held = live.restrictions();
  const lost = await updateHistory(folder, project, held);
  if (lost.length === 0) return live;
  // The files are read again, and may have changed again.
  return recompile(project, { path: cachePath(project, folder), variant: fingerprintOf(lost) }, [...held, ...lost]);
}

/** Whether the file has only just changed. A time in whole seconds shows a file system that counts in steps of up to two. */
function isWithinTick(stamp: string): boolean {
  const changed = Number(stamp.split(' ').at(-1));
  const tick = changed % 1000 === 0 ? 2000 : 20;
  return Math.abs(Date.now() - changed) < tick;
}

function writeCache(
  path: string,
  { identity, stamps, revision, policy }: CompiledPolicy & { policy: LoadedPolicy },
): void {
  const {
    index,
    restrictions,
    rules: _rules,
    files: _files,
    untrusted: _untrusted,
    diagnostics: _diagnostics,
    ...settings
  } = policy;
  const header: CacheHeader = { identity, stamps, revision, settings };
  const table = new Map<string, unknown>([
    [HEADER_KEY, header],
    [RESTRICTIONS_KEY, restrictions],
  ]);
  const uses = new Map<RuleTerms, number>();
  for (const clauses of index.values()) for (const { rule } of clauses) uses.set(rule, (uses.get(rule) ?? 0) + 1);
  const ruleKeys = new Map<RuleTerms, string>();
  for (const [key, clauses] of index) {
    const stored = clauses.map(({ rule, matchers }): StoredClause => {
      if (uses.get(rule) === 1 && !rule.except) return [rule, matchers];
      const ruleKey = ruleKeys.get(rule) ?? `#${ruleKeys.size}`;
      ruleKeys.set(rule, ruleKey);
      const { except, ...terms } = rule;
      table.set(ruleKey, terms);
      if (except) table.set(exceptKey(ruleKey), except);
      return [ruleKey, matchers];
    });
    table.set(key, stored);
  }
  replaceFile(path, tableBytes(table));
}

function removeOldest(folder: string): void {
  const names = readdirSync(folder);
  if (names.length <= MOST_CACHES) return;
  const caches = names.map((name) => ({ path: join(folder, name), time: statSync(join(folder, name)).mtimeMs }));
  for (const { path } of caches.sort((a, b) => b.time - a.time).slice(MOST_CACHES)) rmSync(path, { force: true });
}
