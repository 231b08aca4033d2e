import { rmSync, statSync } from 'node:fs';
import type { Policy, PolicySettings } from '../../decide/policy.ts';
import type { Matcher, RuleTerms } from '../../decide/rule.ts';
import type { Clause } from '../../decide/rule-index.ts';
import { build } from '../../installation.ts';
import { errorCode, statePath } from '../../state/files.ts';
import { hashOf, openTable } from '../../text/stored-table.ts';
import type { Project } from '../project.ts';

/** A cache is a stored table of this header, each index key's clauses and each rule's terms. */
export interface CacheHeader {
  identity: string;
  /** The stamp of each input when it was read. */
  stamps: [file: string, stamp: string][];
  settings: PolicySettings;
}

export const HEADER_KEY = '#';

/** A clause, with its rule as the key that holds the terms. */
export type StoredClause = [rule: string, matchers: Matcher[]];

export interface CompiledPolicy extends Pick<CacheHeader, 'identity' | 'stamps'> {
  policy: Policy;
}

/** What the policy depends on, besides the contents of files. */
export function identityOf({ home, startDir, configDir, root, mainRoot }: Project): string {
  return [build.id, home, startDir, root, mainRoot, configDir].join('\n');
}

export function cachePath({ home, startDir }: Project): string {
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

export function isCurrent({ identity, stamps }: CompiledPolicy, project: Project): boolean {
  return identity === identityOf(project) && stamps.every(([file, stamp]) => stampOf(file) === stamp);
}

/** Undefined if there is no usable cache. */
export function readCache(project: Project): CompiledPolicy | undefined {
  const path = cachePath(project);
  try {
    const lookUp = openTable(path);
    const header = lookUp(HEADER_KEY) as CacheHeader;
    const policy = { ...header.settings, index: { get: clauseReader(lookUp, path) } };
    const compiled = { identity: header.identity, stamps: header.stamps, policy };
    return isCurrent(compiled, project) ? compiled : undefined;
  } catch {
    return undefined;
  }
}

function clauseReader(lookUp: (key: string) => unknown, path: string): Policy['index']['get'] {
  const revived = new Map<StoredClause[], Clause[]>();
  const clausesAt = (key: string): Clause[] | undefined => {
    const stored = lookUp(key) as StoredClause[] | undefined;
    if (stored && !revived.has(stored)) {
      revived.set(
        stored,
        stored.map(([rule, matchers]) => ({ rule: lookUp(rule) as RuleTerms, matchers })),
      );
    }
    return stored && revived.get(stored);
  };
  return (key) => {
    try {
      return clausesAt(key);
    } catch (cause) {
      rmSync(path, { force: true });
      throw new Error('the compiled policy was damaged; the next call rebuilds it', { cause });
    }
  };
}
