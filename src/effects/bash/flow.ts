import { UNKNOWN } from '../../core/effect.ts';
import { isReserveSpent, pastLimit } from './limits.ts';
import type { Input, ShellListener } from './listener.ts';
import { merge, type Scope, type ShellFunction, sameScope, union, withBranches } from './scope.ts';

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
  locals: string[];
  defined: { definition: ShellFunction; scope: Scope }[];
  /** The text of each trap, with the state in which it was set. */
  traps: Map<string, Scope>;
}

/** The same position, inside something that may not run. */
export function maybe(position: Position): Position {
  return position.conditional ? position : { ...position, conditional: true };
}

/** A subshell keeps its folder and variables to itself, but a branch that it checks out stays checked out. */
export function afterSubshell({ ok, failed, output }: ShellOutcome, exits: Scope[], scope: Scope): ShellOutcome {
  const outside = (inside: Scope[]): Scope[] =>
    inside.length > 0
      ? withBranches(
          scope,
          inside.map((each) => each.branches),
        )
      : [scope];
  return { ok: outside([...ok, ...exits]), failed: outside([...failed, ...exits]), output };
}

/** Runs a loop's body until it leads to no new state. Whatever keeps changing becomes unknown. */
export function repeat(start: Scope[], position: Position, round: (scopes: Scope[]) => Scope[]): ShellOutcome {
  const mark = position.jumps.length;
  let scopes = start;
  for (let count = 0; ; count++) {
    const reached = union(scopes, round(scopes), position.jumps.slice(mark));
    const next = count < 2 ? reached : [reached.reduce(merge)];
    // A second round sees the files that the first one wrote.
    if (count > 0 && next.every((scope) => scopes.some((known) => sameScope(scope, known)))) return either(next);
    if (isReserveSpent(position.listener.budget)) {
      position.listener.opaque(position.source, pastLimit('steps'));
      return either(next);
    }
    scopes = next;
  }
}

export function either(scopes: Scope[], output = UNKNOWN): ShellOutcome {
  return { ok: scopes, failed: scopes, output };
}

export function ends({ ok, failed }: ShellOutcome): Scope[] {
  return ok === failed ? ok : union(ok, failed);
}

export function anyOf(outcomes: ShellOutcome[]): ShellOutcome {
  const [first] = outcomes;
  if (first && outcomes.length === 1) return first;
  return {
    ok: union(...outcomes.map(({ ok }) => ok)),
    failed: union(...outcomes.map(({ failed }) => failed)),
    output: first && outcomes.every(({ output }) => output === first.output) ? first.output : UNKNOWN,
  };
}
