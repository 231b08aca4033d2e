import { UNKNOWN } from '../../core/effect.ts';

/** What afk makes of a piece of code in another language. */
export interface CodeReading {
  /**
   * `plain`: it only computes, prints and opens the files listed here. `acts`: it starts programs, uses the network,
   * deletes or evaluates text. `unclear`: neither could be shown.
   */
  nature: 'plain' | 'unclear' | 'acts';
  /** It is unclear, but none of its names speaks of a change, a service or a secret. */
  staysLocal?: boolean;
  /** Paths that it hands to a call that afk does not know. It only stays local if they are in the project or `/tmp`. */
  handedOn?: string[];
  reads?: string[];
  writes?: string[];
  /** The addresses that it gets. */
  fetches?: string[];
  /** A program that it starts, with its arguments. `nature` leaves that out, so it must be judged too. */
  command?: string[];
  /** The environment variables that it reads. An empty name stands for all of them. */
  variables?: string[];
}

export interface MaskedCode {
  /** The code without comments, and with `"N"` in place of each string, where N indexes `strings`. */
  code: string;
  strings: string[];
}

const ESCAPES: Record<string, string> = { '\\': '\\', "'": "'", '"': '"', n: '\n', t: '\t' };

/** The text of a string literal. It is unknown if it has any but the plainest escapes. */
export function unescaped(literal: string): string {
  const text = literal.replace(/\\([\s\S])/g, (_, character: string) => ESCAPES[character] ?? UNKNOWN);
  return text.includes(UNKNOWN) && literal.includes('\\') ? UNKNOWN : text;
}

const ELEMENT = '(?:"\\d+"|Path\\("\\d+"\\))';
const LIST = `[[(]\\s*(?:${ELEMENT}\\s*,\\s*)*${ELEMENT}[\\s,]*[\\])]`;

/** A list of strings whose only use is one loop is put into that loop. */
export function withListsInLoops(code: string): string {
  const [assignment, name, list] =
    new RegExp(`(?<=(?:^|[;\\n]) ?(?:const )?)(\\w+) ?= ?(${LIST})(?=[;\\n])`).exec(code) ?? [];
  if (!assignment || code.split(new RegExp(`\\b${name}\\b`)).length !== 3) return code;
  return code.replace(
    new RegExp(`(?<=\\bfor \\w+ in )${name}(?= ?:)|(?<=\\((?:const|let) \\w+ of )${name}(?=\\))`),
    list ?? '',
  );
}

/** The text of an expression that can only be one string. */
export function constantOf(expression: string, masked: MaskedCode): string | undefined {
  const [first = UNKNOWN, ...others] = valuesOf(expression, masked);
  return others.length === 0 && first !== UNKNOWN ? first : undefined;
}

/**
 * Every text that an expression may have: a string, or a name that is only ever given strings, by assignment, by a
 * loop over a list, as the first parameter of a function, or as the `Path` of such a name. Anything else is unknown.
 */
function valuesOf(expression: string, masked: MaskedCode, followsPath = true): string[] {
  const { code, strings } = masked;
  const textsIn = (part: string): string[] =>
    [...part.matchAll(/"(\d+)"/g)].map(([, index]) => strings[Number(index)] ?? UNKNOWN);
  const name = expression.trim();
  if (/^"\d+"$/.test(name)) return textsIn(name);
  if (!/^[A-Za-z_]\w*$/.test(name)) return [UNKNOWN];

  const values: string[] = [];
  const assigned = `\\b${name}\\s*=\\s*(?:(?:pathlib\\.)?Path\\()?"\\d+"\\)?[ \\t]*(?=[;\\n]|$)`;
  const looped = `\\bfor ?(?:(?<= )${name} in ${LIST} ?:|\\((?:const|let) ${name} of ${LIST}\\))`;
  const sources = new Set<string>();
  const rest = code
    .replace(
      new RegExp(`\\b${name} ?= ?(?:pathlib\\.)?Path\\((\\w+)\\)(?= ?(?:[;\\n]|$))`, 'g'),
      (_, source: string) => {
        sources.add(source);
        return ';';
      },
    )
    .replace(new RegExp(`${assigned}|${looped}`, 'g'), (binding) => {
      values.push(...textsIn(binding));
      return ';';
    })
    .replace(
      new RegExp(`(?<=^|\\n)(?<!@.{0,200}\\n)(?:def|function) (\\w+)\\(${name}(?=[,)])`, 'g'),
      (_, helper: string) => {
        const uses = [
          ...code.matchAll(new RegExp(`(?<!def |function )\\b${helper}\\b(?:\\(\\s*("\\d+")\\s*[,)])?`, 'g')),
        ];
        values.push(...uses.flatMap(([, first]) => (first ? textsIn(first) : UNKNOWN)));
        return 'def (';
      },
    );
  for (const source of sources)
    values.push(...(followsPath && sources.size <= 4 ? valuesOf(source, masked, false) : [UNKNOWN]));
  const otherBindings = [
    `\\b${name}\\s*(?:[-+/:%*]|\\|\\||&&|\\?\\?)?=(?![=>])`,
    `(?:^|[;\\n])[\\w \\t,]{0,80}\\b${name}[ \\t]*,[\\w \\t,]{0,80}=`,
    `(?:^|[;\\n]|const|let|var) ?[([{][\\w ,]{0,80}\\b${name}\\b[\\w ,]{0,80}[)\\]}] ?=(?![=>])`,
    `\\bdef \\w+\\([^)]{0,300}\\b${name}\\b|(?:^|[;\\n]) ?${name} ?:[^\\n=]{1,80}=`,
    `\\bfor\\b[\\w\\s,([]{0,80}\\b${name}\\b[\\w\\s,)\\]]{0,80}\\b(?:in|of)\\b`,
    `\\b(?:def|lambda|function)\\b[^:{\\n]{0,80}\\b${name}\\b|\\bas\\s+${name}\\b|\\b${name}\\b[\\w\\s,)]{0,80}=>`,
  ];
  const isKnown = values.length > 0 && !new RegExp(otherBindings.join('|')).test(rest);
  return isKnown ? [...new Set(values)] : [UNKNOWN];
}

/** The files that some expressions may name. A name that is used many times is worked out once. */
export function filesNamed(expressions: string[], masked: MaskedCode): string[] {
  return [...new Set(expressions.map((each) => each.trim()))].flatMap((each) => valuesOf(each, masked));
}

/** An address on this machine, which is all that inline code may fetch without a question. */
export function isLocalUrl(text: string | undefined): text is string {
  return /^https?:\/\/(?:localhost|127\.0\.0\.1)(?::\d+)?(?:\/[\w./?=&%-]*)?$/.test(text ?? '');
}

/** Loading a module runs it, so one from outside the project or with such a name is not just being looked at. */
export function mayActOnLoad(module: string): boolean {
  return /^\/|deploy|publish|release|migrat|seed|reset|scripts?[./]/i.test(module) && !module.endsWith('.json');
}

/** When a file is opened by a name that afk cannot work out, any string that could be a path may be that name. */
export function possiblePaths({ code, strings }: MaskedCode): string[] {
  const usesHome =
    /\bhome(?:dir)?\(|\.HOME\b/.test(code) || strings.some((text) => /^(?:HOME|USERPROFILE|~)$/.test(text));
  // `join(home, '.aws', 'credentials')` spells its path in pieces.
  const inHome = (usesHome ? strings : []).flatMap((text, index) =>
    /^\/?\.\w/.test(text) ? [`~/${text}`, `~/${text}/${strings[index + 1] ?? ''}`] : [],
  );
  return [...strings, ...inHome].filter((text) => /^(?=.*[./])[\w.~/*-]{3,200}$|^[a-z]:[\\/].{1,200}$/i.test(text));
}

/** A project's settings object holds what its environment does, so `settings.SECRET_KEY` counts as that variable. */
export function settingsRead(code: string, modules: string[]): string[] {
  const showsAll = /__dict__|\bvars\(|\b(?:config|settings|cfg)\.(?:items|values)\(|\bapp\.config\)/.test(code);
  if (showsAll && /config|settings|cfg/i.test(code)) return [''];
  // A value that is only compared is not shown.
  const members = code.match(/(?<=\.)\w+\b(?!\s*(?:\(|[=!]=))/g) ?? [];
  // A constant that the code does not set was imported. Other modules' constants mostly hold the names of fields.
  const importsSettings = modules.some((module) => /config|settings|secret|credential|\benv/i.test(module));
  const own = new Set(code.match(/\b[A-Z][A-Z\d_]+(?= ?=[^=])/g));
  const constants = (code.match(/(?<![\w.])[A-Z][A-Z\d_]+\b/g) ?? []).filter(
    (name) => importsSettings && !own.has(name),
  );
  return [...members, ...constants].flatMap((name) =>
    /secret|passw|token$|_?key$|_ur[il]$/i.test(name) ? name.toUpperCase() : [],
  );
}
