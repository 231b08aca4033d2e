import { getNodeValue, type Node, parseTree } from 'jsonc-parser';
import { type Hooks, isOwnHandler } from './hooks.ts';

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
function appendMember(text: string, container: Node, value: unknown, key?: string): string {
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
function removeMember(text: string, member: Node): string {
  const container = member.parent ?? member;
  const siblings = container.children ?? [];
  const index = siblings.indexOf(member);
  const [previous, next] = [siblings[index - 1], siblings[index + 1]];
  if (previous) return text.slice(0, endOf(previous)) + text.slice(endOf(member));
  if (next) return text.slice(0, member.offset) + text.slice(next.offset);
  return text.slice(0, container.offset + 1) + text.slice(endOf(container) - 1);
}

/** A space stands in for a byte order mark, so that offsets hold for the text as stored. */
function treeOf(text: string): Node {
  return parseTree(text.replace(/^\ufeff/, ' ')) as Node;
}

/** Of two equal keys the last one counts, as in `JSON.parse`. */
function valueAt(object: Node | undefined, key: string): Node | undefined {
  if (object?.type !== 'object') return undefined;
  return object.children?.findLast((property) => property.children?.[0]?.value === key)?.children?.[1];
}

/** Adds `hooks` after those that the text has. The text must have passed `parseHooksFile`. */
export function addHooks(original: string, hooks: Hooks): string {
  let text = original.trim() === '' ? '{}\n' : original;
  for (const [event, groups] of Object.entries(hooks)) {
    for (const group of groups) {
      const root = treeOf(text);
      const events = valueAt(root, 'hooks');
      const list = valueAt(events, event);
      if (list) text = appendMember(text, list, group);
      else if (events) text = appendMember(text, events, [group], event);
      else text = appendMember(text, root, { [event]: [group] }, 'hooks');
    }
  }
  return text;
}

/** One of afk's handlers, or the outermost member that holds nothing else. */
function nextOwnMember(root: Node): Node | undefined {
  const events = valueAt(root, 'hooks');
  for (const event of events?.children ?? []) {
    const groups = event.children?.[1]?.children ?? [];
    for (const group of groups) {
      const handlers = valueAt(group, 'hooks')?.children ?? [];
      const handler = handlers.find((node) => isOwnHandler(getNodeValue(node)));
      if (!handler) continue;
      if (handlers.length > 1) return handler;
      if (groups.length > 1) return group;
      return events?.children?.length === 1 ? events.parent : event;
    }
  }
  return undefined;
}

/** Takes out afk's handlers, and whatever they leave empty. The text must have passed `parseHooksFile`. */
export function removeOwnHooks(text: string): string {
  const member = text.trim() === '' ? undefined : nextOwnMember(treeOf(text));
  return member ? removeOwnHooks(removeMember(text, member)) : text;
}
