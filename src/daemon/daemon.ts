import { chmodSync } from 'node:fs';
import { answerRequest } from '../approval/answers.ts';
import { Approvals } from '../approval/approvals.ts';
import { abridged } from '../approval/store.ts';
import { build } from '../installation.ts';
import { statePath } from '../state/files.ts';
import { withLock } from '../state/lock.ts';
import { modeOf } from '../state/modes.ts';
import { liveSessions } from '../state/sessions.ts';
import { UserError } from '../user-error.ts';
import { writeDebugLine } from './debug-log.ts';
import type { DaemonStatus, Envelope } from './protocol.ts';
import { type HandleHook, ResidentServer } from './resident-server.ts';
import { settingsOf } from './settings.ts';
import { listenOnSocket, type SocketServer } from './socket-server.ts';
import { switchboardOf } from './switchboard.ts';
import { TelegramLink } from './telegram-link.ts';

export interface DaemonOptions {
  home: string;
  handleHook: HandleHook;
  /** Called once everything is closed. */
  onStopped(): void;
}

const IDLE_AFTER = 10 * 60_000;
const LOOK_EVERY = 2000;
/** Whoever approves in the terminal sees the whole of any command that afk can judge. */
const LISTED_CHARACTERS = 70_000;

/** Starting and stopping hold it, so that no two daemons ever poll, listen or write at once. */
function lockOf(home: string): string {
  return statePath(home, 'run', 'daemon.lock');
}

export class Daemon {
  private readonly approvals: Approvals;
  private readonly telegram: TelegramLink;
  private readonly resident: ResidentServer;
  private readonly startedAt = Date.now();
  private readonly timer = setInterval(() => this.lookAround(), LOOK_EVERY);
  private neededAt = performance.now();
  private debug = false;
  private stopping?: Promise<void>;

  /** Undefined if another daemon runs. */
  static start(options: DaemonOptions): Promise<Daemon | undefined> {
    return withLock(lockOf(options.home), async () => {
      chmodSync(statePath(options.home, 'run'), 0o700);
      // Nobody is served before the constructor has run: a connection takes a turn of the event loop.
      const server = await listenOnSocket(options.home, (envelope, hangUp) =>
        (daemon as Daemon).serve(envelope, hangUp),
      );
      const daemon: Daemon | undefined = server && new Daemon(options, server);
      await daemon?.followSettings();
      return daemon;
    });
  }

  private constructor(
    private readonly options: DaemonOptions,
    private readonly server: SocketServer,
  ) {
    const { home, handleHook } = options;
    const log = (line: string): void => void (this.debug && writeDebugLine(home, line));
    this.approvals = new Approvals(home, log);
    const switchboard = switchboardOf(this.approvals);
    this.telegram = new TelegramLink({ home, switchboard, log, onChange: (line) => this.approvals.use(line) });
    this.resident = new ResidentServer(home, (...request) => {
      this.neededAt = performance.now();
      return handleHook(...request);
    });
  }

  /** With `handOver`, waiting hooks start the next daemon, which takes over their requests and cards. */
  stop(handOver: boolean): Promise<void> {
    this.stopping ??= this.shutDown(handOver).finally(() => setImmediate(this.options.onStopped));
    return this.stopping;
  }

  private async shutDown(handOver: boolean): Promise<void> {
    const { approvals, server } = this;
    const close = async (): Promise<void> => {
      server.close();
      this.resident.close();
      const abandoned = handOver ? [] : approvals.ledger.open();
      for (const entry of abandoned) approvals.end(entry, { kind: 'undeliverable', why: 'the daemon was stopped' });
      await approvals.suspend();
      await this.telegram.close();
    };
    clearInterval(this.timer);
    // If ~/.afk has been removed, the lock would bring it back.
    await (server.isReachable() ? withLock(lockOf(this.options.home), close) : close());
  }

  private async followSettings(env?: Envelope['env']): Promise<void> {
    this.debug = settingsOf(this.options.home).config.debug;
    await this.resident.follow();
    await this.telegram.follow(env);
  }

  private lookAround(): void {
    if (this.isNeeded()) this.neededAt = performance.now();
    const isIdle = performance.now() - this.neededAt > IDLE_AFTER;
    void (isIdle || !this.server.isReachable() ? this.stop(true) : this.followSettings());
  }

  /** A live session needs it for the resident hook and, when away, for the bot's commands. */
  private isNeeded(): boolean {
    const { home } = this.options;
    if (this.server.callers() > 0 || this.approvals.ledger.open().length > 0) return true;
    return liveSessions(home).some(
      (session) => this.resident.port !== undefined || (this.telegram.channel && modeOf(home, session) !== 'off'),
    );
  }

  private status(): DaemonStatus {
    const { channel, problem } = this.telegram;
    const { ledger } = this.approvals;
    const storage = ledger.problem && `the daemon could not write to ~/.afk: ${ledger.problem}`;
    return {
      pid: process.pid,
      build,
      startedAt: this.startedAt,
      waiting: ledger.open().filter(({ held }) => !held).length,
      channel: channel?.health() ?? (problem === undefined ? undefined : { ok: false, detail: problem }),
      residentPort: this.resident.port,
      problems: [storage, this.resident.problem].filter((each) => each !== undefined),
    };
  }

  private async serve({ message, env }: Envelope, hangUp: AbortSignal): Promise<unknown> {
    const { approvals, telegram } = this;
    if (message.op === 'stop') return this.stop(message.handOver === true);
    await this.followSettings(env);
    // The caller finds the connection closed, and turns to the next daemon.
    if (this.stopping || (hangUp.aborted && message.op === 'ask')) return new Promise(() => {});
    this.neededAt = performance.now();
    switch (message.op) {
      case 'status':
        return this.status();
      case 'ask':
        return approvals.ask(message.ticket, hangUp);
      case 'saw':
        return approvals.saw(message.sighting);
      case 'notify':
        return telegram.channel?.notify(message.notice);
      case 'mode-changed':
        return { withdrawn: approvals.modeChanged(message.scope) };
      case 'pending':
        return approvals.ledger
          .open()
          .flatMap(({ request, held }) => (held ? [] : abridged(request, LISTED_CHARACTERS)));
      case 'answer':
        return answerRequest(approvals, message.id, message.answer, { via: 'cli', name: message.name });
      case 'telegram':
        if (!telegram.channel) throw new UserError(telegram.problem ?? 'Telegram is not set up', 'run `afk setup`', 1);
        return telegram.channel.control(message.message, hangUp);
    }
  }
}
