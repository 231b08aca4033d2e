import type { Assignment, Command, Redirection } from 'unbash';
import { UNKNOWN } from '../../core/effect.ts';
import { type Expansion, expandHeredoc, expandText, expandWord, scanExpression } from './expand.ts';
import type { Input } from './host.ts';
import { checkLimit } from './limits.ts';
import { assign, type Scope } from './scope.ts';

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

export function expandCommand(command: Command, source: string, expansion: Expansion): string[] {
  const words = command.name ? expandWord(command.name, expansion) : [];
  if (command.name?.text.startsWith('='))
    expansion.host.opaque(source, 'zsh reads a leading `=` as the path of a program');
  // The parser drops a bracket after the name without an error.
  if (command.name && /^[ \t]*\(/.test(expansion.source.slice(command.name.end))) {
    expansion.host.opaque(source, "it does not parse as a shell command (unexpected token '(')");
  }
  for (const arg of command.args) {
    if (arg.type === 'Word') words.push(...expandWord(arg, expansion));
    else {
      const values = assignedValues(arg, expansion);
      words.push(`${arg.name}=${arg.value.type === 'Word' ? values[0] : UNKNOWN}`);
    }
    checkLimit('words', words.length);
  }
  const names = words[0] === 'printf' ? words.slice(1, words[1] === '-v' ? 3 : 1) : words;
  if (TAKES_NAMES.has(words[0] ?? ''))
    for (const word of names) checkSubscript(word.replace(/^\w+=/, ''), source, expansion);
  return words;
}

export function applyAssignments(command: Command, exported: boolean, expansion: Expansion): Scope {
  let { scope } = expansion;
  for (const item of command.prefix) {
    if (item.type !== 'Assignment') continue;
    const inherited: string[] = [];
    const values = assignedValues(item, { ...expansion, scope, inherited });
    scope = assign(scope, item.name, values, exported, inherited);
  }
  return scope;
}

function assignedValues({ name, value, index, append, text }: Assignment, expansion: Expansion): string[] {
  if (index) scanExpression(index, expansion);
  const values =
    value.type === 'Word'
      ? [expandText(value, expansion)]
      : value.elements.flatMap((word) => expandWord(word, expansion));
  checkLimit('words', values.length);
  for (const each of values) checkSubscript(each, text, expansion);
  if (index || (value.type === 'ArrayValue' && value.elements.some((word) => word.text.startsWith('['))))
    return [UNKNOWN];
  if (!append) return values;
  const [first = '', ...rest] = expansion.scope.variables.get(name)?.values ?? [UNKNOWN];
  const appended = value.type === 'Word' ? [first + values[0], ...rest] : [first, ...rest, ...values];
  checkLimit('length', appended.join(' ').length);
  return appended;
}

function checkSubscript(value: string, source: string, { host }: Expansion): void {
  if (CODE_IN_SUBSCRIPT.test(value)) host.opaque(source, 'bash may run the quoted substitution in this subscript');
}

export function expandRedirects(redirects: readonly Redirection[], source: string, expansion: Expansion): Redirects {
  const { host, scope } = expansion;
  const files: { kind: 'read' | 'write'; path: string; holdsOutput: boolean; appends: boolean }[] = [];
  let input: Input | undefined;
  let diverted = false;
  for (const redirect of redirects) {
    const { operator, descriptor } = redirect;
    const standard = !descriptor || (descriptor.type === 'FileDescriptor' && descriptor.value < 2);
    if (redirect.type === 'HereDoc') {
      if (!redirect.closing) host.opaque(source, 'its heredoc is never closed');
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
  const report = (output: string): void => {
    for (const { holdsOutput, ...file } of files) {
      host.redirect({ ...file, source, cwd: scope.cwd, text: holdsOutput ? output : undefined });
    }
  };
  return { input, diverted, report };
}
