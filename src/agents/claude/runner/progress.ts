import { existsSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pause } from '../../../state/pause.ts';
import { shellQuote } from '../../../text/shell-quote.ts';
import type { Hooks } from '../../install/hooks.ts';
import { followLines } from './follow-lines.ts';
import { RunFailure } from './result.ts';
import { type Totals, TranscriptTotals } from './transcript-totals.ts';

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

/** The longest wait for the transcript, which the client writes late. */
const FLUSH_LIMIT = 1000;

/** A background shell is not waited for, since it may be a server that never ends. */
const AWAITED_TASKS = ['subagent', 'workflow'];

/** How far the client has come, from what its hooks report. */
export class Progress {
  stage: Stage = 'starting';
  answer = '';
  session?: { id: string; transcript: string; tally: TranscriptTotals };
  /** When the latest Stop was reported, in epoch milliseconds. */
  stoppedAt = 0;
  /** The hooks append their input to it, a line each. */
  readonly eventsFile: string;
  /** Subagents end in parallel, so their lines could interleave. They only create this file. */
  private readonly subagentMark: string;
  private readonly events: () => HookEvent[];

  constructor(
    scratch: string,
    private readonly since: number,
  ) {
    this.eventsFile = join(scratch, 'events.jsonl');
    this.subagentMark = join(scratch, 'subagent-ended');
    writeFileSync(this.eventsFile, '');
    this.events = followLines(this.eventsFile);
  }

  /** The hooks that report here. They do nothing in a kept session, which outlives the files. */
  hooks(): Hooks {
    const file = shellQuote(this.eventsFile);
    const running = (step: string): Hooks[string] => [
      { hooks: [{ type: 'command', command: `[ ! -e ${file} ] || ${step}` }] },
    ];
    const report = running(`{ cat; echo; } >> ${file}`);
    const mark = running(`: > ${shellQuote(this.subagentMark)}`);
    return { SessionStart: report, UserPromptSubmit: report, Stop: report, StopFailure: report, SubagentStop: mark };
  }

  /** A subagent that ended during this turn is not in its Stop, yet its report may be queued to start another. */
  get mayHaveReportQueued(): boolean {
    return existsSync(this.subagentMark);
  }

  /** Takes in new events. Throws if the API has failed. */
  update(): void {
    for (const event of this.events()) this.apply(event);
    this.session?.tally.read();
  }

  /** Undefined if the transcript does not catch up with the last Stop, since the figures would be short. */
  async finalTotals(): Promise<Totals | undefined> {
    const { session, stoppedAt } = this;
    for (const end = Date.now() + FLUSH_LIMIT; session && Date.now() < end; await pause(4)) {
      if (session.tally.read() >= stoppedAt) return session.tally.totals();
    }
    return undefined;
  }

  private apply(event: HookEvent): void {
    const { hook_event_name: name, session_id: id, transcript_path: transcript, last_assistant_message: text } = event;
    if (transcript && this.session?.transcript !== transcript) {
      this.session = { id, transcript, tally: new TranscriptTotals(transcript, this.since, event.source === 'resume') };
    }
    if (name === 'SessionStart' && this.stage === 'starting') this.stage = 'started';
    if (name === 'UserPromptSubmit') {
      this.stage = 'working';
      rmSync(this.subagentMark, { force: true });
    }
    if (name === 'Stop') {
      this.answer = text ?? '';
      this.stoppedAt = Math.floor(statSync(this.eventsFile).mtimeMs);
      this.stage = event.background_tasks?.some(({ type }) => AWAITED_TASKS.includes(type)) ? 'delegating' : 'stopping';
    }
    if (name === 'StopFailure') {
      const code = event.error === 'authentication_failed' ? 'not_logged_in' : 'api_error';
      throw new RunFailure(code, text ?? `the API failed: ${event.error}`);
    }
  }
}
