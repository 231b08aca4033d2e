import { optionalText } from '../../text/json.ts';
import type { Agent, AgentEvent, Transport } from '../agent.ts';
import { baseEvent, INSTALLED_WAIT, loginShell, parseFields, required, unhandled } from '../payload.ts';
import { clientProcess } from '../translate/client-process.ts';
import { folderOf, opencodeCall } from './tools.ts';

// OpenCode has no command hooks. The payloads come from afk's own plugin (plugin.ts), which also reads the replies.

function parse(payload: string, transport: Transport): AgentEvent | undefined {
  const fields = parseFields(payload);
  const name = required(fields, 'event');
  const startDir = required(fields, 'directory');
  const client = clientProcess(transport.clientPid);
  const isHeadless = client?.args.includes('run') === true;
  const terminal = client?.hasTerminal === true && !isHeadless;
  const subagentId = optionalText(fields.subagentID);
  const callId = optionalText(fields.callID);
  const session = {
    agent: 'opencode',
    sessionId: required(fields, 'sessionID'),
    startDir,
    cwd: folderOf(String(fields.tool), fields.args, startDir),
    shell: loginShell(transport.env),
    subagent: subagentId && 'subagent',
  };
  const base = baseEvent(transport, session, {
    terminal,
    ask: false,
    grant: 'dialog',
    racesDialog: terminal,
    takesContext: true,
    endsTurn: true,
    wake: terminal,
    longestWait: INSTALLED_WAIT,
  });
  switch (name) {
    case 'tool.execute.before':
    case 'permission.asked': {
      const servers = Array.isArray(fields.servers) ? fields.servers.map(String) : [];
      const call = opencodeCall(required(fields, 'tool'), fields.args, servers, session.shell);
      const event = { ...base, call, callId, subagentId };
      if (name === 'tool.execute.before') return { ...event, kind: 'call' };
      // `opencode run` refuses its own prompts at once.
      if (isHeadless) return undefined;
      // This prompt is about a call that keeps being repeated, which a rule's allow says nothing about.
      const grant = fields.permission === 'doom_loop' ? 'never' : 'dialog';
      return { ...event, kind: 'dialog', abilities: { ...base.abilities, grant } };
    }
    case 'permission.replied':
      return { ...base, kind: 'calls-done', callIds: callId ? [callId] : [], ran: fields.reply !== 'reject' };
    case 'session.created':
      return { ...base, kind: 'session-start', cause: 'new' };
    case 'chat.message':
      return { ...base, kind: 'prompt', text: optionalText(fields.text) };
    case 'session.idle':
      return { ...base, kind: 'turn-end', message: optionalText(fields.text), resumes: false };
    default:
      throw unhandled(name);
  }
}

export const opencode: Agent = {
  parse,
  reply(event, result) {
    const { kind, context } = result;
    const warning = kind === 'failed' ? result.cause : result.warning;
    const stops = kind === 'deny' || (kind === 'ask' && event.kind === 'call');
    const decision = stops ? 'deny' : kind === 'allow' ? 'allow' : undefined;
    const reason = stops ? `afk: ${result.reason}` : undefined;
    const prompt = kind === 'instruct' ? result.text : undefined;
    return {
      output: { decision, reason, prompt, context, endsTurn: stops && result.endsTurn },
      note: warning && `afk: ${warning}`,
    };
  },
  // The plugin acts on a deny only before a call.
  refuse: (_payload, cause) => ({ note: `afk: ${cause}`, interrupts: true }),
};
