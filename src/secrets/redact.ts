import type { Call } from '../core/action.ts';

const HIDDEN = '[redacted]';

// Patterns are kept as text and compiled only after a cheap search for a cue: the hook starts cold, and most lines
// hold no secret. Whatever a pattern may skip over is bounded, so the time is linear.

/** A character that cannot end a shell word or start a command. */
const PLAIN = String.raw`[^\s'"\x60$;&|<>(){}\\]`;
/** Also after the `\n` of a JSON string, and the `-` that starts a line of a diff. */
const WORD_START = String.raw`(?<!(?<!\\)\w|[\w-]-)`;
const SECRET_NAME =
  '(?:passw(?:or)?d|passphrase|(?<![a-z])pass|_pwd|secret|token|credentials?|(?:api|access|secret|private|auth|account|signing|encryption|master)[_-]?key)';

// Spaces matter: `TOKEN= rm x` runs rm, and `git push origin fix-token:main` names a branch.
const ASSIGNED = String.raw`${SECRET_NAME}(?:\\?["'])?(?: {1,4}= {1,4}|=(?!=)|: {1,4}|:(?=\\?["'])|(?<=["']):)`;
/** To these programs `--password` means "prompt me", and the next word is the database. */
const PROMPTS = String.raw`\b(?:psql|pg_\w{1,12}|dropdb|createdb|mysql\w{0,10}) [^\n;&|]{0,200}`;
const OPTION = `(?:--(?!no-|ask-|show-|with-)[a-z-]{0,30}|aws_[a-z_]{0,20})${SECRET_NAME} (?![-=])(?<!${PROMPTS})`;
const LABEL = String.raw`(?:${ASSIGNED}|${OPTION})(?:\\?["'])?`;
const LABEL_CUES = 'pass _pwd secret token credential key';

/** Secrets that show by their shape or place. A row is tried if the text holds one of its cues; group 1 is kept. */
const SHAPES: [cues: string, source: string, flags?: string][] = [
  ['0: 1: 2: 3: 4: 5: 6: 7: 8: 9:', String.raw`()(?<!\d)\d{5,16}:[\w-]{30,}`],
  ['ghp_ gho_ ghu_ ghs_ ghr_ _pat_ glpat-', String.raw`()${WORD_START}(?:gh[pousr]_|github_pat_|glpat-)[\w-]{16,}`],
  ['sk- k_live_ k_test_', String.raw`()${WORD_START}(?:sk-|[sr]k_(?:live|test)_)[\w-]{16,}`],
  ['xox aiza pypi-', String.raw`()${WORD_START}(?:xox[a-z]-|AIza|pypi-)[\w-]{16,}`],
  ['npm_ hf_ akia asia', String.raw`()${WORD_START}(?:(?:npm|hf)_[A-Za-z\d]{30,}|A[KS]IA[A-Z\d]{16}\b)`],
  ['eyj', String.raw`()${WORD_START}eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*`],
  ['hooks', String.raw`(hooks\.slack\.com/services/|discord\.com/api/webhooks/)[\w/-]{16,}`],
  ['@', String.raw`(://[\w.%+~-]{0,100}:)(?:(?![/?#])${PLAIN}){1,200}(?=@)`],
  ['authorization', String.raw`(authorization\\?["']?: {0,4}\\?["']?(?:bearer|basic|token) {1,4})${PLAIN}+`, 'i'],
  ['bearer', String.raw`(\bbearer )(?=[a-z_-]{0,60}\d)[\w.~+/=-]{16,}`, 'i'],
  ['key: token:', String.raw`((?:-H|--header) ["']?[\w-]{0,40}(?:key|token):)${PLAIN}+`, 'i'],
  ['cookie:', String.raw`(\bcookie: {0,4}[\w.-]{1,100}=)${PLAIN}+`, 'i'],
  [
    'curl',
    String.raw`(\bcurl\b[^\n;&|]{0,500}? (?:-[a-zA-Z]{0,5}u ?|--(?:proxy-)?user[ =])["']?[\w.@%+-]{0,100}:)${PLAIN}+`,
  ],
  ['mysql', String.raw`(\bmysql\w{0,10} (?:[^\n;&|]{0,200}? )?-p(?!(?:rint[0f]?|rune|ath|erm)\b)["']?)${PLAIN}+`],
  ['sshpass login', String.raw`(\b(?:sshpass|login(?: [^\n;&|]{0,200}?)?) -p ?["']?)${PLAIN}+`],
];

/**
 * Replaces secrets with a marker. What could be a command stays: no operator, substitution or further word
 * of a command line is hidden, nor a value that the same text goes on to run.
 */
export function redact(text: string): string {
  const lowered = text.toLowerCase();
  const holds = (cues: string): boolean => cues.split(' ').some((cue) => lowered.includes(cue));
  let result = hideKeyBlocks(text);
  for (const [cues, source, flags = ''] of SHAPES) {
    if (holds(cues)) result = result.replace(new RegExp(source, `g${flags}`), `$1${HIDDEN}`);
  }
  return holds(LABEL_CUES) ? hideLabelled(result) : result;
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
function hideLabelled(text: string): string {
  const label = new RegExp(LABEL, 'gi');
  const word = new RegExp(`${PLAIN}+`, 'y');
  let result = '';
  let copied = 0;
  let quotes: Map<number, number> | undefined;
  let run: string[] | undefined;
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

/** Hides secrets in any text that speaks of one call: the call itself, a part of it, a reason or a rule. */
export type Redactor = (text: string) => string;

export function redactorFor(_call: Call): Redactor {
  return redact;
}
