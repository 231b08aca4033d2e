import { deny, prompt, type Reply } from '../agents/claude/answer.ts';
import { type HookEvent, parsePayload } from '../agents/claude/payload.ts';
import { scrubText } from '../secrets/scrub.ts';
import { messageOf } from '../user-error.ts';
import { gate } from './gate.ts';
import { type Host, hasTerminal, isRunner } from './host.ts';

/** For a payload that cannot be read. It may be a tool call, so it blocks. */
export function refusal(error: unknown): Reply {
  return { note: `afk: ${messageOf(error)}`, interrupts: true };
}

function failure(event: HookEvent, host: Host, error: unknown): Reply {
  const cause = scrubText(messageOf(error), 500);
  const reason = `could not check this call: ${cause}`;
  if (event.name === 'PreToolUse') return (hasTerminal(host) ? prompt : deny)(event.name, reason);
  // The runner's dialog would stay open for ever.
  if (event.name === 'PermissionRequest' && isRunner(host)) return deny(event.name, reason);
  return { note: `afk: ${cause}` };
}

/** Answers any hook event, whichever way it arrived. Never rejects: Claude Code lets a call through after a crash. */
export async function handleHook(payload: string, host: Host): Promise<Reply> {
  let event: HookEvent;
  try {
    event = parsePayload(payload);
  } catch (error) {
    // On other events, exit code 2 would swallow a prompt or start a turn.
    const isOtherEvent = payload.includes('"hook_event_name"') && !payload.includes('PreToolUse');
    return { ...refusal(error), interrupts: !isOtherEvent };
  }
  try {
    if (event.name === 'PreToolUse') return await gate(event, host);
    if (event.name === 'other') return { note: `afk: ignored the event \`${event.actual}\`, which it does not handle` };
    return await (await import('./relay.ts')).relay(event, host);
  } catch (error) {
    return failure(event, host, error);
  }
}
