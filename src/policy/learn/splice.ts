import { isDeepStrictEqual } from 'node:util';
import { type CST, isMap, isNode, isScalar, isSeq, type Node, parseDocument, type YAMLSeq } from 'yaml';
import { UserError } from '../../user-error.ts';
import { inlineYaml, listYaml } from './rule-yaml.ts';

/** The lists of a policy file that afk adds to. */
export type ListKey = 'rules' | 'tests' | 'extends';

type Entry = Record<string, unknown>;

/** Replaces the text from `start` to `end`. */
type Edit = [start: number, end: number, text: string];

function parse(text: string, key: ListKey) {
  const document = parseDocument(text, { merge: true, keepSourceTokens: true });
  const top = isMap(document.contents) ? document.contents : undefined;
  const pair = top?.items.find((each) => isScalar(each.key) && each.key.value === key);
  const data: Entry = (document.errors.length === 0 && document.toJS({ maxAliasCount: -1 })) || {};
  return { document, top, pair, data, entries: (data[key] ?? []) as Entry[] };
}

function endOf(node: unknown): number {
  return (isNode(node) && node.range?.[1]) || 0;
}

function lineStart(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1;
}

/** The start of the next line, unless `offset` starts one. */
function lineEnd(text: string, offset: number): number {
  return lineStart(text, offset) === offset ? offset : text.indexOf('\n', offset) + 1 || text.length;
}

function dashOf(list: YAMLSeq, index: number): number {
  const { items } = list.srcToken as CST.BlockSequence;
  return items[index]?.start.find(({ type }) => type === 'seq-item-ind')?.offset ?? 0;
}

/** Applies the edits, which stand in order, and proves that only the list's entries have changed. */
function applied(text: string, key: ListKey, edits: Edit[], expected: Entry): string {
  const lineBreak = text.includes('\r\n') ? '\r\n' : '\n';
  const result = edits.reduceRight(
    (rest, [start, end, lines]) => rest.slice(0, start) + lines.replaceAll('\n', lineBreak) + rest.slice(end),
    text,
  );
  let found: Entry | undefined;
  try {
    const { data, entries } = parse(result, key);
    found = { ...data, [key]: entries };
  } catch {
    // An alias has lost its anchor.
  }
  if (isDeepStrictEqual(found, expected)) return result;
  throw new UserError(`afk cannot edit \`${key}\` as it is written`, 'write it as a plain list, without anchors');
}

/** Offsets are counted after the byte order mark. */
function keepingMark(text: string, edit: (body: string) => string): string {
  return text.startsWith('\uFEFF') ? `\uFEFF${edit(text.slice(1))}` : edit(text);
}

/** Adds entries to the end of a top-level list, in the list's own style. No other byte changes. */
export function appendEntries(source: string, key: ListKey, added: unknown[]): string {
  if (added.length === 0) return source;
  return keepingMark(source, (text) => {
    const { document, top, pair, data, entries } = parse(text, key);
    const inline = added.map(inlineYaml).join(', ');
    const linesAfter = (offset: number, lines: string, column: number): Edit => {
      const at = lineEnd(text, offset);
      const indented = lines.replace(/^(?=.)/gm, ' '.repeat(column));
      return [at, at, at === 0 || text[at - 1] === '\n' ? indented : `\n${indented.trimEnd()}`];
    };
    const columnOf = (offset: number): number => offset - lineStart(text, offset);
    const margin = columnOf(top?.range[0] ?? 0);
    const list: Node | null | undefined = pair?.value;

    let edits: Edit[];
    if (isSeq(list) && list.flow) {
      const at = endOf(list.items.at(-1)) || (list.range?.[0] ?? 0) + 1;
      edits = [[at, at, entries.length > 0 ? `, ${inline}` : inline]];
    } else if (isSeq(list)) {
      edits = [linesAfter(endOf(list.items.at(-1)), listYaml(added), columnOf(dashOf(list, 0)))];
    } else if (top?.flow) {
      const [start, end] = list?.range ?? [top.range[0] + 1, top.range[0] + 1];
      edits = [[start, end, pair ? ` [${inline}]` : `${key}: [${inline}]${top.items.length > 0 ? ', ' : ''}`]];
    } else if (pair) {
      const [start = 0, end = 0] = list?.range ?? [];
      edits = [[start, end, ''], linesAfter(Math.max(end, endOf(pair.key)), listYaml(added), margin + 2)];
    } else {
      const at = document.directives.docEnd ? text.search(/^\.\.\./m) : text.length;
      edits = [linesAfter(at, `${key}:\n${listYaml(added).replace(/^(?=.)/gm, '  ')}`, margin)];
    }
    return applied(text, key, edits, { ...data, [key]: [...entries, ...JSON.parse(JSON.stringify(added))] });
  });
}

/** Adds to `extends`, which may be written as a single name. */
export function appendExtends(source: string, name: string): string {
  const listed = keepingMark(source, (text) => {
    const { pair, data } = parse(text, 'extends');
    if (!isScalar(pair?.value) || typeof data.extends !== 'string') return text;
    const [start = 0, end = 0] = pair.value.range ?? [];
    return applied(text, 'extends', [[start, end, inlineYaml([data.extends])]], { ...data, extends: [data.extends] });
  });
  return appendEntries(listed, 'extends', [name]);
}

/** Takes entries out of a top-level list, each with its own lines. No other byte changes. */
export function removeEntries(source: string, key: ListKey, isRemoved: (index: number) => boolean): string {
  return keepingMark(source, (text) => {
    const { pair, data, entries } = parse(text, key);
    const list = pair?.value;
    const removed = entries.flatMap((_, index) => (isRemoved(index) ? index : []));
    const firstKept = entries.findIndex((_, index) => !isRemoved(index));
    const edits = removed.flatMap((index): Edit[] => {
      if (!isSeq(list)) return [];
      const startOf = (at: number): number | undefined => (list.items[at] as Node | undefined)?.range?.[0];
      const end = endOf(list.items[index]);
      if (!list.flow) return [[lineStart(text, dashOf(list, index)), lineEnd(text, end), '']];
      if (firstKept >= 0 && firstKept < index) return [[endOf(list.items[index - 1]), end, '']];
      return [[startOf(index) ?? 0, startOf(index + 1) ?? end + (/^\s*,/.exec(text.slice(end))?.[0].length ?? 0), '']];
    });
    const result = applied(text, key, edits, { ...data, [key]: entries.filter((_, index) => !isRemoved(index)) });
    return text.endsWith('\n') ? result : result.replace(/\r?\n$/, '');
  });
}
