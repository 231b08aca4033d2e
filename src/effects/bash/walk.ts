import {
  type AndOr,
  type Case,
  type Command,
  type CompoundList,
  type For,
  type If,
  type ParsedScript,
  type Pipeline,
  type PipelineNode,
  parse,
  type Select,
  type Statement,
} from 'unbash';
import { UNKNOWN } from '../../core/effect.ts';
import { applyBuiltin, changesScope, type Outcome } from './builtins.ts';
import { type Expansion, expandText, expandWord, scanExpression } from './expand.ts';
import type { Host, Input } from './host.ts';
import { checkLimit, nested } from './limits.ts';
import { SOME_NUMBER } from './parameters.ts';
import { assign, environmentOf, merge, restore, type Scope, type ShellFunction, sameScope, union } from './scope.ts';
import { applyAssignments, expandCommand, expandRedirects } from './simple-command.ts';

type Node = PipelineNode | AndOr | CompoundList;

/** Where in the command line a node stands. */
interface Place {
  host: Host;
  source: string;
  input?: Input;
  /** The states at each `break`, `continue` and `return` so far. */
  jumps: Scope[];
  locals: string[];
  defined: { definition: ShellFunction; scope: Scope }[];
  /** The text of each trap, with the state in which it was set. */
  traps: Map<string, Scope>;
}

/**
 * Tells the host of every command that the line could run, with its words expanded. Both sides of each branch are
 * taken, so the shell may be in several states at once, and a command is reported once for each.
 */
export function walkShell(source: string, scope: Scope, host: Host, input?: Input): void {
  checkLimit('length', source.length);
  const place: Place = { host, source, input, jumps: [], locals: [], defined: [], traps: new Map() };
  const last = ends(walkScript(parse(source), scope, place));
  const traps = place.traps.size;
  for (const [text, then] of [...place.traps]) {
    if (text.includes(UNKNOWN)) host.opaque(text, 'a trap runs text that is built at run time');
    for (const each of last.length > 0 ? last : [then]) walkScript(parse(text), each, { ...place, source: text });
  }
  if (place.traps.size > traps) host.opaque(source, 'a trap sets another trap');
  // A function that the line never calls may still be called by a trap, by `xargs` or by a later command.
  for (const { definition, scope: then } of place.defined) {
    if (!definition.called) callFunction(definition, [UNKNOWN], then, place);
  }
}

function walkScript(script: ParsedScript, scope: Scope, outer: Place): Outcome {
  const place = { ...outer, source: script.source ?? outer.source };
  const error = script.errors?.[0];
  if (error) place.host.opaque(place.source, `it does not parse as a shell command (${error.message})`);
  return walkList(script.commands, [scope], place);
}

function walkList(statements: readonly Statement[], scopes: Scope[], place: Place): Outcome {
  let outcome = either(scopes, '');
  for (const { command, background } of statements) {
    const before = ends(outcome);
    const next = walkReachable(command, before, scopes, place);
    outcome = background ? either(before) : { ...next, output: outcome.output + next.output };
  }
  return outcome;
}

/** Code that cannot be reached is still reported, in case that judgement is wrong, but it changes nothing. */
function walkReachable(node: Node, scopes: Scope[], otherwise: Scope[], place: Place): Outcome {
  if (scopes.length > 0) return walk(node, scopes, place);
  walk(node, otherwise, place);
  return either([], '');
}

function walk(node: Node, scopes: Scope[], place: Place): Outcome {
  if (node.type === 'CompoundList') return walkList(node.commands, scopes, place);
  return anyOf(scopes.map((scope) => nested(place.host.budget, () => walkIn(node, scope, place))));
}

function walkIn(node: PipelineNode | AndOr, scope: Scope, place: Place): Outcome {
  switch (node.type) {
    case 'Command':
      return walkCommand(node, scope, place);
    case 'AndOr':
      return walkAndOr(node, scope, place);
    case 'Pipeline':
      return walkPipeline(node, scope, place);
    case 'BraceGroup':
      return walk(node.body, [scope], place);
    case 'Subshell':
    case 'Coproc':
      return either([scope], walk(node.body, [scope], { ...place, jumps: [] }).output);
    case 'Redirected': {
      const redirects = expandRedirects(
        node.redirects,
        place.source.slice(node.pos, node.end),
        expansionIn(scope, place),
      );
      const outcome = walk(node.command, [scope], { ...place, input: redirects.input ?? place.input });
      redirects.report(UNKNOWN);
      return { ...outcome, output: UNKNOWN };
    }
    case 'If':
      return walkIf(node, scope, place);
    case 'Case':
      return walkCase(node, scope, place);
    case 'For':
    case 'Select':
      return walkFor(node, scope, place);
    case 'While':
      return repeat([scope], place, (scopes) => {
        const tested = ends(walk(node.clause, scopes, place));
        return union(tested, ends(walkReachable(node.body, tested, scopes, place)));
      });
    case 'ArithmeticFor': {
      for (const part of [node.initialize, node.test, node.update])
        if (part) scanExpression(part, expansionIn(scope, place));
      const counter = /\(\(\s*(\w+)\s*=/.exec(place.source.slice(node.pos, node.body.pos))?.[1];
      const start = counter ? assign(scope, counter, [SOME_NUMBER]) : scope;
      return repeat([start], place, (scopes) => ends(walk(node.body, scopes, place)));
    }
    case 'TestCommand':
    case 'ArithmeticCommand':
      scanExpression(node, expansionIn(scope, place));
      return either([scope], '');
    case 'Function': {
      const definition = { node, source: place.source, called: false };
      const after = { ...scope, functions: new Map(scope.functions).set(node.name.value, definition) };
      place.defined.push({ definition, scope: after });
      return either([after], '');
    }
  }
}

function walkAndOr({ commands, operators }: AndOr, scope: Scope, place: Place): Outcome {
  let outcome: Outcome = { ok: [scope], failed: [], output: '' };
  for (const [index, command] of commands.entries()) {
    const { ok, failed, output } = outcome;
    if (operators[index - 1] === '||') {
      const next = walkReachable(command, failed, [scope], place);
      outcome = { ok: union(ok, next.ok), failed: next.failed, output: next.output === '' ? output : UNKNOWN };
    } else {
      const next = walkReachable(command, ok, [scope], place);
      outcome = { ok: next.ok, failed: union(failed, next.failed), output: output + next.output };
    }
  }
  return outcome;
}

function walkPipeline({ commands, prefixes }: Pipeline, scope: Scope, place: Place): Outcome {
  let last = either([scope], '');
  for (const [index, command] of commands.entries()) {
    last = walk(command, [scope], index === 0 ? place : { ...place, input: { from: 'pipe', text: last.output } });
  }
  // The last stage runs in a subshell under bash, and in the shell itself under zsh.
  if (commands.length > 1) return either(union([scope], ends(last)), last.output);
  return prefixes.some((prefix) => prefix.type === 'Negation') ? either(ends(last), last.output) : last;
}

function walkIf(node: If, scope: Scope, place: Place): Outcome {
  const branches: Outcome[] = [];
  let rest = [scope];
  for (const { clause, then } of [node, ...node.elif]) {
    const tested = walkReachable(clause, rest, [scope], place);
    branches.push(walkReachable(then, tested.ok, [scope], place));
    rest = tested.failed;
  }
  branches.push(node.else ? walkReachable(node.else, rest, [scope], place) : either(rest));
  return { ...anyOf(branches), output: UNKNOWN };
}

function walkCase({ word, items }: Case, scope: Scope, place: Place): Outcome {
  expandText(word, expansionIn(scope, place));
  let [reached, fallen] = [[scope], [scope]];
  for (const { pattern, body, terminator } of items) {
    for (const each of pattern) scanExpression(each, expansionIn(scope, place));
    const after = ends(walk(body, fallen, place));
    reached = union(reached, after);
    if (terminator === ';&' || terminator === ';;&') fallen = union(fallen, after);
  }
  return either(reached);
}

function walkFor({ type, name, wordlist, body }: For | Select, scope: Scope, place: Place): Outcome {
  const expansion = expansionIn(scope, place);
  const values = wordlist?.flatMap((word) => expandWord(word, expansion)) ?? [UNKNOWN];
  const round = (scopes: Scope[], value: string): Scope[] => {
    const bound = scopes.map((each) => assign(each, name.value, [value]));
    return ends(walkReachable(body, union(bound), [assign(scope, name.value, [value])], place));
  };
  if (type === 'Select' || values.length === 0 || values.some((value) => value.includes(UNKNOWN))) {
    const each = values.length > 0 ? values : [UNKNOWN];
    return repeat([scope], place, (scopes) => union(...each.map((value) => round(scopes, value))));
  }
  const mark = place.jumps.length;
  let scopes = [scope];
  for (const value of values) {
    const from = place.jumps.length;
    scopes = union(round(scopes, value), place.jumps.slice(from));
  }
  return either(union(scopes, place.jumps.slice(mark)));
}

/** Runs a loop's body until it leads to no new state. Whatever keeps changing becomes unknown. */
function repeat(start: Scope[], place: Place, round: (scopes: Scope[]) => Scope[]): Outcome {
  const mark = place.jumps.length;
  let scopes = start;
  for (let count = 0; ; count++) {
    const reached = union(scopes, round(scopes), place.jumps.slice(mark));
    const next = count < 2 ? reached : [reached.reduce(merge)];
    if (next.every((scope) => scopes.some((known) => sameScope(scope, known)))) return either(next);
    scopes = next;
  }
}

function walkCommand(node: Command, scope: Scope, place: Place): Outcome {
  const { host } = place;
  const source = place.source.slice(node.pos, node.end);
  const expansion = expansionIn(scope, place);
  const words = expandCommand(node, source, expansion);
  const redirects = expandRedirects(node.redirects, source, expansion);
  const prefixed = applyAssignments(node, words.length > 0, expansion);
  const input = redirects.input ?? place.input;
  const [name] = words;
  if (name === undefined) {
    redirects.report(UNKNOWN);
    return either([prefixed], redirects.input ? UNKNOWN : '');
  }
  const definition = scope.functions.get(name);
  if (definition) {
    const after = callFunction(definition, words.slice(1), prefixed, { ...place, input });
    redirects.report(UNKNOWN);
    const temporary = node.prefix.flatMap((item) => (item.type === 'Assignment' ? item.name : []));
    return either(after.map((each) => restore(each, temporary, scope)));
  }
  const { globbed, inherited } = expansion;
  const environment = environmentOf(prefixed);
  const printed = host.run({ source, words, cwd: scope.cwd, environment, input, globbed, inherited });
  redirects.report(printed);
  const output = redirects.diverted ? '' : printed;
  if (name === 'break' || name === 'continue' || name === 'return') place.jumps.push(scope);
  const builtin = name === 'builtin' || name === 'command' ? words.slice(words[1] === '--' ? 2 : 1) : words;
  const action = builtin[0] === 'trap' ? builtin[builtin[1] === '--' ? 2 : 1] : undefined;
  if (action && action[0] !== '-') place.traps.set(action, scope);
  if (!changesScope(builtin[0] ?? '')) return either([scope], output);
  return { ...applyBuiltin(builtin, scope, host, place.locals), output };
}

function callFunction(definition: ShellFunction, args: string[], scope: Scope, caller: Place): Scope[] {
  definition.called = true;
  const place: Place = { ...caller, source: definition.source, jumps: [], locals: ['@'] };
  const outcome = walk(definition.node.body, [assign(scope, '@', args)], place);
  return union(ends(outcome), place.jumps).map((each) => restore(each, place.locals, scope));
}

function expansionIn(scope: Scope, place: Place): Expansion {
  return {
    host: place.host,
    scope,
    source: place.source,
    globbed: new Map(),
    inherited: [],
    substitute(script, source, inner, piped) {
      const input = piped ? ({ from: 'pipe', text: UNKNOWN } as const) : place.input;
      return walkScript(script, inner, { ...place, source, input, jumps: [] }).output;
    },
  };
}

function either(scopes: Scope[], output = UNKNOWN): Outcome {
  return { ok: scopes, failed: scopes, output };
}

function ends({ ok, failed }: Outcome): Scope[] {
  return ok === failed ? ok : union(ok, failed);
}

function anyOf(outcomes: Outcome[]): Outcome {
  const [first] = outcomes;
  if (first && outcomes.length === 1) return first;
  return {
    ok: union(...outcomes.map(({ ok }) => ok)),
    failed: union(...outcomes.map(({ failed }) => failed)),
    output: first && outcomes.every(({ output }) => output === first.output) ? first.output : UNKNOWN,
  };
}
