import { spawn } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { AGENT_NAMES } from '../../src/agents/agent.ts';
import { residentEndpoint } from '../../src/daemon/resident-endpoint.ts';
import { handleHook } from '../../src/gateway/handle.ts';
import { gateway } from '../support/gateway.ts';
import { post } from '../support/resident.ts';
import { until } from '../support/sandbox.ts';
import { audit, pending } from '../support/session.ts';
import { ADAPTERS, agentOf, recorded, shellPayload, transportFor } from './recorded.ts';

const OTHERS = AGENT_NAMES.filter((name) => name !== 'claude');
const TERMINAL_UI = '{"type":"session_meta","payload":{"originator":"codex-tui"}}\n';

const send = (box, name, payload, more?) => handleHook(ADAPTERS[agentOf(name)], payload, transportFor(name, box, more));
const said = (reply) => JSON.stringify(reply.output ?? {});

/** A process whose command line stands for the client's. */
function client(...args: string[]): number {
  const child = spawn(process.execPath, ['-e', 'setInterval(() => {}, 1000)', '--', ...args]);
  onTestFinished(() => void child.kill());
  return child.pid;
}

/** A payload of Codex's terminal UI. */
function fromCodex(box, event, command) {
  const name = `codex-${event}-Bash`;
  const transcript_path = box.write('~/rollout.jsonl', TERMINAL_UI);
  return send(box, name, recorded(name, { session_id: 'one', transcript_path, tool_input: { command } }, box));
}

describe.each(OTHERS)('%s', (agent) => {
  test('hears why a call is denied, or that nobody can be asked, and the log names it', async () => {
    const { box } = await gateway('off');
    const reply = async (command) => said(await send(box, ...shellPayload(agent, command, box)));
    expect(await reply('git push --force')).toMatch(/"deny".*Use --force-with-lease/);
    expect(await reply('npm publish')).toMatch(/"deny".*has no terminal/);
    expect(await reply('npm test')).not.toMatch(/deny|ask/);
    expect((await audit(box)).map(({ client, agent, rules }) => [client, agent, rules[0].id])).toEqual(
      ['no-force', 'publish', 'checks'].map((id) => [agent, undefined, id]),
    );
  });

  test.each(['', '{"new": "shape"}'])('blocks the payload %j', async (stdin) => {
    const { box } = await gateway('off');
    const { code, stdout, stderr } = await box.afk(['hook', '--agent', agent], { stdin });
    if (agent === 'copilot') expect(JSON.parse(stdout).permissionDecision).toBe('deny');
    else expect([code, stderr]).toEqual([2, expect.stringContaining('the hook payload')]);
  });
});

test('each hook holds its own adapter and no other', () => {
  const marks = {
    '': 'UserPromptExpansion',
    '-codex': 'view_image',
    '-gemini': 'run_shell_command',
    '-copilot': 'file_text',
    '-opencode': 'patchText',
  };
  for (const [name, own] of Object.entries(marks)) {
    const bundle = readFileSync(`dist/hook${name}.cjs`, 'utf8');
    expect(Object.values(marks).filter((mark) => bundle.includes(mark))).toEqual([own]);
  }
  expect(readdirSync('src/bin/hooks')).toEqual(expect.arrayContaining(OTHERS.map((name) => `${name}.ts`)));
});

test('an unknown agent blocks', async () => {
  const { box } = await gateway('off');
  expect(await box.afk(['hook', '--agent', 'kodex'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('kodex'),
  });
});

describe('Codex', () => {
  const waiting = (box) => until(async () => (await pending(box))[0]);

  test('at the desk, a call waits for `afk approve`, even past `afk off`', async () => {
    const { box } = await gateway('off');
    const reply = fromCodex(box, 'PreToolUse', 'npm publish');
    const { id, terminal } = await waiting(box);
    expect(terminal).toBe('none');
    await box.afk(['off']);
    expect((await box.afk(['approve', id])).code).toBe(0);
    expect(said(await reply)).toBe('{}');
  });

  test('a timeout that would hand a call to the terminal denies it', async () => {
    const { box } = await gateway('on');
    expect(said(await fromCodex(box, 'PreToolUse', 'soon ask'))).toContain('"deny"');
  });

  test("a rule's allow answers the prompt for an MCP call, but not one that could lift the sandbox", async () => {
    const { box } = await gateway('off', {
      '~/.afk/afk.policy.yaml': 'rules: [{ action: allow, tool: [Bash, mcp__demo] }]',
    });
    const name = 'codex-PermissionRequest-mcp__demo__echo';
    expect(said(await send(box, name, recorded(name, {}, box)))).toContain('"behavior":"allow"');
    expect(said(await fromCodex(box, 'PermissionRequest', 'npm test'))).toBe('{}');
  });

  test('neither an approval before the call nor a timeout lifts the sandbox', async () => {
    const { box } = await gateway('on');
    const gate = fromCodex(box, 'PreToolUse', 'npm publish');
    await box.afk(['approve', (await waiting(box)).id]);
    await gate;
    const dialog = fromCodex(box, 'PermissionRequest', 'npm publish');
    const request = await waiting(box);
    expect(JSON.stringify(request)).toContain('outside its sandbox');
    await box.afk(['deny', request.id]);
    expect(said(await dialog)).toContain('"behavior":"deny"');

    void fromCodex(box, 'PermissionRequest', 'soon allow');
    expect((await waiting(box)).onTimeout).toBe('deny');
    await until(async () => (await pending(box)).length === 0);
  });
});

test.skipIf(process.platform === 'win32').each([
  ['allow', [], {}],
  [undefined, ['--deny-tool=shell(npm)'], {}],
  [undefined, [], { '~/.copilot/settings.json': { deniedUrls: ['example.com'] } }],
  ['allow', [], { '~/.copilot/settings.json': { deniedUrls: [] } }],
])('Copilot CLI gets %s with %j and %j', async (decision, args, files) => {
  const { box } = await gateway('off', files);
  const reply = await send(box, ...shellPayload('copilot', 'npm test', box), { clientPid: client(...args) });
  expect(reply.output?.permissionDecision).toBe(decision);
});

describe("through Claude Code's settings", () => {
  const hook = (box, stdin) => box.afk(['hook', '--via', 'settings'], { stdin });
  const forcePush = (box, name) => recorded(name, { tool_input: { command: 'git push --force' } }, box);

  test.each([
    ['copilot-claudeformat.PreToolUse-Bash', { permissionDecision: 'deny' }],
    ['gemini-BeforeTool-run_shell_command', { decision: 'deny' }],
    ['codex-PreToolUse-Bash', { hookSpecificOutput: { permissionDecision: 'deny' } }],
  ])('%s is answered in its own terms', async (name, output) => {
    const { box } = await gateway('off');
    expect(JSON.parse((await hook(box, forcePush(box, name))).stdout)).toMatchObject(output);
    expect((await audit(box))[0].client).toBe(agentOf(name));
  });

  test('the resident hook tells the sender too', async () => {
    const { box } = await gateway('off');
    await box.afk(['daemon', 'start']);
    const { body } = await post(
      await residentEndpoint(box.home),
      forcePush(box, 'copilot-claudeformat.PreToolUse-Bash'),
    );
    expect(JSON.parse(body).permissionDecision).toBe('deny');
  });

  test("Copilot CLI's own permission flow is left alone", async () => {
    const { box } = await gateway('off');
    expect(await hook(box, recorded('copilot-claudeformat.PermissionRequest-bash', {}, box))).toMatchObject({
      code: 0,
      stdout: '',
    });
  });

  test.skipIf(process.platform === 'win32')(
    "a call that the user's hook in Copilot CLI judges is not asked about twice",
    async () => {
      const { box } = await gateway('off');
      await box.afk(['install', '--agent', 'copilot']);
      expect(await hook(box, forcePush(box, 'copilot-claudeformat.PreToolUse-Bash'))).toMatchObject({
        code: 0,
        stdout: '',
      });
    },
  );

  test.each([
    ['preToolUse', 2],
    ['PreToolUse', 2],
    ['beforeShellExecution', 2],
    ['beforeSubmitPrompt', 0],
    ['stop', 0],
  ])("Cursor's %s exits with %i, and is never allowed", async (hook_event_name, code) => {
    const { box } = await gateway('off');
    const call = { session_id: 'a', cwd: box.project, tool_name: 'Bash', tool_input: { command: 'npm test' } };
    const run = await hook(box, JSON.stringify({ hook_event_name, cursor_version: '2', ...call }));
    expect([run.code, run.stdout.includes('allow')]).toEqual([code, false]);
  });
});
