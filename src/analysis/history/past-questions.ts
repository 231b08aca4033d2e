import { callOf } from '../../agents/claude/tools.ts';
import type { LoadedPolicy } from '../../policy/layers/assemble.ts';
import { generalise } from '../../policy/learn/generalise.ts';
import { withoutContents } from '../../state/audit/call-line.ts';
import type { AuditRecord } from '../../state/audit/record.ts';
import { judgePast, oncePerDistinctCall, type PolicyAt } from './judge-past.ts';
import { type HistorySource, type PastCall, readHistory } from './read-history.ts';
import { type Counted, Tally } from './tally.ts';

const MOST_PARTS = 4;

/** Calls that need all of these grants, each as JSON. */
export type Need = Counted<{ parts: string[] }>;

/** A call that asks only because no rule matches. `parts` is missing if no few grants would allow it. */
type Unmatched = Counted<{ past: PastCall; parts?: string[] }>;

export interface PastQuestions {
  questions: number;
  /** Only these can be saved, since a suggestion lifts no ask. */
  unmatched: Unmatched[];
  /** The most frequent first. */
  needs: Need[];
  /** The calls that a person denied. */
  denied: PastCall[];
}

/** Finds the calls of a history that ask, and what would allow them. */
export async function questionsIn(
  source: HistorySource,
  policy: LoadedPolicy,
  policyAt: PolicyAt,
): Promise<PastQuestions> {
  let questions = 0;
  const unmatched: Unmatched[] = [];
  const denied: PastCall[] = [];

  const examine = oncePerDistinctCall((past): { asks: boolean; own?: Unmatched } => {
    const decision = judgePast(policyAt(past.startDir), past);
    if (!decision.question || decision.question.atDesk) return { asks: decision.verdict === 'ask-remote' };
    const grants = generalise(policyAt(past.startDir), past.call, decision, 'pattern');
    const isFew = Array.isArray(grants) && grants.length <= MOST_PARTS;
    const parts = isFew ? grants.map((grant) => JSON.stringify(grant)).sort() : undefined;
    const own = { past: withoutFileContents(past), parts, count: 0 };
    unmatched.push(own);
    return { asks: true, own };
  });
  const isSettled = settledBy(policy);

  await readHistory(source, {
    denied: (past) => denied.push(past),
    logged(record) {
      if (!isSettled(record)) return false;
      if (record.verdict === 'ask-remote') questions++;
      return true;
    },
    call(past) {
      const { asks, own } = examine(past);
      if (asks) questions++;
      if (own) own.count++;
    },
  });

  const needs = new Tally<{ parts: string[] }>();
  for (const { parts, count } of unmatched) if (parts) needs.add(parts.join(), () => ({ parts }), count);
  return { questions, unmatched, needs: needs.ranked(), denied };
}

/** Tells whether rules decided a logged call, and all of them still hold. No suggestion could then change its verdict. */
function settledBy({ rules }: LoadedPolicy): (record: AuditRecord) => boolean {
  const lasting = rules.filter(({ dormant, observe, expires }) => !dormant && !observe && !expires);
  const fileOf = new Map(lasting.map(({ label }) => [label.id, label.file]));
  fileOf.set('afk.opaque', 'afk').set('afk.unknown-path', 'afk');
  return ({ rules: deciding }) => deciding.length > 0 && deciding.every(({ id, file }) => fileOf.get(id) === file);
}

/** These calls are kept until the end, and what they write could fill the memory. */
function withoutFileContents(past: PastCall): PastCall {
  const { call } = past;
  if (call.action.kind !== 'change') return past;
  return { ...past, call: callOf({ tool: call.tool, input: withoutContents(call) }) };
}
