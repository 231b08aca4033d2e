import { execFileSync, spawnSync } from 'node:child_process';
import { describe, expect, it, onTestFinished } from 'vitest';
import { deliverInstruction, showsEmptyPrompt } from '../../src/agents/claude/deliver-instruction.ts';
import { checkIn } from '../../src/state/sessions.ts';
import { until } from '../support/sandbox.ts';
import { sandbox } from '../support/test-sandbox.ts';

const RULE = '─'.repeat(20);
const inputBox = (line: string) => `Done.\n${RULE}\n${line}\n${RULE}\n  ? for shortcuts`;

it.each([
  ['an empty box', inputBox('❯\u00a0\x1b[7m \x1b[0m'), true],
  ['a dim suggestion', inputBox('❯ \x1b[7mT\x1b[0;2mry "fix the tests"\x1b[0m'), true],
  ['a half-typed prompt', inputBox('❯ also\x1b[7m \x1b[0m'), false],
  ['shell mode', inputBox('! '), false],
  ['a dialog', `${RULE}\n Do you want to proceed?\n ❯ 1. Yes\n   2. No`, false],
  ['a dialog below the box', `${inputBox('❯ ')}\n${RULE}\n ❯ 1. Yes`, false],
  ["a shell's prompt", '~/shop\n❯ ', false],
])('tells whether %s is an empty prompt', (_, screen, expected) => {
  expect(showsEmptyPrompt(screen)).toBe(expected);
});

describe.skipIf(spawnSync('tmux', ['-V']).status !== 0)('in tmux', () => {
  /** A pane that looks idle, and keeps what is typed into it. */
  async function idlePane() {
    const box = sandbox({ screen: inputBox('❯ ') });
    const tmux = (...args: string[]) =>
      execFileSync('tmux', ['-u', '-S', box.path('tmux'), '-f', '/dev/null', ...args], {
        env: box.env,
        encoding: 'utf8',
      });
    tmux('new-session', '-d', '-c', box.project, 'cat screen; exec cat > typed');
    const [TMUX_PANE, CLAUDE_PID, server] = tmux('display-message', '-p', '#{pane_id} #{pane_pid} #{pid}')
      .trim()
      .split(' ');
    onTestFinished(() => void tmux('kill-server'));
    await until(() => box.exists('typed') && tmux('capture-pane', '-p').includes('shortcuts'));
    const session = {
      agent: 'claude',
      home: box.home,
      sessionId: 's',
      startDir: '/',
      cwd: '/',
      pid: Number(CLAUDE_PID),
    };
    const env = { ...box.env, TMUX: `${box.path('tmux')},${server},0`, TMUX_PANE };
    const deliver = (text: string, changes = {}) =>
      deliverInstruction(text, { session: { ...session, ...changes }, turn: 'this', transport: { env } } as never);
    return { box, deliver, session };
  }

  it('types the text, with control characters spelled out', async () => {
    const { box, deliver } = await idlePane();
    expect(await deliver('run $(this); \x1b[201~ now')).toEqual({});
    expect(await until(() => box.read('typed'))).toBe('run $(this); \\u{1b}[201~ now\n');
  });

  it.each([
    ['look in C:\\', 'look in C:\\ \n'],
    ['read @src', 'read @src \n'],
    ['exit', '"exit"\n'],
    [':q', '":q"\n'],
  ])('types `%s` so that Enter sends it', async (text, typed) => {
    const { box, deliver } = await idlePane();
    await deliver(text);
    expect(await until(() => box.read('typed'))).toBe(typed);
  });

  it('wakes the session instead when typing could do something else', async () => {
    const { box, deliver, session } = await idlePane();
    const replies = [await deliver('!ls'), await deliver('/clear'), await deliver('go', { pid: process.pid })];
    checkIn(session, { root: '/', turn: 'a later turn' });
    expect([...replies, await deliver('go')].map(({ interrupts }) => interrupts)).toEqual([true, true, true, true]);
    expect(box.read('typed')).toBe('');
  });
});
