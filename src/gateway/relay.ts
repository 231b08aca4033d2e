import type { AgentEvent, Result } from '../agents/agent.ts';
import { ensureExporter } from '../otlp/exporter.ts';
import { askAtDialog, parkRefused } from './ask.ts';
import { onIdle, onReady, onTurnEnd } from './follow-up.ts';
import { onCallsDone, onCommand, onPrompt, onSessionEnd, onSessionStart } from './session-life.ts';

// This is a bundle of its own, which an allowed or denied call never loads.
export { askAtGate, notifyCall } from './ask.ts';
export { holdCall } from './hold-call.ts';
export { meetParked } from './parked.ts';

/** Every event but the gate's. Those that every session has, whether or not it asks, also see to the log's export. */
export function relay(event: AgentEvent): Promise<Result> {
  const startExporter = (): void => ensureExporter(event.session.home);
  switch (event.kind) {
    case 'session-start':
      return onSessionStart(event).finally(startExporter);
    case 'ready':
      return onReady(event);
    case 'idle':
      return onIdle(event);
    case 'prompt':
      return onPrompt(event).finally(startExporter);
    case 'calls-done':
      return onCallsDone(event);
    case 'turn-end':
      startExporter();
      return onTurnEnd(event);
    case 'command':
      return onCommand(event);
    case 'session-end':
      return onSessionEnd(event).finally(startExporter);
    default:
      return event.refusal ? parkRefused(event, event.refusal) : askAtDialog(event);
  }
}
