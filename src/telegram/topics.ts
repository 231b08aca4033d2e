import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { statePath } from '../state/locations.ts';
import { visibleLine } from '../text/visible.ts';
import { messageOf } from '../user-error.ts';
import type { Delivery, Outbox } from './outbox.ts';
import type { Settings } from './settings.ts';

const RETRY_AFTER = 600_000;

/** Each project's forum topic. Without one, messages go to the chat itself. */
export class Topics {
  private readonly path: string;
  /** The topics that afk opened, by chat and project root. */
  private readonly opened: Map<string, number>;
  private readonly openings = new Map<string, { done: Promise<void>; at: number }>();

  constructor(
    private readonly settings: Settings,
    private readonly outbox: Outbox,
    private readonly log: (line: string) => void,
  ) {
    this.path = statePath(settings.home, 'topics.json');
    this.opened = readTopics(this.path);
  }

  async of(root: string): Promise<Pick<Delivery, 'thread' | 'onThreadGone'>> {
    const wanted = this.settings.read().telegram_topics;
    if (!wanted) return {};
    if (wanted !== true) {
      const mapped = new Map(Object.entries(wanted));
      return { thread: mapped.get(root) ?? mapped.get(basename(root)) };
    }
    const key = `${this.settings.chat()} ${root}`;
    if (!this.opened.has(key) && Date.now() - (this.openings.get(key)?.at ?? 0) > RETRY_AFTER) {
      this.openings.set(key, { done: this.open(key, root), at: Date.now() });
    }
    await this.openings.get(key)?.done;
    const onThreadGone = (): void => {
      this.opened.delete(key);
      this.openings.delete(key);
    };
    return { thread: this.opened.get(key), onThreadGone };
  }

  private async open(key: string, root: string): Promise<void> {
    try {
      this.opened.set(key, await this.outbox.openTopic(visibleLine(basename(root) || root, 128)));
      await writeFileAtomic(this.path, JSON.stringify({ version: 1, topics: [...this.opened] }), { mode: 0o600 });
    } catch (error) {
      this.log(`cannot open a topic for ${root}: ${messageOf(error)}`);
    }
  }
}

function readTopics(path: string): Map<string, number> {
  try {
    const { version, topics } = JSON.parse(readFileSync(path, 'utf8'));
    return new Map(version === 1 ? topics : []);
  } catch {
    return new Map();
  }
}
