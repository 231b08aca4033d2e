import { describe, expect, test } from 'vitest';
import type { CallEvent } from '../../src/agents/agent.ts';
import { batchOf, callOf } from '../../src/agents/claude/tools.ts';
import { senderOf } from '../../src/agents/sender.ts';
import { patchCalls } from '../../src/agents/translate/patch.ts';
import { decide } from '../../src/decide/decide.ts';
import { verdictFields } from '../../src/state/audit/call-line.ts';
import { policyOf, rules } from '../support/judging.ts';
import { ADAPTERS, agentOf, NOWHERE, recorded, shellPayload, transportFor } from './recorded.ts';

const ROOT = NOWHERE.project;
const eventOf = (name, changes?) =>
  ADAPTERS[agentOf(name)].parse(recorded(name, changes), transportFor(name)) as CallEvent;
const patchOf = (body) => `*** Begin Patch\n${body}\n*** End Patch\n`;

const TOUCH = { command: 'touch x.txt', description: 'Run a command' };
const EDIT = { file_path: `${ROOT}/a.txt`, old_string: 'hi', new_string: 'ho' };
const WRITE = { file_path: `${ROOT}/new.txt`, content: 'hello\n' };
const ADD = { tool: 'Write', input: { file_path: 'new.txt', content: 'hello\n' } };
const UPDATE = { tool: 'Edit', input: { ...EDIT, file_path: 'a.txt' } };
const GREPS = { calls: ['sub', '.'].map((path) => ({ tool: 'Grep', input: { pattern: 'ho', path } })) };
const PAGE = 'http://docs.example/page';

test.each([
  ['codex-PreToolUse-Bash', 'Bash', { command: 'touch x.txt' }],
  ['codex-PermissionRequest-Bash', 'Bash', { command: 'touch m_allow_' }],
  ['codex-PreToolUse-Bash.apply_patch', 'Write', { file_path: 'viashell.txt', content: 'hello\n' }],
  ['codex-PreToolUse-view_image', 'Read', { file_path: 'p.png' }],
  ['codex-PreToolUse-mcp__demo__echo', 'mcp__demo__echo', { text: 'hi' }],
  ['codex-PreToolUse-collaborationspawn_agent', 'Agent', expect.anything()],
  ['gemini-BeforeTool-run_shell_command', 'Bash', TOUCH],
  ['gemini-BeforeTool-read_file', 'Read', { file_path: 'sub/../a.txt' }],
  ['gemini-BeforeTool-write_file', 'Write', ADD.input],
  ['gemini-BeforeTool-grep_search', 'Grep', { pattern: 'ho', path: '.' }],
  ['gemini-BeforeTool-glob', 'Glob', { pattern: '*.txt' }],
  ['gemini-BeforeTool-list_directory', 'LS', { path: 'sub' }],
  ['gemini-BeforeTool-web_fetch', 'WebFetch', { url: PAGE, prompt: `Summarise ${PAGE}` }],
  ['gemini-BeforeTool-mcp_demo_echo', 'mcp__demo__echo', { text: 'hi' }],
  ['gemini-BeforeTool-invoke_agent', 'Agent', { subagent_type: 'generalist', prompt: 'SUBAGENT do it' }],
  ['copilot-preToolUse-bash', 'Bash', TOUCH],
  ['copilot-preToolUse-view', 'Read', { file_path: `${ROOT}/sub/../a.txt` }],
  ['copilot-preToolUse-create', 'Write', WRITE],
  ['copilot-preToolUse-edit', 'Edit', EDIT],
  ['copilot-preToolUse-grep', 'Batch', GREPS],
  ['copilot-preToolUse-glob', 'Glob', { pattern: '*.txt' }],
  ['copilot-preToolUse-apply_patch', 'Batch', { calls: [ADD, UPDATE] }],
  ['copilot-preToolUse-web_fetch', 'WebFetch', { url: PAGE }],
  ['copilot-preToolUse-demo-echo', 'mcp__demo__echo', { text: 'hi' }],
  ['copilot-preToolUse-task', 'Agent', expect.objectContaining({ subagent_type: 'general-purpose' })],
  ['copilot-claudeformat.PreToolUse-Bash', 'Bash', TOUCH],
  ['copilot-claudeformat.PreToolUse-Read', 'Read', { file_path: `${ROOT}/sub/../a.txt` }],
  ['copilot-claudeformat.PreToolUse-Grep', 'Batch', GREPS],
  ['copilot-claudeformat.PreToolUse-Edit.apply_patch', 'Batch', { calls: [ADD, UPDATE] }],
  ['opencode-tool.execute.before-bash', 'Bash', TOUCH],
  ['opencode-tool.execute.before-read', 'Read', { file_path: 'a.txt' }],
  ['opencode-tool.execute.before-write', 'Write', WRITE],
  ['opencode-tool.execute.before-edit', 'Edit', EDIT],
  ['opencode-tool.execute.before-apply_patch', 'Write', ADD.input],
  ['opencode-tool.execute.before-grep', 'Grep', { pattern: 'ho', path: '.' }],
  ['opencode-tool.execute.before-glob', 'Glob', { pattern: '*.txt' }],
  ['opencode-tool.execute.before-webfetch', 'WebFetch', { url: PAGE }],
  ['opencode-tool.execute.before-demo_echo', 'mcp__demo__echo', { text: 'hi' }],
  ['opencode-tool.execute.before-task', 'Agent', expect.objectContaining({ subagent_type: 'general' })],
])('%s is read as %s', (name, tool, input) => {
  const { call, session } = eventOf(name);
  expect([call.tool, call.input, call.oddity, session.agent]).toEqual([tool, input, undefined, agentOf(name)]);
});

test.each([
  'codex-PreToolUse-Bash.workdir',
  'gemini-BeforeTool-run_shell_command.dir_path',
  'opencode-tool.execute.before-bash.workdir',
])('%s runs in its own folder, under the policy of the session', (name) => {
  const { session } = eventOf(name);
  expect([session.cwd.replaceAll('\\', '/'), session.startDir]).toEqual([expect.stringMatching(/project\/sub$/), ROOT]);
});

test("a subagent's call belongs to its parent's session", () => {
  const { session, subagentId } = eventOf('copilot-preToolUse-bash', { sessionId: 'kid', parentAgentId: 'parent' });
  expect([session.sessionId, subagentId]).toEqual(['parent', 'kid']);
  expect(eventOf('codex-PreToolUse-Bash.subagent').session.subagent).toBe('default');
  expect(eventOf('copilot-agentStop')).toBeUndefined();
});

describe('verdicts', () => {
  const policy = policyOf(
    rules(
      'id: all, action: allow, write: ./**',
      'id: env, action: deny, read: .env',
      'id: vault, action: deny, write: vault',
      'id: keep, action: deny, delete: keep.txt',
      'id: new-files, action: allow, tool: Write, input: { file_path: /srv/new }',
      'id: docs, action: allow, domain: docs.example',
      'id: evil, action: deny, domain: evil.example',
    ),
    { root: ROOT },
  );
  const patch = (body) => ['codex-PreToolUse-apply_patch', { tool_input: { command: patchOf(body) } }];
  const inShell = (start, body, rest = '') => [
    'codex-PreToolUse-Bash',
    { tool_input: { command: `${start}\n${patchOf(body)}EOF\n${rest}` } },
  ];
  const gemini = (tool, tool_input) => [`gemini-BeforeTool-${tool}`, { tool_input }];

  test.each([
    ['allow all', ...patch('*** Add File: a\n+x\n*** Delete File: b')],
    ['deny vault', ...patch('*** Add File: a\n+x\n*** Add File: vault/b\n+x')],
    ['deny vault', ...patch('*** Add File: a\n+x\n  *** Add File: vault/b  \n+x')],
    ['deny vault', ...patch('*** Add File: a\r\n+x\r\n\u0085*** Add File: vault/b\r\n+x')],
    ['allow all', ...patch('*** Add File: a\n+*** Add File: vault/b')],
    ['deny vault', ...patch('*** Update File: a\n*** Move to: vault/a\n@@\n-x\n+y')],
    ['deny vault', ...inShell("applypatch << 'EOF'", '*** Add File: vault/b\n+x')],
    ['deny vault', ...inShell('cd vault && apply_patch <<"EOF"', '*** Add File: b\n+x')],
    ['deny vault', ...inShell("cd src && apply_patch <<'EOF'", `*** Add File: ${ROOT}/vault/b\n+x`)],
    ['deny vault', ...inShell("apply_patch <<'EOF'", '*** Add File: a\n+x', 'touch vault/b\nEOF')],
    ['allow all', ...inShell("cd src && apply_patch <<'EOF'", '*** Add File: vault.ts\n+x')],
    ['deny keep', ...patch('*** Update File: keep.txt\n*** Move to: b\n@@\n-x\n+y')],
    ['deny env', ...patch('*** Update File: .env\n*** Move to: public.txt\n@@\n-x\n+y')],
    ['ask-remote', ...patch('*** Add File: /srv/new\n+x\n*** Add File: /srv/other\n+x')],
    ['deny vault', ...patch('*** Add File: ~/../vault/a\n+x')],
    ['deny env', ...gemini('read_file', { file_path: '%2Eenv' })],
    ['deny env', ...gemini('read_file', { file_path: '@%252Eenv' })],
    ['deny vault', ...gemini('write_file', { file_path: '@/vault/a', content: '' })],
    ['deny evil', ...gemini('web_fetch', { prompt: `Compare ${PAGE} with https://evil.example/x` })],
    ['ask-remote afk.opaque', ...gemini('web_fetch', { prompt: 'Summarise evil.example' })],
    ['ask-remote afk.opaque', ...gemini('grep_search', { pattern: 'x', path: 'src' })],
    ['deny env', 'copilot-claudeformat.PreToolUse-Grep', { tool_input: { pattern: 'x', paths: ['src', '.env'] } }],
    ['deny env', 'copilot-preToolUse-grep', { toolArgs: { pattern: 'x', paths: '.env' } }],
    ['deny env', 'copilot-preToolUse-view', { toolArgs: { path: '.env', file_path: 'a.txt' } }],
    ['ask-remote', 'opencode-tool.execute.before-task', { tool: 'Agent' }],
  ])('%s: %s %j, and its audit line replays alike', (expected, name, changes) => {
    const { call } = eventOf(name, changes);
    const decision = decide(policy, call);
    const replayed = decide(policy, callOf(verdictFields(call, decision)));
    expect([decision, replayed].map(({ verdict, rules }) => [verdict, ...rules].join(' '))).toEqual([
      expected,
      expected,
    ]);
  });

  test("a patch's contents stay out of the audit log", () => {
    const { call } = eventOf('codex-PreToolUse-apply_patch');
    expect(JSON.stringify(verdictFields(call, decide(policy, call)))).not.toContain('hello');
  });

  test('a rule on a tool holds for each file of a patch', () => {
    const call = callOf(batchOf(patchCalls(patchOf('*** Add File: a\n+x\n*** Update File: b\n@@\n-x\n+y'))));
    expect(decide(policyOf(rules('id: no-edits, action: deny, tool: Edit')), call).rules).toEqual(['no-edits']);
  });
});

test.each([
  ['names no file', 'codex-PreToolUse-apply_patch', { tool_input: {} }],
  ['line 4', 'copilot-preToolUse-apply_patch', { toolArgs: patchOf('*** Add File: a\n+x\n*** Copy File: b') }],
  ['another machine', 'codex-PreToolUse-apply_patch', { tool_target_is_remote: true }],
  ['give the full path', 'gemini-BeforeTool-replace', {}],
  ['which folder', 'gemini-BeforeTool-run_shell_command', { tool_input: { command: 'ls', dir_path: '%2E%2E' } }],
  ['no arguments', 'opencode-tool.execute.before-bash', { args: 'ls' }],
])('a call is refused: %s', (cause, name, changes) => {
  expect(() => eventOf(name, changes)).toThrow(cause);
});

test.each([
  ...['codex-PreToolUse-Bash', 'codex-SessionStart', 'codex-Stop'],
  ...['gemini-BeforeTool-glob', 'gemini-SessionStart', 'gemini-AfterAgent'],
  ...['PreToolUse-Bash', 'PermissionRequest-bash', 'Stop'].map((name) => `copilot-claudeformat.${name}`),
])("%s is not taken for Claude Code's", (name) => {
  expect(senderOf(recorded(name))).toBe(agentOf(name));
});

test("a tool's input cannot make Claude Code's payload pass for another agent's", () => {
  const tool_input = { timestamp: 1, turn_id: 'a', cursor_version: '1', path: '/rollout-1' };
  expect(senderOf(JSON.stringify({ hook_event_name: 'PreToolUse', tool_input }))).toBe('claude');
});

test.each(['codex', 'gemini', 'copilot', 'opencode'] as const)('%s passes on a warning and a failure', (agent) => {
  const [name, payload] = shellPayload(agent, 'ls');
  const event = ADAPTERS[agent].parse(payload, transportFor(name));
  const replyTo = (result) => JSON.stringify(ADAPTERS[agent].reply(event, result));
  expect(replyTo({ kind: 'pass', warning: 'the log is full' })).toContain('afk: the log is full');
  expect(replyTo({ kind: 'deny', reason: 'no', warning: 'the log is full' })).toContain('afk: the log is full');
  expect(replyTo({ kind: 'failed', cause: 'the daemon is gone' })).toContain('afk: the daemon is gone');
});
