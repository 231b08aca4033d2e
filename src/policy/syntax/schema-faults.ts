import type * as z from 'zod';
import { didYouMean } from '../../text/did-you-mean.ts';
import { type Fault, type KeyPath, MOST_FAULTS } from './diagnostic.ts';
import { policyJsonSchema } from './schema.ts';

const TYPE_NAMES: Record<string, string> = {
  string: 'text',
  array: 'a list',
  object: 'a set of keys',
  record: 'a set of keys',
  boolean: '`true` or `false`',
  number: 'a number',
  int: 'a whole number',
};

interface JsonSchema {
  properties?: Record<string, JsonSchema>;
  additionalProperties?: JsonSchema | boolean;
  items?: JsonSchema;
  anyOf?: JsonSchema[];
}

/** Zod's issues, in the policy author's terms. */
export function faultsOf(issues: readonly z.core.$ZodIssue[], data: unknown, parent: KeyPath = []): Fault[] {
  return issues.slice(0, MOST_FAULTS).flatMap((issue): Fault[] => {
    const path = [...parent, ...issue.path];
    const value = path.reduce<unknown>((inner, step) => (inner ? Object(inner)[step] : undefined), data);
    const key = path.findLast((step) => typeof step === 'string');
    const name = key ? `${typeof path.at(-1) === 'number' ? 'an entry of ' : ''}\`${key}\`` : 'a policy';
    const fault = (message: string, help?: string): Fault[] => [{ code: 'bad-value', path, message, help }];

    if (issue.code === 'unrecognized_keys')
      return issue.keys.slice(0, MOST_FAULTS).map((unknown) => unknownKey(path, unknown));
    if (issue.code === 'invalid_union' && issue.errors.length > 0) {
      // The unions are "one, or a list of them": the value's shape tells which was meant.
      const fitting = issue.errors.find(([first]) => first?.code !== 'invalid_type' || first.path.length > 0);
      return faultsOf((Array.isArray(value) ? issue.errors.at(-1) : (fitting ?? issue.errors[0])) ?? [], data, path);
    }
    if (issue.code === 'invalid_value' && key === 'version') {
      return fault(`version \`${value}\` is not one that this afk reads`, 'write `version: 1`, or upgrade afk');
    }
    const choices = issue.code === 'invalid_value' ? issue.values.map(String) : [];
    const oneOf = choices.length > 0 ? `use one of ${choices.join(', ')}` : undefined;
    if (value === undefined) return fault(`${name} is missing`, oneOf);
    if (value === null) return fault(`${name} has no value`, oneOf ?? 'put a lone `~` or a leading `#` in quotes');
    if (oneOf) {
      const close = didYouMean(String(value), choices);
      return fault(
        `${name} cannot be \`${JSON.stringify(value).replaceAll('"', '')}\``,
        close ? `did you mean \`${close}\`?` : oneOf,
      );
    }
    if (issue.code === 'invalid_type') {
      return fault(`${name} must be ${TYPE_NAMES[issue.expected] ?? issue.expected}`, typeHelp(issue.expected, key));
    }
    const isPredicate = /^(is|must) /.test(issue.message);
    return fault(
      `${name}${isPredicate ? '' : ':'} ${issue.message}`,
      issue.code === 'custom' ? issue.params?.help : undefined,
    );
  });
}

function typeHelp(expected: string, key: string | undefined): string | undefined {
  if (key === 'approvers') return 'use numeric Telegram user ids, without quotes: `[111]` or `{ Ann: 111 }`';
  if (key === 'observe') return 'for a trial that ends, write `observe: { until: 2030-01-31 }`';
  if (key === 'env') return 'write it like `env: { AWS_PROFILE: prod }`';
  if (expected === 'array') return 'start each entry with `- `';
  return expected === 'string' ? 'put it in quotes if it holds `: ` or starts with `{` or `[`' : undefined;
}

function unknownKey(path: KeyPath, key: string): Fault {
  const known = keysAt(path);
  const close = didYouMean(key, known);
  const help = close ? `did you mean \`${close}\`?` : `the keys here are ${known.join(', ')}`;
  return { code: 'unknown-key', path: [...path, key], atKey: true, message: `unknown key \`${key}\``, help };
}

let root: JsonSchema | undefined;

function keysAt(path: KeyPath): string[] {
  const alternatives = (schema: JsonSchema | boolean | undefined): JsonSchema[] =>
    typeof schema === 'object' ? [schema, ...(schema.anyOf?.flatMap(alternatives) ?? [])] : [];
  root ??= policyJsonSchema();
  let schemas = [root];
  for (const step of path) {
    schemas = schemas.flatMap(({ items, properties, additionalProperties }) =>
      alternatives(typeof step === 'string' ? (properties?.[step] ?? additionalProperties) : items),
    );
  }
  return [...new Set(schemas.flatMap(({ properties }) => Object.keys(properties ?? {})))];
}
