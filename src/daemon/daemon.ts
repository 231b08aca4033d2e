import { chmodSync } from 'node:fs';
import { Approvals } from '../approval/approvals.ts';
import { Inbox } from '../approval/inbox.ts';
import { closeAnsweredDialogs } from '../approval/steering.ts';
import { abridged } from '../approval/store.ts';
import { TERMINAL } from '../core/person.ts';
import type { Environment } from '../core/session.ts';
import { build } from '../installation.ts';
import { configOrDefaults } from '../state/config.ts';
import { statePath } from '../state/files.ts';
import { withLock } from '../state/lock.ts';
import { modeOf } from '../state/modes.ts';
import { liveSessions, type SessionRecord } from '../state/sessions.ts';
import { writeDebugLine } from './debug-log.ts';
import { resumeSession } from './launch.ts';
import type { DaemonStatus, Envelope } from './protocol.ts';
import { type HandleHook, ResidentServer } from './resident-server.ts';
import { SessionWatch } from './session-watch.ts';
import { listenOnSocket, type SocketServer } from './socket-server.ts';
import { StayAwake } from './stay-awake.ts';
import { TelegramLink } from './telegram-link.ts';

interface DaemonOptions {
  home: string;
  env: Environment;
  handleHook: HandleHook;
  /** Called once everything is closed. */
  onStopped(): void;
}

const IDLE_AFTER = 10 * 60_000;
const LOOK_EVERY = 2000;

/** Starting and stopping hold it, so that no two daemons ever poll, listen or write at once. */
function lockOf(home: string): string {
  return statePath(home, 'run', 'daemon.lock');
}

export class Daemon {
  private readonly approvals: Approvals;
  private readonly inbox: Inbox;
  private readonly link: TelegramLink;
  private readonly resident: ResidentServer;
  private readonly watch: SessionWatch;
  private readonly awake: StayAwake;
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
    const { home, env, handleHook } = options;
    const log = (line: string): void => void (this.debug && writeDebugLine(home, line));
    this.approvals = new Approvals(home, log);
    this.inbox = new Inbox(this.approvals, resumeSession);
    this.link = new TelegramLink({ home, env, inbox: this.inbox, log }, (link) => this.approvals.use(link));
    this.watch = new SessionWatch(this.approvals, (notice) => this.link.channel?.notify(notice));
    this.awake = new StayAwake(env, log);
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
      const outcome = { kind: 'undeliverable', why: 'the daemon was stopped' } as const;
      if (!handOver) for (const { id } of approvals.store.waiting()) approvals.apply(id, { kind: 'end', outcome });
      await approvals.suspend();
      await this.link.close();
    };
    clearInterval(this.timer);
    this.awake.set(false);
    // If ~/.afk has been removed, the lock would bring it back.
    await (server.isReachable() ? withLock(lockOf(this.options.home), close) : close());
  }

  private async followSettings(env?: Envelope['env']): Promise<void> {
    this.debug = configOrDefaults(this.options.home).config.debug;
    await this.resident.follow();
    await this.link.follow(env);
  }

  private lookAround(): void {
    const { home } = this.options;
    const live = liveSessions(home);
    this.watch.look(live);
    this.awake.set(configOrDefaults(home).config.stay_awake && live.some((session) => modeOf(home, session) === 'on'));
    if (this.isNeeded(live)) this.neededAt = performance.now();
    const isIdle = performance.now() - this.neededAt > IDLE_AFTER;
    void (isIdle || !this.server.isReachable() ? this.stop(true) : this.followSettings());
  }

  /** A live session needs it for the resident hook and, when away, for the bot's commands. */
  private isNeeded(live: SessionRecord[]): boolean {
    const { home } = this.options;
    if (this.server.callers() > 0 || this.awake.isHolding || this.approvals.store.waiting().length > 0) return true;
    return live.some(
      (session) => this.resident.port !== undefined || (this.link.channel && modeOf(home, session) !== 'off'),
    );
  }

  private status(): DaemonStatus {
    const { channel, problem } = this.link;
    const { store } = this.approvals;
    const storage = store.problem && `the daemon could not write to ~/.afk: ${store.problem}`;
    return {
      pid: process.pid,
      build,
      startedAt: this.startedAt,
      waiting: this.inbox.waiting().length,
      channel: channel?.health() ?? (problem === undefined ? undefined : { ok: false, detail: problem }),
      residentPort: this.resident.port,
      problems: [storage, this.resident.problem].filter((each) => each !== undefined),
    };
  }

  private async serve({ message, env }: Envelope, hangUp: AbortSignal): Promise<unknown> {
    const { approvals, link } = this;
    if (message.op === 'stop') return this.stop(message.handOver === true);
    await this.followSettings(env);
    // The caller finds the connection closed, and turns to the next daemon.
    if (this.stopping || (hangUp.aborted && message.op === 'ask')) return new Promise(() => {});
    this.neededAt = performance.now();
    switch (message.op) {
      case 'status':
        return this.status();
      case 'ask':
        return approvals.ask(message.request, message.call, hangUp);
      case 'activity':
        return approvals.follow(message.activity);
      case 'notify':
        return link.channel?.notify(message.notice);
      case 'mode-changed':
        return { withdrawn: approvals.modeChanged(message.scope) };
      case 'pending':
        return this.inbox.waiting().map(abridged);
      case 'answer':
        closeAnsweredDialogs(approvals);
        return approvals.answer(message.id, message.answer, { via: TERMINAL, name: message.name });
      case 'channel':
        return link.control(message.message, hangUp);
    }
  }
}
