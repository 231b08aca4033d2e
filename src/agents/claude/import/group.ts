import type { Addition } from '../../../analysis/team-policy.ts';
import type { RuleAction } from '../../../core/verdict.ts';
import { ruleEntry } from '../../../policy/learn/rule-yaml.ts';
import type { MatcherSpec } from '../../../policy/syntax/schema.ts';
import { addToGroup } from '../../../text/add-to-group.ts';

/** A program with this many patterns gets a rule of its own. */
const FEWEST_FOR_OWN_RULE = 3;

const TOPICS = { command: 'commands', read: 'reads', write: 'writes', domain: 'domains', tool: 'tools' } as const;
const KEYS = Object.keys(TOPICS) as (keyof typeof TOPICS)[];
const PREFIXES: Record<RuleAction, string> = { deny: 'deny', 'ask-remote': 'ask', allow: 'allow' };
const TOO_BROAD = 'allow-too-broad';

export interface Piece {
  action: RuleAction;
  spec: MatcherSpec;
  tooBroad: boolean;
}

/** The id that a rule for the piece's program alone would have, such as `allow-git`. */
function programRuleId({ action, spec }: Piece): string | undefined {
  const program = /^[a-z][\w-]*(?= |$)/i.exec(spec.command?.[0] ?? '')?.[0];
  return program && `${PREFIXES[action]}-${program.toLowerCase()}`;
}

/** The id of the rule for all pieces of this kind, such as `deny-reads`. */
function topicRuleId({ action, spec }: Piece): string {
  const topic = spec.input ? `${spec.tool?.[0]?.toLowerCase()}-input` : TOPICS[KEYS.find((key) => spec[key]) ?? 'tool'];
  return `${PREFIXES[action]}-${topic}`;
}

/** Orders ids by action and then by name, with the rule for what is too broad last. */
function sortKey(id: string): string {
  const rank = Object.values(PREFIXES).findIndex((prefix) => id.startsWith(prefix));
  return `${rank}${id === TOO_BROAD ? '~' : id}`;
}

/** One rule that holds the patterns of all its members. */
function additionOf(id: string, members: Piece[]): Addition {
  const [first] = members;
  const [field] = Object.keys(first?.spec.input ?? {});
  const sorted = (pick: (spec: MatcherSpec) => string[] | undefined): string[] | undefined => {
    const values = new Set(members.flatMap(({ spec }) => pick(spec) ?? []));
    // `dotnet build *` says `dotnet build` too.
    return values.size > 0 ? [...values].filter((value) => !values.has(`${value} *`) || field).sort() : undefined;
  };
  const lists = Object.fromEntries(KEYS.map((key) => [key, sorted((spec) => spec[key])]));
  const input = field ? { [field]: sorted((spec) => spec.input?.[field]) ?? [] } : undefined;
  return { id, entry: ruleEntry({ action: first?.action, ...lists, input }), provisional: first?.tooBroad };
}

/** Denies first, then asks, then allows; each by program or by kind, with sorted lists. */
export function groupPieces(pieces: Piece[]): Addition[] {
  const sizes = new Map<string, number>();
  for (const piece of pieces) {
    const id = programRuleId(piece);
    if (id && !piece.tooBroad) sizes.set(id, (sizes.get(id) ?? 0) + 1);
  }
  const idOf = (piece: Piece): string => {
    if (piece.tooBroad) return TOO_BROAD;
    const id = programRuleId(piece);
    return id && (sizes.get(id) ?? 0) >= FEWEST_FOR_OWN_RULE ? id : topicRuleId(piece);
  };

  const groups = new Map<string, Piece[]>();
  for (const piece of pieces) addToGroup(groups, idOf(piece), piece);
  return [...groups]
    .sort(([a], [b]) => (sortKey(a) < sortKey(b) ? -1 : 1))
    .map(([id, members]) => additionOf(id, members));
}
