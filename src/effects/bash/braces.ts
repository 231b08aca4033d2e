import type { Word } from 'unbash';
import { type Budget, checkLimit } from './limits.ts';
import { parse } from './parse.ts';

interface SourcedWord {
  word: Word;
  source: string;
}

const RANGE = /^(?:(-?\d+)\.\.(-?\d+)|([a-z])\.\.([a-z]))(?:\.\.-?(\d+))?$/i;

/** Like the shell, this works on the text: each alternative is spliced in and the word is parsed again. */
export function expandBraces(first: SourcedWord, budget: Budget): SourcedWord[] {
  const done: SourcedWord[] = [];
  const waiting = [first];
  let characters = 0;
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    const texts = spliced(next.word, budget);
    if (!texts) done.push(next);
    for (const text of texts?.reverse() ?? []) {
      budget.steps++;
      characters += text.length;
      // Long words count as several, so that the work stays bounded.
      checkLimit('braces', Math.max(done.length + waiting.length + 1, characters / 256), budget);
      waiting.push(...parseWords(text));
    }
  }
  return done;
}

function spliced({ parts = [] }: Word, budget: Budget): string[] | undefined {
  const texts = parts.map((part) => part.text);
  const at = parts.findIndex((part) => part.type === 'BraceExpansion');
  const body = texts[at]?.slice(1, -1);
  if (body === undefined) return undefined;
  const [before, after] = [texts.slice(0, at).join(''), texts.slice(at + 1).join('')];
  return (range(body, budget) ?? alternatives(body)).map((middle) => before + middle + after);
}

function parseWords(text: string): SourcedWord[] {
  const source = `: ${text.replace(/^#/, '\\#')}`;
  const command = parse(source).commands[0]?.command;
  const args = command?.type === 'Command' ? command.args : [];
  return args.flatMap((word) => (word.type === 'Word' ? { word, source } : []));
}

function range(body: string, budget: Budget): string[] | undefined {
  const match = RANGE.exec(body);
  if (!match) return undefined;
  const [, low = '', high = '', firstLetter, lastLetter = '', stride] = match;
  const from = firstLetter ? firstLetter.charCodeAt(0) : Number(low);
  const to = firstLetter ? lastLetter.charCodeAt(0) : Number(high);
  const step = (Number(stride) || 1) * (to < from ? -1 : 1);
  const length = Math.floor((to - from) / step) + 1;
  checkLimit('braces', length, budget);
  const width = /^0\d/.test(low) || /^0\d/.test(high) ? Math.max(low.length, high.length) : 0;
  return Array.from({ length }, (_, index) => from + index * step).map((value) =>
    firstLetter ? `\\${String.fromCharCode(value)}` : String(value).padStart(width, '0'),
  );
}

function alternatives(body: string): string[] {
  const found: string[] = [];
  let [depth, start] = [0, 0];
  for (const { 0: token, index } of body.matchAll(/\\.|'[^']*'|"(?:\\.|[^"\\])*"|`[^`]*`|[{}(),]/gs)) {
    if (token === '{' || token === '(') depth++;
    else if (token === '}' || token === ')') depth--;
    else if (token === ',' && depth === 0) {
      found.push(body.slice(start, index));
      start = index + 1;
    }
  }
  return found.length > 0 ? [...found, body.slice(start)] : [`\\{${body}\\}`];
}
