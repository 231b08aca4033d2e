import { type Mode, type ModeScope, setMode } from '../state/modes.ts';
import { plural } from '../text/visible.ts';
import { messageOf } from '../user-error.ts';
import { callDaemon } from './client.ts';
import { isTelegramSetUp, settingsOf } from './settings.ts';

export function meaningOf(mode: Mode, hasTelegram: boolean): string {
  if (mode === 'off') return 'questions stay in the terminal';
  if (mode === 'readonly') return 'questions stay in the terminal, and your phone gets notices';
  return hasTelegram ? 'questions go to your phone' : 'questions wait in `afk pending`';
}

/** Stores the mode and has the daemon act on it. Returns what to tell the user; `where` names the scope. */
export async function switchMode(home: string, mode: Mode, scope: ModeScope, where: string): Promise<string[]> {
  await setMode(home, mode, scope);
  const { config, problem } = settingsOf(home);
  const hasTelegram = isTelegramSetUp(config);
  const lines = [`afk is ${mode} ${where}: ${meaningOf(mode, hasTelegram)}.`];
  if (problem) lines.push(`Telegram cannot be used: ${problem}`);
  else if (mode !== 'off' && !hasTelegram) lines.push('Run `afk setup` to connect your phone.');
  try {
    // Started now, the daemon answers the bot's commands.
    const result = await callDaemon(home, { op: 'mode-changed', scope }, { start: mode !== 'off' && hasTelegram });
    if (result?.withdrawn) lines.push(`Withdrew ${plural(result.withdrawn, 'waiting request')}.`);
  } catch (error) {
    lines.push(`The daemon was not told: ${messageOf(error)}.`);
  }
  return lines;
}
