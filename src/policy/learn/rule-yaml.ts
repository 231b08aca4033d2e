import { Document, isScalar, type ToStringOptions, visit } from 'yaml';
import { formatDuration } from '../../text/duration.ts';
import { isObject } from '../../text/json.ts';
import type { RuleSpec } from '../syntax/schema.ts';

const WIDEST_INLINE_LIST = 80;

/** Every value stays on one line, so that it can be indented at will. */
const STYLE: ToStringOptions = { lineWidth: 0, doubleQuotedAsJSON: true, flowCollectionPadding: false };

function unlisted(value: unknown): unknown {
  if (Array.isArray(value)) return value.length === 1 ? unlisted(value[0]) : value.map(unlisted);
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, unlisted(inner)]));
}

/** A rule as a person would write it. */
export function ruleEntry({ timeout, ...spec }: Partial<RuleSpec>): object {
  const entry = unlisted({ ...spec, timeout: timeout && formatDuration(timeout) }) as object;
  // A list of one item in a call's input is not that item.
  return spec.exact_input ? { ...entry, exact_input: spec.exact_input } : entry;
}

/** A time for a rule's `expires` or `learned.at`, to the second: `2025-03-14T09:30:00Z`. */
export function ruleTime(time: number): string {
  return new Date(time).toISOString().replace(/\.\d+/, '');
}

function render(value: unknown, inline: boolean): string {
  const document = new Document(value, { aliasDuplicateObjects: false });
  visit(document, {
    Scalar(_, node) {
      if (/[\p{C}\p{Zl}\p{Zp}]/u.test(String(node.value))) node.type = 'QUOTE_DOUBLE';
    },
    Seq(key, node) {
      const isShort = node.items.every(isScalar) && node.items.join(', ').length <= WIDEST_INLINE_LIST;
      if (key !== null && isShort) node.flow = true;
    },
  });
  return document.toString({ ...STYLE, ...(inline && { collectionStyle: 'flow' }) });
}

/** Entries as a block list, ending in a line break. */
export function listYaml(entries: unknown[]): string {
  return render(entries, false);
}

export function inlineYaml(entry: unknown): string {
  return render(entry, true).trimEnd();
}
