import type { SecretField } from './fields.ts';
import type { ScriptSecrets } from './script-secrets.ts';
import { type KnownSecret, spellingsOf } from './spellings.ts';

/** Past this many in one call, a secret is hidden where it stands and by its shape, but not looked for elsewhere. */
const MOST_SECRETS = 1000;
const LONGEST_LEAD = 40;

/** Tells whether a text stands in the call other than as a secret. There it may be a command, a path or a host. */
function elsewhereTest(fields: SecretField[], searched: Map<string, ScriptSecrets>): (text: string) => boolean {
  const values = new Set(fields.map(({ value }) => value));
  const sources = [...searched]
    .filter(([source]) => !values.has(source))
    .map(([source, { secrets }]) => {
      const isSecret = new Uint8Array(source.length);
      for (const { start, end } of secrets) isSecret.fill(1, start, end);
      return { source, isSecret };
    });
  return (text) =>
    sources.some(({ source, isSecret }) => {
      for (let at = source.indexOf(text); at >= 0; at = source.indexOf(text, at + 1)) {
        if (isSecret.subarray(at, at + text.length).includes(0)) return true;
      }
      return false;
    });
}

/** Decides how far each secret of a call is looked for, so that hiding it blanks out nothing else. */
export function knownSecrets(fields: SecretField[], searched: Map<string, ScriptSecrets>): KnownSecret[] {
  const standsElsewhere = elsewhereTest(fields, searched);
  const programs = [...searched.values()].flatMap((each) => each.programs).join('\n');
  const commands = [...searched.values()].flatMap((each) => each.commands).join('\n');
  const reachOf = (value: string, spellings: string[], isExpanded: boolean): KnownSecret['reach'] => {
    const isOneWord = !/[\s;&|<>()`$]/.test(value);
    if (!spellings.some(standsElsewhere) && (isOneWord || !commands.includes(value))) {
      const isCommon = value.length < 6 || (value.length < 12 && /^[A-Za-z][a-z]*$/.test(value));
      if (!isCommon) return 'anywhere';
      return isExpanded ? 'word' : 'label';
    }
    if (!isOneWord) return 'context';
    const isDistinct =
      value.length >= 7 && /\d/.test(value) && /[a-z]/i.test(value) && !/^-|^[a-z\d_-]*[./][a-z]/.test(value);
    return isDistinct && !programs.includes(value) ? 'anywhere' : 'label';
  };

  const known = new Map<string, KnownSecret>();
  const add = (value: string, forms: string[], lead: string, isExpanded: () => boolean): void => {
    const key = JSON.stringify([value, forms, lead]);
    if (known.size === MOST_SECRETS || known.has(key) || value === '') return;
    const spellings = spellingsOf(value, ...forms.filter(Boolean));
    known.set(key, { spellings, lead, reach: reachOf(value, spellings, isExpanded()) });
  };
  for (const { name, value } of fields) {
    // A card shows a value of several lines line by line.
    const longLines = value.split('\n').filter((line) => line.length >= 16);
    add(value, longLines, name, () => false);
  }
  for (const [source, { secrets }] of searched) {
    for (const { value, variable, start, end } of secrets) {
      const lead = /[^\n;&|]*$/.exec(source.slice(Math.max(0, start - LONGEST_LEAD), start))?.[0] ?? '';
      // A reason shows a variable's value where the command has its name.
      const isExpanded = (): boolean => Boolean(variable) && new RegExp(`\\$\\{?${variable}\\b`).test(source);
      add(value, [source.slice(start, end)], lead, isExpanded);
    }
  }
  // If the same characters follow the same lead once more, only their place tells the secret from a command.
  const isAmbiguous = ({ lead, spellings }: KnownSecret): boolean =>
    [...searched.keys()].some((source) =>
      spellings.some((each) => source.indexOf(lead + each) !== source.lastIndexOf(lead + each)),
    );
  return [...known.values()].filter((secret) => secret.reach !== 'context' || !isAmbiguous(secret));
}
