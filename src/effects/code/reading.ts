/** What afk makes of a piece of code in another language. */
export interface CodeReading {
  /**
   * `plain`: it only computes, prints and opens the files listed here. `acts`: it starts programs, uses the network,
   * deletes or evaluates text. `unclear`: neither could be shown.
   */
  nature: 'plain' | 'unclear' | 'acts';
  /** It is unclear, but none of its names speaks of a change, a service or a secret. */
  staysLocal?: boolean;
  reads?: string[];
  writes?: string[];
  /** The environment variables that it reads. An empty name stands for all of them. */
  variables?: string[];
}

export interface MaskedCode {
  /** The code without comments, and with `"N"` in place of each string, where N indexes `strings`. */
  code: string;
  strings: string[];
}

/** The text of an expression that is one string, or a name that is only ever given one string. */
export function constantOf(expression: string, { code, strings }: MaskedCode): string | undefined {
  const literal = /^"(\d+)"$/.exec(expression.trim());
  if (literal) return strings[Number(literal[1])];
  const name = /^[A-Za-z_]\w*$/.exec(expression.trim())?.[0];
  if (!name) return undefined;
  const bindings = [
    `\\b${name}\\s*[-+/:]?=(?![=>])`,
    `(?:^|[;\\n])[\\w \\t,]{0,80}\\b${name}[ \\t]*,[\\w \\t,]{0,80}=`,
    `\\bfor\\b[\\w\\s,([]{0,80}\\b${name}\\b[\\w\\s,)\\]]{0,80}\\b(?:in|of)\\b`,
    `\\b(?:def|lambda|function)\\b[^:{\\n]{0,80}\\b${name}\\b|\\bas\\s+${name}\\b|\\b${name}\\b[\\w\\s,)]{0,80}=>`,
  ];
  const assigned = new RegExp(`\\b${name}\\s*=\\s*(?:(?:pathlib\\.)?Path\\()?"(\\d+)"\\)?[ \\t]*(?:[;\\n]|$)`).exec(
    code,
  );
  const once = assigned && code.match(new RegExp(bindings.join('|'), 'g'))?.length === 1;
  return once ? strings[Number(assigned[1])] : undefined;
}

/** Loading a module runs it, so one from outside the project or with such a name is not just being looked at. */
export function mayActOnLoad(module: string): boolean {
  return /^\/|deploy|publish|release|migrat|seed|reset|scripts?[./]/i.test(module) && !module.endsWith('.json');
}

/** When a file is opened by a name that afk cannot work out, any string that could be a path may be that name. */
export function possiblePaths({ strings }: MaskedCode): string[] {
  return strings.filter((text) => /^[\w.~/*-]{3,200}$/.test(text) && /[./]/.test(text));
}

/** A project's settings object holds what its environment does, so `settings.SECRET_KEY` counts as that variable. */
export function settingsRead(code: string): string[] {
  return [...code.matchAll(/\.(\w+)\b(?!\s*\()/g)].flatMap(([, name = '']) =>
    /secret|passw|token$|_?key$|_ur[il]$/i.test(name) ? name.toUpperCase() : [],
  );
}
