import { type Effect, type FileEffect, UNKNOWN } from '../../core/effect.ts';
import type { Finding } from '../../core/verdict.ts';
import { folderOf, lastSegment, pathBelow } from '../../effects/paths.ts';
import { remembered } from '../../text/remembered.ts';
import { MOST_REASONS } from '../explain.ts';
import type { Policy } from '../policy.ts';
import type { Clause, Rule } from '../rule.ts';
import { keysOfEffect, keysOfName } from '../rule-index.ts';
import { isFileEffect } from './effect.ts';
import { fold } from './path.ts';

// A glob gives one command thousands of files in a folder. Those that no rule could tell apart get the same finding.

/** Effects that differ only in the name of their file. */
interface Group {
  model: FileEffect;
  folder: string;
  /** How many fields each of them has. */
  fields: number;
  /** How many of them are judged. */
  judged: number;
  isPlain?(effect: FileEffect): boolean;
}

/** As many as a reason names, and one for its "and more". */
const JUDGED_IN_GROUP = MOST_REASONS + 1;

/** Gives `judge` a few effects of each group, and the others a copy of the finding on the first. */
export function judgeLookalikesOnce<Judgement extends { findings: Finding[] }>(
  policy: Policy,
  effects: Effect[],
  sessionRules: Rule[],
  judge: (effects: Effect[]) => Judgement,
): Judgement {
  const models = modelsOf(effects, policy, sessionRules);
  const judgement = judge(effects.filter((_, index) => !models[index]));
  const judged = new Map(judgement.findings.map((finding) => [finding.effect, finding]));
  const findings: Finding[] = [];
  effects.forEach((effect, index) => {
    const finding = judged.get(models[index] ?? effect);
    if (finding) findings.push(finding.effect === effect ? finding : { ...finding, effect });
  });
  return { ...judgement, findings };
}

/** For each effect, the earlier one that stands for it, if any. */
function modelsOf(effects: Effect[], policy: Policy, sessionRules: Rule[]): (Effect | undefined)[] {
  const latest = new Map<Effect['kind'], Group>();
  const plainness = remembered((kind: FileEffect['kind']) =>
    remembered((folder: string) => plainnessIn(folder, kind, policy, sessionRules)),
  );
  return effects.map((effect) => {
    if (!isFileEffect(effect) || !isSingleFile(effect)) return undefined;
    const group = latest.get(effect.kind);
    if (!group || !differInNameOnly(effect, group)) {
      latest.set(effect.kind, {
        model: effect,
        folder: folderOf(effect.path),
        fields: Object.keys(effect).length,
        judged: 0,
      });
      return undefined;
    }
    group.isPlain ??= plainness(effect.kind)(group.folder);
    if (!group.isPlain(effect)) return undefined;
    if (group.judged === JUDGED_IN_GROUP) return group.model;
    if (group.judged++ === 0) group.model = effect;
    return undefined;
  });
}

function isSingleFile({ kind, path, realPath, recursive, searched, body }: FileEffect): boolean {
  // A recursive commit is of one file, which git found in a folder.
  return path === realPath && (!recursive || kind === 'commit') && !searched && !body && !path.includes(UNKNOWN);
}

function differInNameOnly(effect: FileEffect, { model, folder, fields }: Group): boolean {
  if (effect.cause !== model.cause || folderOf(effect.path) !== folder) return false;
  let count = 0;
  for (const field in effect) {
    count++;
    if (field === 'path' || field === 'realPath' || field === 'source') continue;
    if (effect[field as keyof FileEffect] !== model[field as keyof FileEffect]) return false;
  }
  return count === fields;
}

/** Tells whether a file's name is one that no rule is about, so that only its folder can matter. */
function plainnessIn(
  folder: string,
  kind: FileEffect['kind'],
  policy: Policy,
  sessionRules: Rule[],
): (effect: FileEffect) => boolean {
  // Elsewhere, a file may also be judged as if it lay in the project.
  if (pathBelow(policy.root, folder) === undefined) return () => false;
  const path = `${folder}/`;
  const folderKeys = new Set(keysOfEffect({ kind, path, realPath: path, recursive: false, part: '' }, policy));
  const clauses: Clause[] = [
    ...[...folderKeys].flatMap((key) => policy.index.get(key) ?? []),
    ...sessionRules.map((rule) => ({ rule, matchers: rule.matchers })),
  ];
  const matchers = clauses
    .flatMap(({ rule, matchers }) => [...matchers, ...(rule.except ?? [])])
    .filter((matcher) => matcher.kind === 'path')
    .filter(({ access }) => access === kind || (access === 'write' && kind === 'delete'));
  const paths = [...matchers.map(({ prefix }) => prefix), ...Object.values(policy.anchors).flat()];
  const names = new Set(paths.map((path) => fold(lastSegment(path), policy)));
  // A glob without a needle could be about any name, and the empty text stands for that.
  const needles = matchers.flatMap(({ glob, needle = '' }) => (glob && glob !== '**' ? fold(needle, policy) : []));
  const anyNeedle = new RegExp(needles.map((needle) => needle.replace(/\W/g, '\\$&')).join('|'));
  return (effect) => {
    const folded = fold(effect.path, policy);
    if (names.has(lastSegment(folded)) || (needles.length > 0 && anyNeedle.test(folded))) return false;
    return keysOfName(effect, policy).every((key) => folderKeys.has(key) || !policy.index.get(key));
  };
}
