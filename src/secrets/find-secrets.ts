import { type Confidence, hasNameCue, isSecretUnder, nameConfidence } from './names.ts';

export interface TextRange {
  start: number;
  end: number;
}

export type SecretKind = 'token' | 'private-key' | 'webhook' | 'url-password' | 'header' | 'password' | 'labelled';

export interface SecretSpan extends TextRange {
  kind: SecretKind;
  confidence: Confidence;
}

// Patterns are kept as text and compiled only after a cheap search for a cue: the hook starts cold, and most lines
// hold no secret. Whatever a pattern may skip over is bounded, so the time is linear.

/** A character that cannot end a shell word or start a command. */
const PLAIN = String.raw`[^\s\0'"\x60$;&|<>(){}\\]`;
/** Also after the `\n` of a JSON string, and the `-` that starts a line of a diff. */
const WORD_START = String.raw`(?<!(?<!\\)\w|[\w-]-)`;
/** Further words of the same command, over continuation lines too. */
const WORDS = String.raw`(?:[^\n;&|]|(?<=\\)\n){0,500}?`;

/** What stands before the password in a statement that sets one. */
export const SQL_PASSWORD_LEAD = String.raw`\b(?:password(?:\s{1,9}for\s[^=\n]{1,100}=)?|identified(?:\s{1,9}with\s{1,9}\w{1,40})?\s{1,9}(?:by|as))[\s(=]{1,20}[EN]?`;

/**
 * A row is tried if the text holds one of its cues. The secret is what follows group 1. The vendors' prefixes were
 * checked against secretlint's rules (MIT), which take too long to load for the hook.
 */
const SHAPES: [kind: SecretKind, cues: string[], source: string, flags?: string][] = [
  ['token', ['0:', '1:', '2:', '3:', '4:', '5:', '6:', '7:', '8:', '9:'], String.raw`()(?<!\d)\d{5,16}:[\w-]{30,}`],
  [
    'token',
    ['ghp_', 'gho_', 'ghu_', 'ghs_', 'ghr_', '_pat_', 'glpat-'],
    String.raw`()${WORD_START}(?:gh[pousr]_|github_pat_|glpat-)[\w-]{16,}`,
  ],
  [
    'token',
    ['sk-', 'k_live_', 'k_test_', 'whsec_'],
    String.raw`()${WORD_START}(?:sk-|[sr]k_(?:live|test)_|whsec_)[\w-]{16,}`,
  ],
  ['token', ['xox', 'aiza', 'pypi-'], String.raw`()${WORD_START}(?:xox[a-z]-|AIza|pypi-)[\w-]{16,}`],
  [
    'token',
    ['npm_', 'hf_', 'akia', 'asia'],
    String.raw`()${WORD_START}(?:(?:npm|hf)_[A-Za-z\d]{30,}|A[KS]IA[A-Z\d]{16}\b)`,
  ],
  [
    'token',
    [
      'shpat_',
      'shpca_',
      'shppa_',
      'shpss_',
      'dckr_pat_',
      'glsa_',
      'glc_',
      'gsk_',
      'ntn_',
      'lin_api_',
      'figd_',
      'cfk_',
      'cfut_',
      'cfat_',
      'dop_v1_',
      'sbp_',
      'sb_secret_',
      'ops_eyj',
    ],
    String.raw`()${WORD_START}(?:shp(?:at|ca|pa|ss)|dckr_pat|glsa|glc|gsk|ntn|lin_api|figd|cfk|cf[ua]t|dop_v1|sbp|sb_secret|ops(?=_eyJ))_(?=[a-z_-]{0,30}[A-Z\d])[\w-]{24,}`,
  ],
  [
    'token',
    ['hvs.', 'hvb.', 'hvr.', 'sg.', 'tskey-', 'xapp-', 'gocspx-', 'dapi', 'age-secret-key-'],
    String.raw`()${WORD_START}(?:hv[sbr]\.[\w-]{60,}|SG\.[\w-]{20,24}\.[\w-]{40,}|(?:tskey|xapp|GOCSPX|AGE-SECRET-KEY)-[\w-]{24,}|dapi[\da-f]{32}\b)`,
  ],
  ['token', ['eyj'], String.raw`()${WORD_START}eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*`],
  ['webhook', ['hooks'], String.raw`(hooks\.slack\.com/services/|discord\.com/api/webhooks/)[\w/-]{16,}`],
  ['url-password', ['@'], String.raw`(://[\w.%+~-]{0,100}:)(?!\d{1,5}[/?#])${PLAIN}{1,200}(?=@|[$&][^\s@/]{0,200}@)`],
  [
    'header',
    ['authorization'],
    String.raw`(authorization\\?["']?: {0,4}\\?["']?(?:bearer|basic|token) {1,4})${PLAIN}+`,
    'i',
  ],
  ['header', ['bearer'], String.raw`(\bbearer )(?=[a-z_-]{0,60}\d)[\w.~+/=-]{16,}`, 'i'],
  ['header', ['key:', 'token:'], `((?:-H|--header) ["']?[\\w-]{0,40}(?:key|token):)${PLAIN}+`, 'i'],
  ['header', ['cookie:'], String.raw`(\bcookie: {0,4}[\w.-]{1,100}=)${PLAIN}+`, 'i'],
  [
    'password',
    ['curl'],
    String.raw`(\bcurl\b${WORDS}\s(?:-[a-zA-Z]{0,5}u ?|--(?:proxy-)?user[ =])["']?[\w.@%+-]{0,100}:)${PLAIN}+`,
  ],
  ['password', ['mysql'], String.raw`(\bmysql\w{0,10}(?= )${WORDS}\s-p(?!(?:rint[0f]?|rune|ath|erm)\b)["']?)${PLAIN}+`],
  ['password', ['redis-cli'], String.raw`(\bredis-cli(?= )${WORDS}\s-a ["']?)${PLAIN}+`],
  ['password', ['sshpass', 'login'], String.raw`(\b(?:sshpass|login(?: [^\n;&|]{0,200}?)?) -p ?["']?)${PLAIN}+`],
  [
    'password',
    ['password', 'identified'],
    String.raw`(\b(?:alter|create|grant|set)\s[^;]{0,200}?${SQL_PASSWORD_LEAD}\\?')${PLAIN}+`,
    'i',
  ],
];

/**
 * The secrets that show in free text by their shape or label, in order. They may overlap. None takes in an operator,
 * a substitution or a further word of a command line, nor a value that the same text goes on to run.
 */
export function findSecrets(text: string): SecretSpan[] {
  const lowered = text.toLowerCase();
  const holds = (cues: string[]): boolean => cues.some((cue) => lowered.includes(cue));
  const spans = text.includes('PRIVATE KEY') ? keyBlocks(text) : [];
  for (const [kind, cues, source, flags = ''] of SHAPES) {
    if (!holds(cues)) continue;
    for (const { 0: whole, 1: lead = '', index } of text.matchAll(new RegExp(source, `g${flags}`))) {
      if (/^(?:\[redacted\]|\*+$)/.test(whole.slice(lead.length))) continue;
      const confidence = kind === 'token' || kind === 'webhook' ? 'high' : 'medium';
      spans.push({ kind, confidence, start: index + lead.length, end: index + whole.length });
    }
  }
  return spans.concat(hasNameCue(text) ? labelled(text) : []).sort((a, b) => a.start - b.start);
}

function keyBlocks(text: string): SecretSpan[] {
  let offset = 0;
  return text.split(/(?=-----(?:BEGIN|END) )/).flatMap((part) => {
    const from = offset;
    offset += part.length;
    if (!/^-----BEGIN [A-Z ]{0,20}PRIVATE KEY/.test(part)) return [];
    return Array.from(
      part.matchAll(/(?<![\w+/])(?:[\w+/]{40,}=*|[\w+/]+=+(?![\w+/]))/g),
      ({ 0: line, index }): SecretSpan => ({
        kind: 'private-key',
        confidence: 'high',
        start: from + index,
        end: from + index + line.length,
      }),
    );
  });
}

// Spaces matter: `TOKEN= rm x` runs rm, and `git push origin fix-token:main` names a branch.
const ASSIGNS = String.raw`(?:\\?["'])?(?: {1,40}:?= {1,4}| {0,40}=> {0,4}(?=["'])|(?<=<[\w-]{1,100})>(?=[^\s<]{1,200}</)|=(?!=)|(?<=\$\{\w{1,100}):[-=]|: {1,4}|:(?=\\?["'])|(?<=["']):)`;
const LABEL = String.raw`(?<![\w-])(?:(?<=\\)n)?(?:([\w-]{1,100})${ASSIGNS}|((?:--|aws_)[\w-]{1,60}) (?![-=]))(?:\\?["'])?`;

/** To these programs `--password` means "prompt me", and the next word is the database. */
export const PROMPTING_PROGRAMS = String.raw`(?:psql|pg_\w{1,12}|dropdb|createdb|mysql\w{0,10})`;

/** `PASSWORD=x`, `"api_key": "x"`, `--token x`. */
function labelled(text: string): SecretSpan[] {
  const label = new RegExp(LABEL, 'g');
  const word = new RegExp(`${PLAIN}+`, 'y');
  const spans: SecretSpan[] = [];
  let quotes: Map<number, number> | undefined;
  let run: Set<string> | undefined;
  for (let found = label.exec(text); found; found = label.exec(text)) {
    const [, assigned, option = ''] = found;
    const name = assigned ?? option;
    const confidence = nameConfidence(name);
    if (!confidence || /(?:authorization|cookie)$/i.test(name)) continue;
    const start = label.lastIndex;
    const command =
      text
        .slice(Math.max(0, found.index - 200), found.index)
        .split(/[\n;&|]/)
        .at(-1) ?? '';
    if (option && (/--with-/.test(option) || new RegExp(`\\b${PROMPTING_PROGRAMS} `).test(command))) continue;
    quotes ??= quotedStretches(text);
    run ??= variablesRun(text);
    word.lastIndex = start;
    // These read their words again as a command line, without the quotes.
    const end = /\b(?:eval|ssh|watch) /.test(command) ? start : (quotes.get(start) ?? start);
    const value = text.slice(start, end).split(/\$[({A-Z]|[`\n\0]/, 1)[0] || word.exec(text)?.[0];
    if (!value || !isSecretUnder(name, value)) continue;
    label.lastIndex = start + value.length;
    if (!run.has(name)) spans.push({ kind: 'labelled', confidence, start, end: label.lastIndex });
  }
  return spans;
}

/** The variables that stand where a command would. */
export function variablesRun(text: string): Set<string> {
  const uses = text.matchAll(
    /(?:^|[;&|({`]|(?<!\\)\n|\b(?:eval|exec|sudo|env|xargs|then|else|do|sh)|-c)[ \t"']{0,8}\$\{?(\w{1,100})/g,
  );
  return new Set(Array.from(uses, ([, name = '']) => name));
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
