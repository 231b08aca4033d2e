import type { MatcherSpec } from '../syntax/schema.ts';

export interface Refusal {
  refused: string;
}

/** What an allow has to say to let one effect through. */
export interface Grant extends Omit<MatcherSpec, 'flags' | 'regex' | 'match'> {
  except?: MatcherSpec[];
  overrides?: string[];
  expires?: string;
}

/** What grants let through, in words for the person who chooses among them. */
export function coverageOf(grants: Grant[]): string {
  return [...new Set(grants.flatMap(phrasesOf))].join(', and ');
}

function phrasesOf({ command = [], read = [], write = [], delete: deleted = [], ...grant }: Grant): string[] {
  const ofPath = (verb: string) => (path: string) =>
    `${verb} ${grant.recursive || /(?<!\\)\*$/.test(path) ? 'anything in this folder' : 'this file'}`;
  const toolInput = grant.input ? `this ${Object.keys(grant.input).join(' and ')}` : 'any input';
  return [
    ...command.map((pattern) => `this command ${pattern.endsWith(' *') ? 'with any arguments' : 'word for word'}`),
    ...read.map(ofPath('reading')),
    ...write.map(ofPath('any change to')),
    ...deleted.map(ofPath('deleting')),
    ...(grant.domain ? ['any address on this host'] : []),
    ...(grant.tool ? [`this tool with ${grant.exact_input ? 'exactly this input' : toolInput}`] : []),
  ];
}

/** Joins the grants that have the same modifiers. Others stay apart, since a rule's modifiers hold for all its matchers. */
export function mergeGrants(grants: Grant[]): Grant[] {
  const merged = new Map<string, Grant>();
  for (const grant of grants) {
    const terms = JSON.stringify([grant.overrides, grant.recursive, grant.input, grant.exact_input, grant.except]);
    const rule = merged.get(terms);
    if (!rule) {
      merged.set(terms, { ...grant });
      continue;
    }
    for (const key of ['command', 'read', 'write', 'delete', 'domain', 'tool'] as const) {
      if (grant[key]) rule[key] = [...(rule[key] ?? []), ...grant[key]];
    }
  }
  return [...merged.values()];
}
