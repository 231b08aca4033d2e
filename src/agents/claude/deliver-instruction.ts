import { execFileSync } from 'node:child_process';
import { stripVTControlCharacters } from 'node:util';
import type { Environment } from '../../core/session.ts';
import { pause } from '../../state/pause.ts';
import { readSession } from '../../state/sessions.ts';
import { visible } from '../../text/visible.ts';
import type { AgentEvent, Reply } from '../agent.ts';

/** Claude Code takes an Enter that comes right after a paste for part of it. */
const ENTER_DELAY = 300;

/** A suggestion in an empty input box is dim, and the cursor may be drawn on its first letter. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: tmux marks styles with escape sequences
const SUGGESTION = /(?:\x1b\[7m[^\x1b\n])?(?:\x1b\[[\d;]*m)*\x1b\[(?:0;)?2m(?:\x1b\[[34]9m)*[^\x1b\n]*/g;

function run(env: Environment, [program = '', ...args]: string[], input?: string): string {
  return execFileSync(program, args, { env, input, encoding: 'utf8', timeout: 3000, stdio: 'pipe' }).trim();
}

/** `TMUX_PANE` is inherited, so the pane may hold a shell: an editor started there, or Claude Code suspended. */
function paneShowsClaude({ session, transport: { env } }: AgentEvent, pane: string): boolean {
  const [terminal, state] = run(env, ['ps', '-o', 'tty=', '-o', 'stat=', '-p', `${session.pid}`]).split(/\s+/);
  const found = run(env, ['tmux', 'display-message', '-p', '-t', pane, '#{pane_tty} #{pane_in_mode}']);
  return found === `/dev/${terminal} 0` && /^[^T]*\+/.test(state ?? '');
}

/** The input box, with nothing typed in it. While a dialog is open there is none, and Enter would answer the dialog. */
export function showsEmptyPrompt(screen: string): boolean {
  const lines = stripVTControlCharacters(screen.replace(SUGGESTION, '')).split('\n');
  const bottom = lines.findLastIndex((line) => line.startsWith('───'));
  return bottom >= 2 && /^[❯>]\s*$/.test(lines[bottom - 1] ?? '') && lines[bottom - 2]?.startsWith('───') === true;
}

/** A bare `exit` would quit. */
export function withoutQuitting(prompt: string): string {
  return /^\s*(exit|quit|:w?q!?)\s*$/i.test(prompt) ? `"${prompt.trim()}"` : prompt;
}

/** After a closing backslash, Enter breaks the line. After an `@name`, it completes the name. A space ends both. */
function asTyped(text: string): string {
  return withoutQuitting(text.trimEnd()).replace(/\\$|@\S*$/, '$& ');
}

async function paste(text: string, event: AgentEvent): Promise<boolean> {
  const { env } = event.transport;
  const pane = env.TMUX_PANE;
  const latestPrompt = readSession(event.session.home, event.session.sessionId)?.turn;
  // Typed first, these would run a shell command or a slash command past the policy.
  if (!pane || /^\s*[!/#]/.test(text) || (latestPrompt && latestPrompt !== event.turn)) return false;
  try {
    if (!paneShowsClaude(event, pane)) return false;
    if (!showsEmptyPrompt(run(env, ['tmux', 'capture-pane', '-p', '-e', '-t', pane]))) return false;
    const buffer = `afk-${process.pid}`;
    run(env, ['tmux', 'load-buffer', '-b', buffer, '-'], asTyped(visible(text)));
    run(env, ['tmux', 'paste-buffer', '-p', '-d', '-b', buffer, '-t', pane]);
    await pause(ENTER_DELAY);
    run(env, ['tmux', 'send-keys', '-t', pane, 'Enter']);
    return true;
  } catch {
    return false;
  }
}

/** As a real user message if the session is idle in tmux; otherwise by waking it, which the model sees as a hook's word. */
export async function deliverInstruction(text: string, event: AgentEvent): Promise<Reply> {
  if (await paste(text, event)) return {};
  return { note: `The user is away and answered through afk. Continue with this task:\n\n${text}`, interrupts: true };
}
