import { execFileSync } from 'node:child_process';
import { stripVTControlCharacters } from 'node:util';
import type { Reply } from '../agents/claude/answer.ts';
import type { SessionEvent } from '../agents/claude/payload.ts';
import { pause } from '../state/lock.ts';
import { readSession } from '../state/sessions.ts';
import { visible } from '../text/visible.ts';
import type { Host } from './host.ts';

/** Claude Code takes an Enter that comes right after a paste for part of it. */
const ENTER_DELAY = 300;

/** A suggestion in an empty input box is dim, and the cursor may be drawn on its first letter. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: tmux marks styles with escape sequences
const SUGGESTION = /(?:\x1b\[7m[^\x1b\n])?(?:\x1b\[[\d;]*m)*\x1b\[(?:0;)?2m(?:\x1b\[[34]9m)*[^\x1b\n]*/g;

function run(host: Host, [program = '', ...args]: string[], input?: string): string {
  return execFileSync(program, args, { env: host.env, input, encoding: 'utf8', timeout: 3000, stdio: 'pipe' }).trim();
}

/** `TMUX_PANE` is inherited, so the pane may hold a shell: an editor started there, or Claude Code suspended. */
function paneShowsClaude(host: Host, pane: string): boolean {
  const [terminal, state] = run(host, ['ps', '-o', 'tty=', '-o', 'stat=', '-p', `${host.env.CLAUDE_PID}`]).split(/\s+/);
  const found = run(host, ['tmux', 'display-message', '-p', '-t', pane, '#{pane_tty} #{pane_in_mode}']);
  return found === `/dev/${terminal} 0` && /^[^T]*\+/.test(state ?? '');
}

/** The input box, with nothing typed in it. While a dialog is open there is none, and Enter would answer the dialog. */
export function showsEmptyPrompt(screen: string): boolean {
  const lines = stripVTControlCharacters(screen.replace(SUGGESTION, '')).split('\n');
  const bottom = lines.findLastIndex((line) => line.startsWith('───'));
  return bottom >= 2 && /^[❯>]\s*$/.test(lines[bottom - 1] ?? '') && lines[bottom - 2]?.startsWith('───') === true;
}

async function paste(text: string, event: SessionEvent, host: Host): Promise<boolean> {
  const pane = host.env.TMUX_PANE;
  const latestPrompt = readSession(host.home, event.sessionId)?.promptId;
  // Typed first, these would run a shell command or a slash command past the policy.
  if (!pane || /^\s*[!/#]/.test(text) || (latestPrompt && latestPrompt !== event.promptId)) return false;
  try {
    if (!paneShowsClaude(host, pane)) return false;
    if (!showsEmptyPrompt(run(host, ['tmux', 'capture-pane', '-p', '-e', '-t', pane]))) return false;
    const buffer = `afk-${process.pid}`;
    run(host, ['tmux', 'load-buffer', '-b', buffer, '-'], visible(text));
    run(host, ['tmux', 'paste-buffer', '-p', '-d', '-b', buffer, '-t', pane]);
    await pause(ENTER_DELAY);
    run(host, ['tmux', 'send-keys', '-t', pane, 'Enter']);
    return true;
  } catch {
    return false;
  }
}

/** As a real user message if the session is idle in tmux; otherwise by waking it, which the model sees as a hook's word. */
export async function deliverInstruction(text: string, event: SessionEvent, host: Host): Promise<Reply> {
  if (await paste(text, event, host)) return {};
  return { note: `The user is away and answered through afk. Continue with this task:\n\n${text}`, interrupts: true };
}
