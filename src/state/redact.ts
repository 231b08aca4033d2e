const HIDDEN = '[redacted]';

// Patterns are kept as text and compiled on first use: most lines hold no secret, and the hook starts cold.
// Each starts at a literal and repeats only single characters, so the time is linear.

/** A character that cannot end a shell word or start a command. */
const PLAIN = String.raw`[^\s'"\x60$;&|<>(){}\\]`;
/** Also after the `\n` of a JSON string, and the `-` that starts a line of a diff. */
const WORD_START = String.raw`(?<!(?<!\\)\w|[\w-]-)`;
const SECRET_NAME =
  '(?:passw(?:or)?d|passphrase|(?<![a-z])pass|_pwd|secret|token|credentials?|(?:api|access|secret|private|auth|account|signing|encryption|master)[_-]?key)';

const CUES =
  /pass|pwd|secret|token|credential|key|auth|bearer|cookie|curl|mysql|login|hooks|:\S*@|\d:|gh[a-z]_|_pat_|glpat|[sr]k[-_]|xox|A[KS]IA|AIza|npm_|pypi-|hf_|eyJ/i;
const SHORT_LINE = 2000;

/** Secrets that show by their shape or place. The first group is kept. */
const SHAPES: [source: string, flags: string][] = [
  [String.raw`()(?<!\d)\d{5,16}:[\w-]{30,}`, ''],
  [
    String.raw`()${WORD_START}(?:gh[pousr]_|github_pat_|glpat-|sk-|[sr]k_(?:live|test)_|xox[a-z]-|AIza|pypi-)[\w-]{16,}`,
    '',
  ],
  [String.raw`()${WORD_START}(?:(?:npm|hf)_[A-Za-z\d]{30,}|A[KS]IA[A-Z\d]{16}\b)`, ''],
  [String.raw`()${WORD_START}eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*`, ''],
  [String.raw`(hooks\.slack\.com/services/|discord\.com/api/webhooks/)[\w/-]{16,}`, ''],
  [String.raw`(://[\w.%+~-]{0,100}:)(?:(?![/?#])${PLAIN}){1,200}(?=@)`, ''],
  [
    String.raw`(authorization\\?["']?: {0,4}\\?["']?(?:bearer|basic|token) {1,4}|\bbearer (?=[\w.~+/=-]{16}))${PLAIN}+`,
    'i',
  ],
  [String.raw`(\bcookie: {0,4}[\w.-]{1,100}=)${PLAIN}+`, 'i'],
  [
    String.raw`(\bcurl\b[^\n;&|]{0,500}? (?:-[a-zA-Z]{0,5}u ?|--(?:proxy-)?user[ =])["']?[\w.@%+-]{0,100}:)${PLAIN}+`,
    '',
  ],
  [
    String.raw`(\bmysql\w{0,10} (?:[^\n;&|]{0,200}? )?-p["']?|\b(?:sshpass|login(?: [^\n;&|]{0,200}?)?) -p ?["']?)${PLAIN}+`,
    '',
  ],
];

interface Patterns {
  shapes: RegExp[];
  label: RegExp;
  word: RegExp;
}

let compiled: Patterns | undefined;

function compile(): Patterns {
  // `TOKEN= rm x` runs rm, so a space may follow `=` only where one stands before it.
  const assigned = String.raw`${SECRET_NAME}(?:\\?["'])?(?: {1,4}= {1,4}|=(?!=)|:(?![:/]) {0,4})`;
  const option = `(?:--[a-z-]{0,30}|aws_[a-z_]{0,20})${SECRET_NAME} (?![-=])`;
  return {
    shapes: SHAPES.map(([source, flags]) => new RegExp(source, `g${flags}`)),
    label: new RegExp(String.raw`(?:${assigned}|${option})(?:\\?["'])?`, 'gi'),
    word: new RegExp(`${PLAIN}+`, 'y'),
  };
}

/**
 * Replaces secrets with a marker. What could be a command stays: no operator, substitution or further word
 * of a command line is hidden, nor a value that the same text goes on to run.
 */
export function redact(text: string): string {
  if (text.length < SHORT_LINE && !CUES.test(text)) return text;
  compiled ??= compile();
  const shaped = compiled.shapes.reduce((rest, shape) => rest.replace(shape, `$1${HIDDEN}`), hideKeyBlocks(text));
  return hideLabelled(shaped, compiled);
}

function hideKeyBlocks(text: string): string {
  if (!text.includes('PRIVATE KEY')) return text;
  const hide = (block: string): string => block.replace(/(?<![\w+/])(?:[\w+/]{40,}=*|[\w+/]+=+(?![\w+/]))/g, HIDDEN);
  return text
    .split(/(?=-----(?:BEGIN|END) )/)
    .map((part) => (/^-----BEGIN [A-Z ]{0,20}PRIVATE KEY/.test(part) ? hide(part) : part))
    .join('');
}

/** `PASSWORD=x`, `"api_key": "x"`, `--token x`. */
function hideLabelled(text: string, { label, word }: Patterns): string {
  let result = '';
  let copied = 0;
  let quotes: Map<number, number> | undefined;
  let run: string[] | undefined;
  label.lastIndex = 0;
  for (let found = label.exec(text); found; found = label.exec(text)) {
    const start = label.lastIndex;
    quotes ??= quotedStretches(text);
    run ??= variablesRun(text);
    word.lastIndex = start;
    const quoted = text.slice(start, quotes.get(start) ?? start).split(/\$[({A-Z]|[`\n]/, 1)[0];
    const value = quoted || word.exec(text)?.[0];
    if (!value) continue;
    label.lastIndex = start + value.length;
    const lead = text.slice(Math.max(0, found.index - 100), start).replace(/=["']?$/, '');
    if (isHarmless(value) || run.some((name) => lead.endsWith(name))) continue;
    result += text.slice(copied, start) + HIDDEN;
    copied = label.lastIndex;
  }
  return result + text.slice(copied);
}

/** A path, a type or a switch, which a reader needs to see. An AWS key may start with a slash. */
function isHarmless(value: string): boolean {
  return /^(?:[.~]{0,2}\/(?![\w+/]{39}$)|\[redacted\]|(?:true|false|null|none|string|str|await|new)\b[,.]?$)/i.test(
    value,
  );
}

/** The variables that stand where a command would. */
function variablesRun(text: string): string[] {
  const uses = text.matchAll(
    /(?:^|[;&|({`\n]|\b(?:eval|exec|sudo|env|xargs|then|else|do|sh)|-c)[ \t"']{0,8}\$\{?(\w{1,100})/g,
  );
  return [...new Set(Array.from(uses, ([, name = '']) => name))].slice(0, 100);
}

/**
 * Where each quoted string starts and ends, up to the first construct after which quotes might pair otherwise.
 * Only inside these is it certain that a space or an operator is data.
 */
function quotedStretches(text: string): Map<number, number> {
  const stretches = new Map<number, number>();
  let quote = '';
  let start = 0;
  for (const { 0: token, index } of text.matchAll(/\\.|\$[(']|<<|['"`#]/gs)) {
    const closes = token === quote || (quote === "'" && token.endsWith(quote));
    if (closes) {
      stretches.set(start, index + token.length - 1);
      quote = '';
    } else if (quote) {
      if (quote === '"' && (token === '$(' || token === '`')) break;
    } else if (token === '"' || token === "'") [quote, start] = [token, index + 1];
    else if (!token.startsWith('\\')) break;
  }
  return stretches;
}
