import { type Caseless, UNKNOWN } from '../../core/effect.ts';
import { checkLimit } from '../bash/limits.ts';
import { kindOf } from '../file-effects.ts';
import { describedProgram } from '../programs/program-name.ts';
import type { Site } from '../trace.ts';
import { globsOf, matchesOf, slashed } from './locate.ts';
import type { GivenArgument, ShellState } from './shell-state.ts';
import { asText, type Item, type Items, unknown } from './value.ts';

export interface NativeCall {
  word: string;
  args: GivenArgument[];
  source: string;
  input?: Items;
  caseless?: Caseless;
}

/** A word with backslashes that is a path, and not a pattern or a piece of code. */
const WINDOWS_PATH = /^(?:[a-z]:[\\/]|\.{1,2}\\|[~\0]\\|\/[^/\\\s]+\/[^\s]*\\|[\w.@-]+\\[\w.@\\/*\0-]*$)/i;

function programOf(word: string, args: Item[], here: Pick<Site, 'cwd' | 'trace'>): string {
  const { trace } = here;
  const cut = Math.max(word.lastIndexOf('/'), word.lastIndexOf('\\')) + 1;
  const stem = word.slice(cut).replace(/\.(?:exe|cmd|bat|ps1)$/i, '');
  const isFile = (path: string): boolean => kindOf(path, here) === 'file';
  if (cut > 0) {
    const ignoresCase = /\.exe$/i.test(word) && !describedProgram(stem, trace);
    const path = slashed(ignoresCase ? word.slice(0, cut) + word.slice(cut).toLowerCase() : word, here);
    // Windows adds the suffix of a script by itself.
    return /\.\w+$/.test(path) || isFile(path)
      ? path
      : (['.ps1', '.bat', '.cmd'].map((end) => path + end).find(isFile) ?? path);
  }
  // cmd looks in the working folder first.
  const local = stem === word ? undefined : ['.bat', '.cmd'].map((end) => `./${stem}${end}`).find(isFile);
  if (local) return local;
  // Windows has programs of its own under two of Unix's names.
  const name = stem.toLowerCase();
  const hasSwitch = args.some(({ text }) => /^\/(?:[tvcin]|nobreak)$/i.test(text));
  if (name === 'timeout' && (hasSwitch || args.length === 1)) return 'sleep';
  if (name === 'find' && (hasSwitch || trace.world.platform === 'win32') && !args.some(({ text }) => text[0] === '-'))
    return 'findstr';
  return name !== stem && describedProgram(name, trace) ? name : word;
}

/** Runs a program or a script file. */
export function runNative(shell: ShellState, { word, args, source, input, caseless }: NativeCall): Items {
  const { trace, world } = shell;
  const here = { cwd: shell.locations[0]?.cwd ?? UNKNOWN, trace };
  const argument = (item: Item, bare = false): Item[] => {
    if (item.table) return unknown();
    if (!item.listed && !/[\\:~*]/.test(item.text)) return [{ text: item.text, glob: item.glob }];
    const isPath = !item.block && (item.listed || WINDOWS_PATH.test(item.text) || /^~(?:\/|$)/.test(item.text));
    const text = isPath ? slashed(item.text, here) : item.text;
    // PowerShell expands a wildcard on Linux and macOS. On Windows most programs do so themselves.
    const isPattern = (bare || item.listed) && /^[^/-].*\*|^\*|^\/.*\/.*\*/.test(text);
    return isPattern ? matchesOf(text, here) : [{ text, glob: item.glob }];
  };
  const items = args.flatMap(({ parameter, value, bare }): Item[] => {
    if (parameter !== undefined) return [{ text: `-${parameter}${value ? `:${asText(value, ',')}` : ''}` }];
    return (value ?? []).flatMap((item) => argument(item, bare));
  });
  checkLimit('words', items.length);
  const program = programOf(word, items, here);
  const output = shell.runProgram(source, {
    words: [program, ...items.map(({ text }) => text)],
    globbed: globsOf(items),
    input: input && { from: 'pipe', text: `${input.map(({ text }) => text).join('\n')}\n` },
    caseless,
  });
  const lines = output.replace(/\n$/, '').split('\n');
  return output === ''
    ? []
    : lines.map((text) => ({ text: text[0] === '/' && world.platform === 'win32' ? shell.spelled(text) : text }));
}
