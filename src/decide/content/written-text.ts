import { posix } from 'node:path';
import type { Action } from '../../core/action.ts';
import { type Effect, type FileEffect, type RunEffect, UNKNOWN } from '../../core/effect.ts';
import { outputOf } from './output.ts';
import type { ProjectFiles, Unread } from './project-files.ts';

/** Text that an effect prints, writes or commits. */
export interface Passage {
  /** Secrets are looked for in all of this, since a label may stand outside the part that counts. */
  text: string;
  /** The part of it that counts, if not all. */
  shown?(): string;
  /** The text is the whole file, so its lines are the file's. */
  isWhole?: boolean;
}

export interface CallFiles {
  effects: Effect[];
  action: Action;
  project: ProjectFiles;
}

/** These put their own words, or their inline code, into the files that they write. */
const WRITES_ITS_WORDS = /^(?:echo|printf|g?sed|perl|g?awk|sd|jq|yq|python[\d.]*|node|ruby|bun|deno)$/;
const COPIES = /^(?:cp|mv|install|rsync)$/;

function wordsOf({ program, args, input }: RunEffect): string {
  if (program !== 'printf') return [...args, input?.from === 'heredoc' ? input.text : ''].join('\n');
  const [format = '', ...values] = args;
  return [format.replace(/%s/g, () => values.shift() ?? '').replaceAll('\\n', '\n'), ...values].join('\n');
}

/** The lines that a patch adds to one of its files. */
function addedBy(patch: string, path: string): string {
  const sections = patch.split(/^(?=\+\+\+ |\*\*\* (?:Add|Update) File: )/m);
  const own = sections.filter((section) => section.split('\n', 1)[0]?.includes(posix.basename(path)));
  return [...(own.length > 0 ? own : sections).join('').matchAll(/^\+(?!\+\+ )(.*)/gm)]
    .map(([, line]) => line)
    .join('\n');
}

/** What a file holds when `effect` happens: what the call has written to it, and what is left of the disk's text. */
export function passagesAt(effect: FileEffect, call: CallFiles, end?: 'head' | 'tail'): (Passage | Unread)[] {
  const { effects, project } = call;
  const writes = effects
    .slice(0, Math.max(0, effects.indexOf(effect)))
    .filter((each): each is FileEffect => each.kind === 'write' && each.realPath === effect.realPath);
  const written = effect.fromIndex ? [] : writes.slice(-MOST_WRITES).flatMap((write) => writtenBy(write, call));
  // A write may not happen, so the text on the disk counts too.
  const text = effect.fromIndex ? project.stagedText(effect.realPath) : project.text(effect.realPath, end);
  return [...written, typeof text === 'string' ? { text, isWhole: end !== 'tail' } : text];
}

const MOST_WRITES = 100;
const known = new WeakMap<FileEffect, (Passage | Unread)[]>();

/** What a write puts into its file, as far as the call shows. What a program works out is not known. */
export function writtenBy(write: FileEffect, call: CallFiles): (Passage | Unread)[] {
  if (!known.has(write)) {
    // A command may read the file that it writes.
    known.set(write, []);
    known.set(write, [...new Set(write.edits ? [edited(write, call)] : writtenByCommand(write, call))]);
  }
  return known.get(write) ?? [];
}

function edited({ edits = [], realPath }: FileEffect, { project }: CallFiles): Passage {
  const added = edits.map(({ after }) => after).join('\n');
  const old = edits.some(({ before }) => before !== '') ? project.text(realPath) : '';
  if (typeof old !== 'string' || old === '' || !edits.every(({ before }) => old.includes(before))) {
    return { text: added, isWhole: edits.length === 1 && edits[0]?.before === '' };
  }
  const text = edits.reduce((left, { before, after }) => left.replace(before, () => after), old);
  return { text, isWhole: true, shown: () => added };
}

function writtenByCommand(write: FileEffect, call: CallFiles): (Passage | Unread)[] {
  const { effects, action } = call;
  const { text = '', part, cause, path } = write;
  const run =
    cause ?? effects.findLast((each): each is RunEffect => each.kind === 'run' && each.part === part && !each.implied);
  const passages: (Passage | Unread)[] = [{ text, isWhole: !text.includes(UNKNOWN) }];
  if (!run || (text !== '' && !text.includes(UNKNOWN))) return passages;

  const reads = effects.filter((each): each is FileEffect => each.kind === 'read' && !each.recursive);
  const input = run.input?.from === 'file' ? '' : (run.input?.text ?? '');
  if (run.program === 'tee') passages.push({ text: input });
  else if (
    /^(?:patch|apply_patch)$/.test(run.program) ||
    (run.program === 'git' && /^(?:apply|am)$/.test(run.operands[0] ?? ''))
  ) {
    const patches = [
      { text: input },
      ...reads.filter((read) => read.part === part).flatMap((read) => passagesAt(read, call)),
    ];
    return patches.map((patch) => ('text' in patch ? { text: addedBy(patch.text, path) } : patch));
  } else if (WRITES_ITS_WORDS.test(run.program) && (cause || write.text !== undefined))
    passages.push({ text: wordsOf(run) });

  const sources = reads.filter((read) => read.cause === run);
  for (const read of reads) {
    const isCopied =
      sources.includes(read) && (sources.length === 1 || posix.basename(read.path) === posix.basename(path));
    if (COPIES.test(run.program) && isCopied) passages.push(...passagesAt(read, call));
    const output = write.text === undefined ? undefined : outputOf(read, effects, action);
    if (output?.to === write) passages.push(...passagesAt(read, call).map((each) => filtered(each, output.filter)));
  }
  return passages;
}

export function filtered(passage: Passage | Unread, filter: (lines: string[]) => string[]): Passage | Unread {
  if ('unread' in passage) return passage;
  let shown: string | undefined;
  return { ...passage, shown: () => (shown ??= filter((passage.shown?.() ?? passage.text).split(/\r?\n/)).join('\n')) };
}
