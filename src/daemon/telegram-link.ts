import type { ChannelLink } from '../approval/channel.ts';
import type { TelegramChannel, TelegramOptions } from '../channels/telegram/channel.ts';
import type { Environment } from '../core/session.ts';
import { configOrDefaults, hasChannel } from '../state/config.ts';
import { TOKEN_VARIABLES } from '../state/config-keys.ts';
import { messageOf, UserError } from '../user-error.ts';
import type { Envelope } from './protocol.ts';

/** Holds the one Telegram channel, and opens it anew when its settings change. */
export class TelegramLink implements ChannelLink {
  channel?: TelegramChannel;
  problem?: string;
  private readonly env: Environment;
  private openedWith?: string;
  private following: Promise<void> = Promise.resolve();
  private closed = false;

  constructor(
    private readonly options: TelegramOptions,
    private readonly onChange: (link: ChannelLink) => void,
  ) {
    this.env = { ...options.env };
  }

  /** `env` is a caller's: the daemon may have been started by a process that had no token in its own. */
  follow(env: Envelope['env'] = {}): Promise<void> {
    for (const name of TOKEN_VARIABLES) if (!this.channel && env[name]) this.env[name] = env[name];
    this.following = this.following.then(() => this.match());
    return this.following;
  }

  /** Pairing and test cards, which have to go through the one poller. */
  control(message: unknown, signal: AbortSignal): Promise<unknown> {
    if (!this.channel) throw new UserError(this.problem ?? 'Telegram is not set up', 'run `afk setup`', 1);
    return this.channel.control(message, signal);
  }

  async close(): Promise<void> {
    this.closed = true;
    await this.following;
    await this.channel?.stop();
  }

  private async match(): Promise<void> {
    const { config, problem } = configOrDefaults(this.options.home);
    const { telegram_bot_token, telegram_token_sha256, telegram_api_root, telegram_proxy } = config;
    const variables = TOKEN_VARIABLES.map((name) => this.env[name]);
    const settings =
      problem ?? [telegram_bot_token, telegram_token_sha256, telegram_api_root, telegram_proxy, variables].join();
    // A slip in an editor does not take down a channel that works.
    if (this.closed || settings === this.openedWith || (problem && this.channel)) return;
    this.openedWith = settings;

    const previous = this.channel;
    this.channel = undefined;
    this.problem = problem;
    this.onChange({});
    await previous?.stop();
    if (hasChannel(config)) {
      try {
        const { openTelegram } = await import('../channels/telegram/channel.ts');
        this.channel = openTelegram({ ...this.options, env: this.env });
      } catch (error) {
        this.problem = messageOf(error);
      }
    }
    this.onChange({ channel: this.channel, problem: this.problem });
  }
}
