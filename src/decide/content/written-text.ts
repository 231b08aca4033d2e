import { posix } from 'node:path';
import type { Action } from '../../core/action.ts';
import { type FileEffect, type RunEffect, UNKNOWN } from '../../core/effect.ts';
import { rememberedFor } from '../../text/remembered.ts';
import type { EffectIndex } from './effect-index.ts';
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
  index: EffectIndex;
  action: Action;
  project: ProjectFiles;
}

/** These put their own words, or their inline code, into the files that they write. */
const WRITES_ITS_WORDS = /^(?:echo|printf|g?sed|perl|g?awk|sd|jq|yq|python[\d.]*|node|ruby|bun|deno)$/;

const wordsOf = rememberedFor(joinWords);

function joinWords({ program, args, input }: RunEffect): string {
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

/**
 * What a file holds when `effect` happens: what the call has written to it, and the disk's text. The file is the
 * effect's own, unless `from` names another.
 */
export function passagesAt(
  effect: FileEffect,
  call: CallFiles,
  { from = effect.realPath, end }: { from?: string; end?: 'head' | 'tail' } = {},
): (Passage | Unread)[] {
  const { index, project } = call;
  const written = effect.fromIndex
    ? []
    : [
        ...index.writesBefore(effect, from).flatMap((write) => writtenBy(write, call)),
        ...index.copiesBefore(effect, from).flatMap((copy) => copiedTo(from, copy, call)),
      ];
  // A write may not happen, so the text on the disk counts too.
  const text = effect.fromIndex ? project.stagedText(from) : project.text(from, end);
  return [...new Set(written), typeof text === 'string' ? { text, isWhole: end !== 'tail' } : text];
}

const copied = new WeakMap<FileEffect, Map<string, (Passage | Unread)[]>>();

/** What the copy of a folder puts into one file. It is remembered, since many copies can lead to the same one. */
function copiedTo(path: string, copy: FileEffect, call: CallFiles): (Passage | Unread)[] {
  const byPath = copied.get(copy) ?? new Map<string, (Passage | Unread)[]>();
  const passages = byPath.get(path) ?? passagesAt(copy, call, { from: copy.source + path.slice(copy.realPath.length) });
  copied.set(copy, byPath.set(path, passages));
  return passages;
}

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
  const text = edits.reduce(
    (left, { before, after, everywhere }) => left[everywhere ? 'replaceAll' : 'replace'](before, () => after),
    old,
  );
  return { text, isWhole: true, shown: () => added };
}

function writtenByCommand(write: FileEffect, call: CallFiles): (Passage | Unread)[] {
  const { index, action } = call;
  const { text = '', cause, path, source } = write;
  const passages: (Passage | Unread)[] = [{ text, isWhole: !text.includes(UNKNOWN) }];
  const run = index.runOf(write);
  if (text !== '' && !text.includes(UNKNOWN)) return passages;
  if (!run) {
    // The redirect is that of a group or a loop, which takes what the commands in it print.
    const inner = write.text === undefined ? [] : index.runs.filter(({ part }) => write.part.includes(part));
    return [
      ...passages,
      ...inner.flatMap((each) => (/^(?:echo|printf|cat)$/.test(each.program) ? { text: wordsOf(each) } : [])),
    ];
  }

  const input = run.input?.from === 'file' ? '' : (run.input?.text ?? '');
  if (appliesPatch(run)) {
    const patches = [{ text: input }, ...(index.reads.get(run) ?? []).flatMap((read) => passagesAt(read, call))];
    return patches.map((patch) => ('text' in patch ? { text: addedBy(patch.text, path) } : patch));
  }
  if (run.program === 'tee') passages.push({ text: input });
  if (WRITES_ITS_WORDS.test(run.program) && (cause || write.text !== undefined)) passages.push({ text: wordsOf(run) });
  if (source && run.program !== 'ln') return passagesAt(write, call, { from: source });
  if (write.text === undefined && run.program !== 'tee') return passages;
  for (const reader of readersByCommand(call).get(run) ?? []) {
    const output = outputOf(reader, index, action);
    if (!output || (output.to !== write && index.pipedFrom(reader) !== run)) continue;
    for (const read of index.reads.get(reader) ?? [])
      passages.push(...passagesAt(read, call).map((each) => filtered(each, output.filter)));
  }
  return passages;
}

/** For each command, the commands whose files are piped to it or end up in its redirect. */
const readersByCommand = rememberedFor(({ index, action }: CallFiles) => {
  const readers = new Map<RunEffect | undefined, Set<RunEffect>>();
  for (const reader of index.reads.keys()) {
    const to = outputOf(reader, index, action)?.to;
    for (const fed of [index.pipedFrom(reader), typeof to === 'object' ? index.runOf(to) : undefined]) {
      readers.set(fed, (readers.get(fed) ?? new Set<RunEffect>()).add(reader));
    }
  }
  return readers;
});

function appliesPatch({ program, operands }: RunEffect): boolean {
  return /^(?:patch|apply_patch|git (?:apply|am))$/.test(program === 'git' ? `git ${operands[0]}` : program);
}

export function filtered(passage: Passage | Unread, filter: (lines: string[]) => string[]): Passage | Unread {
  if ('unread' in passage) return passage;
  let shown: string | undefined;
  return { ...passage, shown: () => (shown ??= filter((passage.shown?.() ?? passage.text).split(/\r?\n/)).join('\n')) };
}
