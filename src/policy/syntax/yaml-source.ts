import { type Document, isAlias, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from 'yaml';
import { messageOf } from '../../user-error.ts';
import { type Diagnostic, type Fault, type KeyPath, MOST_FAULTS, type Span } from './diagnostic.ts';

const MOST_ALIASES = 1000;

const QUOTE_IT = 'put the value in quotes: YAML gives `*`, `!`, `&`, `{`, `[`, `@` and `: ` a meaning of its own';

const KEEP_ONE = 'keep one; a matcher takes a list, and each rule starts with `- `';

const YAML_HELP: Record<string, string> = {
  TAB_AS_INDENT: 'indent with spaces',
  MULTIPLE_DOCS: 'remove the `---` line',
  BAD_DQ_ESCAPE: 'use single quotes around text that holds a backslash',
  BAD_INDENT: 'line it up with the entries beside it, and check that brackets and quotes above it are closed',
  MISSING_CHAR: 'check the indentation, and that brackets and quotes are closed',
};

/** A YAML file's data, and the way back from a value to its line. */
export interface YamlSource {
  /** Undefined if the text is not well-formed. */
  data: unknown;
  diagnostics: Diagnostic[];
  lineOf(path: KeyPath): number;
  locate(fault: Fault): Diagnostic;
}

/** The parser reads a lone CR as part of a comment, and a pasted no-break space as part of a key. Offsets stay the same. */
function withPlainSpacing(text: string): string {
  return text
    .replace(/\r(?!\n)/g, '\n')
    .replace(/^[ \u00a0]+|[:-]\u00a0/gm, (found) => found.replaceAll('\u00a0', ' '));
}

export function parseYaml(written: string, file: string): YamlSource {
  const text = withPlainSpacing(written);
  const lineCounter = new LineCounter();
  // The parser's own search for repeated keys takes quadratic time.
  const document = parseDocument(text, { lineCounter, merge: true, prettyErrors: false, uniqueKeys: false });
  const spanAt = (start: number, end: number): Span => {
    const { line, col } = lineCounter.linePos(start);
    const excerpt = text.slice(lineCounter.lineStarts[line - 1], lineCounter.lineStarts[line]).trimEnd();
    return { line, column: col, length: end - start, excerpt };
  };

  // Warnings count too: an unquoted `!x` only warns, and becomes an empty pattern.
  const diagnostics: Diagnostic[] = [];
  const report = (message: string, help: string, start: number, end: number): void => {
    if (diagnostics.length >= MOST_FAULTS || diagnostics.at(-1)?.span?.line === lineCounter.linePos(start).line) return;
    diagnostics.push({ code: 'yaml', file, span: spanAt(start, end), message, help });
  };
  const fence = document.errors.length > 0 ? text.search(/^```/m) : -1;
  if (fence >= 0)
    report('a Markdown fence is not YAML', 'remove the lines that start with three backticks', fence, fence + 3);
  for (const { code, message, pos } of fence >= 0 ? [] : [...document.errors, ...document.warnings]) {
    const cause = message.replace(/^\w/, (first) => first.toLowerCase()).replace(/; please use .*/, '');
    if (code === 'RESOURCE_EXHAUSTION') report('this is nested too deeply', 'check the brackets', pos[0], pos[1]);
    else report(cause, YAML_HELP[code] ?? QUOTE_IT, pos[0], pos[1]);
  }
  const anchors = new Set<string>();
  visit(document, {
    Node(_, node, ancestors) {
      const [start = 0, end = 0] = node.range ?? [];
      if (isAlias(node)) {
        if (!anchors.has(node.source)) report(`\`*${node.source}\` is read as a YAML alias`, QUOTE_IT, start, end);
        else if (ancestors.some((each) => isNode(each) && !isAlias(each) && each.anchor === node.source)) {
          report(`\`*${node.source}\` stands inside its own anchor`, 'an alias cannot hold itself', start, end);
        }
        return;
      }
      if (node.anchor) anchors.add(node.anchor);
      const keys = new Set<unknown>();
      for (const { key } of isMap(node) ? node.items : []) {
        if (!isScalar(key) || !key.range) continue;
        if (keys.has(key.source))
          report(`the key \`${key.source}\` is used twice`, KEEP_ONE, key.range[0], key.range[1]);
        keys.add(key.source);
      }
      if (!isScalar(node)) return;
      if (node.tag === '!') report('`!` is read as a YAML tag', QUOTE_IT, start, end);
      // `-0` and `1.10` are patterns that would not survive as numbers.
      if (typeof node.value === 'number' && String(node.value) !== node.source) node.value = node.source;
    },
  });

  let data: unknown;
  try {
    if (diagnostics.length === 0) data = document.toJS({ maxAliasCount: MOST_ALIASES }) ?? {};
  } catch (error) {
    const isLimit = error instanceof ReferenceError;
    const message = isLimit ? `aliases expand more than ${MOST_ALIASES} times` : messageOf(error);
    diagnostics.push({ code: isLimit ? 'limit' : 'yaml', file, message });
  }
  return {
    data,
    diagnostics,
    lineOf: (path) => lineCounter.linePos(rangeOf(document, path, false)[0]).line,
    locate: ({ path, atKey = false, ...fault }) => ({
      ...fault,
      file,
      span: spanAt(...rangeOf(document, path, atKey)),
    }),
  };
}

/** As far down `path` as the document goes. */
function rangeOf(document: Document, path: KeyPath, atKey: boolean): [number, number] {
  let node: unknown = document.contents;
  for (const [depth, step] of path.entries()) {
    const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && String(key.value) === step) : undefined;
    const isEmpty = isScalar(pair?.value) && pair.value.source === '';
    const pointsAtKey = isEmpty || (atKey && depth === path.length - 1);
    const next = pair ? (pointsAtKey ? pair.key : pair.value) : isSeq(node) ? node.items[Number(step)] : undefined;
    if (!isNode(next)) break;
    node = next;
  }
  const [start = 0, end = 0] = (isNode(node) && node.range) || [];
  return [start, end];
}
