import type { TextRange } from './find-secrets.ts';

/** A secret of one call, and how far it is safe to hide it. */
export interface KnownSecret {
  spellings: string[];
  /** `anywhere`, as a whole `word`, or only where its `label` or the exact `context` stands before it. */
  reach: 'anywhere' | 'word' | 'label' | 'context';
  /** What stands before it in the call. */
  lead: string;
}

const SHORTEST_CUT_PIECE = 3;

/** As it looks in JSON, in JSON within JSON, in YAML, in shell quotes and in a rule's pattern. */
export function spellingsOf(...forms: string[]): string[] {
  const inJson = (text: string): string => JSON.stringify(text).slice(1, -1);
  const written = forms.flatMap((form) => [
    form,
    inJson(form),
    form.replaceAll("'", "'\\''"),
    form.replace(/[\\*]/g, '\\$&'),
  ]);
  return [...new Set(written.flatMap((form) => [form, inJson(form), form.replaceAll("'", "''")]))];
}

/** Without the quotes and separators, which differ from one rendering to the next. */
function bare(lead: string): string {
  let end = lead.length;
  while (end > 0 && /[\s\\"'=:,[$]/.test(lead.charAt(end - 1))) end--;
  return lead.slice(0, end);
}

function isInPlace(text: string, { start, end }: TextRange, { reach, lead }: KnownSecret): boolean {
  if (reach === 'anywhere') return true;
  if (reach === 'context') return text.endsWith(lead, start);
  if (/\w/.test(text.charAt(end))) return false;
  const before = text.slice(Math.max(0, start - 100), start);
  const label = /[\w.-]*$/.exec(bare(lead))?.[0];
  // After `TOKEN= ` comes a command.
  if (label && bare(before).endsWith(label) && !/\w=["']{0,2}\s+$|[^\\:,[]\n\s*$/.test(before)) return true;
  return reach === 'word' && !/[\w-]$/.test(before);
}

/** Where a secret stands in a text. With `mayBeCut`, so does its first part before an ellipsis. */
export function rangesOf(secret: KnownSecret, text: string, mayBeCut: boolean): TextRange[] {
  const ranges: TextRange[] = [];
  for (const spelling of secret.spellings) {
    const head = spelling.slice(0, SHORTEST_CUT_PIECE);
    for (let start = text.indexOf(head); start >= 0; start = text.indexOf(head, start + 1)) {
      let length = head.length;
      while (length < spelling.length && text[start + length] === spelling[length]) length++;
      const range = { start, end: start + length };
      const isFound =
        (length === spelling.length || (mayBeCut && text[range.end] === '…')) && isInPlace(text, range, secret);
      if (isFound) ranges.push(range);
      // A long near miss is skipped whole, which keeps the search linear.
      if (isFound || length > 64) start = range.end - 1;
    }
  }
  return ranges;
}
