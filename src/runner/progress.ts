import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { claudeFolder } from '../claude/settings-files.ts';
import { RunFailure } from './failure.ts';
import { followLines } from './follow-lines.ts';
import { Tally } from './tally.ts';

interface HookEvent {
  hook_event_name?: string;
  session_id: string;
  transcript_path: string;
  source?: string;
  error?: string;
  last_assistant_message?: string;
  background_tasks?: { type: string }[];
}

/**
 * `starting`: no hook has fired. `started`: the prompt is still to be submitted. `delegating`: the turn has ended, but
 * subagents will start another. `stopping`: Stop has fired, and another hook may yet make the turn go on.
 */
export type Stage = 'starting' | 'started' | 'working' | 'delegating' | 'stopping';

/** A background shell is not waited for, since it may be a server that never ends. */
const AWAITED_TASKS = ['subagent', 'workflow'];

/** How far the client has come, from what its hooks report. */
export class Progress {
  stage: Stage = 'starting';
  answer = '';
  session?: { id: string; transcript: string; tally: Tally };
  private readonly events: () => Generator<HookEvent>;

  constructor(
    eventsFile: string,
    private readonly since: number,
  ) {
    this.events = followLines(eventsFile);
  }

  /** Takes in new events. Throws if the API has failed. */
  update(): void {
    for (const event of this.events()) this.apply(event);
    this.session?.tally.read();
  }

  private apply(event: HookEvent): void {
    const { hook_event_name: name, session_id: id, transcript_path: transcript, last_assistant_message: text } = event;
    if (transcript && this.session?.transcript !== transcript) {
      this.session = { id, transcript, tally: new Tally(transcript, this.since, event.source === 'resume') };
    }
    if (name === 'SessionStart' && this.stage === 'starting') this.stage = 'started';
    if (name === 'UserPromptSubmit') this.stage = 'working';
    if (name === 'Stop') {
      this.answer = text ?? '';
      this.stage = event.background_tasks?.some(({ type }) => AWAITED_TASKS.includes(type)) ? 'delegating' : 'stopping';
    }
    if (name === 'StopFailure') {
      const code = event.error === 'authentication_failed' ? 'not_logged_in' : 'api_error';
      throw new RunFailure(code, text ?? `the API failed: ${event.error}`);
    }
  }
}

/**
 * Whether the client is in a turn, by the status file that it keeps for each process. No hook says that a turn is really
 * over. The file is not documented, so undefined, for none that can be read, must be safe for every caller.
 */
export function isInTurn(home: string, pid: number): boolean | undefined {
  try {
    const { status } = JSON.parse(readFileSync(join(claudeFolder(home), 'sessions', `${pid}.json`), 'utf8'));
    return status === undefined ? undefined : status === 'busy' || status === 'waiting';
  } catch (error) {
    // A file caught half written is changing, so look again.
    return error instanceof SyntaxError ? true : undefined;
  }
}
