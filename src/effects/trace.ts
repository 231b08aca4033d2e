import { type Effect, type RunEffect, UNKNOWN } from '../core/effect.ts';
import type { Budget } from './bash/host.ts';
import { checkLimit } from './bash/limits.ts';
import type { ProgramTable } from './programs/program.ts';
import type { World } from './world.ts';

/** The effects of one call so far, and what they will have done to the disk. */
export interface Trace {
  world: World;
  teamPrograms?: ProgramTable;
  effects: Effect[];
  seen: Map<string, Effect>;
  budget: Budget;
  /** The text of each file that the call writes; undefined where a program produces it. */
  written: Map<string, string | undefined>;
  /** Programs that the call compiles from the project. */
  built: Set<string>;
  /** Folders that the call creates. */
  created: Set<string>;
  /** The target of each link that the call creates. */
  links: Map<string, string>;
  deleted: string[];
}

/** Where an effect comes from. */
export interface Origin {
  trace: Trace;
  part: string;
  cwd: string;
  cause: RunEffect | undefined;
  altered: string | undefined;
}

type Details<Kind extends Effect> = Kind extends Effect ? Omit<Kind, 'part' | 'cause' | 'altered'> : never;

export function newTrace(world: World, teamPrograms?: ProgramTable): Trace {
  return {
    world,
    teamPrograms,
    effects: [],
    seen: new Map(),
    budget: { steps: 0, depth: 0, folders: 0 },
    written: new Map(),
    built: new Set(),
    created: new Set(),
    links: new Map(),
    deleted: [],
  };
}

/** Loops and branches reach the same effect many times. It is listed once, and that one is returned. */
export function record<Kind extends Effect>(details: Details<Kind>, identity: string, origin: Origin): Kind {
  const { trace, part, cause, altered } = origin;
  checkLimit('steps', ++trace.budget.steps);
  const key = `${details.kind} ${identity} ${part.length} ${altered} ${cause?.name}`;
  const known = trace.seen.get(key);
  if (known?.part === part) return known as Kind;
  const effect = details as unknown as Kind;
  effect.part = part.includes(UNKNOWN) ? part.replaceAll(UNKNOWN, '…') : part;
  if (cause) effect.cause = cause;
  if (altered) effect.altered = altered;
  trace.seen.set(key, effect);
  trace.effects.push(effect);
  return effect;
}

export function recordOpaque(reason: string, origin: Origin): void {
  record({ kind: 'opaque', reason }, reason, origin);
}

/**
 * A command that nobody typed, but that says what the typed one amounts to, so that a rule can name it:
 * `printenv TOKEN` for `echo $TOKEN`. Unless it is `binding`, it counts only when a rule matches.
 */
export function recordImplied([program = '', ...args]: string[], origin: Origin, binding = false): RunEffect {
  const flags = args.filter((arg) => arg[0] === '-');
  const operands = args.filter((arg) => arg[0] !== '-');
  return record<RunEffect>(
    { kind: 'run', program, name: program, args, words: args, operands, flags, unknownFlags: false, wrapper: !binding },
    JSON.stringify([program, args, 'implied']),
    origin,
  );
}

/** Code that afk cannot read is opaque, and is also an `eval` for rules to name. */
export function recordHiddenCode(reason: string, origin: Origin): void {
  recordImplied(['eval', 'shell'], origin);
  recordOpaque(reason, origin);
}
