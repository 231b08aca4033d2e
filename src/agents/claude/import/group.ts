import type { Addition } from '../../../analysis/team-policy.ts';
import type { RuleAction } from '../../../core/verdict.ts';
import { ruleEntry } from '../../../policy/learn/rule-yaml.ts';
import type { MatcherSpec } from '../../../policy/syntax/schema.ts';

/** A program with this many patterns gets a rule of its own. */
const FEWEST_FOR_OWN_RULE = 3;

const TOPICS = { command: 'commands', read: 'reads', write: 'writes', domain: 'domains', tool: 'tools' } as const;
const PREFIXES: Record<RuleAction, string> = { deny: 'deny', 'ask-remote': 'ask', allow: 'allow' };

export interface Piece {
  action: RuleAction;
  spec: MatcherSpec;
  tooBroad: boolean;
}

function programOf({ action, spec }: Piece): string | undefined {
  const program = /^[a-z][\w-]*(?= |$)/i.exec(spec.command?.[0] ?? '')?.[0];
  return program && `${PREFIXES[action]}-${program.toLowerCase()}`;
}

/** Denies first, then asks, then allows; each by program or by kind, with sorted lists. */
export function groupPieces(pieces: Piece[]): Addition[] {
  const sizes = new Map<string | undefined, number>();
  for (const piece of pieces) if (!piece.tooBroad) sizes.set(programOf(piece), (sizes.get(programOf(piece)) ?? 0) + 1);
  const keys = Object.keys(TOPICS) as (keyof typeof TOPICS)[];
  const idOf = (piece: Piece): string => {
    const { action, spec, tooBroad } = piece;
    const program = programOf(piece);
    if (tooBroad) return 'allow-too-broad';
    if (program && (sizes.get(program) ?? 0) >= FEWEST_FOR_OWN_RULE) return program;
    const topic = spec.input
      ? `${spec.tool?.[0]?.toLowerCase()}-input`
      : TOPICS[keys.find((key) => spec[key]) ?? 'tool'];
    return `${PREFIXES[action]}-${topic}`;
  };

  const groups = new Map<string, Piece[]>();
  for (const piece of pieces) {
    const id = idOf(piece);
    if (!groups.get(id)?.push(piece)) groups.set(id, [piece]);
  }
  const rank = (id: string): string =>
    `${Object.values(PREFIXES).findIndex((prefix) => id.startsWith(prefix))}${id === 'allow-too-broad' ? '~' : id}`;
  return [...groups]
    .sort(([a], [b]) => (rank(a) < rank(b) ? -1 : 1))
    .map(([id, members]) => {
      const sorted = (pick: (spec: MatcherSpec) => string[] | undefined): string[] | undefined => {
        const values = new Set(members.flatMap(({ spec }) => pick(spec) ?? []));
        // `dotnet build *` says `dotnet build` too.
        return values.size > 0 ? [...values].filter((value) => !values.has(`${value} *`) || field).sort() : undefined;
      };
      const [field] = Object.keys(members[0]?.spec.input ?? {});
      const lists = Object.fromEntries(keys.map((key) => [key, sorted((spec) => spec[key])]));
      const input = field ? { [field]: sorted((spec) => spec.input?.[field]) ?? [] } : undefined;
      return {
        id,
        entry: ruleEntry({ action: members[0]?.action, ...lists, input }),
        provisional: members[0]?.tooBroad,
      };
    });
}
