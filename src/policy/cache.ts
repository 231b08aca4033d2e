import { readFileSync, rmSync, statSync } from 'node:fs';
import { claudeFolder } from '../claude/settings-files.ts';
import type { Policy, PolicySettings } from '../decide/policy.ts';
import type { Matcher, RuleTerms } from '../decide/rule.ts';
import type { Clause } from '../decide/rule-index.ts';
import { build } from '../installation.ts';
import { errorCode } from '../state/files.ts';
import { statePath } from '../state/locations.ts';
import type { Project } from './project.ts';

/**
 * A cache file is a line of JSON, the header, followed by JSON values that are parsed only when a call needs them.
 * `starts` holds where each value starts; it ends where the next does.
 */
export interface CacheHeader {
  identity: string;
  /** The stamp of each input when it was read. */
  stamps: [file: string, stamp: string][];
  settings: PolicySettings;
  /** The number of the value that holds each key's clauses. */
  keys: Record<string, number>;
  starts: number[];
}

/** A clause, with its rule as the number of another value. */
export type StoredClause = [rule: number, matchers: Matcher[]];

export interface CompiledPolicy extends Pick<CacheHeader, 'identity' | 'stamps'> {
  policy: Policy;
}

/** What the policy depends on, besides the contents of files. */
export function identityOf({ home, startDir, root, mainRoot }: Project): string {
  return [build.id, home, startDir, root, mainRoot, claudeFolder(home)].join('\n');
}

export function cachePath({ home, startDir }: Project): string {
  // FNV-1a. A collision only costs a recompilation, since the header holds the whole identity.
  let hash = 0x811c9dc5;
  for (let index = 0; index < startDir.length; index++) hash = Math.imul(hash ^ startDir.charCodeAt(index), 0x01000193);
  return statePath(home, 'cache', 'policies', (hash >>> 0).toString(16));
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
    const bytes = readFileSync(path);
    const body = bytes.subarray(bytes.indexOf(10) + 1);
    const header: CacheHeader = JSON.parse(bytes.toString('utf8', 0, bytes.length - body.length));
    if (header.starts.at(-1) !== body.length) return undefined;
    const policy = { ...header.settings, index: { get: clauseReader(header, body, path) } };
    const compiled = { identity: header.identity, stamps: header.stamps, policy };
    return isCurrent(compiled, project) ? compiled : undefined;
  } catch {
    return undefined;
  }
}

function clauseReader({ keys, starts }: CacheHeader, body: Buffer, path: string): Policy['index']['get'] {
  const values = new Map<number, unknown>();
  const value = <Stored, T>(number: number, revive: (stored: Stored) => T): T => {
    if (!values.has(number))
      values.set(number, revive(JSON.parse(body.toString('utf8', starts[number], starts[number + 1]))));
    return values.get(number) as T;
  };
  const reviveClauses = (stored: StoredClause[]): Clause[] =>
    stored.map(([rule, matchers]) => ({ rule: value(rule, (terms: RuleTerms) => terms), matchers }));
  return (key) => {
    const number = keys[key];
    try {
      return number === undefined ? undefined : value(number, reviveClauses);
    } catch (cause) {
      rmSync(path, { force: true });
      throw new Error('the compiled policy was damaged; the next call rebuilds it', { cause });
    }
  };
}
