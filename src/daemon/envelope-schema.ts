import * as z from 'zod/mini';
import { UserError } from '../user-error.ts';
import type { Envelope } from './protocol.ts';

// A message that is not whole is refused at the door: stored, it would break every later `afk pending`.

const text = z.string();
const number = z.number();
const someText = z.optional(text);
const verdict = z.enum(['allow', 'deny', 'ask-remote', 'pass']);
const scope = z.enum(['exact', 'pattern', 'session']);
const call = z.object({ tool: text, input: z.record(text, z.unknown()) });
const origin = z.object({
  sessionId: text,
  agentType: someText,
  root: text,
  startDir: text,
  cwd: text,
  branch: someText,
  task: someText,
});

function kind<const Name extends string, Shape extends z.core.$ZodLooseShape>(
  name: Name,
  shape: Shape,
): z.ZodMiniObject<Shape & { kind: z.ZodMiniLiteral<Name> }> {
  return z.strictObject({ ...shape, kind: z.literal(name) });
}

const rule = z.object({
  id: text,
  action: z.enum(['allow', 'deny', 'ask-remote']),
  layer: z.enum(['guard', 'managed', 'user', 'project', 'local', 'claude', 'session']),
  file: text,
  line: number,
  preset: z.boolean(),
  reason: someText,
});

const timing = { origin, createdAt: number, deadline: number, onTimeout: z.enum(['deny', 'wait', 'ask', 'allow']) };
const option = z.object({ label: text, description: someText });
const draft = z.discriminatedUnion('kind', [
  kind('call', {
    ...timing,
    call,
    asks: z.array(z.object({ part: text, reason: text, rule: z.optional(rule) })),
    approvers: z.optional(z.array(number)),
    approversTrusted: z.optional(z.boolean()),
    canHandBack: z.boolean(),
    learning: z.union([z.object({ refused: text }), z.object({ rules: z.partialRecord(scope, text) })]),
  }),
  kind('question', {
    ...timing,
    questions: z.array(
      z.object({ question: text, header: someText, options: z.array(option), multiSelect: z.boolean() }),
    ),
  }),
  kind('plan', { ...timing, plan: text }),
  kind('follow-up', { ...timing, after: z.enum(['start', 'stop']), message: someText }),
]);

const ticket = z.object({
  key: text,
  draft,
  subject: z.optional(
    z.object({ auditId: text, toolUseId: someText, digest: text, verdict, permissionMode: someText }),
  ),
  promptId: someText,
  stage: z.enum(['gate', 'dialog', 'idle']),
  terminal: z.enum(['showing', 'later', 'none']),
  pinned: z.boolean(),
  holdFor: z.optional(number),
  cutoff: number,
});

const sighting = z.discriminatedUnion('kind', [
  kind('calls-done', { sessionId: text, toolUseIds: z.array(text), ran: z.boolean(), time: number }),
  kind('prompt', { sessionId: text, time: number, promptId: someText }),
  kind('stop', { sessionId: text, time: number }),
  kind('session-end', { sessionId: text }),
]);

const notice = z.discriminatedUnion('kind', [
  kind('call', { origin, call, verdict, reason: text }),
  kind('start', { origin }),
  kind('stop', { origin, message: someText }),
  kind('failure', { origin, error: text, message: someText }),
]);

const answer = z.discriminatedUnion('kind', [
  kind('approve', { acceptEdits: z.optional(z.boolean()) }),
  kind('deny', { guidance: someText }),
  kind('hand-back', {}),
  kind('allow-all', { scope }),
  kind('choices', { answers: z.record(text, text) }),
  kind('instruction', { text }),
]);

const envelope = z.object({
  env: z.optional(z.record(text, someText)),
  message: z.discriminatedUnion('op', [
    z.object({ op: z.enum(['status', 'pending']) }),
    z.object({ op: z.literal('stop'), handOver: z.optional(z.boolean()) }),
    z.object({ op: z.literal('ask'), ticket }),
    z.object({ op: z.literal('saw'), sighting }),
    z.object({ op: z.literal('notify'), notice }),
    z.object({ op: z.literal('mode-changed'), scope: z.object({ session: someText, project: someText }) }),
    z.object({ op: z.literal('answer'), id: text, answer, name: text }),
    z.object({ op: z.literal('telegram'), message: z.unknown() }),
  ]),
});

export function parseEnvelope(value: unknown): Envelope {
  const parsed = envelope.safeParse(value);
  if (parsed.success) return parsed.data;
  throw new UserError(`the daemon does not understand \`${parsed.error.issues[0]?.path.join('.') || 'this'}\``);
}
