import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Policy, PolicySettings } from '../../decide/policy.ts';
import type { Clause, Matcher, RuleTerms } from '../../decide/rule.ts';
import { build } from '../../installation.ts';
import { errorCode, statePath } from '../../state/files.ts';
import { hashOf, openTable } from '../../text/stored-table.ts';
import type { Restriction } from '../layers/restrictions.ts';
import type { Project } from '../project.ts';

/** A cache is a stored table of this header, each index key's clauses and each rule's terms. */
export interface CacheHeader {
  identity: string;
  /** The stamp of each input when it was read. */
  stamps: [file: string, stamp: string][];
  /** Changes whenever the policy's restrictions do. */
  revision: string;
  settings: PolicySettings;
}

export const HEADER_KEY = '#';
export const RESTRICTIONS_KEY = '#restrictions';

/** A rule's exceptions are most of its size, and are needed only once the rule has matched. */
export function exceptKey(ruleKey: string): string {
  return `${ruleKey} except`;
}

/** Where a compiled policy is kept. A session that has losses has its own, and `variant` names them. */
export interface CacheSlot {
  path: string;
  variant?: string;
}

/** A clause, with its rule as the key that holds the terms. A rule with one clause and no exceptions stands in place. */
export type StoredClause = [rule: RuleTerms | string, matchers: Matcher[]];

export interface CompiledPolicy extends Pick<CacheHeader, 'identity' | 'stamps' | 'revision'> {
  policy: Policy;
  restrictions(): Restriction[];
}

/** What the policy depends on, besides the contents of files. */
export function identityOf(
  { home, startDir, configDir, root, mainRoot, rootId }: Project,
  { variant }: CacheSlot,
): string {
  return [build.id, home, startDir, root, mainRoot, rootId, configDir, variant].join('\n');
}

export function cachePath({ home, startDir }: Project, sessionFolder?: string): string {
  if (sessionFolder) return join(sessionFolder, 'compiled-policy');
  // A collision only costs a recompilation, since the header holds the whole identity.
  return statePath(home, 'cache', 'policies', hashOf(startDir).toString(16));
}

/** Changes whenever the file does. It ends with the change time, which no program can set back. */
export function stampOf(file: string): string {
  try {
    const entry = statSync(file, { throwIfNoEntry: false });
    return entry ? `${entry.ino} ${entry.size} ${entry.mtimeMs} ${entry.ctimeMs}` : '';
  } catch (error) {
    return String(errorCode(error));
  }
}

export function isCurrent({ identity, stamps }: CompiledPolicy, project: Project, slot: CacheSlot): boolean {
  return identity === identityOf(project, slot) && stamps.every(([file, stamp]) => stampOf(file) === stamp);
}

/** Undefined if there is no usable cache. */
export function readCache(
  project: Project,
  slot: CacheSlot = { path: cachePath(project) },
): CompiledPolicy | undefined {
  const { path } = slot;
  try {
    const lookUp = openTable(path);
    const { settings, ...header } = lookUp(HEADER_KEY) as CacheHeader;
    const policy = { ...settings, index: { get: clauseReader(lookUp, path) } };
    const compiled = { ...header, policy, restrictions: () => lookUp(RESTRICTIONS_KEY) as Restriction[] };
    return isCurrent(compiled, project, slot) ? compiled : undefined;
  } catch {
    return undefined;
  }
}

function clauseReader(readKey: (key: string) => unknown, path: string): Policy['index']['get'] {
  const lookUp = (key: string): unknown => {
    try {
      return readKey(key);
    } catch (cause) {
      rmSync(path, { force: true });
      throw new Error('the compiled policy was damaged; the next call rebuilds it', { cause });
    }
  };
  const ruleAt = (key: string): RuleTerms => {
    const terms = lookUp(key) as RuleTerms;
    if ('except' in terms) return terms;
    return Object.defineProperty(terms, 'except', { enumerable: true, get: () => lookUp(exceptKey(key)) });
  };
  const revived = new Map<StoredClause[], Clause[]>();
  return (key) => {
    const stored = lookUp(key) as StoredClause[] | undefined;
    if (stored && !revived.has(stored)) {
      revived.set(
        stored,
        stored.map(([rule, matchers]) => ({ rule: typeof rule === 'string' ? ruleAt(rule) : rule, matchers })),
      );
    }
    return stored && revived.get(stored);
  };
}
