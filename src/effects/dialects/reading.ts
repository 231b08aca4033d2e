/** What afk makes of a piece of code in another language. */
export interface CodeReading {
  /**
   * `plain`: it only computes, prints and opens the files listed here. `acts`: it starts programs, uses the network,
   * deletes or evaluates text. `unclear`: neither could be shown.
   */
  nature: 'plain' | 'unclear' | 'acts';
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

/** Whether `word` is in a list of words parted by single spaces. Unlike a set, the list costs nothing until it is used. */
export function isAmong(word: string, list: string): boolean {
  return ` ${list} `.includes(` ${word} `);
}

/** The text of an expression that is one string, or a name that is only ever given one string. */
export function constantOf(expression: string, { code, strings }: MaskedCode): string | undefined {
  const literal = /^"(\d+)"$/.exec(expression.trim());
  if (literal) return strings[Number(literal[1])];
  const name = /^[A-Za-z_]\w*$/.exec(expression.trim())?.[0];
  if (!name) return undefined;
  const bindings = new RegExp(
    `\\b${name}\\s*(?:[-+/:]?=(?!=|>)|,[\\w\\s,]{0,80}=(?!=))|\\b(?:for|as|def|lambda|function)\\b[^:=\\n]{0,80}\\b${name}\\b(?=[^:\\n]{0,80}\\b(?:in|of)\\b|[\\w\\s,]{0,80}\\)?\\s*[:{])`,
    'g',
  );
  const assigned = new RegExp(`\\b${name}\\s*=\\s*(?:(?:pathlib\\.)?Path\\()?"(\\d+)"\\)?[ \\t]*(?:[;\\n]|$)`).exec(
    code,
  );
  const others = (code.match(bindings) ?? []).filter((binding) => !/^\w+\s*,.*encoding\s*=$/.test(binding));
  return assigned && others.length === 1 ? strings[Number(assigned[1])] : undefined;
}

/** When a file is opened by a name that afk cannot work out, any string that could be a path may be that name. */
export function possiblePaths({ strings }: MaskedCode): string[] {
  return strings.filter((text) => /^[\w.~/*-]{3,200}$/.test(text) && /[./]/.test(text));
}
