import { keepOutOfGit } from '../../state/keep-out-of-git.ts';
import { sha256 } from '../../text/sha256.ts';
import type { Project } from '../project.ts';
import type { SourceRule } from '../syntax/compile-rule.ts';
import type { RuleSpec } from '../syntax/schema.ts';
import { ruleFingerprint } from '../trust/loosenings.ts';
import { changeTrust } from '../trust/store.ts';
import type { Grant } from './grant.ts';
import { editPolicy, localPolicyOf, parseSound, textOf } from './policy-editing.ts';
import { listYaml, ruleEntry, ruleTime } from './rule-yaml.ts';
import { appendEntries, removeEntries } from './splice.ts';

const BLANK = '# Your own rules for this repository, kept out of git. Allow All adds to them.\nversion: 1\n';

/** Readable, and the same whenever the same rules are made: `npm-run-build-3fa2`. */
export function nameOfGrants(grants: Grant[]): string {
  const words =
    String(Object.values(grants[0] ?? {})[0])
      .toLowerCase()
      .match(/[a-z\d]+/g) ?? [];
  const hash = sha256(JSON.stringify(grants), 4);
  return [...words.slice(0, 3).map((word) => word.slice(0, 12)), hash].join('-');
}

/** The rules of one Allow All share an id, with `.2` and so on after the first. */
export function belongsTo({ id, learned }: Partial<RuleSpec>, group: string): boolean {
  return learned !== undefined && (id === group || id?.replace(/\.\d+$/, '') === group);
}

export function learnedRules(project: Project): SourceRule[] {
  const local = localPolicyOf(project);
  return parseSound(textOf(local.file) ?? '', local).rules.filter(({ spec }) => spec.learned);
}

/** Saves and trusts the grants, but for those that the file already holds. Returns their rules. Needs the policy lock. */
export async function saveLearned(
  project: Project,
  grants: Grant[],
  { by, call }: { by: string; call?: string },
): Promise<SourceRule[]> {
  const local = localPolicyOf(project);
  const fingerprintOf = (source: SourceRule): string => ruleFingerprint(source, local.folder);
  const learned = { by, at: ruleTime(Date.now()), call };
  const entries = grants.map((grant) => ruleEntry({ action: 'allow', ...grant, learned }));
  const wanted = parseSound(`rules:\n${listYaml(entries)}`, local).rules.map(fingerprintOf);

  keepOutOfGit(local.file);
  const { rules } = editPolicy(local, BLANK, (text, before) => {
    const present = new Set(before.rules.map(fingerprintOf));
    let group = `learned-${nameOfGrants(grants)}`;
    while (before.rules.some(({ spec }) => spec.id?.startsWith(group))) group += 'x';
    const added = entries
      .filter((_, index) => !present.has(wanted[index] ?? ''))
      .map((entry, index) => ({ id: index === 0 ? group : `${group}.${index + 1}`, ...entry }));
    return appendEntries(text, 'rules', added);
  });
  await changeTrust(project, (fingerprints) => {
    for (const fingerprint of wanted) fingerprints.add(fingerprint);
  });
  return rules.filter((source) => wanted.includes(fingerprintOf(source)));
}

/** Returns the rules that were there. Needs the policy lock. */
export function removeLearned(project: Project, isRemoved: (spec: RuleSpec) => boolean): SourceRule[] {
  let removed: SourceRule[] = [];
  editPolicy(localPolicyOf(project), '', (text, { rules }) => {
    const picked = rules.map(({ spec }) => spec.learned !== undefined && isRemoved(spec));
    removed = rules.filter((_, index) => picked[index]);
    return removed.length > 0 ? removeEntries(text, 'rules', (index) => picked[index] === true) : text;
  });
  return removed;
}
