import { hasNameCue, isSecretUnder } from './names.ts';

/** A secret in a JSON value, with the name of the field that holds it. */
export interface SecretField {
  name: string;
  value: string;
}

const NAMING_FIELD =
  /^(?:key|name|header|field|variable|var|label|id|k|(?:parameter|option|secret|env|variable)_?(?:key|name))$/i;
const VALUE_FIELD = /^(?:values?|val|v|text|content|data|body|(?:parameter|string|secret|new)_?value)$/i;

/** The scheme of an `Authorization` header is no secret. */
export function withoutScheme(value: string): string {
  return value.replace(/^(?:basic|bearer|token|digest|bot|apikey|negotiate) +/i, '');
}

/** Whether a value of this object or array is a secret, by its own key or by the name that stands beside it. */
export function secretTest(node: object): (key: string, value: unknown) => boolean {
  const mayName = (value: unknown): boolean => typeof value === 'string' && value.length <= 200 && hasNameCue(value);
  if (!Object.entries(node).flat().some(mayName)) return () => false;
  const beside = Array.isArray(node)
    ? node
        .slice(0, node.length === 2 ? 1 : 0)
        .filter((name) => /^[A-Z][\w-]*$|^(?:authorization|x-[\w-]+|password)$/.test(name))
    : Object.entries(node).flatMap(([key, name]) => (NAMING_FIELD.test(key) ? [name] : []));
  const names = beside.filter((name): name is string => typeof name === 'string' && name.length <= 200);
  return (key, value) => {
    if (typeof value !== 'string' && typeof value !== 'number') return false;
    // `key` names the entry unless it has a prefix of its own, as `api_key` has.
    const own =
      key.toLowerCase() === 'key' && /^[A-Z][A-Z\d]*(?:_[A-Z\d]+)+$/.test(`${value}`) ? [] : [key.slice(-200)];
    const isPaired = Array.isArray(node) ? key === '1' : VALUE_FIELD.test(key);
    return [...own, ...(isPaired ? names : [])].some((name) => isSecretUnder(name, withoutScheme(`${value}`)));
  };
}

export interface JsonLeaves {
  secrets: SecretField[];
  /** The other strings, which may hold secrets of their own. */
  texts: string[];
  /** Lists of strings, which may be a program's arguments. */
  lists: string[][];
}

/** Sorts the leaves of a JSON value, however deep. */
export function readFields(json: object): JsonLeaves {
  const fields: JsonLeaves = { secrets: [], texts: [], lists: [] };
  const nodes: [name: string, node: object][] = [['', json]];
  for (const [name, node] of nodes) {
    const isSecret = secretTest(node);
    const isList = Array.isArray(node);
    const { command, args } = node as Record<string, unknown>;
    for (const list of [node, Array.isArray(args) && [command, ...args]]) {
      if (Array.isArray(list) && list.every((item) => typeof item === 'string')) fields.lists.push(list);
    }
    for (const [key, value] of Object.entries(node)) {
      // `passwords: [x]`, `secrets: {A: x}` and `password: {value: x}` take the name from above.
      const inherits = hasNameCue(name) && (isList || VALUE_FIELD.test(key) || /^secrets$/i.test(name));
      const [, variable = '', assigned = ''] =
        (isList && /^env/i.test(name) && typeof value === 'string' && /^(\w+)=(.+)$/s.exec(value)) || [];
      if (isSecretUnder(variable, assigned)) fields.secrets.push({ name: variable, value: assigned });
      else if (typeof value === 'object' && value !== null) nodes.push([isList ? name : key, value]);
      else if (isSecret(key, value) || (inherits && typeof value === 'string' && isSecretUnder(name, value))) {
        fields.secrets.push({ name: isList ? name : key, value: withoutScheme(`${value}`) });
      } else if (typeof value === 'string') fields.texts.push(value);
    }
  }
  return fields;
}

/** The secret fields of a text that is JSON. */
export function secretFieldsIn(text: string): SecretField[] {
  if (!/^\s*[[{]/.test(text)) return [];
  try {
    return readFields(JSON.parse(text.replaceAll('\0', '\\u0000'))).secrets;
  } catch (error) {
    if (error instanceof SyntaxError) return [];
    throw error;
  }
}
