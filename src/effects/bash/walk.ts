import type * as syntax from 'unbash';
import { UNKNOWN } from '../../core/effect.ts';
import { afterBuiltin } from './builtins.ts';
import { matchesItem, truthOfExpression, truthOfTest } from './conditions.ts';
import { type Expansion, expandText, expandWords, scanExpression } from './expand.ts';
import {
  afterSubshell,
  afterTest,
  anyOf,
  branchesOf,
  either,
  ends,
  isCommitted,
  isSkimmed,
  maybe,
  type Position,
  repeat,
  type ShellOutcome,
  sourceOf,
  unroll,
} from './flow.ts';
import { isReserveSpent, nested, pastLimit } from './limits.ts';
import type { CommandResult, Input, ShellListener, SourcedFile } from './listener.ts';
import { SOME_NUMBER } from './parameters.ts';
import {
  assign,
  mergeAll,
  restore,
  type Scope,
  type ShellFunction,
  union,
  withBranches,
  withoutNewExports,
} from './scope.ts';
import { applyAssignments, expandCommand, expandRedirects, reportCommand } from './simple-command.ts';
import { parseAs } from './zsh.ts';

/** Each state that a chain collects keeps its variables in memory. */
const MOST_COLLECTED = 2000;

type Node = syntax.PipelineNode | syntax.AndOr | syntax.CompoundList;

/**
 * Tells the listener of every command that the line could run, with its words expanded. Both sides of each branch are
 * taken, so the shell may be in several states at once, and a command is reported once for each.
 */
export function walkShell(source: string, scope: Scope, listener: ShellListener, input?: Input): CommandResult {
  const position: Position = {
    listener,
    source,
    input,
    jumps: [],
    exits: [],
    conditional: false,
    locals: [],
    defined: [],
    traps: new Map(),
  };
  const outcome = walkScript(parseAs(source, listener), scope, position);
  const last = ends(outcome);
  const traps = position.traps.size;
  for (const [text, then] of [...position.traps]) {
    if (text.includes(UNKNOWN)) listener.opaque(text, 'a trap runs text that is built at run time');
    for (const each of last.length > 0 ? last : [then])
      walkScript(parseAs(text, listener), each, { ...position, source: text });
  }
  if (position.traps.size > traps) listener.opaque(source, 'a trap sets another trap');
  // A function that the line never calls may still be called by a trap, by `xargs` or by a later command.
  for (const { definition, scope: then } of position.defined) {
    const { node, source: text, listener: own } = definition;
    const isUnused = own.isCommitted?.(text.slice(node.pos, node.end)) && !text.includes('export -f');
    if (definition.calls.size === 0 && !isUnused) callFunction(definition, [UNKNOWN], then, maybe(position));
  }
  const { ok, failed } = afterSubshell(outcome, position.exits, scope);
  return { output: UNKNOWN, ok: ok.map(branchesOf), failed: failed.map(branchesOf) };
}

function walkSubshell(node: Node, scope: Scope, position: Position): ShellOutcome {
  const exits: Scope[] = [];
  return afterSubshell(walk(node, [scope], { ...position, jumps: [], exits }), exits, scope);
}

function walkScript(script: syntax.ParsedScript, scope: Scope, outer: Position): ShellOutcome {
  const position = { ...outer, source: script.source ?? outer.source };
  const error = script.errors?.[0];
  if (error) position.listener.opaque(position.source, `it does not parse as a shell command (${error.message})`);
  return walkList(script.commands, [scope], position);
}

function walkList(statements: readonly syntax.Statement[], scopes: Scope[], position: Position): ShellOutcome {
  let outcome = either(scopes, '');
  for (const { command, background } of statements) {
    const before = ends(outcome);
    if (background) {
      const started = (before.length > 0 ? before : scopes).map((scope) =>
        walkSubshell(command, scope, maybe(position)),
      );
      outcome = either(before.length > 0 ? union(before, ends(anyOf(started))) : []);
    } else {
      const next = walkReachable(command, before, scopes, position);
      outcome = { ...next, output: outcome.output + next.output };
    }
  }
  return outcome;
}

/** Code that cannot be reached is still reported, in case that judgement is wrong, but it changes nothing. */
function walkReachable(node: Node, scopes: Scope[], otherwise: Scope[], position: Position): ShellOutcome {
  if (scopes.length > 0) return walk(node, scopes, position);
  if (!isCommitted(node, position)) walk(node, otherwise, maybe(position));
  return either([], '');
}

function walk(node: Node, scopes: Scope[], position: Position): ShellOutcome {
  if (node.type === 'CompoundList') return walkList(node.commands, scopes, position);
  const { listener } = position;
  const isMerged = scopes.length > 1 && (isReserveSpent(listener.budget) || isSkimmed(node, position));
  const states = isMerged ? [mergeAll(scopes)] : scopes;
  if (isMerged && isReserveSpent(listener.budget)) listener.opaque(sourceOf(node, position), pastLimit('steps'));
  const walkOrSkip = (scope: Scope): ShellOutcome =>
    nested(
      listener.budget,
      () => walkIn(node, scope, position),
      (reason) => {
        listener.opaque(sourceOf(node, position), reason);
        return either([scope]);
      },
    );
  return anyOf(states.map(walkOrSkip));
}

function walkIn(node: syntax.PipelineNode | syntax.AndOr, scope: Scope, position: Position): ShellOutcome {
  switch (node.type) {
    case 'Command':
      return walkCommand(node, scope, position);
    case 'AndOr':
      return walkAndOr(node, scope, position);
    case 'Pipeline':
      return walkPipeline(node, scope, position);
    case 'BraceGroup':
      return walk(node.body, [scope], position);
    case 'Subshell':
    case 'Coproc':
      return walkSubshell(node.body, scope, position);
    case 'Redirected': {
      const expansion = expansionIn(scope, position);
      const redirects = expandRedirects(node.redirects, sourceOf(node, position), position.conditional, expansion);
      const outcome = walk(node.command, [scope], { ...position, input: redirects.input ?? position.input });
      redirects.report(UNKNOWN);
      return { ...outcome, output: UNKNOWN };
    }
    case 'If':
      return walkIf(node, scope, maybe(position));
    case 'Case':
      return walkCase(node, scope, maybe(position));
    case 'For':
    case 'Select':
      return walkFor(node, scope, maybe(position));
    case 'While':
      return repeat([scope], position, (scopes) => {
        const tested = ends(walk(node.clause, scopes, position));
        return union(tested, ends(walkReachable(node.body, tested, scopes, maybe(position))));
      });
    case 'ArithmeticFor': {
      for (const part of [node.initialize, node.test, node.update])
        if (part) scanExpression(part, expansionIn(scope, position));
      const counter = /\(\(\s*(\w+)\s*=/.exec(position.source.slice(node.pos, node.body.pos))?.[1];
      const start = counter ? assign(scope, counter, [SOME_NUMBER]) : scope;
      return repeat([start], position, (scopes) => ends(walk(node.body, scopes, maybe(position))));
    }
    case 'TestCommand': {
      const expansion = expansionIn(scope, position);
      scanExpression(node, expansion);
      const textOf = (word: syntax.Word): string => (/\$\(|`/.test(word.text) ? UNKNOWN : expandText(word, expansion));
      return afterTest(isCommitted(node, position) ? truthOfExpression(node.expression, textOf) : undefined, scope);
    }
    case 'ArithmeticCommand':
      scanExpression(node, expansionIn(scope, position));
      return either([scope], '');
    case 'Function': {
      const definition = { node, source: position.source, listener: position.listener, calls: new Set<string>() };
      const after = { ...scope, functions: scope.functions.with([[node.name.value, definition]]) };
      position.defined.push({ definition, scope: after });
      return afterTest(true, after);
    }
  }
}

/** The states that skip the rest of a chain are only collected, since merging them takes time for every variable. */
function walkAndOr({ commands, operators }: syntax.AndOr, scope: Scope, position: Position): ShellOutcome {
  const collect = (collected: Scope[], more: Scope[]): Scope[] => {
    if (collected.length >= MOST_COLLECTED) return union(collected, more);
    collected.push(...more);
    return collected;
  };
  let outcome: ShellOutcome = { ok: [scope], failed: [], output: '' };
  for (const [index, command] of commands.entries()) {
    const { ok, failed, output } = outcome;
    if (operators[index - 1] === '||') {
      const next = walkReachable(command, union(failed), [scope], maybe(position));
      outcome = { ok: collect(ok, next.ok), failed: [...next.failed], output: next.output === '' ? output : UNKNOWN };
    } else {
      const next = walkReachable(command, union(ok), [scope], failed.length > 0 ? maybe(position) : position);
      outcome = { ok: [...next.ok], failed: collect(failed, next.failed), output: output + next.output };
    }
  }
  return { ...outcome, ok: union(outcome.ok), failed: union(outcome.failed) };
}

function walkPipeline({ commands, prefixes }: syntax.Pipeline, scope: Scope, position: Position): ShellOutcome {
  const isZsh = position.listener.dialect === 'zsh';
  let last = either([scope], '');
  let beside: Scope[] = [];
  for (const [index, command] of commands.entries()) {
    // zsh sends output down the pipe even when it is also redirected.
    const text = isZsh && last.output === '' ? UNKNOWN : last.output;
    const stage: Position = index === 0 ? position : { ...position, input: { from: 'pipe', text } };
    // The last stage runs in the shell itself under zsh, and under Bash with `lastpipe`.
    const isLast = index === commands.length - 1;
    last = isLast ? walk(command, [scope], stage) : walkSubshell(command, scope, stage);
    if (!isLast) beside = union(beside, ends(last));
  }
  if (commands.length > 1) {
    const switched = beside.filter((each) => each !== scope);
    return either(union(isZsh && ends(last).length > 0 ? switched : beside, ends(last)), last.output);
  }
  return prefixes.some((prefix) => prefix.type === 'Negation') ? either(ends(last), last.output) : last;
}

function walkIf(node: syntax.If, scope: Scope, position: Position): ShellOutcome {
  const branches: ShellOutcome[] = [];
  let rest = [scope];
  for (const { clause, then } of [node, ...node.elif]) {
    const tested = walkReachable(clause, rest, [scope], position);
    branches.push(walkReachable(then, tested.ok, [scope], position));
    rest = tested.failed;
  }
  branches.push(node.else ? walkReachable(node.else, rest, [scope], position) : either(rest));
  return { ...anyOf(branches), output: UNKNOWN };
}

function walkCase({ word, items }: syntax.Case, scope: Scope, position: Position): ShellOutcome {
  const value = expandText(word, expansionIn(scope, position));
  const fallsThrough = items.some(({ terminator }) => terminator === ';&' || terminator === ';;&');
  let [reached, fallen] = [[scope], [scope]];
  let isTaken = false;
  for (const item of items) {
    const { pattern, body, terminator } = item;
    for (const each of pattern) scanExpression(each, expansionIn(scope, position));
    const matches: boolean | undefined = fallsThrough ? undefined : !isTaken && matchesItem(value, item);
    isTaken ||= matches === true;
    if (matches === false && isCommitted(body, position)) continue;
    const after = ends(walk(body, fallen, position));
    reached = union(reached, after);
    if (terminator === ';&' || terminator === ';;&') fallen = union(fallen, after);
  }
  return either(reached);
}

function walkFor(node: syntax.For | syntax.Select, scope: Scope, position: Position): ShellOutcome {
  const { type, name, wordlist, body } = node;
  const { source, jumps } = position;
  const listed = wordlist ? expandWords(wordlist, expansionIn(scope, position)) : [];
  const values = listed.length > 0 ? listed : [UNKNOWN];
  const round = (scopes: Scope[], value: string): Scope[] => {
    const from = jumps.length;
    const bound = scopes.map((each) => assign(each, name.value, [value]));
    const after = walkReachable(body, union(bound), [assign(scope, name.value, [value])], position);
    return union(ends(after), jumps.slice(from));
  };
  const isInOrder = type === 'For' && !values.some((value) => value.includes(UNKNOWN));
  return unroll({ head: source.slice(node.pos, body.pos), values, isInOrder, round }, scope, position);
}

function walkCommand(node: syntax.Command, scope: Scope, position: Position): ShellOutcome {
  const { listener, conditional } = position;
  const source = sourceOf(node, position);
  const expansion = expansionIn(scope, position);
  const words = expandCommand(node, source, expansion);
  const redirects = expandRedirects(node.redirects, source, conditional, expansion);
  const prefixed = applyAssignments(node, words.length > 0, expansion);
  const input = redirects.input ?? position.input;
  const name = words[0];
  if (name === undefined) {
    redirects.report(UNKNOWN);
    const mayFail = node.name !== undefined || /[`<>(]/.test(source);
    return { ok: [prefixed], failed: mayFail ? [prefixed] : [], output: redirects.input ? UNKNOWN : '' };
  }
  const definition = scope.functions.get(name);
  if (definition) {
    const after = callFunction(definition, words.slice(1), prefixed, { ...position, input });
    redirects.report(UNKNOWN);
    const temporary = node.prefix.flatMap((item) => (item.type === 'Assignment' ? item.name : []));
    return either(after.map((each) => restore(each, temporary, scope)));
  }
  const result = reportCommand({ source, words, input, conditional }, prefixed, expansion);
  redirects.report(result.output);
  if (result.sourced?.length)
    return either(union(...result.sourced.map((file) => walkSourced(file, prefixed, position))));
  const isTest = words[0] === 'test' || words[0] === '[';
  const truth = isTest && listener.isCommitted?.(source) ? truthOfTest(words) : undefined;
  if (truth !== undefined) return afterTest(truth, scope);
  const after = afterBuiltin(words, scope, position);
  return {
    ok: after?.ok ?? withBranches(scope, result.ok),
    failed: after?.failed ?? withBranches(scope, result.failed),
    output: redirects.diverted ? '' : result.output,
  };
}

/** What a committed file exports is its project's usual setting, so it does not alter the commands that follow. */
function walkSourced({ text, args, listener }: SourcedFile, scope: Scope, caller: Position): Scope[] {
  const position: Position = { ...caller, listener, source: text, jumps: [] };
  const named = assign(scope, 'BASH_SOURCE', args.slice(0, 1));
  const start = args.length > 1 ? assign(named, '@', args.slice(1)) : named;
  const after = union(ends(walkScript(parseAs(text, listener), start, position)), position.jumps);
  return (after.length > 0 ? after : [scope]).map((each) => {
    const restored = restore(each, args.length > 1 ? ['BASH_SOURCE', '@'] : ['BASH_SOURCE'], scope);
    return listener.isCommitted?.(text) ? withoutNewExports(restored, scope) : restored;
  });
}

function callFunction(definition: ShellFunction, args: string[], scope: Scope, caller: Position): Scope[] {
  if (definition.calls.size > 0 && isReserveSpent(caller.listener.budget)) {
    caller.listener.opaque(definition.node.name.value, pastLimit('steps'));
    return [scope];
  }
  const { source, listener } = definition;
  const position: Position = { ...maybe(caller), source, listener, jumps: [], locals: ['@'] };
  const key = JSON.stringify([scope.cwd, args]);
  if (definition.calls.has(key) && isSkimmed(definition.node, position)) return [scope];
  definition.calls.add(key);
  const outcome = walk(definition.node.body, [assign(scope, '@', args)], position);
  return union(ends(outcome), position.jumps).map((each) => restore(each, position.locals, scope));
}

function expansionIn(scope: Scope, position: Position): Expansion {
  return {
    listener: position.listener,
    scope,
    source: position.source,
    globbed: new Map(),
    inherited: [],
    substitute(script, source, inner, piped) {
      const input = piped ? ({ from: 'pipe', text: UNKNOWN } as const) : position.input;
      const parsed = script.source === undefined ? script : parseAs(script.source, position.listener);
      const exits: Scope[] = [];
      const inside = { ...position, source: script.source ?? source, input, jumps: [], exits };
      const outcome = walkScript(parsed, inner, inside);
      if ([...ends(outcome), ...exits].some(({ branches }) => branches !== inner.branches)) {
        position.listener.opaque(source, 'a substitution in it switches the branch');
      }
      return outcome.output;
    },
  };
}
