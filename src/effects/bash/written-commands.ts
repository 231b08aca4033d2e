import type { Assignment, Command, ParsedScript, Redirection, Word, WordPart } from 'unbash';
import { UNKNOWN } from '../../core/effect.ts';
import { wordSet } from '../../text/word-set.ts';
import { parse } from './parse.ts';

/** Text without its quoting, with `UNKNOWN` for each expansion, and where each character stands in the outermost source. */
export interface TracedText {
  text: string;
  starts: number[];
  ends: number[];
}

/** A simple command as it is written: nothing is expanded, and no branch is left out. */
export interface WrittenCommand {
  /** Each as `NAME=value`. */
  assignments: TracedText[];
  words: TracedText[];
  /** Its heredocs and here-strings. */
  input: TracedText[];
  pipedFrom?: WrittenCommand;
}

export function traced(text: string): TracedText {
  const starts = Array.from({ length: text.length }, (_, index) => index);
  return { text, starts, ends: starts.map((start) => start + 1) };
}

export function sliceTraced({ text, starts, ends }: TracedText, start: number, end?: number): TracedText {
  return { text: text.slice(start, end), starts: starts.slice(start, end), ends: ends.slice(start, end) };
}

/** The words with a space after each, as `eval` reads them. */
export function joinTraced(words: TracedText[]): TracedText {
  return {
    text: words.map(({ text }) => `${text} `).join(''),
    starts: words.flatMap(({ starts, ends }) => [...starts, ends.at(-1) ?? 0]),
    ends: words.flatMap(({ ends }) => [...ends, ends.at(-1) ?? 0]),
  };
}

const ANSI_C_CHARACTER = /\\(?:x[\da-f]{1,2}|u[\da-f]{1,4}|[0-7]{1,3}|c.|.)|./gis;

function unquote(node: Word | Assignment, source: TracedText): TracedText {
  const result: TracedText = { text: '', starts: [], ends: [] };
  const add = (character: string, start: number, end: number): void => {
    result.text += character;
    result.starts.push(source.starts[start] ?? 0);
    result.ends.push(source.ends[end - 1] ?? 0);
  };
  const addLiteral = (value: string, raw: string, from: number): void => {
    for (let index = 0, at = 0; index < value.length; index++) {
      while (value !== raw && raw.startsWith('\\\n', at)) at += 2;
      const width = value !== raw && raw[at] === '\\' && raw[at + 1] === value[index] ? 2 : 1;
      add(value.charAt(index), from + at, from + at + width);
      at += width;
    }
  };
  const addPart = (part: Word | WordPart): void => {
    if (part.type === 'Word' || part.type === 'DoubleQuoted' || part.type === 'LocaleString') {
      for (const inner of part.parts ?? []) addPart(inner);
      if (part.type === 'Word' && !part.parts) addLiteral(part.value, part.text, part.pos);
    } else if (part.type === 'Literal') addLiteral(part.value, part.text, part.pos);
    else if (part.type === 'SingleQuoted') addLiteral(part.value, part.value, part.pos + 1);
    else if (part.type === 'AnsiCQuoted') {
      for (const [index, raw] of [...part.text.slice(2, -1).matchAll(ANSI_C_CHARACTER)].entries()) {
        add(part.value[index] ?? '?', part.pos + 2 + raw.index, part.pos + 2 + raw.index + raw[0].length);
      }
    } else if (/[$`]|[<>]\(/.test(part.text)) add(UNKNOWN, part.pos, part.end);
    else addLiteral(part.text, part.text, part.pos);
  };
  if (node.type === 'Word') addPart(node);
  else if (node.value.type === 'Word') {
    addLiteral(node.name, node.name, node.pos);
    add('=', node.value.pos - 1, node.value.pos);
    addPart(node.value);
  }
  return result;
}

function inputOf(redirect: Redirection, source: TracedText): TracedText[] {
  if (redirect.type === 'HereString') return redirect.target ? [unquote(redirect.target, source)] : [];
  if (redirect.type !== 'HereDoc') return [];
  const { text, parts, pos, end } = redirect.body;
  return [unquote({ type: 'Word', text, value: text, parts, pos, end }, source)];
}

/** The command that feeds another through `< <(command)`, as a pipe would. */
function feederOf(redirect: Redirection): object[] {
  const part = redirect.type === 'HereDoc' || redirect.type === 'HereString' ? undefined : redirect.target?.parts?.[0];
  if (part?.type !== 'ProcessSubstitution' || !part.text.startsWith('<')) return [];
  return (part.script?.commands ?? []).slice(-1).map(({ command }) => command);
}

/** Each level is parsed again from its text. */
const DEEPEST_SUBSTITUTION = 16;

/** The fields through which a syntax node holds others. Some are getters, so they have to be named. */
const CHILDREN = wordSet(
  'commands command clause then elif else body items name prefix suffix redirects value elements target parts script',
  'wordlist word operation operand operands left right expression',
);

/** Every simple command in a script, those in substitutions too. A script with errors gives what could be read. */
export function writtenCommands(source: TracedText): WrittenCommand[] {
  const commands = new Map<object, WrittenCommand>();
  const pipes: (readonly object[])[] = [];
  const depths = new Map<object, number>([[parse(source.text), 0]]);
  for (const [node, depth] of depths) {
    const { type } = node as { type?: string };
    // Backticks with escapes are parsed from a copy, whose positions are not those of the source.
    if (type === 'Script' && (depth > DEEPEST_SUBSTITUTION || (node as ParsedScript).source !== undefined)) continue;
    if (type === 'Pipeline') pipes.push((node as ParsedScript).commands);
    if (type === 'Command') {
      const { prefix, name, args, redirects } = node as Command;
      pipes.push([...redirects.flatMap(feederOf), node]);
      commands.set(node, {
        assignments: prefix.flatMap((each) => (each.type === 'Assignment' ? unquote(each, source) : [])),
        words: [...(name ? [name] : []), ...args].map((word) => unquote(word, source)),
        input: redirects.flatMap((redirect) => inputOf(redirect, source)),
      });
    }
    for (const field of CHILDREN) {
      const held = (node as Record<string, unknown>)[field];
      if (typeof held !== 'object' || held === null) continue;
      for (const child of Array.isArray(held) ? held : [held]) depths.set(child, depth + Number(type === 'Script'));
    }
  }
  for (const pipe of pipes) {
    for (const [index, node] of pipe.entries()) {
      const [command, before] = [commands.get(node), pipe[index - 1]];
      if (command && before) command.pipedFrom = commands.get(before);
    }
  }
  return [...commands.values()];
}
