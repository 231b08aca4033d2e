import type { Card } from './card/card.ts';
import type { Notice, Receipt } from './request.ts';

export interface ChannelHealth {
  ok: boolean;
  /** `connected as @name`, or the lasting condition and its fix. It never holds a credential. */
  detail: string;
}

/** A way to reach a person who is away. */
export interface Channel {
  /**
   * Shows a card, retrying passing faults until `signal` aborts. Rejects, with a message that is safe to show, when
   * nobody who may answer it can be reached.
   */
  show(card: Card, signal: AbortSignal): Promise<Receipt>;
  /** Redraws a card. Updates of one card take effect in order. Never rejects. */
  update(receipt: Receipt, card: Card): Promise<void>;
  notify(notice: Notice): void;
  /** Whether every answer given between two times has been received. `on_timeout: allow` depends on it. */
  heardAll(from: number, until: number): boolean;
  health(): ChannelHealth;
  stop(): Promise<void>;
}

/** The channel, or why there is none although one is set up. With neither, only the terminal can answer. */
export interface ChannelLink {
  channel?: Channel;
  problem?: string;
}
