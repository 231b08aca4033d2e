import type { Line } from '../approval/cards.ts';
import type { Switchboard } from '../approval/channel.ts';
import type { TelegramChannel } from '../channels/telegram/channel.ts';
import { messageOf } from '../user-error.ts';
import { TELEGRAM_VARIABLES } from './client.ts';
import type { Envelope } from './protocol.ts';
import { isTelegramSetUp, settingsOf } from './settings.ts';

interface Wiring {
  home: string;
  switchboard: Switchboard;
  log(line: string): void;
  onChange(line: Line): void;
}

/** Holds the one Telegram channel, and opens it anew when its settings change. */
export class TelegramLink implements Line {
  channel?: TelegramChannel;
  problem?: string;
  private readonly env = { ...process.env };
  private openedWith?: string;
  private following: Promise<void> = Promise.resolve();
  private closed = false;

  constructor(private readonly wiring: Wiring) {}

  /** `env` is a caller's: the daemon may have been started by a process that had no token in its own. */
  follow(env: Envelope['env'] = {}): Promise<void> {
    for (const name of TELEGRAM_VARIABLES) if (!this.channel && env[name]) this.env[name] = env[name];
    this.following = this.following.then(() => this.match());
    return this.following;
  }

  async close(): Promise<void> {
    this.closed = true;
    await this.following;
    await this.channel?.stop();
  }

  private async match(): Promise<void> {
    const { home, switchboard, log, onChange } = this.wiring;
    const { config, problem } = settingsOf(home);
    const { telegram_bot_token, telegram_token_sha256, telegram_api_root, telegram_proxy } = config;
    const variables = TELEGRAM_VARIABLES.map((name) => this.env[name]);
    const settings =
      problem ?? [telegram_bot_token, telegram_token_sha256, telegram_api_root, telegram_proxy, variables].join();
    // A slip in an editor does not take down a channel that works.
    if (this.closed || settings === this.openedWith || (problem && this.channel)) return;
    this.openedWith = settings;

    const previous = this.channel;
    this.channel = undefined;
    this.problem = problem;
    onChange({});
    await previous?.stop();
    if (isTelegramSetUp(config)) {
      try {
        const { openTelegram } = await import('../channels/telegram/channel.ts');
        this.channel = openTelegram({ home, env: this.env, switchboard, log });
      } catch (error) {
        this.problem = messageOf(error);
      }
    }
    onChange({ channel: this.channel, problem: this.problem });
  }
}
