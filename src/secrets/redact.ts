import type { Call } from '../core/action.ts';
import { secretArguments } from './arguments.ts';
import { readFields, type SecretField } from './fields.ts';
import { findSecrets, type TextRange } from './find-secrets.ts';
import { knownSecrets } from './known-secrets.ts';
import { powerShellSecrets } from './powershell-secrets.ts';
import { hasCue, type ScriptSecrets, scriptSecrets, secretsByShape } from './script-secrets.ts';
import { rangesOf } from './spellings.ts';

export const HIDDEN = '[redacted]';

/** A longer text is searched for shapes, and not parsed. */
const LONGEST_PARSED = 1_000_000;

/** Hides secrets in any text that speaks of one call: the call itself, a part of it, a reason or a rule. */
export type Redactor = (text: string) => string;

function replaceRanges(text: string, ranges: TextRange[]): string {
  let result = '';
  let copied = -1;
  for (const { start, end } of ranges.toSorted((a, b) => a.start - b.start)) {
    if (start > copied) result += text.slice(Math.max(copied, 0), start) + HIDDEN;
    copied = Math.max(copied, end);
  }
  return result + text.slice(Math.max(copied, 0));
}

/** Hides the secrets that show in free text. Text about a call needs `redactorFor`, which finds more. */
export function redact(text: string): string {
  return replaceRanges(text, findSecrets(text));
}

function searchText(text: string, { action }: Call): ScriptSecrets {
  if (action.kind === 'change' || text.length > LONGEST_PARSED) {
    return { secrets: secretsByShape(text), programs: [], commands: [] };
  }
  if (action.kind !== 'shell' || text !== action.text) return scriptSecrets(text, 'text');
  if (action.dialect === 'powershell' && (hasCue(text) || /\bnet\b/i.test(text))) return powerShellSecrets(text);
  return scriptSecrets(text, 'script');
}

function secretsInList(words: string[]): SecretField[] {
  if (!words.some(hasCue)) return [];
  return secretArguments(words).flatMap(({ index, start }) => {
    const [word = '', before = ''] = [words[index], words[index - 1]];
    return word.length > start ? { name: word.slice(0, start) || before, value: word.slice(start) } : [];
  });
}

/** Finds the call's secrets in its parsed words and fields, before anything is cut or rendered. */
export function redactorFor(call: Call): Redactor {
  const { secrets: named, texts, lists } = readFields(call.input);
  if (call.action.kind === 'shell') texts.push(call.action.text);
  const listed = lists.flatMap(secretsInList);
  const fields = [...named, ...listed];
  const searched = new Map([...new Set(texts)].map((text) => [text, searchText(text, call)]));
  if (fields.length === 0 && [...searched.values()].every(({ secrets }) => secrets.length === 0)) return redact;

  const known = knownSecrets(fields, searched);
  const isWholeField = new Set(
    [...named.filter(({ value }) => !searched.has(value)), ...listed].map(({ value }) => value),
  );
  const mayBeCut = !texts.some((text) => text.includes('…'));
  return (text) => {
    if (isWholeField.has(text)) return HIDDEN;
    const placed = searched.get(text)?.secrets ?? [];
    const copies = known.flatMap((secret) => rangesOf(secret, text, mayBeCut));
    return replaceRanges(text, [...placed, ...copies, ...findSecrets(text)]);
  };
}

/** For a command line that is not at hand as a call. */
export function commandRedactor(text: string): Redactor {
  return redactorFor({ tool: '', input: {}, details: {}, action: { kind: 'shell', dialect: 'bash', text } });
}

export function redactCommand(text: string): string {
  return commandRedactor(text)(text);
}
