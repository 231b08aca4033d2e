import { visible } from '../../text/visible.ts';

/** Texts hold no secret, no markup and no character that could move a cursor. Backticks in prose mark code. */
export type Block =
  | { kind: 'text'; text: string; strong?: boolean }
  /** A path, a URL or a short command, on a line of its own. */
  | { kind: 'name'; lead?: string; text: string }
  | { kind: 'code'; text: string; language?: string }
  /** Each row is `name: value`. */
  | { kind: 'fields'; rows: string[] }
  /** What the agent wrote, in Markdown. */
  | { kind: 'quote'; text: string }
  /** `noun` names an item, for a channel that has to leave some out. */
  | { kind: 'list'; heading?: string; noun: string; items: ListItem[] };

export interface ListItem {
  code?: string;
  text: string;
  note?: string;
}

export interface Button {
  label: string;
  /** What to hand to `Inbox.press`. */
  action: string;
}

export function plain(text: string): Block {
  return { kind: 'text', text };
}

export function strong(text: string): Block {
  return { kind: 'text', text, strong: true };
}

export function quoted(message = ''): Block[] {
  const text = visible(message.replaceAll('\r\n', '\n')).trim();
  return text ? [{ kind: 'quote', text }] : [];
}
