import { findSecrets, type SecretKind, type SecretSpan } from './find-secrets.ts';

/** A secret in a file that looks real enough to give access to something. */
export interface RealSecret {
  value: string;
  start: number;
  /** For a person: "a token". */
  what: string;
}

const WHAT: Record<SecretKind, string> = {
  token: 'a token',
  'private-key': 'a private key',
  webhook: "a webhook's address",
  'url-password': 'a password in a URL',
  header: 'a token',
  password: 'a password',
  labelled: 'a password or key',
};

const LONGEST_VALUE = 4096;

const STAND_IN =
  /example|sample|dummy|placeholder|redacted|change.?(?:me|this)|replace|insert|your|foobar|deadbeef|xxxx|0000|123456|abcdef|a1b2c3|qwerty|\.\.\.|…|\*\*\*|(?:^|[^a-z])(?:fake|mock|todo|here|abc123)|(?:fake|mock|todo|here)(?:$|[^a-z])/i;
const MADE_UP_WORD =
  /t[e3]st|s[e3]cr[e3]t|p[a@4][s$5]{2}|token|demo|local|admin|invalid|wrong|default|insecure|dev(?![a-z])/i;
/** A reference to a value that is kept elsewhere, or a piece of code. */
const COMPUTED =
  /^[$%@#:<[{(!&*\\]|\$[{(]|[{}<>]|%[sd(]|\w[([].*[)\]]|^[a-z][a-z\d+]*:(?:\/\/|[a-z]+:)|^[a-z_]\w*(?:\.[a-z_]\w*)+$/i;
const HASH_OR_VERSION =
  /^(?:\$\w{1,12}\$|sha\d+[-:$]|md5|pbkdf2|argon2|scrypt|ENC[[(]|[~^=v]*\d+\.\d+|\d{4}-\d\d-\d\d)/i;
const PUBLIC_NAME =
  /hash|digest|checksum|sha\d|fingerprint|public|publishable|anon|site.?key|csrf|xsrf|page|cursor|continuation|sync|encrypted|example|fake|mock|dummy|sig(?:nature)?$|salt/i;

/** What stands before a key that a web page publishes: an image's address, or a search service's `appId`. */
const PUBLISHED = /\.(?:svg|png|jpe?g|gif|webp)\?\S*$|\bappId\b[^\n]*\n\s*apiKey\W*$/;

const ENVIRONMENT_FILE = /(?:^|[/.])env(?:rc)?(?:[._-][^/]*)?$|\.(?:tfvars|tfstate|dev\.vars)$/;
const SAMPLE_FILE =
  /(?:^|[/._-])(?:tests?|specs?|e2e|fixtures?|testdata|mocks?|examples?|samples?|template|dist)(?:[/._-]|$)|Tests?\.\w+$/;
const CODE_FILE = /\.(?:[cm]?[jt]sx?|py|rb|go|rs|java|kts?|cs|php|swift|c|cc|cpp|h|scala|exs?|dart|lua|vue|svelte|tf)$/;

/** Words have long runs of letters, while a random value keeps switching between upper case, lower case and digits. */
function isRandom(value: string): boolean {
  const runs = value.match(/[A-Z]?[a-z]+|[A-Z]+|\d+/g) ?? [];
  const length = runs.join('').length;
  if (length < 8 || new Set(value).size < 5) return false;
  const inWords = runs.filter(
    (run) => run.length > 2 && /^[A-Z]?[a-z]*[aeiouy][a-z]*$|^[A-Z]*[AEIOU][A-Z]*$/.test(run),
  );
  if (/^[\da-f-]{24,}$/i.test(value)) return /\d/.test(value) && /[a-f]/i.test(value);
  return runs.length > 2 && length / runs.length < (length < 20 ? 3.1 : 3.6) && inWords.join('').length < length * 0.7;
}

function isRealToken(value: string): boolean {
  if (value.startsWith('eyJ')) {
    const claims = Buffer.from(value.split('.')[1] ?? '', 'base64url').toString();
    if (/John Doe|1234567890|example|"anon"|demo|test/i.test(claims) || !/\.[\w-]{20,}$/.test(value)) return false;
    return !(Number(/"exp": ?(\d+)/.exec(claims)?.[1]) * 1000 < Date.now());
  }
  if (STAND_IN.test(value)) return false;
  if (/^A[KS]IA/.test(value)) return new Set(value.slice(4)).size > 3;
  // A vendor's prefix is made of words, so only the rest has to look random.
  return isRandom(value.replace(/^(?:[a-z]+\d{0,2}[_.-])+|^\d+:/, ''));
}

/** The span stops where a shell word would. In a file, the value goes on to its closing quote or the next space. */
function wholeValue(text: string, { start, end }: SecretSpan): { value: string; isQuoted: boolean } {
  const quote = /["']/.exec(text.charAt(start - 1))?.[0];
  const rest = text.slice(start, start + LONGEST_VALUE);
  const value = rest.split(quote ? new RegExp(`\\\\?${quote}|[\\r\\n]`) : /[\s"'`;,\\]|&\w+=|<\//, 1)[0];
  return { value: value || text.slice(start, end), isQuoted: quote !== undefined };
}

/** A password that a person chose looks like any other word, so it counts only where settings are kept. */
function isChosenPassword(value: string): boolean {
  return value.length >= 7 && /[a-z]/i.test(value) && /\d/.test(value) && !/^[a-z\d]+(?:[-_/.][a-z\d]+)+$/i.test(value);
}

/** Whether the value alone shows that it is prose, a placeholder, a reference, a hash, a public key or made up. */
function isNoSecret(value: string): boolean {
  if (/[^!-~]/.test(value) || [STAND_IN, COMPUTED, HASH_OR_VERSION].some((pattern) => pattern.test(value))) return true;
  return value.startsWith('eyJ') || /^(?:pk_|phc_|ssh-)/.test(value) || (value.length < 32 && MADE_UP_WORD.test(value));
}

function realValue(text: string, span: SecretSpan, path: string): string | undefined {
  const { kind, confidence, start, end } = span;
  const found = text.slice(start, end);
  const isSettings = ENVIRONMENT_FILE.test(path) && !/example|sample|template|dist/.test(path) && !CODE_FILE.test(path);
  const isSample = !isSettings && SAMPLE_FILE.test(path);
  // Tests sign their own tokens.
  if (isSample && found.startsWith('eyJ')) return undefined;
  if (kind === 'token' || kind === 'webhook') return isRealToken(found) ? found : undefined;
  if (kind === 'private-key')
    return found.length >= 40 && new Set(found).size > 8 && isKeyBody(text, start) ? found : undefined;

  const { value, isQuoted } = kind === 'url-password' ? { value: found, isQuoted: true } : wholeValue(text, span);
  if (isNoSecret(value)) return undefined;
  const before = text.slice(Math.max(0, start - 140), start);
  const name = kind === 'labelled' ? (/(?<![\w-])([\w-]+)[^\w-]*$/.exec(before)?.[1] ?? '') : '';
  if (PUBLIC_NAME.test(name) || PUBLISHED.test(before)) return undefined;
  // In code, a value without quotes is an expression.
  if (CODE_FILE.test(path) && kind === 'labelled' && !isQuoted && !/\w=$/.test(before)) return undefined;

  if (isSample && (/cookie/i.test(before.slice(-40)) || /^[ -~]+$/.test(Buffer.from(value, 'base64').toString())))
    return undefined;
  if (isRandom(value)) {
    // A bare `key` is mostly that of a map or a cache, and tests make up their passwords.
    if (confidence === 'low')
      return !isSample && (/.key$/i.test(name) || /(?:KEY|AUTH)$/.test(name)) && value.length >= 24 ? value : undefined;
    return !isSample || (value.length >= 12 && /[A-Z]/.test(value) && /[a-z]/.test(value) && /\d/.test(value))
      ? value
      : undefined;
  }
  if (isSample || confidence === 'low' || !isChosenPassword(value)) return undefined;
  const isRemote = /^@(?!127\.|0\.0|[\w.-]*(?:example|local|test))[\w-]+\.[\w.-]+/.test(text.slice(end, end + 200));
  return (kind === 'url-password' ? isRemote : isSettings) ? value : undefined;
}

/** Whether the text follows a key's header or an earlier line of it. Code that parses keys has the header, but no body. */
function isKeyBody(text: string, start: number): boolean {
  return /(?:-----|[\w+/]{40}|DEK-Info:.*|Version:.*)(?:\\+[rn]?|[\s"'`+,.])*$/.test(
    text.slice(Math.max(0, start - 120), start),
  );
}

/**
 * Those of `findSecrets` that are worth stopping a call for: no placeholder, hash, reference or made-up password.
 * Redaction can afford to hide too much, and a rule cannot. `path` is the file's, within its project.
 */
export function realSecrets(text: string, path: string, spans: SecretSpan[] = findSecrets(text)): RealSecret[] {
  const secrets = new Map<number, RealSecret>();
  for (const span of spans) {
    const value = secrets.has(span.start) ? undefined : realValue(text, span, path);
    if (value) secrets.set(span.start, { value, start: span.start, what: WHAT[span.kind] });
  }
  return [...secrets.values()];
}
