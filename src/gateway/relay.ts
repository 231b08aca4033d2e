import type { Reply } from '../agents/claude/answer.ts';
import type { CallEvent, CallsDoneEvent, SessionEvent } from '../agents/claude/payload.ts';
import { askAtDialog } from './ask.ts';
import { onSessionWait, onStop, onStopFailure } from './follow-up.ts';
import type { Host } from './host.ts';
import { onCallsDone, onPrompt, onSessionEnd, onSessionStart } from './session-life.ts';
import { onSlashCommand } from './slash-commands.ts';

// A bundle of its own, which an allowed or denied call never loads.

export { askAtGate, notifyCall } from './ask.ts';

/** Every event but PreToolUse. */
export function relay(event: CallEvent | CallsDoneEvent | SessionEvent, host: Host): Promise<Reply> {
  switch (event.name) {
    case 'PostToolUse':
    case 'PostToolUseFailure':
    case 'PostToolBatch':
      return onCallsDone(event, host);
    case 'SessionStart':
      return host.waits ? onSessionWait(event, host) : onSessionStart(event, host);
    case 'SessionEnd':
      return onSessionEnd(event, host);
    case 'UserPromptSubmit':
      return onPrompt(event, host);
    case 'UserPromptExpansion':
      return onSlashCommand(event, host);
    case 'Stop':
      return onStop(event, host);
    case 'StopFailure':
      return onStopFailure(event, host);
    default:
      return askAtDialog(event, host);
  }
}
