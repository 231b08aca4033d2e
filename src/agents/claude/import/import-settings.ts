import { existsSync } from 'node:fs';
import { allowsAnyChange, allowsAnyCode } from '../../../analysis/lint/breadth.ts';
import { matcherKey } from '../../../analysis/patterns.ts';
import {
  BLANK_POLICY,
  draftPolicy,
  type Extension,
  editTeamPolicy,
  extendPolicy,
} from '../../../analysis/team-policy.ts';
import { isWritten } from '../../../core/verdict.ts';
import { withPolicyLock } from '../../../policy/learn/policy-editing.ts';
import type { Project } from '../../../policy/project.ts';
import { settingsFiles } from '../settings-files.ts';
import { groupPieces, type Piece } from './group.ts';
import { entriesOf } from './settings-entries.ts';
import { translate, withoutSecrets } from './translate.ts';

export interface ImportNote {
  kind: 'left-out' | 'changed' | 'too-broad';
  file: string;
  line: number;
  /** The entry, without its secret. */
  entry: string;
  why: string;
}

export interface Import extends Extension {
  entries: number;
  /** Entries that repeat another, or a rule that the policy already has. */
  duplicates: number;
  notes: ImportNote[];
}

/** The repository's own settings files, shared and local. */
export function projectSettings(project: Project): string[] {
  const files = [project.root, project.startDir].flatMap((dir) => settingsFiles({ ...project, startDir: dir }));
  const paths = files.flatMap(({ scope, path }) => (scope === 'project' || scope === 'local' ? path : []));
  return [...new Set(paths)].filter(existsSync);
}

/** The permission rules of Claude Code's settings files, added to the text of a policy at the project's root. */
export function importSettings(files: string[], project: Project, text: string = BLANK_POLICY): Import {
  const policy = draftPolicy(text, project);
  const written = policy.rules.filter(({ label }) => isWritten(label));
  // An imported ask takes the file's defaults, as those that it already has did.
  const keysOf = (rule: (typeof written)[number]): string[] =>
    rule.matchers.map((matcher) => matcherKey({ ...rule, timeout: undefined }, matcher));
  const seen = new Set(written.flatMap(keysOf));
  const entries = files.flatMap((file) => entriesOf(file, project, policy));
  const pieces: Piece[] = [];
  const notes: ImportNote[] = [];
  let duplicates = 0;

  for (const entry of entries) {
    const note = (kind: ImportNote['kind'], why: string): number =>
      notes.push({ kind, file: entry.file, line: entry.line, entry: withoutSecrets(entry.text), why });
    const { action, pieces: translated, note: why } = translate(entry, policy);
    if (why) note(translated.length > 0 ? 'changed' : 'left-out', why);
    const fresh = translated.filter(({ rule }) => !keysOf(rule).every((key) => seen.has(key)));
    if (translated.length > 0 && fresh.length === 0) duplicates++;
    for (const { spec, rule } of fresh) {
      for (const key of keysOf(rule)) seen.add(key);
      const allowed = action === 'allow' ? rule.matchers : [];
      const runs = allowed.some((matcher) => allowsAnyCode(matcher, policy.programs));
      const tooBroad = runs || allowed.some((matcher) => allowsAnyChange(matcher, policy.programs));
      if (tooBroad) note('too-broad', runs ? 'it runs anything' : 'it changes any file');
      pieces.push({ action, spec, tooBroad });
    }
  }
  return { ...extendPolicy(text, groupPieces(pieces), project), entries: entries.length, duplicates, notes };
}

/** Merges them into the project's policy. Its new allows wait for `afk trust`. */
export function importIntoProject(files: string[], project: Project): Promise<Import> {
  return withPolicyLock(project.home, () => editTeamPolicy(project, (text) => importSettings(files, project, text)));
}
