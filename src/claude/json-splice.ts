import type { Node } from 'jsonc-parser';

/** How a JSON file is laid out. A file on one line has neither. */
interface Layout {
  newline: string;
  indent: string;
}

function layoutOf(text: string): Layout {
  const isOneLine = /^\s*\{.*".*\}\s*$/.test(text);
  if (isOneLine) return { newline: '', indent: '' };
  return { newline: text.includes('\r\n') ? '\r\n' : '\n', indent: /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ' };
}

function endOf(node: Node): number {
  return node.offset + node.length;
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1, offset))?.[0] ?? '';
}

/**
 * Adds a last member to an array, or with `key` to an object, and changes no byte that was there.
 * (`modify` of jsonc-parser reformats the lines around its edit.)
 */
export function appendMember(text: string, container: Node, value: unknown, key?: string): string {
  const { newline, indent } = layoutOf(text);
  const outer = newline && newline + indentAt(text, container.offset);
  const inner = outer + indent;
  const label = key === undefined ? '' : `${JSON.stringify(key)}:${indent && ' '}`;
  const member = inner + label + JSON.stringify(value, null, indent).replaceAll('\n', inner);
  const last = container.children?.at(-1);
  if (last) return `${text.slice(0, endOf(last))},${member}${text.slice(endOf(last))}`;
  return text.slice(0, container.offset + 1) + member + outer + text.slice(endOf(container) - 1);
}

/** Removes an array's item or an object's property, with its comma. It undoes `appendMember`. */
export function removeMember(text: string, member: Node): string {
  const container = member.parent ?? member;
  const siblings = container.children ?? [];
  const index = siblings.indexOf(member);
  const [previous, next] = [siblings[index - 1], siblings[index + 1]];
  if (previous) return text.slice(0, endOf(previous)) + text.slice(endOf(member));
  if (next) return text.slice(0, member.offset) + text.slice(next.offset);
  return text.slice(0, container.offset + 1) + text.slice(endOf(container) - 1);
}
