import { UNKNOWN } from '../../core/effect.ts';
import { FEW, isReserveSpent, isSpent, pastLimit } from './limits.ts';
import type { Branches, Input, ShellListener } from './listener.ts';
import { mergeAll, type Scope, type ShellFunction, sameScope, union, withBranches } from './scope.ts';

/** Past this many steps, committed text is only skimmed. */
const STEPS_IN_FULL = 500;

/** Where a node stands in its source. */
interface Span {
  pos: number;
  end: number;
}

/** The states that a command can leave the shell in. */
export interface ShellOutcome {
  ok: Scope[];
  failed: Scope[];
  /** What it prints, as far as that is known. */
  output: string;
}

/** Where in the command line a node stands. */
export interface Position {
  listener: ShellListener;
  source: string;
  input?: Input;
  /** The states at each `break`, `continue` and `return` so far. */
  jumps: Scope[];
  /** The states at each `exit` so far. */
  exits: Scope[];
  /** The line may go on without having passed this node. */
  conditional: boolean;
  /** The names that the running function keeps to itself. */
  locals: string[];
  /** Every function so far, with the state in which it was defined. */
  defined: { definition: ShellFunction; scope: Scope }[];
  /** The text of each trap, with the state in which it was set. */
  traps: Map<string, Scope>;
}

/** The same position, inside something that may not run. */
export function maybe(position: Position): Position {
  return position.conditional ? position : { ...position, conditional: true };
}

export function sourceOf({ pos, end }: Span, { source }: Position): string {
  return source.slice(pos, end);
}

export function isCommitted(node: Span, position: Position): boolean {
  return position.listener.isCommitted?.(sourceOf(node, position)) === true;
}

/** A long committed script is followed in one state, and each of its functions once for the same arguments. */
export function isSkimmed(node: Span, position: Position): boolean {
  return position.listener.budget.steps > STEPS_IN_FULL && isCommitted(node, position);
}

export function afterTest(truth: boolean | undefined, scope: Scope): ShellOutcome {
  if (truth === undefined) return either([scope], '');
  return { ok: truth ? [scope] : [], failed: truth ? [] : [scope], output: '' };
}

/** A subshell keeps its folder and variables to itself, but a branch that it checks out stays checked out. */
export function afterSubshell({ ok, failed, output }: ShellOutcome, exits: Scope[], scope: Scope): ShellOutcome {
  const outside = (inside: Scope[]): Scope[] =>
    inside.length > 0 ? withBranches(scope, inside.map(branchesOf)) : [scope];
  return { ok: outside(ok.concat(exits)), failed: outside(failed.concat(exits)), output };
}

export function branchesOf({ branches }: Scope): Branches {
  return branches;
}

/** Runs a loop's body until it leads to no new state. Whatever keeps changing becomes unknown. */
export function repeat(start: Scope[], position: Position, round: (scopes: Scope[]) => Scope[]): ShellOutcome {
  const mark = position.jumps.length;
  let scopes = start;
  for (let count = 0; ; count++) {
    const reached = union(scopes, round(scopes), position.jumps.slice(mark));
    const next = count < 2 ? reached : [mergeAll(reached)];
    // A second round sees the files that the first one wrote.
    if (count > 0 && next.every((scope) => scopes.some((known) => sameScope(scope, known)))) return either(next);
    if (isReserveSpent(position.listener.budget)) {
      position.listener.opaque(position.source, pastLimit('steps'));
      return either(next);
    }
    scopes = next;
  }
}

/** A loop over values, as `for` and `select` make one. */
export interface Loop {
  /** Its text up to its body. */
  head: string;
  values: string[];
  /** If not, the number of rounds is unknown, and any value may come first or last. */
  isInOrder: boolean;
  round(scopes: Scope[], value: string): Scope[];
}

/** Runs a loop's body for each value. Past the limit of steps, one unknown value stands for the rest. */
export function unroll({ head, values, isInOrder, round }: Loop, scope: Scope, position: Position): ShellOutcome {
  const { listener, jumps } = position;
  const allRounds = (start: Scope[]): Scope[] => {
    let scopes = start;
    for (const value of values) {
      if (values.length > FEW ? isSpent(listener.budget) : values.length > 1 && isReserveSpent(listener.budget)) {
        listener.opaque(head, pastLimit('steps'));
        return union(scopes, round(scopes, UNKNOWN));
      }
      scopes = isInOrder ? round(scopes, value) : union(scopes, round(start, value));
    }
    return scopes;
  };
  if (!isInOrder) return repeat([scope], position, allRounds);
  const mark = jumps.length;
  return either(union(allRounds([scope]), ...jumps.slice(mark).map((each) => [each])));
}

export function either(scopes: Scope[], output = UNKNOWN): ShellOutcome {
  return { ok: scopes, failed: scopes, output };
}

export function ends({ ok, failed }: ShellOutcome): Scope[] {
  return ok === failed ? ok : union(ok, failed);
}

export function anyOf(outcomes: ShellOutcome[]): ShellOutcome {
  const first = outcomes[0];
  if (first && outcomes.length === 1) return first;
  return {
    ok: union(...outcomes.map(({ ok }) => ok)),
    failed: union(...outcomes.map(({ failed }) => failed)),
    output: first && outcomes.every(({ output }) => output === first.output) ? first.output : UNKNOWN,
  };
}
