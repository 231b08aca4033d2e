import { renderUnicodeCompact } from 'uqr';
import { findInstalls, installHooks } from '../../agents/claude/install/install.ts';
import type { SettingsScope } from '../../agents/claude/settings-files.ts';
import type { Controls } from '../../channels/telegram/control.ts';
import { tokensIn } from '../../channels/telegram/token.ts';
import { callDaemon } from '../../daemon/client.ts';
import { type Config, configPath, readConfig, updateConfig } from '../../state/config.ts';
import { KEYS } from '../../state/config-keys.ts';
import { sha256 } from '../../text/sha256.ts';
import { visibleLine } from '../../text/visible.ts';
import { UserError } from '../../user-error.ts';
import { workspaceHere } from '../workspace.ts';

export interface SetupOptions {
  chatId?: string;
  user?: string[];
  group?: boolean;
  apiRoot?: string;
  proxy?: string;
  removeWebhook?: boolean;
  install?: SettingsScope;
  wait: number;
}

interface Credential {
  token: string;
  /** The variable that holds it. Such a token is not stored. */
  variable?: string;
}

/** How set-up talks to its user: by prompts, or by flags and plain lines. */
export interface Guide {
  /** Gets a token that `check` accepts. `found` are those at hand, the likeliest first. */
  credential<Result>(found: Credential[], check: (credential: Credential) => Promise<Result>): Promise<Result>;
  /** The answer is no when there is nobody to ask. */
  confirm(question: string, suggested: boolean): Promise<boolean>;
  tell(...lines: string[]): void;
}

interface Bot extends Credential {
  username: string;
}

function checked<Key extends keyof Config>(key: Key, name: string, value: unknown): Config[Key] | undefined {
  if (value === undefined) return undefined;
  const read = KEYS[key].read(value);
  if (read === undefined) throw new UserError(`${name} must be ${KEYS[key].expected}`);
  return read as Config[Key];
}

function defined(changes: Partial<Config>): Partial<Config> {
  return Object.fromEntries(Object.entries(changes).filter(([, value]) => value !== undefined));
}

/** A bot has one poller, so whatever needs an answer from the phone goes through the daemon. */
export async function askPoller<Action extends keyof Controls>(
  home: string,
  action: Action,
  message: Controls[Action]['message'],
): Promise<Controls[Action]['result']> {
  const result = await callDaemon(home, { op: 'channel', message: { action, ...message } }, { start: true });
  return result as Controls[Action]['result'];
}

/** Checks a token with Telegram, before anything is saved. */
async function meetBot(
  credential: Credential,
  config: Config,
  mayUnhook: (host: string) => Promise<boolean>,
): Promise<Bot> {
  const token = checked('telegram_bot_token', credential.variable ?? 'the token', credential.token) ?? '';
  const { connect } = await import('../../channels/telegram/channel.ts');
  const client = connect(token, config, process.env);
  try {
    const { username } = await client.call('getMe', {}).catch((error) => {
      throw error.kind === 'token' ? new UserError(error.message, 'copy it again from @BotFather', 1) : error;
    });
    const { url } = await client.call('getWebhookInfo', {});
    if (url) {
      // The rest of a webhook's address is often its secret.
      const host = visibleLine(URL.canParse(url) ? new URL(url).host : 'another service', 80);
      if (!(await mayUnhook(host))) {
        throw new UserError(
          `@${username} sends its updates to ${host}`,
          'make a new bot for afk, or pass `--remove-webhook`',
          1,
        );
      }
      await client.call('deleteWebhook', {});
    }
    return { ...credential, token, username };
  } finally {
    client.hangUp();
  }
}

/** White on black whatever the terminal's theme, since the blocks are the code's light squares. */
function qrCode(link: string): string[] {
  return renderUnicodeCompact(link, { border: 2 })
    .split('\n')
    .map((row) => `\x1b[97;40m${row}\x1b[0m`);
}

async function pair(home: string, { username }: Bot, { group, wait }: SetupOptions, guide: Guide): Promise<void> {
  const { code } = await askPoller(home, 'invite', { milliseconds: wait });
  const link = `https://t.me/${username}?${group ? 'startgroup' : 'start'}=${code}`;
  guide.tell(
    group ? 'Open this link and choose the group:' : 'Open this link in Telegram and tap Start:',
    link,
    ...(process.stdout.isTTY ? qrCode(link) : []),
    group ? `Or add the bot and send: /start@${username} ${code}` : `Or send @${username}: /start ${code}`,
  );
  const { name, chat } = await askPoller(home, 'pair', {});
  guide.tell(`Paired with ${visibleLine(name, 80)} (chat ${chat}).`);
}

async function offerHooks(scope: SettingsScope | undefined, guide: Guide): Promise<void> {
  const workspace = workspaceHere();
  if (!scope && findInstalls(workspace).length > 0) return;
  if (scope || (await guide.confirm("Install afk's hooks for all your projects?", true))) {
    guide.tell(`The hooks are in ${installHooks({ ...workspace, scope: scope ?? 'user' }).path}.`);
  } else {
    guide.tell('The hooks are not installed yet: `afk install` does that.');
  }
}

export async function setUp(home: string, options: SetupOptions, guide: Guide): Promise<void> {
  const before = readConfig(home);
  const chatSource = options.chatId === undefined ? 'TELEGRAM_CHAT_ID' : '`--chat-id`';
  const chatId = options.chatId ?? (process.env.TELEGRAM_CHAT_ID || undefined);
  const given = defined({
    telegram_chat_id: checked('telegram_chat_id', chatSource, chatId),
    telegram_user_ids: checked('telegram_user_ids', '`--user`', options.user),
    telegram_api_root: checked('telegram_api_root', '`--api-root`', options.apiRoot),
    telegram_proxy: checked('telegram_proxy', '`--proxy`', options.proxy),
  });
  const config = { ...before, ...given };
  if ((given.telegram_chat_id ?? 0) < 0 && !config.telegram_user_ids?.length) {
    throw new UserError(
      'nobody in that group could answer',
      'add `--user ID`, or pair with `--group` in place of a chat id',
    );
  }

  const stored = before.telegram_bot_token ? [{ token: before.telegram_bot_token }] : [];
  const mayUnhook = async (host: string): Promise<boolean> =>
    options.removeWebhook || guide.confirm(`This bot sends its updates to ${host}. Cut that service off?`, false);
  const bot = await guide.credential([...tokensIn(process.env), ...stored], (found) =>
    meetBot(found, config, mayUnhook),
  );
  guide.tell(`The bot is @${bot.username}${bot.variable ? `, from ${bot.variable}; its token is not stored` : ''}.`);

  const changes = {
    ...given,
    telegram_bot_token: bot.variable ? undefined : bot.token,
    telegram_token_sha256: bot.variable && sha256(bot.token),
  };
  await updateConfig(home, changes);
  try {
    const keeps = before.telegram_chat_id && !options.group && !given.telegram_chat_id;
    const isKept = keeps && (await guide.confirm(`Keep the paired chat (${before.telegram_chat_id})?`, true));
    if (!given.telegram_chat_id && !isKept) await pair(home, bot, options, guide);
    const { chat, health } = await askPoller(home, 'test', { milliseconds: 0 });
    guide.tell(`A test card is in chat ${chat}. The settings are in ${configPath(home)}.`);
    if (!health.ok) guide.tell(`Answers may not come back: ${health.detail}.`);
  } catch (error) {
    // A set-up that worked is not lost to one that failed.
    const keys = [...Object.keys(changes), 'telegram_chat_id'] as (keyof Config)[];
    if (before.telegram_chat_id) await updateConfig(home, Object.fromEntries(keys.map((key) => [key, before[key]])));
    throw error;
  }
  await offerHooks(options.install, guide);
}
