import type { Call } from '../core/action.ts';
import type { Person } from '../core/person.ts';
import { redact } from '../secrets/redact.ts';
import { postMessage, takeMessages } from '../state/mailbox.ts';
import { inScope, type ModeScope, modeOf } from '../state/modes.ts';
import { atMost } from '../state/pause.ts';
import { isLive } from '../state/sessions.ts';
import { messageOf } from '../user-error.ts';
import { isAllowedBy, removeRule, saveRule } from './allow-all.ts';
import type { ChannelLink } from './channel.ts';
import { changesCard, Delivery } from './delivery.ts';
import { type AnswerResult, outcomeOf, recordAnswer, recordOutcome, summaryOf } from './outcome.ts';
import { lateNews, noteForGate } from './parking.ts';
import { approvedAtGate, parkedBefore, rejoined } from './repeats.ts';
import type { Activity, Answer, HookAnswer, Outcome, Request } from './request.ts';
import { newRequestId, RequestStore } from './store.ts';
import { dueAt, objectionTo, type RequestEvent, transition } from './transition.ts';

/** Timers stand still while a laptop sleeps, so deadlines are compared with the clock at least this often. */
const TICK = 1000;
/** How often a request that is past its deadline asks whether the channel has caught up. */
const OVERDUE_TICK = 50;
/** After a restart, how long a request waits for its hook to come back. */
const REJOIN_WITHIN = 15_000;
/** Answers that are given together wake a session once. */
const MAIL_GATHERS_FOR = 300;

type Hook = (answer: HookAnswer) => void;

/** Feeds events to the daemon's requests, and does what each change calls for: store, log, answer the hook, redraw. */
export class Approvals {
  readonly store: RequestStore;
  private readonly delivery = new Delivery((id, event) => this.apply(id, event));
  /** The hooks that wait for each request. A parked request has none, nor has any just after a restart. */
  private readonly hooks = new Map<string, Set<Hook>>();
  /** The calls behind requests that wait. They are unredacted, so they are never stored. */
  private readonly calls = new Map<string, Call>();
  private readonly saves = new Map<string, Promise<AnswerResult>>();
  private readonly mailTimers = new Map<string, NodeJS.Timeout>();
  private readonly startedAt = performance.now();
  private timer?: NodeJS.Timeout;
  private isSuspended = false;

  constructor(
    readonly home: string,
    private readonly log: (line: string) => void,
  ) {
    this.store = new RequestStore(home);
    // An earlier daemon may have died between the tap and the rule. Saving it again adds nothing twice.
    for (const request of this.store.waiting()) if (request.state.kind === 'saving') void this.save(request);
    this.schedule();
  }

  use(link: ChannelLink): void {
    const isReplaced = this.delivery.use(link);
    for (const { id, state } of this.store.all()) {
      const request = isReplaced ? this.apply(id, { kind: 'delivered' }) : this.store.get(id);
      if (request && state.kind === 'ended' && state.cardIsStale) void this.redraw(request);
      else this.show(id);
    }
  }

  /** Resolves when the request ends or is parked. `hangUp` says that the hook has gone. */
  ask(asked: Request, call: Call | undefined, hangUp: AbortSignal): Promise<HookAnswer> {
    const all = this.store.all();
    // The key is known if this hook has reconnected, or is installed twice.
    const known = all.find(({ key }) => key === asked.key);
    const approved = known ? undefined : approvedAtGate(asked, all);
    const settled = approved ? this.apply(approved.id, { kind: 'carried', key: asked.key }) : known;
    if (settled?.parkedAt !== undefined) return Promise.resolve({ kind: 'parked', id: settled.id });
    const outcome = settled && outcomeOf(settled);
    if (outcome) return Promise.resolve(outcome);

    // If a parked call now has other effects, its card no longer describes it, and a new request replaces it.
    const earlier = known ? undefined : parkedBefore(asked, all);
    const hasChanged = earlier !== undefined && earlier.subject?.effects !== asked.subject?.effects;
    if (earlier && earlier.state.kind !== 'ended' && !hasChanged)
      return Promise.resolve(this.parkRepeat(earlier, asked));
    if (earlier)
      this.follow({ kind: 'called-again', sessionId: asked.origin.sessionId, digest: asked.subject?.digest ?? '' });

    const request = known
      ? rejoined(asked, known)
      : this.withFreeId({ ...asked, replaces: hasChanged ? earlier.id : undefined });
    const { id } = request;
    this.store.put({ ...request, origin: { ...asked.origin, home: this.home } });
    this.log(`request ${id} ${known ? 'rejoined' : 'opened'}: ${asked.kind}`);
    if (call) this.calls.set(id, call);
    return this.waitForAnswer(id, asked, hangUp);
  }

  /** Adds a hook to those that wait for a stored request, and sends out its card unless it is settled at once. */
  private waitForAnswer(id: string, asked: Request, hangUp: AbortSignal): Promise<HookAnswer> {
    const hooks = this.hooks.get(id) ?? new Set();
    this.hooks.set(id, hooks);
    return new Promise((hook) => {
      hooks.add(hook);
      hangUp.addEventListener('abort', () => {
        hooks.delete(hook);
        if (hooks.size === 0 && !this.isSuspended) void this.applyAfterSave(id, { kind: 'hang-up' });
      });
      // The mode may have changed since the hook read it. A request that began at the desk is not checked again.
      if (asked.state.kind === 'open') this.apply(id, { kind: 'mode', mode: modeOf(this.home, asked.origin) });
      const isNobodyThere = this.store.waiting().some(({ state }) => state.kind === 'parked' && state.unseen);
      if (isNobodyThere) this.apply(id, { kind: 'nobody-there' });
      if (asked.kind === 'follow-up') this.deliverMail(asked.origin.sessionId);
      this.show(id);
      this.schedule();
    });
  }

  /** Once one request is parked, later ones are parked at once, until this says that a person is there again. */
  personSeen(): void {
    for (const { id } of this.store.waiting()) this.apply(id, { kind: 'person-seen' });
  }

  async answer(id: string, answer: Answer, by: Person): Promise<AnswerResult> {
    this.personSeen();
    // If the rule cannot be saved the request opens again, and then this answer counts.
    while (this.saves.has(id)) await this.saves.get(id);
    const request = this.store.get(id);
    if (!request || request.state.kind === 'held') return { status: 'unknown' };
    if (request.state.kind === 'ended') return { status: 'ended', outcome: request.state.outcome };
    const why = objectionTo(request, answer, by);
    if (why) return { status: 'refused', why };
    const next = this.apply(id, { kind: 'answer', answer, by });
    return next?.state.kind === 'saving' ? this.save(next) : { status: 'accepted' };
  }

  /** Removes the rule that Allow All saved for this request. */
  async undo(id: string, by: Person): Promise<AnswerResult> {
    const request = this.store.get(id);
    if (request?.state.kind !== 'ended') return { status: 'unknown' };
    const { ruleId, undoneBy } = request.state;
    if (!ruleId) return { status: 'refused', why: undoneBy ? `${undoneBy} has removed it` : 'it saved no rule' };
    try {
      await removeRule(request, ruleId);
    } catch (error) {
      return { status: 'refused', why: messageOf(error) };
    }
    this.apply(id, { kind: 'rule-undone', by });
    return { status: 'accepted' };
  }

  /** An idle session is woken with the text. A busy one gets it with its next call, or when its turn ends. */
  tellSession(sessionId: string, text: string): void {
    postMessage(this.home, sessionId, text);
    clearTimeout(this.mailTimers.get(sessionId));
    this.mailTimers.set(
      sessionId,
      setTimeout(() => this.deliverMail(sessionId), MAIL_GATHERS_FOR),
    );
  }

  /** Hands a session's messages to the hook of its latest follow-up, if one waits, which wakes the session. */
  private deliverMail(sessionId: string): void {
    this.mailTimers.delete(sessionId);
    const idle = this.store
      .waiting()
      .findLast(({ id, kind, origin }) => kind === 'follow-up' && origin.sessionId === sessionId && this.hooks.has(id));
    const messages = idle && !this.isSuspended ? takeMessages(this.home, sessionId) : [];
    if (idle && messages.length > 0)
      this.apply(idle.id, { kind: 'end', outcome: { kind: 'told', text: messages.join('\n\n') } });
  }

  follow(activity: Activity): void {
    if (activity.kind === 'prompt') this.personSeen();
    for (const { id, origin } of this.store.all()) {
      if (origin.sessionId === activity.sessionId) void this.applyAfterSave(id, { kind: 'activity', activity });
    }
  }

  /** Returns how many requests were withdrawn. */
  modeChanged(scope: ModeScope): number {
    this.personSeen();
    const affected = this.store.waiting().filter(({ origin }) => inScope(scope, origin));
    for (const { id, origin } of affected)
      void this.applyAfterSave(id, { kind: 'mode', mode: modeOf(this.home, origin) });
    return affected.filter(({ id }) => this.store.get(id)?.state.kind === 'ended').length;
  }

  /** Leaves waiting requests as they are, for the next daemon. */
  async suspend(): Promise<void> {
    this.isSuspended = true;
    clearTimeout(this.timer);
    await Promise.all(this.saves.values());
    // Cards are redrawn a turn after their requests change.
    await new Promise(setImmediate);
    await atMost(1000, this.delivery.allUpdated());
    this.delivery.use({});
  }

  /** The only place where a request changes. */
  apply(id: string, event: RequestEvent): Request | undefined {
    const before = this.store.get(id);
    const after = before && transition(before, event, Date.now());
    if (!before || !after || after === before) return after;

    const outcome = outcomeOf(after);
    const hasEnded = outcome !== undefined && outcome !== outcomeOf(before);
    const isNowParked = after.parkedAt !== before.parkedAt;
    // The audit line and the grant are written before the request is. A crash in between then leaves a request to be
    // answered again, and not one that has ended without them.
    const failure = hasEnded || isNowParked || event.kind === 'rule-undone' ? recordOutcome(after) : undefined;
    if (after.parkedAt !== undefined && (hasEnded || isNowParked)) this.store.attempt(() => noteForGate(after));
    this.store.put(after);
    this.store.problem = failure ?? this.store.problem;

    if (hasEnded) this.onEnded(after, outcome);
    else if (isNowParked) this.onParked(id);
    const isRedrawn = hasEnded || isNowParked || changesCard(event, before, after);
    // The redraw waits a turn, so that the hook is answered first. By then the state may have changed again.
    if (isRedrawn) setImmediate(() => void this.redraw({ ...after, state: this.store.get(id)?.state ?? after.state }));
    if (before.state.kind === 'held') this.show(id);
    return after;
  }

  private answerHooks(id: string, answer: HookAnswer): void {
    for (const hook of this.hooks.get(id) ?? []) hook(answer);
    this.hooks.delete(id);
  }

  private onEnded(request: Request, outcome: Outcome): void {
    const { id, origin, parkedAt } = request;
    this.answerHooks(id, outcome);
    this.calls.delete(id);
    this.log(`request ${id} ended: ${summaryOf(outcome)}`);
    const news = parkedAt !== undefined && lateNews(request, outcome);
    if (!news) return;
    this.store.attempt(() => this.tellSession(origin.sessionId, redact(news)));
    if (!isLive(this.home, origin.sessionId)) this.apply(id, { kind: 'session', session: 'ended' });
  }

  /** Nobody has answered this one, so nobody will answer the others that wait beside it. */
  private onParked(id: string): void {
    this.answerHooks(id, { kind: 'parked', id });
    this.log(`request ${id} parked`);
    if (this.store.get(id)?.wasRefused) return;
    for (const other of this.store.waiting()) this.apply(other.id, { kind: 'nobody-there' });
  }

  /** A repeat of a parked call gets no card of its own. It is logged as parked under the earlier request. */
  private parkRepeat({ id }: Request, { subject }: Request): HookAnswer {
    const summary = `it repeats the parked request ${id}`;
    if (subject) recordAnswer(this.home, subject.auditId, { result: 'parked', how: 'repeated', waitedMs: 0, summary });
    return { kind: 'parked', id };
  }

  /** A request that is saving its rule ignores events, so these wait for it. */
  private async applyAfterSave(id: string, event: RequestEvent): Promise<void> {
    while (this.saves.has(id)) await this.saves.get(id);
    this.apply(id, event);
  }

  /** Sends a card only if its whole text is at hand. After a restart, that may have to come from the hook again. */
  private show(id: string): void {
    const request = this.store.get(id);
    const isWhole = this.hooks.has(id) || (request?.state.kind === 'parked' && !request.isAbridged);
    if (request && isWhole) this.delivery.show(request);
  }

  private async redraw(request: Request): Promise<void> {
    const isDrawn = await this.delivery.update(request);
    const isStillSo = request.state.kind === 'ended' && this.store.get(request.id)?.state === request.state;
    if (isDrawn && isStillSo) this.apply(request.id, { kind: 'card-closed' });
  }

  /** Saves the rule, and only then approves. If it cannot be saved, the request keeps waiting. */
  private save(request: Request): Promise<AnswerResult> {
    const { id } = request;
    const saving = saveRule(request).then(
      async ({ id: ruleId, yaml }): Promise<AnswerResult> => {
        this.saves.delete(id);
        this.apply(id, { kind: 'rule-saved', ruleId, yaml });
        await this.releaseAllowedBy(ruleId);
        return { status: 'accepted', learned: yaml };
      },
      (error): AnswerResult => {
        this.saves.delete(id);
        this.apply(id, { kind: 'rule-not-saved' });
        return { status: 'refused', why: messageOf(error) };
      },
    );
    this.saves.set(id, saving);
    return saving;
  }

  /** Ends the other waiting calls that a new rule allows. */
  private async releaseAllowedBy(rule: string): Promise<void> {
    for (const [id, call] of this.calls) {
      const request = this.store.get(id);
      if (request && (await isAllowedBy(rule, request, call))) {
        this.apply(id, { kind: 'end', outcome: { kind: 'released', rule } });
      }
    }
  }

  private withFreeId(request: Request): Request {
    return this.store.get(request.id) ? this.withFreeId({ ...request, id: newRequestId() }) : request;
  }

  private schedule(): void {
    clearTimeout(this.timer);
    const waits = this.store.waiting().map((request) => dueAt(request) - Date.now());
    if (waits.length === 0 || this.isSuspended) return;
    this.timer = setTimeout(
      () => this.tick(),
      Math.min(TICK, ...waits.map((wait) => (wait > 0 ? wait : OVERDUE_TICK))),
    );
  }

  private tick(): void {
    const rejoinIsOver = performance.now() - this.startedAt > REJOIN_WITHIN;
    for (const request of this.store.waiting()) {
      if (rejoinIsOver && !this.hooks.has(request.id)) this.apply(request.id, { kind: 'hang-up' });
      if (Date.now() >= dueAt(request))
        this.apply(request.id, { kind: 'tick', report: this.delivery.reportOn(request) });
      this.delivery.giveUpIfUnreachable(request);
    }
    this.schedule();
  }
}
