/** The plugin that `afk install` writes. It hands each event to `command`, and decides nothing itself. */
export function pluginText(command: string): string {
  return `// Written by \`afk install --agent opencode\`. It asks afk about each tool call.
import { spawn } from 'node:child_process';

const COMMAND = ${JSON.stringify(command)};

export const Afk = async ({ client, directory }) => {
  // The user's plugin and the project's may both load. The first one serves the folder.
  const serving = (globalThis.afkPlugins ??= new Map());
  if (!serving.has(directory)) serving.set(directory, import.meta.url);
  if (serving.get(directory) !== import.meta.url) return {};

  const [parents, lastWords, calls, prompts] = [new Map(), new Map(), new Map(), new Map()];
  const rootOf = (id) => (parents.has(id) ? rootOf(parents.get(id)) : id);
  // An instruction goes to the agent and the model of the latest turn.
  const turns = new Map();
  let servers = [];

  // Anything but a clean answer is a deny.
  const ask = (event, id, fields, signal) =>
    new Promise((resolve) => {
      const hook = spawn('/bin/sh', ['-c', COMMAND], { cwd: directory, signal });
      let [output, errors] = ['', ''];
      const fail = () => resolve({ decision: 'deny', failed: true, reason: errors || 'afk could not check this call.' });
      hook.stdout.setEncoding('utf8').on('data', (text) => (output += text));
      hook.stderr.setEncoding('utf8').on('data', (text) => {
        errors += text;
        client.tui.showToast({ body: { message: text.trim(), variant: 'warning', duration: 30000 } }).catch(() => {});
      });
      hook.on('error', fail).on('close', (code) => {
        try {
          code === 0 ? resolve(JSON.parse(output || '{}')) : fail();
        } catch {
          fail();
        }
      });
      const session = { sessionID: rootOf(id), subagentID: parents.has(id) ? id : undefined, directory };
      hook.stdin.on('error', () => {}).end(JSON.stringify({ event, ...session, servers, ...fields }));
    });

  const events = {
    async 'session.created'({ info }) {
      if (info.parentID) parents.set(info.id, info.parentID);
      else await ask('session.created', info.id);
    },
    'message.part.updated'({ part }) {
      if (part.type === 'text' && part.time?.end) lastWords.set(part.sessionID, part.text);
    },
    async 'permission.asked'({ id, sessionID, permission, tool }) {
      const call = calls.get(sessionID + tool?.callID)?.call;
      if (!call) return;
      const waiting = new AbortController();
      prompts.set(id, { callID: call.callID, waiting });
      const { decision, failed } = await ask('permission.asked', sessionID, { ...call, permission }, waiting.signal);
      if (!decision || failed || !prompts.delete(id)) return;
      const body = { response: decision === 'allow' ? 'once' : 'reject' };
      await client.postSessionIdPermissionsPermissionId({ path: { id: sessionID, permissionID: id }, body });
    },
    async 'permission.replied'({ sessionID, requestID, reply }) {
      const prompt = prompts.get(requestID);
      if (!prompts.delete(requestID)) return;
      await ask('permission.replied', sessionID, { callID: prompt.callID, reply });
      prompt.waiting.abort();
    },
    async 'session.idle'({ sessionID }) {
      // A call that still waits was interrupted.
      for (const [key, { waiting }] of calls) if (key.startsWith(sessionID) && calls.delete(key)) waiting.abort();
      const text = lastWords.get(sessionID);
      lastWords.delete(sessionID);
      if (parents.has(sessionID)) return;
      const { prompt } = await ask('session.idle', sessionID, { text });
      if (!prompt) return;
      const body = { ...turns.get(sessionID), parts: [{ type: 'text', text: prompt }] };
      await client.session.promptAsync({ path: { id: sessionID }, body });
    },
  };

  return {
    async config({ mcp }) {
      servers = Object.keys(mcp ?? {});
    },
    async 'chat.message'({ sessionID, agent, model }, { parts }) {
      if (parents.has(sessionID)) return;
      turns.set(sessionID, { agent, model });
      await ask('chat.message', sessionID, { text: parts.find(({ type }) => type === 'text')?.text });
    },
    async 'tool.execute.before'({ tool, sessionID, callID }, { args }) {
      const entry = { call: { tool, callID, args }, waiting: new AbortController() };
      calls.set(sessionID + callID, entry);
      const answer = await ask('tool.execute.before', sessionID, entry.call, entry.waiting.signal);
      const { decision, reason, context, endsTurn } = answer;
      if (endsTurn) client.session.abort({ path: { id: rootOf(sessionID) } }).catch(() => {});
      if (decision === 'deny') throw new Error([reason, context].filter(Boolean).join('\\n\\n'));
      entry.context = context;
    },
    async 'tool.execute.after'({ sessionID, callID }, result) {
      const context = calls.get(sessionID + callID)?.context;
      calls.delete(sessionID + callID);
      if (context && result?.content) result.content.push({ type: 'text', text: context });
      else if (context && result) result.output += '\\n\\n' + context;
    },
    async event({ event }) {
      events[event.type]?.(event.properties)?.catch(() => {});
    },
  };
};
`;
}
