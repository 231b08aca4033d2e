import { getNodeValue, type Node, parseTree } from 'jsonc-parser';
import { appendMember, removeMember } from './json-splice.ts';
import { type Hooks, isOwnHandler } from './wiring.ts';

/** A space stands in for a byte order mark, so that offsets hold for the text as stored. */
function treeOf(text: string): Node {
  return parseTree(text.replace(/^\ufeff/, ' ')) as Node;
}

/** Of two equal keys the last one counts, as in `JSON.parse`. */
function valueAt(object: Node | undefined, key: string): Node | undefined {
  if (object?.type !== 'object') return undefined;
  return object.children?.findLast((property) => property.children?.[0]?.value === key)?.children?.[1];
}

/** Adds `hooks` after those that the text has. The text must have passed `parseSettings`. */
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

/** Takes out afk's handlers, and whatever they leave empty. The text must have passed `parseSettings`. */
export function removeOwnHooks(text: string): string {
  const member = text.trim() === '' ? undefined : nextOwnMember(treeOf(text));
  return member ? removeOwnHooks(removeMember(text, member)) : text;
}
