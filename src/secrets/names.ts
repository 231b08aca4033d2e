import { remembered } from '../text/remembered.ts';

/** `high`: a secret by its very form. `medium`: its label says so. `low`: it only looks like one beside a vague label. */
export type Confidence = 'high' | 'medium' | 'low';

/** Every name that `nameConfidence` accepts holds one of these, or `_pat`. */
const NAME_CUES = ['pass', 'pw', 'secret', 'token', 'cred', 'key', 'auth', 'cookie', 'salt', 'sig', 'encrypted'];

/** A plain search, since compiling a pattern would cost every tool call more. */
export function hasNameCue(text: string): boolean {
  const lowered = text.toLowerCase();
  if (NAME_CUES.some((cue) => lowered.includes(cue))) return true;
  // The word `path` is not `pat`, and nearly every call on a file has it in the name of a field.
  return lowered.includes('_pat') && text.replaceAll('_path', ' ').toLowerCase().includes('pat');
}

const SECRET_WORD =
  /(?:passw(?:or)?ds?|passphrase|passcode|secrets?|token|credentials?|(?:api|access|secret|private|auth|account|signing|encryption|master|license)keys?)$|^(?:(?:db|ssh|require|store|key|user)?pass|authorization|masterauth|cookie)$/;
const VAGUE_WORD = /^(?:keys?|auth|creds?|pw|pwd|pat|salt|sig|signature)$/;
const SECRET_KEY_KIND = /^(?:api|access|secret|private|auth|account|signing|encryption|master|license|subscription)$/;
const PLAIN_KEY_KIND =
  /^(?:public|pub|publishable|primary|foreign|sort|partition|hash|range|cache|idempotency|object|s3|issue|project|row|host)$/;
/** After the telling word, these make the name that of something about a secret: `TOKEN_FILE`, `KEY_ID`. */
const ABOUT =
  /^(?:files?|path|dir|url|uri|endpoint|ids?|arn|names?|ref|type|kind|len|length|size|count|limit|budget|usage|ttl|expiry|expires|expiration|timeout|stdin|fd|env|var|cmd|command|helper|store|provider|method|mode|format|prefix|field|policy|enabled|required|sock|host|port|user|username|region|version|algorithm|rate|through)$/;

/** How surely a variable, field, header or option of this name holds a secret. */
export const nameConfidence = remembered((name: string): Exclude<Confidence, 'high'> | undefined => {
  if (!hasNameCue(name)) return undefined;
  // GitHub's API takes a secret under this name.
  if (/(?:^|\W)encrypted_?value$/i.test(name)) return 'low';
  const words = name
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .toLowerCase()
    .split(/[^a-z\d]+/)
    .filter(Boolean)
    .map((word) => (word === 's3' ? word : word.replace(/\d{1,9}$/, '')));
  if (/^(?:no|ask|show|use|has|is|max|min|num|next)$/.test(words[0] ?? '') && !/^NEXT_/.test(name)) return undefined;
  const last = words.findLastIndex((word) => SECRET_WORD.test(word) || VAGUE_WORD.test(word));
  const after = words.slice(last + 1);
  if (last < 0 || after.some((word) => ABOUT.test(word))) return undefined;
  const [word = '', before = ''] = [words[last], words[last - 1]];
  if (word.startsWith('key') && PLAIN_KEY_KIND.test(before)) return undefined;
  const isVariable = name === name.toUpperCase();
  if (SECRET_WORD.test(word) || (word.startsWith('key') && SECRET_KEY_KIND.test(before))) {
    return isVariable || after.every((each) => /^(?:base|value|string|prod|production|)$/.test(each))
      ? 'medium'
      : 'low';
  }
  if (word === 'pwd') return before ? 'medium' : 'low';
  return isVariable && before && /^(?:keys?|pw|pat|salt)$/.test(word) ? 'medium' : 'low';
}, 1000);

/** A path, an option, a type or a switch, which a reader needs to see. An AWS key may start with a slash. */
export function isHarmless(value: string): boolean {
  return (
    /^(?:[.~]{1,2}\/|\/(?![\w+/]{39}$)(?:[A-Za-z][a-z_.-]*(?:\/|$)|$)|[A-Z]:[\\/]|\[redacted\]|--[a-z-]+$|-[a-z]{1,3}$|\**$)/.test(
      value,
    ) || /^(?:true|false|null|none|undefined|string|str|await|new)\b[,.]?$/i.test(value)
  );
}

/** Letters and digits in a run that is no word, path or file name. */
export function looksRandom(value: string): boolean {
  return (
    value.length >= 8 && /\d/.test(value) && /[a-z]/i.test(value) && !/\s|,\w+=|\.[a-z]{1,5}$|^[a-z_-]+[/:]/.test(value)
  );
}

/** Whether `value` is a secret, given the name that it stands under. */
export function isSecretUnder(name: string, value: string): boolean {
  const confidence = nameConfidence(name);
  return confidence !== undefined && !isHarmless(value) && (confidence === 'medium' || looksRandom(value));
}
