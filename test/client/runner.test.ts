import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { until } from '../support/sandbox.ts';
import { afk, POLICY, pair, workstation } from './harness.ts';
import { bash, silence, subagent, textOf } from './scripted-model.ts';
import { isRunning } from './terminal.ts';

function start(box, args = ['go'], options = {}) {
  const { child, output, done } = box.launch('claude-afk', args, options);
  return {
    child,
    output,
    terminal: () => until(() => /tmux -L (\S+) attach/.exec(output.stderr)?.[1]).then((name) => box.terminal(name)),
    done: done.then((run) => ({ ...run, json: run.stdout ? JSON.parse(run.stdout) : undefined })),
  };
}

const run = (box, args?, options?) => start(box, args, options).done;
const commandLines = () => execFileSync('ps', ['-A', '-ww', '-o', 'args='], { encoding: 'utf8' });
const scratchFolders = (box) => readdirSync(box.temp).filter((name) => name.startsWith('afk-'));
const stopHook = (command) => ({ hooks: { Stop: [{ hooks: [{ type: 'command', command }] }] } });

describe('the result', () => {
  test('has the shape and the figures of `claude -p`', async () => {
    const script = () => [bash('touch allowed'), ['Next.', bash('touch denied')], 'All done.'];
    const box = await workstation(script(), { 'afk.policy.yaml': POLICY });
    await afk(box, 'install', 'trust --yes');
    const { code, json, stdout, stderr } = await run(box, ['-p', 'go', '--output-format', 'json', '--out', 'out.json']);
    expect(code).toBe(0);
    expect(stderr).toMatch(/^watch with: tmux -L (afk-\w+) attach -t \1\n$/);
    expect(box.read('out.json')).toBe(stdout);
    expect(json).toMatchObject({ exit_reason: 'stop', result: 'All done.', duration_ms: expect.any(Number) });
    expect(box.read(json.transcript_path)).toContain(json.session_id);
    expect([box.servers(), scratchFolders(box)]).toEqual([[], []]);

    box.model.script = script();
    const { type, subtype, is_error, result, num_turns, usage, permission_denials } = await box.print();
    expect(json).toMatchObject({ type, subtype, is_error, result, num_turns });
    expect(usage).toMatchObject(json.usage);
    expect(json.permission_denials).toEqual([{ ...permission_denials[0], tool_use_id: expect.any(String) }]);
  });

  test('of a resumed session counts only the new turns', async () => {
    const box = await workstation(['First answer.', 'Second answer.']);
    const { session_id } = (await run(box)).json;
    const { json } = await run(box, ['again', '--', '--resume', session_id]);
    expect(json).toMatchObject({ session_id, result: 'Second answer.', num_turns: 1 });
    expect(box.model.heard).toContain('First answer.');
  });

  test('waits for a background subagent', async () => {
    const box = await workstation([subagent(), 'Waiting.', 'Both done.']);
    box.model.subagentScript = [() => until(() => box.model.script.length === 1).then(() => sleep(1500, 'Helped.'))];
    expect((await run(box)).json).toMatchObject({ result: 'Both done.', num_turns: 3 });
  });

  test('waits for the report of a subagent that ends during the last reply', async () => {
    const slowReply = () => until(() => box.model.subagentScript.length === 0).then(() => sleep(1500, 'Waiting.'));
    const box = await workstation([subagent(), slowReply, 'Both done.']);
    box.model.subagentScript = [() => until(() => box.model.script.length === 1).then(() => 'Helped.')];
    expect((await run(box)).json).toMatchObject({ result: 'Both done.', num_turns: 3 });
  });

  test("waits for a Stop hook of the user's that makes the turn go on", async () => {
    const once = 'sleep 0.5; [ -e checked ] && exit 0; touch checked; echo "Run the tests." >&2; exit 2';
    const box = await workstation(['Too early.', 'Tested.'], { '~/.claude/settings.json': stopHook(once) });
    expect((await run(box)).json).toMatchObject({ result: 'Tested.', num_turns: 2 });
  });

  test('of ten runs at once do not mix', async () => {
    const echo = ({ messages }) => /job \d+/.exec(textOf(messages[0].content))[0];
    const jobs = Array.from({ length: 10 }, (_, index) => `job ${index}`);
    const box = await workstation(jobs.map(() => echo));
    const runs = await Promise.all(jobs.map((job) => run(box, [job])));
    expect(runs.map(({ json }) => json.result)).toEqual(jobs);
    expect([box.servers(), scratchFolders(box)]).toEqual([[], []]);
  });
});

describe('a prompt is text', () => {
  const lastUserText = ({ model }) => model.requests[0].messages[0].content.at(-1).text;

  test.each([
    ['shell syntax', `it's "quoted" $(touch made) \`touch made\`;\nsecond line \\;`],
    ['a leading dash', '--help me with this'],
    ['a subcommand', 'doctor'],
    ['an unknown slash command', '/nope'],
    ['100 KB', `${'many words, '.repeat(9000)}end`],
  ])('%s', async (_, prompt) => {
    const box = await workstation();
    expect((await run(box, [prompt])).code).toBe(0);
    expect(lastUserText(box)).toBe(prompt);
    expect(box.exists('made')).toBe(false);
  });

  test('a word that would quit', async () => {
    const box = await workstation();
    expect((await run(box, ['exit'])).code).toBe(0);
    expect(lastUserText(box)).toBe('"exit"');
  });

  test('on standard input, with a system prompt and flags for the client', async () => {
    const box = await workstation();
    const settings = JSON.stringify(stopHook('touch own-hook-ran'));
    const args = ['--system-prompt', "Be $(brief), won't you", '--', '--model', 'claude-test', '--settings', settings];
    expect((await run(box, args, { stdin: 'from a pipe' })).code).toBe(0);
    expect(lastUserText(box)).toBe('from a pipe');
    expect(box.model.requests[0].model).toBe('claude-test');
    expect(textOf(box.model.requests[0].system)).toContain("Be $(brief), won't you");
    expect(box.exists('own-hook-ran')).toBe(true);
  });
});

describe('the session', () => {
  test("has the caller's folder and variables beside a running tmux server, and none on a command line", async () => {
    const secret = `secret-${process.pid}`;
    let seen = '';
    const look = () => {
      seen = commandLines();
      return bash('echo "$PWD $COLOUR"');
    };
    const allowAll = { permissions: { allow: ['Bash'] } };
    const box = await workstation([look], { 'a #{b} c/file': '', '~/.claude/settings.json': allowAll });
    box.terminal('default').tmux('new-session', '-d', 'sleep', '600');
    const env = { COLOUR: secret, CLAUDECODE: '1', CLAUDE_CODE_ENTRYPOINT: 'sdk-cli' };
    await run(box, [`use ${secret}`], { cwd: 'a #{b} c', env });
    expect(box.model.results[0].text).toBe(`${box.path('a #{b} c')} ${secret}`);
    expect(seen.split('\n').filter((line) => line.includes(secret))).toEqual([expect.stringContaining('claude-afk')]);
    expect(seen).not.toContain(box.env.ANTHROPIC_API_KEY);
    expect(box.servers()).toEqual(['default']);
  });

  test('stays open with --keep, and takes another prompt', async () => {
    const box = await workstation(['First answer.', 'Second answer.']);
    const started = start(box, ['go', '--keep', '--session-prefix', 'nightly']);
    expect((await started.done).json).toMatchObject({ result: 'First answer.', num_turns: 1 });
    expect([box.servers(), scratchFolders(box)]).toEqual([[expect.stringMatching(/^nightly-/)], []]);
    const terminal = await started.terminal();
    await terminal.type('and more');
    await terminal.shows('Second answer.');
    await terminal.shows('for shortcuts');
    expect(terminal.screen).not.toMatch(/hook/i);
  });
});

describe('the policy governs a run with no hooks installed', () => {
  test('even where the project turns hooks off, and `afk pending` answers its question', async () => {
    const files = { 'afk.policy.yaml': POLICY, '.claude/settings.json': { disableAllHooks: true } };
    const box = await workstation([bash('touch denied'), bash('touch other')], files);
    const { done, output } = start(box);
    const [, id] = await until(() => /`afk approve (\w+)`.*touch other/s.exec(output.stderr));
    expect((await box.afk(['pending'])).stdout).toContain(id);
    await afk(box, `approve ${id}`);
    expect((await done).code).toBe(0);
    expect([box.exists('denied'), box.exists('other')]).toEqual([false, true]);
  });

  test('as away: the phone is asked and told the answer, with no wait for a follow-up', async () => {
    const box = await workstation([bash('touch other'), 'All done.']);
    const phone = await pair(box);
    const { done } = start(box);
    phone.tap(await phone.card('touch other'), 'Deny');
    const { json } = await done;
    expect(json).toMatchObject({ result: 'All done.', permission_denials: [{ tool_name: 'Bash' }] });
    expect([box.exists('other'), (await phone.message('All done.')).buttons]).toEqual([false, []]);
  });
});

describe('a run ends at once, with the cause', () => {
  const lowCredit = {
    status: 400,
    error: { type: 'invalid_request_error', message: 'Your credit balance is too low' },
  };
  const refusePrompts = {
    hooks: { UserPromptSubmit: [{ hooks: [{ type: 'command', command: 'echo No. >&2; exit 2' }] }] },
  };

  test.each([
    ['tmux_failed', '`tmux` was not found', (box) => box.removeFromPath('tmux')],
    ['claude_missing', '`claude` was not found', (box) => box.removeFromPath('claude')],
    ['untrusted_folder', 'Trust this folder?', (box) => box.onboard({ projects: {} })],
    ['dialog', 'use this API key?', (box) => box.onboard({ customApiKeyResponses: {} })],
    ['not_logged_in', 'Not logged in', (box) => Object.assign(box.env, { ANTHROPIC_API_KEY: undefined })],
    ['api_error', 'balance is too low', (box) => box.model.script.push(lowCredit)],
    ['no_answer', 'No.', (box) => box.write('~/.claude/settings.json', refusePrompts)],
  ])('%s', async (error, cause, prepare) => {
    const box = await workstation();
    prepare(box);
    const { code, json, stderr } = await run(box);
    expect(json).toMatchObject({ exit_reason: 'error', is_error: true, error, result: expect.stringContaining(cause) });
    expect([code, stderr]).toEqual([1, expect.stringContaining(cause)]);
    expect([box.servers(), scratchFolders(box)]).toEqual([[], []]);
    if (error === 'untrusted_folder') expect(box.read('~/.claude.json')).not.toMatch(/hasTrustDialogAccepted": ?true/);
  });

  test.each([
    ['--no-such-flag', 'client_exited', '--no-such-flag'],
    ['--resume=no-such-name', 'dialog', 'Resume session'],
  ])('the flag %s', async (flag, error, shown) => {
    const { json } = await run(await workstation(), ['go', '--timeout', '30', '--', flag]);
    expect(json).toMatchObject({ error, result: expect.stringContaining(shown) });
  });

  test('a client that dies', async () => {
    const box = await workstation([silence]);
    const { done, terminal } = start(box);
    await until(() => box.model.requests.length > 0);
    process.kill(Number((await terminal()).tmux('display-message', '-p', '#{pane_pid}')), 'SIGKILL');
    expect((await done).json).toMatchObject({ error: 'client_exited', session_id: expect.stringMatching(/./) });
  });
});

describe('nothing is left behind', () => {
  test('by a timeout', async () => {
    const box = await workstation([silence]);
    const { code, json } = await run(box, ['go', '--timeout', '3', '--keep']);
    expect([code, json]).toMatchObject([124, { exit_reason: 'timeout', result: '', is_error: true }]);
    expect([box.servers(), scratchFolders(box)]).toEqual([[], []]);
    expect(commandLines()).not.toContain(box.temp);
  });

  test.each([
    ['SIGINT', 130],
    ['SIGTERM', 143],
    ['SIGKILL', null],
  ])('by %s during a command', async (signal, exitCode) => {
    const policy = 'extends: afk:recommended';
    const files = { '~/.afk/afk.policy.yaml': policy, 'slow.sh': 'echo $$ > pid; exec sleep 600' };
    const box = await workstation([bash('sh slow.sh')], files);
    const { child, done } = start(box);
    const command = Number(await until(() => box.exists('pid') && box.read('pid')));
    child.kill(signal);
    expect((await done).code).toBe(exitCode);
    await until(() => box.servers().length + scratchFolders(box).length === 0 && !isRunning(command), 10_000);
    await until(() => !commandLines().includes(box.temp), 10_000);
  });
});
