import * as z from 'zod';
import { parseDuration } from '../../text/duration.ts';
import { programsSchema } from './program-schema.ts';

/** Claude Code stops waiting for a hook after a day. */
const LONGEST_TIMEOUT = 24 * 3_600_000;

const PERMISSION_MODES = ['default', 'acceptEdits', 'plan', 'auto', 'dontAsk', 'bypassPermissions'] as const;

/** YAML reads `-9` and `true` as a number and a boolean; in a pattern they are text. */
const text = z.preprocess(
  (value) => (typeof value === 'number' || typeof value === 'boolean' ? String(value) : value),
  z.string().trim().min(1, 'is empty'),
);

function oneOrMany<T extends z.ZodType>(item: T) {
  return z
    .union([item, z.array(item).min(1, 'is an empty list, which matches nothing')])
    .transform((value) => [value].flat() as z.output<T>[]);
}

/** A section may be left empty. */
function section<T extends z.ZodType>(schema: T) {
  return schema.nullish().transform((value) => value ?? undefined);
}

/** Takes any letter case, and `_` or a space for `-`. */
function keyword<const T extends string>(words: readonly [T, ...T[]], aliases: Record<string, T> = {}) {
  const plain = (word: string): string => word.toLowerCase().replace(/[-_ ]/g, '');
  const spellings = new Map([...words.map((word) => [plain(word), word] as const), ...Object.entries(aliases)]);
  return z.preprocess(
    (value) => (typeof value === 'string' ? (spellings.get(plain(value)) ?? value) : value),
    z.enum(words),
  );
}

const duration = z.union([z.string(), z.number()]).transform((value, context) => {
  const milliseconds = parseDuration(value);
  if (milliseconds && milliseconds <= LONGEST_TIMEOUT) return milliseconds;
  const [message, help] =
    milliseconds === undefined
      ? ['is not a duration', 'write it like `90s`, `15m` or `1h30m`']
      : ['must be more than 0 and at most 24h', 'to wait as long as possible, set `on_timeout: wait`'];
  context.issues.push({ code: 'custom', input: value, message, params: { help } });
  return z.NEVER;
});

const timeoutKeys = {
  timeout: duration
    .optional()
    .describe('How long a card waits for an answer: `90s`, `15m`, `1h30m`. A number is seconds.'),
  on_timeout: keyword(['deny', 'allow', 'ask', 'wait'])
    .optional()
    .describe(
      'What an unanswered card does: deny, allow, leave it to the terminal (ask), or wait as long as possible.',
    ),
};

const patterns = (description: string) => oneOrMany(text).optional().describe(description);

const matcherKeys = {
  command: patterns('Commands, word by word. `*` alone is any number of words; inside a word it is any characters.'),
  flags: patterns('Narrows `command` to calls with any of these options, in any position or bundle.'),
  regex: patterns('RE2 expressions, searched for in one unwrapped command.'),
  read: patterns('Paths that are read, by any tool or known program.'),
  write: patterns('Paths that are written or deleted.'),
  delete: patterns('Paths that are deleted or moved away.'),
  recursive: z.boolean().optional().describe('Narrows the paths to whole folders (true) or to single files (false).'),
  domain: patterns('Hosts that are fetched, such as `*.github.com`.'),
  tool: patterns('Tool names, such as `WebSearch` or `mcp__db__*`.'),
  input: z
    .record(z.string(), oneOrMany(text))
    .optional()
    .describe('Narrows `tool` to calls whose input has these values, by dotted field.'),
  exact_input: z
    .record(z.string(), z.unknown())
    .optional()
    .describe('Narrows `tool` to calls whose whole input is exactly this.'),
  read_only: z
    .boolean()
    .optional()
    .describe(
      'Narrows `tool` or `domain` to calls that only read and carry no secret (true), or to all others (false).',
    ),
  match: patterns("Rules in Claude Code's own syntax, such as `Bash(npm test:*)`."),
};

const matchersSchema = z.strictObject(matcherKeys);

export const ruleSchema = z.strictObject({
  id: text.optional().describe('Names the rule in verdicts, tests and the audit log.'),
  action: keyword(['allow', 'deny', 'ask-remote'], { ask: 'ask-remote' }).describe(
    'What happens to a match. Deny beats ask-remote, which beats allow, whatever the order.',
  ),
  ...matcherKeys,
  except: oneOrMany(matchersSchema).optional().describe('Effects that the rule leaves alone.'),
  when: z
    .strictObject({
      branch: patterns('Git branches, such as `main` or `release/*`. `!main` is any other.'),
      permission_mode: oneOrMany(
        keyword([...PERMISSION_MODES, ...PERMISSION_MODES.map((mode) => `!${mode}`)], {
          manual: 'default',
          '!manual': '!default',
        }),
      )
        .optional()
        .describe("Claude Code's permission modes. `!plan` is any other."),
    })
    .optional()
    .describe('The rule holds only under all of these conditions.'),
  reason: section(text).describe('Shown to the model. Say what to do instead.'),
  risk: text.optional().describe('Shown on the card in place of `reason`. Say what is at stake.'),
  ...timeoutKeys,
  approvers: oneOrMany(z.int().positive()).optional().describe('Telegram user ids. Only they can allow the call.'),
  overrides: patterns('Ids of preset asks that this rule replaces where both match.'),
  notify: z.boolean().optional().describe('Decide as usual, and tell the phone.'),
  learned: z
    .strictObject({
      by: text.describe('Who chose Allow All.'),
      at: text.describe('When.'),
      call: text.optional().describe('The call that asked.'),
    })
    .optional()
    .describe('Written by Allow All.'),
});

export const testSchema = z.strictObject({
  name: text.optional().describe('Shown in reports in place of the call.'),
  command: text.optional().describe('A shell command. It is judged, never run.'),
  tool: text.optional().describe('A tool name, in place of `command`.'),
  input: z.record(z.string(), z.unknown()).optional().describe("The tool's input."),
  cwd: text.optional().describe("The folder that the call runs in, relative to the policy's."),
  branch: text.optional().describe('The branch that is checked out. By default, none is.'),
  permission_mode: keyword(PERMISSION_MODES, { manual: 'default' })
    .optional()
    .describe("Claude Code's permission mode."),
  expect: keyword(['allow', 'deny', 'ask-remote', 'pass'], { ask: 'ask-remote' }).describe(
    'The verdict when you are away.',
  ),
  rule: text.optional().describe('The id of a rule that must be among those that decide.'),
});

export const policySchema = z.strictObject({
  version: z
    .preprocess((value) => (typeof value === 'string' ? Number(value) : value), z.literal(1))
    .optional()
    .describe('The format version.'),
  extends: section(z.union([text, z.array(text)]).transform((value) => [value].flat())).describe(
    'Shipped presets, such as `afk:recommended`, or relative paths of other policy files.',
  ),
  defaults: section(
    z.strictObject({
      unmatched: keyword(['ask-remote', 'deny', 'pass'], { ask: 'ask-remote' })
        .optional()
        .describe('The verdict on risky effects that no rule covers.'),
      ...timeoutKeys,
    }),
  ).describe('What holds where a rule says nothing.'),
  rules: section(z.array(ruleSchema)).describe('The rules. Their order does not matter.'),
  programs: section(programsSchema).describe("What the arguments of your team's own tools mean."),
  tests: section(z.array(testSchema)).describe('Calls and their expected verdicts, for `afk policy test`.'),
});

export type PolicySpec = z.output<typeof policySchema>;
export type Defaults = NonNullable<PolicySpec['defaults']>;
export type MatcherSpec = z.output<typeof matchersSchema>;
/** A rule as it was written, with each matcher as a list and `timeout` in milliseconds. */
export type RuleSpec = z.output<typeof ruleSchema>;
export type TestSpec = z.output<typeof testSchema>;

/** For editors. */
export function policyJsonSchema(): object {
  return { title: 'afk policy', ...z.toJSONSchema(policySchema, { io: 'input', target: 'draft-7' }) };
}
