import * as z from 'zod';
import { AGENT_NAMES } from '../../agents/agent.ts';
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

const TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|UTC|[+-]\d\d(?::?\d\d)?)?)?$/i;

/** Without a zone it is UTC, so that a rule ends at the same moment for the whole team. */
const time = text.transform((value, context) => {
  const [, day, clock = '00:00', zone = 'Z'] = TIME.exec(value) ?? [];
  const offset = /^[+-]/.test(zone) ? `${zone.slice(0, 3)}:${zone.slice(3).replace(':', '') || '00'}` : 'Z';
  const moment = new Date(`${day}T${clock}${offset}`);
  // JavaScript would take 30 February for a day in March.
  if (moment.toJSON() && new Date(`${day}`).toJSON().startsWith(`${day}`)) {
    return moment.toISOString().replace(/T00:00:00.000Z$|(?::00)?\.000(?=Z)/, '');
  }
  const help = 'write it like `2030-01-31` or `2030-01-31T18:00+01:00`';
  context.issues.push({ code: 'custom', input: value, message: 'is not a date', params: { help } });
  return z.NEVER;
});

const timeoutKeys = {
  timeout: duration
    .optional()
    .describe('How long a card waits for an answer: `90s`, `15m`, `1h30m`. A number is seconds.'),
  on_timeout: keyword(['park', 'deny', 'allow', 'ask', 'wait'])
    .optional()
    .describe(
      'What an unanswered card does: park it while the agent goes on, deny, allow, leave it to the terminal (ask), or wait as long as possible.',
    ),
};

const patterns = (description: string) => oneOrMany(text).optional().describe(description);

/** YAML reads `yes` and `no` as text. As types of subagents they would never match, and nothing would say so. */
const subagent = text.transform((value) =>
  value.replace(/^(?:true|yes|on)$/i, 'true').replace(/^(?:false|no|off)$/i, 'false'),
);

const matcherKeys = {
  command: patterns('Commands, word by word. `*` alone is any number of words; inside a word it is any characters.'),
  flags: patterns('Narrows `command` to calls with any of these options, in any position or bundle.'),
  regex: patterns('RE2 expressions, searched for in one unwrapped command.'),
  read: patterns('Paths that are read, by any tool or known program.'),
  write: patterns('Paths that are written or deleted.'),
  delete: patterns('Paths that are deleted or moved away.'),
  commit: patterns('Files that git would stage or commit.'),
  content: patterns(
    'Narrows `read`, `write` and `commit` to text that holds a `secret`, or matches an RE2 expression.',
  ),
  git: oneOrMany(keyword(['tracked', 'untracked', 'ignored']))
    .optional()
    .describe('Narrows `content` to files in one of these states. Outside a repository, a file is untracked.'),
  recursive: z.boolean().optional().describe('Narrows the paths to whole folders (true) or to single files (false).'),
  push: patterns("The remote's branches that a `git push` updates, however it is spelled. `HEAD` is its default one."),
  recoverable: z
    .boolean()
    .optional()
    .describe(
      'Narrows `write` and `delete` to paths that git or a build can bring back (true), or to the rest (false).',
    ),
  undoable: z
    .boolean()
    .optional()
    .describe('Narrows `write` and `delete` by whether afk can keep a copy of all that they lose.'),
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

const exceptSchema = z.strictObject({
  ...matcherKeys,
  by: patterns('Commands whose reads and writes the rule leaves alone, such as a formatter or a generator.'),
});

const conditionSchema = z.strictObject({
  branch: patterns('Git branches, such as `main` or `release/*`. `!main` is any other.'),
  permission_mode: oneOrMany(
    keyword([...PERMISSION_MODES, ...PERMISSION_MODES.map((mode) => `!${mode}`)], {
      manual: 'default',
      '!manual': '!default',
    }),
  )
    .optional()
    .describe("Claude Code's permission modes. `!plan` is any other."),
  env: z
    .record(z.string(), oneOrMany(text))
    .optional()
    .describe('Variables as the command sees them, such as `{ AWS_PROFILE: prod* }`. `"*"` is any value.'),
  kube_context: patterns('The kube context that the command would use, however it was selected.'),
  agent: oneOrMany(
    keyword([...AGENT_NAMES, ...AGENT_NAMES.map((name) => `!${name}`)], {
      claudecode: 'claude',
      '!claudecode': '!claude',
    }),
  )
    .optional()
    .describe('The agent that makes the call.'),
  subagent: oneOrMany(subagent)
    .optional()
    .describe('`true` in any subagent, `false` outside them, or the types of subagents.'),
});

const approver = z.union([z.int().positive(), z.record(z.string(), z.int().positive())]);

export const ruleSchema = z.strictObject({
  id: text.optional().describe('Names the rule in verdicts, tests and the audit log.'),
  action: keyword(['allow', 'deny', 'ask-remote'], { ask: 'ask-remote' }).describe(
    'What happens to a match. Deny beats ask-remote, which beats allow, whatever the order.',
  ),
  ...matcherKeys,
  except: oneOrMany(exceptSchema).optional().describe('Effects that the rule leaves alone.'),
  when: z
    .union([conditionSchema, z.array(conditionSchema).min(1, 'is an empty list, which never holds')])
    .optional()
    .describe('The rule holds only under all of these conditions. In a list, one entry is enough.'),
  observe: z
    .union([z.boolean(), z.strictObject({ until: time.describe('From then on, the rule is enforced.') })])
    .optional()
    .describe('The rule changes no verdict, and the log records what it would have done.'),
  expires: time.optional().describe('The rule ends then: `2030-01-31`, or `2030-01-31T18:00+01:00`.'),
  reason: section(text).describe('Shown to the model. Say what to do instead.'),
  risk: text.optional().describe('Shown on the card in place of `reason`. Say what is at stake.'),
  ...timeoutKeys,
  approvers: oneOrMany(approver)
    .optional()
    .describe('Telegram user ids, bare or by name: `{ Ann: 111 }`. Only they can allow the call.'),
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

const verdict = keyword(['allow', 'deny', 'ask-remote', 'pass'], { ask: 'ask-remote' });

const LEAVES_THE_PROJECT = /^(?:[/~]|[a-z]:|$)|[\\\0\n]|(?:^|\/)(?:\.\.|\.git)(?:\/|$)/i;

/** Paths with their contents. A list of paths stands for files with a line of text. */
const statedFiles = (description: string) =>
  section(
    z.union([
      z.record(
        z.string(),
        z.union([z.string(), z.number(), z.boolean(), z.null()]).transform((value) => String(value ?? '')),
      ),
      oneOrMany(text).transform((paths) => Object.fromEntries(paths.map((path) => [path, `${description}\n`]))),
    ]),
  )
    .superRefine((files, context) => {
      const stray = Object.keys(files ?? {}).find((path) => LEAVES_THE_PROJECT.test(path));
      if (stray === undefined) return;
      const help = 'write a relative path with `/`, and without `..` or `.git`';
      context.addIssue({ code: 'custom', input: files, message: `cannot hold \`${stray}\``, params: { help } });
    })
    .optional()
    .describe(description);

export const testSchema = z.strictObject({
  name: text.optional().describe('Shown in reports in place of the call.'),
  command: text.optional().describe('A shell command. It is judged, never run.'),
  tool: text.optional().describe('A tool name, in place of `command`.'),
  input: z.record(z.string(), z.unknown()).optional().describe("The tool's input."),
  files: z
    .strictObject({
      committed: statedFiles('Files that git holds.'),
      edited: statedFiles('Tracked files with uncommitted changes.'),
      untracked: statedFiles('Files that git does not know.'),
      ignored: statedFiles('Files that git ignores.'),
    })
    .optional()
    .describe("The files on the disk, relative to the policy's folder. By default, there are none."),
  cwd: text.optional().describe("The folder that the call runs in, relative to the policy's."),
  branch: text.optional().describe('The branch that is checked out. By default, none is.'),
  permission_mode: keyword(PERMISSION_MODES, { manual: 'default' })
    .optional()
    .describe("Claude Code's permission mode."),
  env: z.record(z.string(), text).optional().describe('The variables that the session has. By default, none.'),
  kube_context: text.optional().describe('The current kube context. By default, there is none.'),
  agent: keyword(AGENT_NAMES, { claudecode: 'claude' }).optional().describe('The agent. By default, `claude`.'),
  subagent: subagent.optional().describe('The type of the subagent that makes the call, or `true` for any.'),
  at: time.optional().describe('The time of the call, for `expires` and `observe`. By default, now.'),
  expect: verdict.describe('The verdict when you are away.'),
  observed: verdict.optional().describe('The verdict that an observed rule would have given.'),
  rule: text.optional().describe('The id of a rule that must be among those that decide.'),
});

export const policySchema = z.strictObject({
  version: z
    .preprocess((value) => (typeof value === 'string' ? Number(value) : value), z.literal(1))
    .optional()
    .describe('The format version.'),
  extends: section(z.union([text, z.array(text)]).transform((value) => [value].flat())).describe(
    'Shipped presets, such as `afk:recommended`, or paths of other policy files: relative, or from `~/`.',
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
