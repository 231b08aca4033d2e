import { commandResult, type Reply } from '../agents/claude/answer.ts';
import type { EventNamed } from '../agents/claude/payload.ts';
import { describeStatus, gatherStatus } from '../daemon/status.ts';
import { switchMode } from '../daemon/switch-mode.ts';
import { executable } from '../installation.ts';
import type { Mode } from '../state/modes.ts';
import { messageOf } from '../user-error.ts';
import { type Host, startFolder } from './host.ts';

const MODES = new Map<string, Mode>([
  ['afk:on', 'on'],
  ['afk:enable', 'on'],
  ['afk:off', 'off'],
  ['afk:disable', 'off'],
  ['afk:readonly', 'readonly'],
]);

async function textFor(event: EventNamed<'UserPromptExpansion'>, host: Host): Promise<string[]> {
  const { command, sessionId } = event;
  const mode = MODES.get(command);
  if (mode) return switchMode(host.home, mode, { session: sessionId }, 'for this session');
  if (command === 'afk:status') {
    return describeStatus(await gatherStatus({ home: host.home, sessionId, startDir: startFolder(event, host) }));
  }
  if (command !== 'afk:setup') return [];
  return [
    'Run `afk setup` in another terminal, so that the bot token stays out of this conversation.',
    `If afk is not on PATH: node "${executable}" setup`,
  ];
}

/** The plugin's commands, answered with no model turn. */
export async function onSlashCommand(event: EventNamed<'UserPromptExpansion'>, host: Host): Promise<Reply> {
  const lines = await textFor(event, host).catch((error) => [`afk: ${messageOf(error)}`]);
  return lines.length > 0 ? commandResult(lines.join('\n')) : {};
}
