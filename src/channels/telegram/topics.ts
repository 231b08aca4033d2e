import { basename } from 'node:path';
import { readState, statePath, writeState } from '../../state/files.ts';
import { visibleLine } from '../../text/visible.ts';
import { messageOf } from '../../user-error.ts';
import type { Outbox, SendOptions } from './api/outbox.ts';
import type { BotSettings } from './settings.ts';

const RETRY_AFTER = 600_000;

/** Each project's forum topic. Without one, messages go to the chat itself. */
export class Topics {
  private readonly path: string;
  /** The topics that afk opened, by chat and project root. */
  private readonly opened: Map<string, number>;
  private readonly openings = new Map<string, { done: Promise<void>; at: number }>();

  constructor(
    private readonly settings: BotSettings,
    private readonly outbox: Outbox,
    private readonly log: (line: string) => void,
  ) {
    this.path = statePath(settings.home, 'topics.json');
    this.opened = new Map(readState<{ topics: [string, number][] }>(this.path)?.topics);
  }

  async of(root: string): Promise<Pick<SendOptions, 'thread' | 'onThreadGone'>> {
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
      writeState(this.path, { topics: [...this.opened] });
    } catch (error) {
      this.log(`cannot open a topic for ${root}: ${messageOf(error)}`);
    }
  }
}
