import { type Effect, type Implication, type RunEffect, UNKNOWN } from '../core/effect.ts';
import type { Budget } from './bash/limits.ts';
import type { Branches, Dialect } from './bash/listener.ts';
import type { ProgramTable } from './programs/program.ts';
import type { World } from './world.ts';

/** The effects of one call so far, repeats included, and what they will have done to the disk. */
export interface Trace {
  world: World;
  teamPrograms?: ProgramTable;
  effects: Effect[];
  budget: Budget;
  /** The text of each file that the call writes; undefined where a program produces it. */
  written: Map<string, string | undefined>;
  /** What else a written file may hold, because its last write may not happen. Undefined is unknown text. */
  earlierTexts: Map<string, Set<string | undefined>>;
  /** Programs that the call compiles from the project. */
  built: Set<string>;
  /** Folders that the call creates. */
  created: Set<string>;
  /** The target of each link that the call creates. */
  links: Map<string, string>;
  deleted: string[];
  /** The paths that the call takes out of git's index. */
  unstaged: string[];
  /** The shell texts that have been walked. */
  walked: Set<string>;
  /** What the last commit holds for each file that has been looked up. */
  atHead: Map<string, string | undefined>;
}

/** The point in a call at which an effect happens. */
export interface Site {
  readonly trace: Trace;
  readonly part: string;
  readonly cwd: string;
  readonly cause?: RunEffect;
  readonly altered?: string;
  readonly elsewhere?: boolean;
  readonly chain?: Effect['chain'];
  readonly body?: Effect['body'];
  /** See `BodyOrigin` for these two. */
  readonly given?: ReadonlySet<string>;
  readonly running?: readonly string[];
  readonly dialect: Dialect;
  readonly branches: Branches;
  /** The branch that is checked out in `cwd`. Empty when there is none. */
  readonly branch: string;
  /** The call may go on without having passed this point. */
  readonly conditional: boolean;
  readonly environment: RunEffect['environment'];
  readonly unexported: RunEffect['unexported'];
}

export type Details<Kind extends Effect> = Kind extends Effect
  ? Omit<Kind, 'part' | 'cause' | 'altered' | 'branch'>
  : never;

export function newTrace(world: World, teamPrograms?: ProgramTable): Trace {
  return {
    world,
    teamPrograms,
    effects: [],
    budget: { steps: 0, depth: 0 },
    written: new Map(),
    earlierTexts: new Map(),
    built: new Set(),
    created: new Set(),
    links: new Map(),
    deleted: [],
    unstaged: [],
    walked: new Set(),
    atHead: new Map(),
  };
}

/** Completes `details` into an effect, and adds it to the trace. */
export function record<Kind extends Effect>(details: Details<Kind>, site: Site): Kind {
  const { trace, part, cause, altered, branch, chain, body } = site;
  // Copying `details` instead is slow over thousands of effects.
  const effect = details as unknown as { -readonly [Field in keyof Effect]: Effect[Field] };
  effect.part = part.includes(UNKNOWN) ? part.replaceAll(UNKNOWN, '…') : part;
  if (cause) effect.cause = cause;
  if (altered) effect.altered = altered;
  if (branch) effect.branch = branch;
  if (chain) effect.chain = chain;
  if (body) effect.body = body;
  trace.effects.push(effect as Kind);
  return effect as Kind;
}

/** Committed text may compute what it likes, but it is not taken on trust where afk could not get through it. */
export function recordOpaque(reason: string, site: Site): void {
  const isUnread = site.body && /^it is past|^afk failed|^it does not parse/.test(reason);
  record({ kind: 'opaque', reason }, isUnread && !site.part.includes(UNKNOWN) ? { ...site, body: undefined } : site);
}

/** How policies name each implication. */
function spellingOf(implied: Implication): readonly string[] {
  switch (implied.kind) {
    case 'task':
      return ['run-task', ...implied.words];
    case 'variable':
      return implied.name ? ['printenv', implied.name] : ['printenv'];
    case 'code':
      return ['eval', implied.language];
    case 'dependency':
      return ['add-dependency', implied.name];
    case 'package':
      return ['add-package', implied.manifest];
    case 'production':
      return ['use-production', implied.setting];
    case 'data-loss':
      return ['destroy-data', implied.statement];
    case 'command':
      return implied.words;
  }
}

/** Only an implied command needs a rule of its own. The other implications count when a rule matches them. */
export function recordImplied(implied: Implication, site: Site): RunEffect {
  const [program = '', ...args] = spellingOf(implied);
  const { environment, unexported } = site;
  return record<RunEffect>(
    {
      kind: 'run',
      implied,
      program,
      name: program,
      args,
      words: args,
      operands: args.filter((arg) => arg[0] !== '-'),
      flags: args.filter((arg) => arg[0] === '-'),
      unknownFlags: false,
      environment,
      unexported,
      wrapper: implied.kind !== 'command',
    },
    site,
  );
}

/** Code that afk cannot read is opaque, and is also an `eval` for rules to name. */
export function recordHiddenCode(reason: string, site: Site): void {
  const last = site.trace.effects.at(-1);
  recordImplied({ kind: 'code', language: 'shell' }, site);
  // `eval` is opaque whatever its text is, and one reason is enough.
  const isSaid = site.cause?.program === 'eval' && last?.kind === 'opaque' && last.part === site.cause.part;
  if (!isSaid) recordOpaque(reason, site);
}
