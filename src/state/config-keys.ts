import type { TimeoutAction } from '../core/verdict.ts';
import { parseDuration } from '../text/duration.ts';
import { isObject } from '../text/json.ts';

/** `~/.afk/config.json`, under its own key names. */
export interface Config {
  version?: 1;
  telegram_bot_token?: string;
  /** Identifies the paired token when that is kept in the environment. */
  telegram_token_sha256?: string;
  telegram_chat_id?: number;
  /** Who may answer, beside the owner of a private chat. */
  telegram_user_ids?: number[];
  /** `true` opens a forum topic for each project; an object maps projects' names or paths to existing topics. */
  telegram_topics?: boolean | Record<string, number>;
  telegram_api_root?: string;
  telegram_proxy?: string;
  /** 0 waits for as long as Claude Code does. */
  timeout_seconds?: number;
  timeout_action?: TimeoutAction;
  auto_approve_tools?: string[];
  intercept_matcher?: string;
  respect_claude_permissions: boolean;
  /** Milliseconds, like `follow_up_timeout` and `stale_after`. */
  away_after?: number;
  follow_up_timeout: number;
  stale_after: number;
  answer_without_reply: boolean;
  allow_all_tools?: string[];
  stay_awake: boolean;
  /** The ceiling on kept copies in bytes, and their age limit in milliseconds. */
  undo_max_size: number;
  undo_max_age: number;
  /** Names this machine on cards in a group, and in the exported log. */
  machine_name?: string;
  otlp_endpoint?: string;
  otlp_headers?: Record<string, string>;
  otlp_protocol?: 'http/protobuf' | 'http/json';
  /** A file of the certificate authorities that the endpoint is checked against. */
  otlp_certificate?: string;
  debug: boolean;
}

/** Where the bot token may be kept in place of the file. */
export const TOKEN_VARIABLES = ['TELEGRAM_BOT_TOKEN', 'CLAUDE_AFK_TELEGRAM_TOKEN'];

export const DEFAULTS: Config = {
  respect_claude_permissions: true,
  follow_up_timeout: 6 * 3_600_000,
  stale_after: 5 * 60_000,
  answer_without_reply: false,
  stay_awake: true,
  undo_max_size: 1024 ** 3,
  undo_max_age: 14 * 86_400_000,
  debug: false,
};

export interface Kind<Value> {
  expected: string;
  /** Undefined when the value is not of this kind. */
  read(value: unknown): Value | undefined;
}

function scalar<Value>(expected: string, read: (text: string) => Value | undefined): Kind<Value> {
  return { expected, read: (value) => (typeof value === 'object' ? undefined : read(String(value).trim())) };
}

function matching(expected: string, pattern: RegExp): Kind<string> {
  return scalar(expected, (text) => (pattern.test(text) ? text : undefined));
}

function oneOf<Value>(expected: string, values: Value[]): Kind<Value> {
  return scalar(expected, (text) => values.find((value) => String(value) === text.toLowerCase()));
}

function listOf<Value>(expected: string, item: Kind<Value>): Kind<Value[]> {
  return {
    expected,
    read(value) {
      const items = [value].flat().map(item.read);
      return items.every((read) => read !== undefined) ? items : undefined;
    },
  };
}

const flag = oneOf('true or false', [true, false]);
const duration = scalar('a number of seconds or a duration such as "15m"', parseDuration);
const size = scalar('a number of bytes or a size such as "500MB"', (text) => {
  const [, amount, unit = ''] = /^(\d{1,15}(?:\.\d+)?) ?(?:([kmgt])i?)?b?$/.exec(text.toLowerCase()) ?? [];
  return amount === undefined ? undefined : Math.round(Number(amount) * 1024 ** ['', 'k', 'm', 'g', 't'].indexOf(unit));
});
const id = scalar('a number', (text) => (/^-?[1-9]\d{0,15}$/.test(text) ? Number(text) : undefined));
const tools = listOf('a list of tool names', matching('a tool name', /^[^\s,]+$/));
const url = scalar('an http:// or https:// address', (text) =>
  /^https?:\/\//i.test(text) && URL.canParse(text) ? text.replace(/\/+$/, '') : undefined,
);

const topics: Kind<boolean | Record<string, number>> = {
  expected: 'true, false or topic ids by project, such as { "shop": 12 }',
  read(value) {
    if (!isObject(value)) return flag.read(value);
    const entries = Object.entries(value).map(([project, topic]) => [project, id.read(topic)]);
    return entries.every(([, topic]) => topic !== undefined) ? Object.fromEntries(entries) : undefined;
  },
};

const headers: Kind<Record<string, string>> = {
  expected: 'HTTP headers by name, each one line of ASCII text, such as { "authorization": "Bearer ..." }',
  read(value) {
    if (!isObject(value)) return undefined;
    const entries = Object.entries(value).map(([name, text]) => [name, matching('', /^[ -~]+$/).read(text)]);
    return entries.every(([name = '', text]) => /^[\w.-]+$/.test(name) && text)
      ? Object.fromEntries(entries)
      : undefined;
  },
};

export const KEYS: { [Key in keyof Config]-?: Kind<NonNullable<Config[Key]>> } = {
  version: oneOf('1, the only version that this afk reads', [1]),
  telegram_bot_token: matching('the token from @BotFather, such as 123456789:ABCdef', /^\d+:[\w-]+$/),
  telegram_token_sha256: matching('what `afk setup` wrote', /^[\da-f]{64}$/),
  telegram_chat_id: id,
  telegram_user_ids: listOf('a list of numeric Telegram user ids', id),
  telegram_topics: topics,
  telegram_api_root: url,
  telegram_proxy: url,
  timeout_seconds: scalar(duration.expected, (text) => {
    const milliseconds = parseDuration(text);
    return milliseconds && milliseconds / 1000;
  }),
  timeout_action: oneOf('"park", "deny", "allow", "ask" or "wait"', ['park', 'deny', 'allow', 'ask', 'wait']),
  auto_approve_tools: tools,
  intercept_matcher: matching('a regular expression', /./),
  respect_claude_permissions: flag,
  away_after: duration,
  follow_up_timeout: duration,
  stale_after: duration,
  answer_without_reply: flag,
  allow_all_tools: tools,
  stay_awake: flag,
  undo_max_size: size,
  undo_max_age: scalar('a duration such as "14d"', (text) => parseDuration(text) || undefined),
  machine_name: matching('a name of at most 40 characters', /^.{1,40}$/),
  otlp_endpoint: url,
  otlp_headers: headers,
  otlp_protocol: oneOf('"http/protobuf" or "http/json"', ['http/protobuf', 'http/json']),
  otlp_certificate: matching('an absolute path', /^(?:\/|[a-z]:[\\/])/i),
  debug: flag,
};

/** Options of the claude-afk plugin, and what to do with each. */
export const FOREIGN_KEYS: Record<string, string> = {
  stopFollowupTimeout: 'afk calls it `follow_up_timeout`',
  staleUpdateThreshold: 'afk calls it `stale_after`',
  allowSinglePendingFallback: 'afk calls it `answer_without_reply`',
  bulkApprovalTools: 'afk calls it `allow_all_tools`',
  pollingInterval: 'remove it: afk holds a connection open, so answers arrive at once',
};
