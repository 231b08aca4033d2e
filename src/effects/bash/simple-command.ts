import type { Assignment, Command, Redirection } from 'unbash';
import { UNKNOWN } from '../../core/effect.ts';
import {
  type Expansion,
  expandHeredoc,
  expandText,
  expandWord,
  expandWords,
  orStandIn,
  scanExpression,
} from './expand.ts';
import { checkLimit, pastLimit } from './limits.ts';
import type { CommandResult, Input, SimpleCommand } from './listener.ts';
import { assign, type Scope, variablesForCommand } from './scope.ts';
import { changesZshSyntax, withoutZshModifiers } from './zsh.ts';

/** bash evaluates a subscript wherever a variable's name or a number is expected, substitutions included. */
const CODE_IN_SUBSCRIPT = /\w\[[^\][]*(?:\$\(|`)|^\(.*(?:\$\(|`).*\)$/s;
const TAKES_NAMES = new Set(['printf', 'test', '[', 'read', 'let', 'unset', 'declare', 'typeset', 'local', 'wait']);

interface Redirects {
  input?: Input;
  /** Standard output goes to a file or another descriptor. */
  diverted: boolean;
  /** Reports the files, given what the command prints. */
  report(output: string): void;
}

const NO_REDIRECTS: Redirects = { diverted: false, report() {} };
const NO_VARIABLES = { environment: new Map<string, string>(), unexported: {} };

export function expandCommand(command: Command, source: string, expansion: Expansion): string[] {
  const words = command.name ? expandWord(command.name, expansion) : [];
  const isZsh = expansion.listener.dialect === 'zsh';
  if (!isZsh && command.name?.text.startsWith('='))
    expansion.listener.opaque(source, 'zsh reads a leading `=` as the path of a program');
  // The parser drops a bracket after the name without an error.
  if (command.name && /^[ \t]*\(/.test(expansion.source.slice(command.name.end))) {
    expansion.listener.opaque(source, "it does not parse as a shell command (unexpected token '(')");
  }
  for (const arg of command.args) {
    if (arg.type === 'Word') for (const field of expandWord(arg, expansion, words.length)) words.push(field);
    else {
      const values = assignedValues(arg, expansion);
      words.push(`${arg.name}=${arg.value.type === 'Word' ? values[0] : UNKNOWN}`);
    }
  }
  const names = words[0] === 'printf' ? words.slice(1, words[1] === '-v' ? 3 : 1) : words;
  if (TAKES_NAMES.has(words[0] ?? ''))
    for (const word of names) checkSubscript(word.replace(/^\w+=/, ''), source, expansion);
  if (!isZsh) return words;
  const plain = withoutZshModifiers(words);
  if (changesZshSyntax(plain)) expansion.listener.opaque(source, 'it changes how zsh reads the commands after it');
  return plain;
}

/** Tells the listener of a command. `prefixed` is its scope with the assignments that stand before it. */
export function reportCommand(
  { source, words, input, conditional }: Pick<SimpleCommand, 'source' | 'words' | 'input' | 'conditional'>,
  prefixed: Scope,
  expansion: Expansion,
): CommandResult {
  const { listener, globbed, inherited } = expansion;
  const { cwd, branches } = prefixed;
  const variables = variablesForCommand(prefixed);
  if (variables === 'too many') listener.opaque(source, pastLimit('variables'));
  const { environment, unexported } = variables === 'too many' ? NO_VARIABLES : variables;
  return listener.run({
    source,
    words,
    cwd,
    branches,
    conditional,
    environment,
    unexported,
    input,
    globbed,
    inherited,
  });
}

export function applyAssignments(command: Command, exported: boolean, expansion: Expansion): Scope {
  let { scope } = expansion;
  for (const item of command.prefix) {
    if (item.type !== 'Assignment') continue;
    const inherited: string[] = [];
    const values = assignedValues(item, { ...expansion, scope, inherited });
    const isArray = item.value.type === 'ArrayValue' || (item.append && scope.variables.get(item.name)?.isArray);
    scope = assign(scope, item.name, values, exported, { inherited, isArray });
    // zsh ties these arrays to the search paths of the same name.
    if (expansion.listener.dialect === 'zsh' && /^(?:cd|f)?path$/.test(item.name)) {
      scope = assign(scope, item.name.toUpperCase(), [values.join(':')]);
    }
  }
  return scope;
}

function assignedValues({ name, value, index, append, text }: Assignment, expansion: Expansion): string[] {
  if (index) scanExpression(index, expansion);
  const values = value.type === 'Word' ? [expandText(value, expansion)] : expandWords(value.elements, expansion);
  for (const each of values) checkSubscript(each, text, expansion);
  if (index || (value.type === 'ArrayValue' && value.elements.some((word) => word.text.startsWith('['))))
    return [UNKNOWN];
  if (!append) return values;
  const [first = '', ...rest] = expansion.scope.variables.get(name)?.values ?? [UNKNOWN];
  const addsElement = expansion.listener.dialect === 'zsh' && expansion.scope.variables.get(name)?.isArray;
  const appended = value.type === 'Word' && !addsElement ? [first + values[0], ...rest] : [first, ...rest, ...values];
  const measured = (): string[] => {
    checkLimit('length', appended.join(' ').length);
    return appended;
  };
  return orStandIn(text, expansion, measured, [UNKNOWN]);
}

function checkSubscript(value: string, source: string, { listener }: Expansion): void {
  if (CODE_IN_SUBSCRIPT.test(value)) listener.opaque(source, 'bash may run the quoted substitution in this subscript');
}

export function expandRedirects(
  redirects: readonly Redirection[],
  source: string,
  conditional: boolean,
  expansion: Expansion,
): Redirects {
  if (redirects.length === 0) return NO_REDIRECTS;
  const { listener, scope } = expansion;
  const files: { kind: 'read' | 'write'; path: string; holdsOutput: boolean; appends: boolean }[] = [];
  let input: Input | undefined;
  let diverted = false;
  for (const redirect of redirects) {
    const { operator, descriptor } = redirect;
    const standard = !descriptor || (descriptor.type === 'FileDescriptor' && descriptor.value < 2);
    if (redirect.type === 'HereDoc') {
      if (!redirect.closing) listener.opaque(source, 'its heredoc is never closed');
      const text = expandHeredoc(redirect, expansion);
      if (standard) input = { from: 'heredoc', text };
    } else if (redirect.type === 'HereString') {
      const text = redirect.target ? `${expandText(redirect.target, expansion)}\n` : UNKNOWN;
      if (standard) input = { from: 'heredoc', text };
    } else {
      const reads = operator.startsWith('<');
      const appends = operator.endsWith('>>');
      diverted ||= standard && !reads;
      for (const path of redirect.target ? expandWord(redirect.target, expansion) : [UNKNOWN]) {
        const copiesDescriptor = operator.endsWith('&') && /^(?:\d+-?|-)$/.test(path);
        if (reads && standard)
          input = copiesDescriptor ? { from: 'pipe', text: UNKNOWN } : { from: 'file', text: path };
        if (copiesDescriptor) continue;
        if (reads) files.push({ kind: 'read', path, holdsOutput: false, appends });
        if (operator.includes('>')) files.push({ kind: 'write', path, holdsOutput: standard && !reads, appends });
      }
    }
  }
  // zsh reads from all of a command's inputs in turn, where Bash takes the last.
  const inputs = redirects.filter(({ operator, descriptor }) => operator.startsWith('<') && !descriptor);
  if (listener.dialect === 'zsh' && inputs.length > 1) input = { from: 'pipe', text: UNKNOWN };
  const report = (output: string): void => {
    const { cwd, branches } = scope;
    for (const { kind, path, appends, holdsOutput } of files) {
      const text = holdsOutput ? output : undefined;
      listener.redirect({ kind, path, appends, text, source, cwd, branches, conditional });
    }
  };
  return { input, diverted, report };
}
