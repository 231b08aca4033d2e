import type { ToolCall } from '../effects/effect.ts';
import { shorten } from '../text/visible.ts';
import { redact } from './redact.ts';

const MOST_VALUES = 1000;
const DEEPEST = 12;
/** Kept of each string even when the budget is spent. */
const SHORTEST = 200;
/** A secret that straddles the cut is still recognised. */
const OVERLAP = 1000;

/** More than the longest command that afk will judge. */
const CALL_CHARACTERS = 70_000;
const FILE_CONTENTS: Record<string, string[]> = {
  Write: ['content'],
  Edit: ['old_string', 'new_string'],
  MultiEdit: ['edits'],
  NotebookEdit: ['new_source'],
};

export function scrubText(text: string, characters: number): string {
  return shorten(redact(text.slice(0, characters + OVERLAP)), characters);
}

/** A copy of some JSON that is fit to store: secrets redacted, and about `characters` of text at most. */
export function scrub<T>(value: T, characters: number): { value: T; cut: boolean } {
  let values = MOST_VALUES;
  let cut = false;
  const fits = (depth: number): boolean => {
    const room = values-- > 0 && depth < DEEPEST;
    cut ||= !room;
    return room;
  };
  const copy = (node: unknown, depth: number): unknown => {
    if (typeof node === 'string') {
      const room = Math.max(SHORTEST, characters);
      characters -= node.length;
      cut ||= node.length > room;
      return scrubText(node, room);
    }
    if (typeof node !== 'object' || node === null) return node;
    if (Array.isArray(node)) return node.filter(() => fits(depth)).map((item) => copy(item, depth + 1));
    const entries = Object.entries(node).filter(() => fits(depth));
    return Object.fromEntries(
      entries.map(([key, item]) => [scrubText(key, SHORTEST), secretUnder(key, item) ?? copy(item, depth + 1)]),
    );
  };
  return { value: copy(value, 0) as T, cut };
}

/** The marker, if the key alone says that its value is a secret. */
function secretUnder(key: string, value: unknown): string | undefined {
  if (typeof value !== 'string' && typeof value !== 'number') return undefined;
  const label = `${key.slice(-SHORTEST)}=`;
  const probe = redact(`${label}x`);
  return probe.startsWith(label) && probe !== `${label}x` ? probe.slice(label.length) : undefined;
}

/** A call's input for the audit log. What is written into a file stays out: it is large, and may be all secret. */
export function scrubInput({ tool, input }: ToolCall): { value: ToolCall['input']; cut: boolean } {
  const contents = Object.hasOwn(FILE_CONTENTS, tool) ? FILE_CONTENTS[tool] : undefined;
  const kept = contents ? Object.fromEntries(Object.entries(input).filter(([key]) => !contents.includes(key))) : input;
  return scrub(kept, CALL_CHARACTERS);
}
