import { posix } from 'node:path';
import { UNKNOWN } from '../../../core/effect.ts';
import { lineFinder } from '../../tasks/origin.ts';

/** A file of Python, JavaScript, TypeScript or Ruby, with just enough of it understood to follow a path or a command. */
export interface CodeSource {
  /** Without comments, and with `"N"` in place of each string, where N indexes `strings`. Lines keep their numbers. */
  code: string;
  strings: { text: string; interpolates: boolean }[];
  /** What is assigned to each name, or looped over for it, in the order of the file. */
  bindings: Map<string, Binding[]>;
  lineAt(offset: number): number;
  path: string;
  home: string;
  args: string[];
  steps: number;
}

interface Binding {
  at: number;
  expression: string;
  loops: boolean;
}

const LITERALS: Record<string, RegExp> = {
  python: /#.*|(?<!\w)([rbuf]{0,2})("""|'''|"|')((?:\\[\s\S]|(?!\2)[^\\])*)\2/gi,
  javascript:
    /\/\/.*|\/\*[\s\S]*?\*\/|()(`|["'](?=.*?["']))((?:\\[\s\S]|(?!\2)[^\\])*)\2|(?<=[(,=:!&|?;{][ \t]{0,40})\/(?:\\.|\[[^\]\n]{0,80}\]|[^/\\\n])+\/[a-z]*/g,
  ruby: /#.*|^=begin[\s\S]*?^=end|()(`|"|'(?=.*?'))((?:\\[\s\S]|#\{[^{}\n]{0,200}\}|(?!\2)[^\\])*)\2/gm,
};

const BINDING =
  /(?:^|[;{]|\b(?:const|let|var) )[ \t]*(@?[\w$]+)(?:: ?[\w.[\]]+)?[ \t]*=(?![=>~])|\bfor \(?(?:const |let |var )?(?:[\w$]+, ?){0,3}([\w$]+) (?:in|of) |\.(?:each|forEach|map)\s*(?:do|\{|\((?:async )?\(?)\s*\|?([\w$]+)|\bwith (?=.{0,300} as (\w+):)/gm;

const LONGEST_EXPRESSION = 4000;
export const MOST_STEPS = 50_000;

export function readSource(
  text: string,
  language: string,
  place: Pick<CodeSource, 'path' | 'home' | 'args'>,
): CodeSource {
  const strings: CodeSource['strings'] = [];
  const code = text.replace(LITERALS[language] ?? /$^/, (token, prefix?: string, quote?: string, inner = '') => {
    const breaks = token.replace(/[^\n]/g, '');
    if (quote === undefined) return /^\/[^/*]/.test(token) ? '0' : breaks;
    const interpolates =
      language === 'python' ? /f/i.test(prefix ?? '') : quote === '`' || (language === 'ruby' && quote === '"');
    const plain = inner.replace(/\\(["'`\\n])/g, (_: string, character: string) =>
      character === 'n' ? '\n' : character,
    );
    const masked = `"${strings.push({ text: plain, interpolates }) - 1}"${breaks}`;
    return language === 'ruby' && quote === '`' ? `system(${masked})` : masked;
  });
  const bindings = new Map<string, Binding[]>();
  for (const { 0: found, 1: assigned, 2: looped, 3: each, 4: opened, index } of code.matchAll(BINDING)) {
    const before = (): string => code.slice(Math.max(0, index - 300), index).replace(/^[\s\S]*[\n;]/, '');
    const expression = each
      ? before()
      : expressionAt(code, index + found.length).replace(/:.*| as \w+$/s, (rest) => (assigned ? rest : ''));
    const name = assigned ?? looped ?? each ?? opened ?? '';
    bindings.set(name, bindings.get(name) ?? []);
    bindings
      .get(name)
      ?.push({ at: index, expression: expression.replace(/ as \w+$/, '').trim(), loops: !assigned && !opened });
  }
  return { ...place, code, strings, bindings, lineAt: lineFinder(code), steps: 0 };
}

/** From `start` to the end of the statement, or to a bracket that was opened before it. */
export function expressionAt(code: string, start: number, ends = '\n;'): string {
  let at = start;
  for (let depth = 0; at < Math.min(code.length, start + LONGEST_EXPRESSION); at++) {
    const character = code.charAt(at);
    if ('([{'.includes(character)) depth++;
    if ((')]}'.includes(character) && --depth < 0) || (depth === 0 && ends.includes(character))) break;
  }
  return code.slice(start, at);
}

export function splitAt(text: string, separator: string): string[] {
  const parts: string[] = [];
  for (let at = 0; at < text.length; at += (parts.at(-1)?.length ?? 0) + 1)
    parts.push(expressionAt(text, at, separator));
  return parts.map((part) => part.trim());
}

/** The last binding of a name before a point, or else the first after it, as for a function that is defined early. */
export function bindingOf(name: string, at: number, { bindings }: CodeSource): Binding | undefined {
  const all = bindings.get(name) ?? [];
  return all.findLast((binding) => binding.at < at) ?? all.find((binding) => binding.at > at);
}

const PLACEHOLDER = /[$#]?\{([^{}]{1,200})\}/g;

/** The expressions inside a string, with their own strings masked. */
export function placeholdersOf(index: number, source: CodeSource): string[] {
  const { text = '', interpolates } = source.strings[index] ?? {};
  const mask = (_: string, __: string, inner: string): string =>
    `"${source.strings.push({ text: inner, interpolates: false }) - 1}"`;
  return interpolates
    ? [...text.matchAll(PLACEHOLDER)].map(([, inner = '']) => inner.replace(/(["'])(.*?)\1/g, mask))
    : [];
}

/** The text of an expression that builds a path or a command. A loop's variable gives the glob that it runs through. */
export function valueAt(given: string, at: number, source: CodeSource, depth = 0): string {
  const expression = given.trim().replace(/^(?:await|new) /, '');
  if (depth > 12 || ++source.steps > MOST_STEPS) return UNKNOWN;
  const textOf = (inner = '', from = at): string => valueAt(inner, from, source, depth + 1);
  const [terms, segments] = [splitAt(expression, '+'), splitAt(expression, '/')];
  if (terms.length > 1) return terms.map((term) => textOf(term)).join('');
  if (segments.length > 1) return segments.map((segment) => textOf(segment)).join('/');
  const index = /^"(\d+)"$/.exec(expression)?.[1];
  if (index !== undefined) {
    const values = placeholdersOf(Number(index), source).map((inner) => textOf(inner));
    const { text = '', interpolates } = source.strings[Number(index)] ?? {};
    return interpolates ? text.replace(PLACEHOLDER, () => values.shift() ?? UNKNOWN) : text;
  }
  const spelled = expression.replace(/"(\d+)"/g, (_, each) => source.strings[Number(each)]?.text ?? '');
  if (
    /^(?:(?:pathlib\.)?Path\.home\(\)|(?:os\.)?homedir\(\)|Dir\.home)$|^[\w.]*(?:env\w*|ENV)(?:\.get|\.fetch)?[.[(]HOME\b[^/]*$/.test(
      spelled,
    )
  )
    return source.home;
  if (/^(?:__file__|__FILE__|__filename|import\.meta\.(?:url|filename))$/.test(spelled)) return source.path;
  if (/^(?:__dirname|__dir__|import\.meta\.dir(?:name)?)$/.test(spelled)) return posix.dirname(source.path);
  if (/^(?:[\w.]*(?:cwd|pwd)(?:\(\))?|Rails\.root)$/.test(spelled)) return '.';
  if (/^[\w.]*(?:mkdtemp|mktmpdir|TemporaryDirectory)/.test(spelled)) return '/tmp/tmp.XXXXXX';
  if (/^[\w.]*(?:gettempdir|tmpdir)(?:\(\))?$/.test(spelled)) return '/tmp';
  const [, list, position] = /^(sys\.argv|process\.argv|ARGV)\[(\d)\]$/.exec(spelled) ?? [];
  if (list) return source.args[Number(position) - ['ARGV', 'sys.argv', 'process.argv'].indexOf(list)] ?? UNKNOWN;
  if (/^@?[\w$]+$/.test(expression)) {
    const binding = bindingOf(expression, at, source);
    const items = binding?.loops && /^[[(](.*)[\])]$/s.exec(binding.expression)?.[1];
    return binding ? textOf(items ? splitAt(items, ',')[0] : binding.expression, binding.at) : UNKNOWN;
  }
  const names = splitAt(expression, '.');
  const [, method = '', inner] = /^([\w$]*)(?:[([](.*)[)\]])?$/s.exec(names.at(-1) ?? '') ?? [];
  const args = splitAt(inner ?? '', ',')
    .filter((arg) => !/^\w+ ?[=:]|^\{/.test(arg))
    .map((arg) => textOf(arg));
  const receiver = names.slice(0, -1).join('.');
  const isModule =
    /^(?:|os|os\.path|path|pathlib|glob|fs(?:\.promises)?|fsp|File|Dir|Pathname|url|require\(.*\))$/.test(receiver) &&
    !source.bindings.get(receiver)?.some(({ expression: each }) => !/require|import/.test(each));
  return applied(method, isModule ? args : [textOf(receiver), ...args], source.home);
}

/** The result of a function on paths. A method's receiver is its first argument. */
function applied(method: string, args: string[], home: string): string {
  const [first = '.', second = '*'] = args;
  switch (method) {
    case 'join':
    case 'joinpath':
    case 'resolve':
    case 'Path':
      // A listing gives whole paths here, so joining one to its folder adds nothing.
      return args
        .reduce((path, name) => (name[0] === '/' || name.startsWith(`${path}/`) ? name : `${path}/${name}`), first)
        .replace(`${first}/${first}`, first);
    case 'expanduser':
    case 'expand_path':
      return args.length > 1 && !/^[~/]/.test(first) ? `${second}/${first}` : first.replace(/^~(?=\/|$)/, () => home);
    case 'dirname':
    case 'parent':
      return first.includes(UNKNOWN) ? UNKNOWN : posix.dirname(first);
    case 'glob':
    case 'iglob':
    case 'globSync':
      return args.length > 1 ? `${first}/${second}` : first;
    case 'rglob':
      return `${first}/**/${second}`;
    case 'listdir':
    case 'scandir':
    case 'iterdir':
    case 'readdir':
    case 'readdirSync':
    case 'children':
      return `${first}/*`;
    case 'walk':
      return `${first}/**/*`;
    default:
      return /^(?:|str|String|Dir|new|list|sorted|filter|path|abspath|realpath|absolute|normpath|fileURLToPath|to_s|strip)$/.test(
        method,
      )
        ? first
        : UNKNOWN;
  }
}
