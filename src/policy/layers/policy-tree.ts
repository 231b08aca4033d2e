import { basename, dirname, join, resolve } from 'node:path';
import { didYouMean } from '../../text/did-you-mean.ts';
import { folderInProject } from '../project.ts';
import type { Placement } from '../syntax/compile-rule.ts';
import type { Diagnostic } from '../syntax/diagnostic.ts';
import { emptyPolicyFile, type PolicyFile, parsePolicyFile } from '../syntax/policy-file.ts';
import type { ReadPolicy } from '../syntax/policy-text.ts';
import { keptFile } from './kept-file.ts';
import type { LastGood } from './last-good.ts';
import { PRESET_PREFIX, presetNames, readPreset, unknownPreset } from './presets.ts';

const DEEPEST_EXTENDS = 16;
export const MOST_FILES = 200;

/** At the project's root. It holds the copies that `afk policy add` makes. */
export const SHARED_FOLDER = 'afk.shared';

/** A file and everything that it extends, each once, the file itself first. */
export type PolicyTree = PolicyFile[];

export interface TreeSource {
  root: string;
  home: string;
  read: ReadPolicy;
  lastGood?: LastGood;
}

/** Whether the file is its folder's policy. A shared policy's copy is not, though it may have the same name. */
export function isPolicyName(file: string): boolean {
  return /^afk\.policy(\.local)?\.ya?ml$/.test(basename(file)) && !file.split(/[/\\]/).includes(SHARED_FOLDER);
}

export function loadTree(top: Placement, source: TreeSource): PolicyTree {
  const tree: PolicyTree = [];
  const add = (placement: Placement, chain: string[], goneFrom?: string): void => {
    if (tree.some(({ file }) => file === placement.file)) return;
    for (const loaded of placement.preset ? [readPreset(placement.file, placement.layer)] : load(placement, source)) {
      const emptied = goneFrom ?? (loaded.kept ? loaded.file : undefined);
      const file = emptied ? keptFile(loaded, emptied) : loaded;
      tree.push(file);
      for (const entry of file.extends) {
        if (/^~[/\\]/.test(entry.name)) entry.name = join(source.home, entry.name.slice(2));
        const { name, span } = entry;
        const target = placementOf(name, file, source.root);
        const fault = extendsFault(target, [...chain, file.file], tree, source);
        if (fault && !emptied) file.diagnostics.push({ code: 'bad-extends', file: file.file, span, ...fault });
        if (!fault || (fault.isMissing && source.lastGood?.get(target.file)))
          add(target, [...chain, file.file], emptied);
      }
    }
  };
  add(top, []);
  return tree;
}

/** The file and, if it is broken or has been emptied, its last good version too. */
function load(placement: Placement, { read, lastGood }: TreeSource): PolicyFile[] {
  const text = read(placement.file) ?? { code: 'unreadable', file: placement.file, message: 'there is no such file' };
  const file = typeof text === 'string' ? parsePolicyFile(text, placement) : emptyPolicyFile(placement, [text]);
  const earlier = lastGood?.get(placement.file);
  if (typeof text === 'string' && file.diagnostics.length === 0) {
    // A failed save leaves an empty file.
    if (!text.trim() && earlier?.trim()) return [file, { ...parsePolicyFile(earlier, placement), kept: true }];
    lastGood?.set(placement.file, text);
    return [file];
  }
  return earlier === undefined ? [file] : [file, parsePolicyFile(earlier, placement)];
}

/** The preset or the path that an entry of `extends` names. */
export function extendedFile(name: string, from: PolicyFile): string {
  return name.startsWith(PRESET_PREFIX) ? name : resolve(dirname(from.file), name);
}

function placementOf(name: string, from: PolicyFile, root: string): Placement {
  const { layer } = from;
  if (name.startsWith(PRESET_PREFIX)) return { file: name, layer, folder: '', preset: true };
  const file = extendedFile(name, from);
  // A shared file's paths start where its user's do. Another folder's policy keeps its own.
  const isOwnPolicy = isPolicyName(file) && (layer === 'project' || layer === 'local');
  return { file, layer, folder: (isOwnPolicy ? folderInProject(dirname(file), root) : undefined) ?? from.folder };
}

type ExtendsFault = Pick<Diagnostic, 'message' | 'help'> & { isMissing?: boolean };

function extendsFault(
  target: Placement,
  chain: string[],
  tree: PolicyTree,
  { read }: TreeSource,
): ExtendsFault | undefined {
  if (target.preset) return unknownPreset(target.file);
  if (!/\.ya?ml$/i.test(target.file)) {
    const close = didYouMean(PRESET_PREFIX + basename(target.file), presetNames());
    return { message: '`extends` takes a preset or a YAML file', help: close && `did you mean \`${close}\`?` };
  }
  if (chain.includes(target.file)) {
    return {
      message: `the files extend each other: ${[...chain, target.file].map((file) => basename(file)).join(' -> ')}`,
    };
  }
  if (chain.length > DEEPEST_EXTENDS) return { message: `\`extends\` goes more than ${DEEPEST_EXTENDS} files deep` };
  if (tree.filter(({ preset }) => !preset).length >= MOST_FILES) {
    return { message: `a policy extends at most ${MOST_FILES} files` };
  }
  if (read(target.file) !== undefined) return undefined;
  return {
    message: `there is no file ${target.file}`,
    help: 'the path starts at the folder of this file',
    isMissing: true,
  };
}
