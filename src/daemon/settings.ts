import { type Config, readConfig } from '../state/config.ts';
import { DEFAULTS } from '../state/config-keys.ts';
import { messageOf } from '../user-error.ts';

/** For processes that have to carry on when config.json is broken. */
export function settingsOf(home: string): { config: Config; problem?: string } {
  try {
    return { config: readConfig(home) };
  } catch (error) {
    return { config: DEFAULTS, problem: messageOf(error) };
  }
}

/** A token in the environment counts only once it has been paired, which leaves its hash in the file. */
export function isTelegramSetUp(config: Config): boolean {
  return config.telegram_bot_token !== undefined || config.telegram_token_sha256 !== undefined;
}
