/** Lower goes first. */
const PRIORITY = { approval: 0, reply: 1, followUp: 2, notice: 3 } as const;
export type Priority = keyof typeof PRIORITY;

interface Limit {
  count: number;
  milliseconds: number;
}

/** One a second, in short bursts. */
const ANY_CHAT: Limit = { count: 10, milliseconds: 10_000 };
const GROUP: Limit = { count: 20, milliseconds: 60_000 };

interface Job {
  priority: Priority;
  start(): Promise<void>;
}

/** Runs one chat's sends, or its edits, one at a time and within Telegram's rates. */
export class Lane {
  private jobs: Job[] = [];
  private readonly limits: Limit[];
  private finished: number[] = [];
  private heldUntil = 0;
  private busy = false;
  private timer?: NodeJS.Timeout;

  constructor(chat: number) {
    this.limits = chat < 0 ? [ANY_CHAT, GROUP] : [ANY_CHAT];
  }

  /** `signal` withdraws the work while it waits its turn. Once started it runs on, so that its result is not lost. */
  run<Result>(priority: Priority, work: () => Promise<Result>, signal?: AbortSignal): Promise<Result> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const withdraw = (): void => {
        this.jobs = this.jobs.filter((other) => other !== job);
        reject(signal?.reason);
      };
      const job: Job = {
        priority,
        start() {
          signal?.removeEventListener('abort', withdraw);
          return work().then(resolve, reject);
        },
      };
      signal?.addEventListener('abort', withdraw, { once: true });
      const place = this.jobs.findLastIndex((other) => PRIORITY[other.priority] <= PRIORITY[priority]) + 1;
      this.jobs.splice(place, 0, job);
      this.advance();
    });
  }

  hold(milliseconds: number): void {
    this.heldUntil = Math.max(this.heldUntil, performance.now() + milliseconds);
  }

  /** Starts whatever waits without delay; for when the work is known to fail at once. */
  flush(): void {
    clearTimeout(this.timer);
    for (const job of this.jobs.splice(0)) void job.start();
  }

  private advance(): void {
    clearTimeout(this.timer);
    const [job] = this.jobs;
    if (this.busy || !job) return;
    const delay = this.freeAt(job.priority) - performance.now();
    if (delay > 0) {
      this.timer = setTimeout(() => this.advance(), delay);
      return;
    }
    this.jobs.shift();
    this.busy = true;
    void job.start().then(() => {
      this.finished = [...this.finished.slice(-GROUP.count), performance.now()];
      this.busy = false;
      this.advance();
    });
  }

  /** Notices may use only half of each allowance, so that an approval finds room. */
  private freeAt(priority: Priority): number {
    const share = priority === 'notice' ? 0.5 : 1;
    const ends = this.limits.map(
      ({ count, milliseconds }) => (this.finished.at(-count * share) ?? -milliseconds) + milliseconds,
    );
    return Math.max(this.heldUntil, ...ends);
  }
}
