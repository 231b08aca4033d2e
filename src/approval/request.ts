import * as z from 'zod/mini';

// The shapes of a request and of what happens to it. The daemon checks every message against them, since one that is
// not whole would, once stored, break every later `afk pending`. Other files import only the types.

const text = z.string();
const someText = z.optional(text);
/** Epoch milliseconds. */
const time = z.number();
const flag = z.optional(z.boolean());
const verdict = z.enum(['allow', 'deny', 'ask-remote', 'pass']);
const scope = z.enum(['exact', 'pattern', 'session', 'hour']);

function kind<const Name extends string, Shape extends z.core.$ZodLooseShape>(
  name: Name,
  shape: Shape,
): z.ZodMiniObject<Shape & { kind: z.ZodMiniLiteral<Name> }> {
  return z.strictObject({ ...shape, kind: z.literal(name) });
}

/** The session that a request or notice comes from, with what a person needs to recognise it. */
const origin = z.object({
  agent: text,
  sessionId: text,
  home: text,
  startDir: text,
  configDir: someText,
  cwd: text,
  permissionMode: someText,
  subagent: someText,
  pid: z.optional(z.number()),
  root: text,
  branch: someText,
  /** What the agent was working on: the user's latest prompt. */
  task: someText,
});

const person = z.object({ via: text, id: z.optional(z.number()), name: text });
const chosen = z.object({ picked: z.array(z.number()), text: someText });

export const answerSchema = z.discriminatedUnion('kind', [
  /** For a call or a plan. */
  kind('approve', { acceptEdits: flag }),
  kind('deny', { guidance: someText }),
  /** Leaves a question to the terminal, and lets a finished session stop. */
  kind('hand-back', {}),
  kind('allow-all', { scope }),
  /** One for each question, in order. */
  kind('choices', { chosen: z.array(chosen) }),
  kind('instruction', { text }),
]);

const outcome = z.discriminatedUnion('kind', [
  /** `learned` is the rule that Allow All saved, as YAML. */
  kind('answered', { answer: answerSchema, by: person, learned: someText }),
  /** `action` is what was really done: an `allow` that may have lost a tap becomes `deny`, with a `note`. */
  kind('timed-out', { action: z.enum(['deny', 'ask', 'allow']), note: someText }),
  /** A rule learned from another request covers this one. */
  kind('released', { rule: text }),
  /** A follow-up takes the messages that were waiting for its session. */
  kind('told', { text }),
  kind('keyboard', { ran: flag }),
  kind('withdrawn', { why: z.enum(['switched-off', 'session-ended', 'superseded', 'interrupted']) }),
  kind('undeliverable', { why: text }),
]);

/** How far a person has come on a card that takes several steps. */
const progress = z.object({
  /** The card shows the rules that Allow All offers. */
  choosingRule: flag,
  /** A reply that began with a yes and went on. The card asks which was meant. */
  reply: someText,
  /** The questions that are answered, and the options ticked so far in the next. */
  chosen: z.optional(z.array(chosen)),
  ticked: z.optional(z.array(z.number())),
});

const state = z.discriminatedUnion('kind', [
  /** The terminal has it alone: until the given time (`away_after`), or for good. */
  kind('held', { until: z.optional(time) }),
  /** Any channel may answer. Its timeout counts from `since`. */
  kind('open', { since: time, progress }),
  /** The agent has gone on without it, and any channel may still answer. */
  kind('parked', {
    since: time,
    progress,
    /** Nobody has shown up since it was parked. */
    unseen: flag,
    /** It was parked from a dialog, which the keyboard may have answered first. */
    uncertain: flag,
  }),
  /** Allow All has won, and its rule is being written. */
  kind('saving', { since: time, scope, by: person }),
  kind('ended', {
    outcome,
    at: time,
    /** The keyboard may have answered otherwise, which only a later event can show. */
    uncertain: flag,
    cardIsStale: flag,
    /** The rule that Allow All saved, and who took it back. */
    ruleId: someText,
    undoneBy: someText,
    /** It was answered late, and its session is no longer running, unless the person has had it resumed. */
    session: z.optional(z.enum(['ended', 'resumed'])),
    /** The key of the dialog that this approval also answered. */
    carriedTo: someText,
  }),
]);

const common = {
  /** Random, and short enough to type. */
  id: text,
  /** The same for a hook that reconnects, and for the twin of a hook that is installed twice. */
  key: text,
  origin,
  /** The id of the prompt that began its turn. */
  turn: someText,
  /** The call that it is about. A follow-up has none. */
  subject: z.optional(
    z.object({
      auditId: text,
      callId: someText,
      /** A hash of the whole call, so that an approval can never pass to a different one. */
      digest: text,
      /** A hash of what the card says that the call would do. */
      effects: text,
      verdict,
      /** The files under the guard that it changes. Approving it accepts that any rules it takes out stop applying. */
      guarded: z.array(text),
    }),
  ),
  /** The hook waits before the call (`gate`), beside the agent's own prompt (`dialog`), or between turns (`idle`). */
  stage: z.enum(['gate', 'dialog', 'idle']),
  /** Whether there is a terminal, and if so whether it shows the question now or only once the hook gives it up. */
  terminal: z.enum(['showing', 'later', 'none']),
  /** The request is asked in every mode, so `afk off` does not withdraw it. */
  pinned: z.boolean(),
  createdAt: time,
  deadline: time,
  onTimeout: z.enum(['deny', 'park', 'wait', 'ask', 'allow']),
  /** When the hook has to answer, whatever the deadline. */
  cutoff: time,
  parkedAt: z.optional(time),
  /** The agent refused the call itself. It is parked at once, so it is no sign that the person is absent. */
  wasRefused: flag,
  /** The id of an earlier request for the same call, whose effects have changed since. */
  replaces: someText,
  /** Some of its texts were too long to store whole. */
  isAbridged: flag,
  state,
  /** When its card went out, and what the channel needs to find it again after a restart. */
  delivery: z.optional(z.object({ at: time, receipt: z.record(text, z.union([text, z.number()])) })),
};

/** The whole of a call, as a person should see it. */
const preview = z.object({
  /** Completes "Claude wants to". */
  verb: text,
  /** Paths or URLs. */
  targets: z.array(text),
  body: z.optional(z.object({ text, language: z.enum(['bash', 'powershell', 'diff']) })),
  /** Every other field of the input, as `name: value`. */
  fields: z.array(text),
});

/** One part of a call that needs a person. `part` is empty if it is the whole call. */
const ask = z.object({
  part: text,
  reason: text,
  rule: z.optional(z.object({ id: text, file: text, line: z.number(), preset: z.boolean() })),
});

const byScope = z.partialRecord(scope, text);
const option = z.object({ label: text, description: someText });

export const requestSchema = z.discriminatedUnion('kind', [
  kind('call', {
    ...common,
    /** As the audit log has it. */
    call: z.object({ tool: text, input: z.record(text, z.unknown()) }),
    /** The call on one line. */
    summary: text,
    preview,
    /** What the hook found out that the call's own words do not say, the weightiest first. */
    facts: z.optional(z.array(text)),
    asks: z.array(ask),
    /** Only these ids may allow it, and the terminal cannot. */
    approvers: z.optional(z.array(z.number())),
    approverNames: z.optional(z.record(z.string(), text)),
    /** Unless true, `approvers` comes from an untrusted repository: it keeps others out, and lets nobody new in. */
    approversTrusted: flag,
    learning: z.union([z.object({ refused: text }), z.object({ rules: byScope, covers: byScope })]),
  }),
  kind('question', {
    ...common,
    questions: z.array(
      z.object({ question: text, header: someText, options: z.array(option), multiSelect: z.boolean() }),
    ),
  }),
  kind('plan', { ...common, plan: text }),
  /** A session that has started or finished a turn, and takes an instruction. */
  kind('follow-up', { ...common, after: z.enum(['start', 'stop']), message: someText, error: someText }),
]);

/** What a session did next, which shows what became of its requests. */
export const activitySchema = z.discriminatedUnion('kind', [
  /** `time` is when the calls began to run or were refused. */
  kind('calls-done', { sessionId: text, callIds: z.array(text), ran: z.boolean(), time }),
  /** After these two, no dialog from before `time` is still open. */
  kind('prompt', { sessionId: text, time, turn: someText }),
  kind('turn-end', { sessionId: text, time }),
  kind('session-end', { sessionId: text }),
  /** A call that is parked was made again, and is settled without its card. */
  kind('called-again', { sessionId: text, digest: text }),
]);

/** Told to the phone, and needs no answer. Its texts are redacted. */
export const noticeSchema = z.discriminatedUnion('kind', [
  kind('call', { origin, summary: text, verdict, reason: text }),
  kind('start', { origin }),
  /** It ended without being asked to, or sits at a dialog that no hook can answer. */
  kind('died', { origin }),
  kind('stuck', { origin }),
  /** The session has done all that it can while requests of its are parked. */
  kind('summary', { origin }),
  kind('stop', { origin, message: someText }),
  kind('failure', { origin, error: text, message: someText }),
]);

/** Something that waits for a person, or did. It is plain JSON, and the hook has redacted what the agent wrote in it. */
export type Request = z.infer<typeof requestSchema>;
export type RequestOf<Kind extends Request['kind']> = Extract<Request, { kind: Kind }>;
export type StateOf<Kind extends Request['state']['kind']> = Extract<Request['state'], { kind: Kind }>;
export type Origin = z.infer<typeof origin>;
export type Preview = z.infer<typeof preview>;
export type Ask = z.infer<typeof ask>;
export type CardProgress = z.infer<typeof progress>;
export type Answer = z.infer<typeof answerSchema>;
export type Outcome = z.infer<typeof outcome>;
/** What a waiting hook is told: how its request ended, or that it is parked under this id. */
export type HookAnswer = Outcome | { kind: 'parked'; id: string };
export type Receipt = NonNullable<Request['delivery']>['receipt'];
export type Activity = z.infer<typeof activitySchema>;
export type Notice = z.infer<typeof noticeSchema>;
