import type { Entry } from './entry.ts';
import { resultOf } from './meaning.ts';
import type { Outcome } from './request.ts';
import type { Sighting } from './ticket.ts';

/** Closing the terminal ends the hook first, which looks like an answer, and the session a moment later. */
const HANG_UP_TO_SESSION_END = 3000;

const SESSION_ENDED: Outcome = { kind: 'withdrawn', why: 'session-ended' };

/** What a later event shows about a request: a new outcome, that the old one stands, or nothing. */
export function inferFrom(sighting: Sighting, entry: Entry): Outcome | 'stands' | undefined {
  const { request, terms, outcome, endedAt = 0 } = entry;
  if (request.origin.sessionId !== sighting.sessionId) return undefined;
  switch (sighting.kind) {
    case 'session-end': {
      const justHungUp =
        outcome?.kind === 'keyboard' && outcome.ran === undefined && Date.now() - endedAt < HANG_UP_TO_SESSION_END;
      return !outcome || justHungUp ? SESSION_ENDED : 'stands';
    }
    case 'calls-done': {
      if (terms.stage !== 'dialog' || !sighting.toolUseIds.includes(terms.subject?.toolUseId ?? '')) return undefined;
      const known = outcome ? resultOf(outcome, terms) : 'terminal';
      const isNews = sighting.ran ? known !== 'allowed' : known === 'terminal';
      return isNews ? { kind: 'keyboard', ran: sighting.ran } : 'stands';
    }
    default: {
      // These hooks run in the background, so they can arrive after a request of the turn that they began.
      const isEarlier =
        request.createdAt < sighting.time && (!sighting.promptId || sighting.promptId !== terms.promptId);
      if (!isEarlier || terms.stage === 'gate' || request.origin.agentType) return undefined;
      if (outcome) return 'stands';
      const isSuperseded = terms.stage === 'idle' && sighting.kind === 'stop';
      return isSuperseded ? { kind: 'withdrawn', why: 'superseded' } : { kind: 'keyboard' };
    }
  }
}

/** How a request ends when its hook goes away. At a dialog, that is how Claude Code treats a No or an Esc. */
export function inferFromHangUp({ terms }: Entry): Outcome {
  if (terms.stage === 'idle') return SESSION_ENDED;
  return terms.terminal === 'showing' ? { kind: 'keyboard' } : { kind: 'withdrawn', why: 'interrupted' };
}
