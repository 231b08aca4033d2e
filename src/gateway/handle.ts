import type { Agent, AgentEvent, Reply, Result, Transport } from '../agents/agent.ts';
import { scrubText } from '../secrets/scrub.ts';
import { messageOf } from '../user-error.ts';
import { gate } from './gate.ts';

/** When afk cannot work, a call is asked about or denied. */
function failure({ kind, abilities, isRun }: AgentEvent, error: unknown): Result {
  const cause = scrubText(messageOf(error), 500);
  const reason = `could not check this call: ${cause}`;
  if (kind === 'call') return { kind: abilities.terminal && abilities.ask ? 'ask' : 'deny', reason };
  // The runner's dialog would stay open for ever.
  return kind === 'dialog' && isRun ? { kind: 'deny', reason } : { kind: 'failed', cause };
}

/** Answers any event of any agent, whichever way it arrived. Never rejects: agents let a call through after a crash. */
export async function handleHook(agent: Agent, payload: string, transport: Transport): Promise<Reply> {
  let event: AgentEvent | undefined;
  try {
    event = agent.parse(payload, transport);
  } catch (error) {
    return agent.refuse(payload, messageOf(error), transport);
  }
  if (!event) return {};
  try {
    const result = event.kind === 'call' ? await gate(event) : await (await import('./relay.ts')).relay(event);
    return await agent.reply(event, result);
  } catch (error) {
    return agent.reply(event, failure(event, error));
  }
}
