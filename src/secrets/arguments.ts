import { withoutScheme } from './fields.ts';
import { PROMPTING_PROGRAMS } from './find-secrets.ts';
import { isHarmless, isSecretUnder, nameConfidence } from './names.ts';

/** The secret in a command's word `index` runs from `start` to the word's end. */
export interface SecretArgument {
  index: number;
  start: number;
}

/**
 * Options that take a secret though their names do not say so, after the word that brings them into play.
 * `before` matches what the value holds before the secret. A value that it does not match holds none.
 */
const OPTIONS: [after: string, option: string, before?: RegExp][] = [
  ['curl|https?|xh', '-[a-zA-Z]{0,5}?[uU]|-a|--(?:proxy-)?user|--auth', /^[^:]*:(?=.)|^(?=\w{8,}:$)/s],
  ['curl', '--oauth2-bearer'],
  ['curl', '-b|--cookie', /^[^=]*=/],
  ['lftp|smbclient', '-[uU]|--user', /^[^,%]*[,%]/],
  ['redis-cli|valkey-cli|keydb-cli', '-a|[Aa][Uu][Tt][Hh]$|requirepass$'],
  ['mysqladmin', 'password$'],
  ['vault', 'login$', /^(?!-|\w+=)/],
  ['sqlplus', '\\w+/'],
  ['mongo(?:sh|dump|restore|export|import)?|login|sshpass|7za?', '-p'],
  ['sqlcmd|bcp|zip|unzip|mosquitto_[ps]ub|ipmitool', '-P'],
  ['ldap(?:search|add|modify|delete|whoami|passwd)|add-(?:generic|internet)-password', '-w'],
  ['ssh-keygen', '-[NP]'],
  ['openssl', '-[kK]$'],
  ['openssl', '-pass(?:in|out|word)?$', /^pass:/],
  ['secrets?|put-parameter', '-b|--body|--value'],
  ['secret', '--from-literal', /^[^=]*=/],
];

/** Words after which the next one is a secret. */
const LEADS =
  /(?:ConvertTo-SecureString(?: -String)?|rabbitmqctl (?:add_user|change_password) \S+|-cli .*\bauth \S+)$/i;

/** These take the password only in the same word as `-p`. */
const MYSQL = '(?:mysql|mariadb)[\\w-]{0,12}';

/** Parts of the programs' names above, in lower case, for those that no secret's name would give away. */
export const PROGRAM_CUES =
  'curl,http ,https ,xh ,lftp,smbclient,-cli,mysql,mariadb,vault,sqlplus,mongo,login,7z,sqlcmd,bcp,zip,mosquitto,ipmitool,ldap,openssl,put-parameter,sudo ,rabbitmqctl,securestring,env add'.split(
    ',',
  );

export function programOf(word: string): string {
  return word.slice(Math.max(word.lastIndexOf('/'), word.lastIndexOf('\\')) + 1).replace(/\.exe$/i, '');
}

/** Where the secret starts in `NAME=value`, `--name=value`, `--env=NAME=value` or `Header: value`. */
export function labelledValueAt(word: string): number | undefined {
  const [assigned = '', name = ''] =
    /^(?:--?[\w-]{1,40}=(?=[\w.-]{1,100}=[^=])|\$env:)?([\w./:@[\]-]{1,200})=/.exec(word) ?? [];
  if (isSecretUnder(name, word.slice(assigned.length)) && !name.includes('://')) return assigned.length;
  const [labelled = '', header = ''] =
    /^(?:--header=|-H)?([\w-]{1,100}):(?: +|(?<=^(?:X-[\w-]+|Authorization):))/i.exec(word) ?? [];
  const rest = withoutScheme(word.slice(labelled.length));
  const value = /cookie$/i.test(header) ? rest.slice(rest.indexOf('=') + 1) : rest;
  // A sentence such as `auth: fix the form` is no header.
  const isHeader = /-|cookie$|authorization$/i.test(header) || !/\s/.test(value);
  return isHeader && isSecretUnder(header, value) ? word.length - value.length : undefined;
}

let compiled: { after: RegExp; option: RegExp; before?: RegExp }[] | undefined;

/** The secrets that options and subcommands take. A program counts wherever it stands, so wrappers need no list. */
export function secretArguments(words: string[]): SecretArgument[] {
  compiled ??= OPTIONS.map(([after, option, before]) => ({
    after: new RegExp(`^(?:${after})$`),
    option: new RegExp(`^(?:${option})`),
    before,
  }));
  const found: SecretArgument[] = [];
  const active = new Set<(typeof compiled)[number]>();
  const [mysql, prompting] = [new RegExp(`^${MYSQL}$`), new RegExp(`^${PROMPTING_PROGRAMS}$`)];
  let [isMysql, prompts, sets, storesSecrets] = [false, false, false, false];
  for (const [index, word] of words.entries()) {
    const next = words[index + 1] ?? '';
    for (const { option, before = /^/ } of active) {
      const name = option.exec(word)?.[0];
      if (!name || (name.startsWith('--') && /^[^=]/.test(word.slice(name.length)))) continue;
      const [at, start] = name === word ? [index + 1, 0] : [index, name.length + Number(word[name.length] === '=')];
      const value = words[at]?.slice(start) ?? '';
      const lead = before.exec(value)?.[0];
      if (lead !== undefined && !isHarmless(value)) found.push({ index: at, start: start + lead.length });
    }
    if (isMysql && /^-p(?!(?:rint[0f]?|rune|ath|erm)$)./s.test(word)) found.push({ index, start: 2 });
    // `--token x`, and `npm config set _authToken x`.
    const isLabel = /^-[\w-]{3,60}$/.test(word)
      ? !prompts && !word.startsWith('--with-')
      : sets && /^[\w./:@-]+$/.test(word);
    const takesSecret = isLabel && !/^-|^pass:/.test(next) && !/^(?:secrets?|auth|key|token)$/.test(word);
    if (takesSecret && (isSecretUnder(word, next) || (next === '\0' && nameConfidence(word) === 'medium'))) {
      found.push({ index: index + 1, start: 0 });
    }
    if (storesSecrets && sets && /^\w+=./s.test(word)) found.push({ index, start: word.indexOf('=') + 1 });
    const lead = words.slice(Math.max(0, index - 6), index + 1).map((each) => each.slice(0, 100));
    if (!next.startsWith('-') && LEADS.test(lead.join(' '))) found.push({ index: index + 1, start: 0 });
    if (word === 'htpasswd' && /^-\w*b/.test(next)) found.push({ index: words.length - 1, start: 0 });

    const program = programOf(word);
    // What sshpass starts has a `-p` of its own.
    if (/^(?:ssh|scp|sftp|rsync)$/.test(program)) active.clear();
    for (const row of compiled) if (row.after.test(program)) active.add(row);
    isMysql ||= mysql.test(program);
    prompts ||= prompting.test(program);
    sets ||= /^(?:setx?|--arg|setenv|config|\w+:set)$/.test(word);
    storesSecrets ||= /^secrets?$/.test(word);
  }
  return found;
}

/** Whether what the command reads from its input is a secret. */
export function readsSecret(words: string[]): boolean {
  return /--(?:password-stdin|with-token|passphrase-fd)|\b(?:ch)?passwd\b(?<!\/passwd)|^sudo (?:-\w+ )*-\w*S|\b(?:secrets? (?:set|put|create|versions add)|env add)\b/.test(
    words.join(' '),
  );
}
