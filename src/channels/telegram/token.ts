import type { Environment } from '../../core/session.ts';
import type { Config } from '../../state/config.ts';
import { TOKEN_VARIABLES } from '../../state/config-keys.ts';
import { sha256 } from '../../text/sha256.ts';
import { UserError } from '../../user-error.ts';

export function tokensIn(env: Environment): { variable: string; token: string }[] {
  return TOKEN_VARIABLES.map((variable) => ({ variable, token: env[variable]?.trim() ?? '' })).filter(
    ({ token }) => token,
  );
}

/** A repository can set the environment of hooks, and so of the daemon: a token there must be the paired one. */
export function pairedToken(config: Config, env: Environment): string | undefined {
  if (config.telegram_bot_token || !config.telegram_token_sha256) return config.telegram_bot_token;
  const paired = tokensIn(env).find(({ token }) => sha256(token) === config.telegram_token_sha256);
  if (paired) return paired.token;
  throw new UserError(
    `the paired bot token is in neither ${TOKEN_VARIABLES.join(' nor ')}`,
    'export it where Claude Code starts and run `afk daemon stop`, or store it with `afk setup`',
    1,
  );
}
