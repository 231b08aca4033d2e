import { UNKNOWN } from '../core/effect.ts';
import { parsePowerShell } from '../effects/powershell/syntax/parse.ts';
import type { Command, Syntax } from '../effects/powershell/syntax/tree.ts';
import { labelledValueAt, programOf, readsSecret, secretArguments } from './arguments.ts';
import { isHarmless, isSecretUnder, nameConfidence } from './names.ts';
import { type PlacedSecret, type ScriptSecrets, scriptSecrets, secretsByShape } from './script-secrets.ts';

const RUNS_ITS_TEXT = /^(?:iex|invoke-expression|pwsh|powershell|cmd|(?:ba|z)?sh|ssh|start-process|saps|start)$/i;
const PROTECTS = /^ConvertTo-SecureString$/i;

function nodesIn(value: unknown, found: Syntax[] = []): Syntax[] {
  if (typeof value !== 'object' || value === null) return found;
  if ('kind' in value) found.push(value as Syntax);
  for (const inner of Object.values(value)) nodesIn(inner, found);
  return found;
}

function textOf(node: Syntax | undefined): string {
  if (node?.kind === 'interpolation') return node.parts.map(textOf).join('');
  return node?.kind === 'text' ? node.text : UNKNOWN;
}

/** Gathers the secrets of one script. It takes only the text of strings and words, so redaction cannot hide a command. */
class Search {
  readonly secrets: PlacedSecret[] = [];
  readonly programs: string[] = [];
  private readonly secretVariables = new Set<string>();
  /** Variables whose text is run. */
  private readonly runVariables = new Set<string>();

  constructor(
    private readonly source: string,
    nodes: Syntax[],
  ) {
    for (const node of nodes) this.visit(node);
    // Assignments come last, when it is known how each variable is used.
    for (const node of nodes) if (node.kind === 'assignment') this.assignment(node.target, node.value);
  }

  private assignment(assigned: Syntax, value: Syntax): void {
    const target = assigned.kind === 'cast' ? assigned.operand : assigned;
    const name = target.kind === 'variable' ? target.name : target.kind === 'member' ? textOf(target.name) : '';
    const label =
      target.kind === 'index' ? textOf(target.index) : name.replace(/^env:.*/, (all) => all.slice(4).toUpperCase());
    if (this.runVariables.has(name)) return;
    if (this.secretVariables.has(name) || isSecretUnder(label, textOf(value))) this.take(value, 0, Infinity, name);
  }

  private visit(node: Syntax): void {
    if (node.kind === 'command') this.command(node);
    else if (node.kind === 'table') for (const [key, value] of node.entries) this.labelled(textOf(key), value);
    else if (node.kind === 'member' && node.args) {
      this.labelled(/credential/i.test(node.source) ? 'password' : textOf(node.args[0]), node.args[1]);
    } else if (node.kind === 'pipeline') {
      for (const [index, { node: stage }] of node.stages.entries()) {
        const words = stage.kind === 'command' ? wordsOf(stage).map(({ text }) => text) : [];
        const before = node.stages[index - 1]?.node;
        if (PROTECTS.test(words[0] ?? '') || readsSecret(words)) {
          for (const each of before?.kind === 'command' ? before.elements : [{ value: before }]) this.take(each.value);
        }
        if (RUNS_ITS_TEXT.test(words[0] ?? '')) this.noteVariables(before, this.runVariables);
      }
    } else if (node.kind === 'text' || node.kind === 'interpolation') {
      // The text may be a command line for another shell.
      if (node.at)
        for (const { start, end } of scriptSecrets(textOf(node), 'text').secrets) this.take(node, start, end);
    }
  }

  private command(command: Command): void {
    const words = wordsOf(command);
    const texts = words.map(({ text }) => text);
    const program = programOf(texts[0] ?? '').toLowerCase();
    this.programs.push(texts[0] ?? '');
    const runs = RUNS_ITS_TEXT.test(program);
    for (const { node } of runs ? words : words.slice(0, 1)) this.noteVariables(node, this.runVariables);
    for (const { index, start } of secretArguments(texts)) this.take(words[index]?.node, start);
    for (const [index, { text, node }] of words.entries()) {
      const [before = '', next] = [texts[index - 1], words[index + (texts[index + 1]?.[0] === '-' ? 2 : 1)]?.node];
      const option = /^\/(\w+):/.exec(text);
      const start = option && isSecretUnder(option[1] ?? '', text) ? option[0].length : labelledValueAt(text);
      if (index > 0 && start !== undefined && !(runs && /\s/.test(text))) this.take(node, start);
      if (/^env:/i.test(text)) this.labelled(text.slice('env:'.length).toUpperCase(), next);
      if (index > 0 && PROTECTS.test(program) && !/^-(?:key|securekey)/i.test(before)) this.take(node);
    }
    if (program === 'net' && /^user$/i.test(texts[1] ?? '') && texts[3]?.[0] !== '/') this.take(words[3]?.node);
  }

  private labelled(label: string, value: Syntax | undefined): void {
    const text = textOf(value);
    const scheme = /^(?:bearer|basic|token) +/i.exec(text)?.[0] ?? '';
    if (text === UNKNOWN ? nameConfidence(label) === 'medium' : isSecretUnder(label, text))
      this.take(value, scheme.length);
  }

  private noteVariables(node: Syntax | undefined, names: Set<string>): void {
    for (const part of node?.kind === 'interpolation' ? node.parts : [node]) {
      if (part?.kind === 'variable') names.add(part.name);
    }
  }

  private take(node: Syntax | undefined, from = 0, to = Infinity, variable?: string): void {
    if (to === Infinity) this.noteVariables(node, this.secretVariables);
    if ((node?.kind !== 'text' && node?.kind !== 'interpolation') || !node.at) return;
    const [first, last] = node.at;
    const spelled = this.source.slice(first, last);
    for (const { 0: value, index } of textOf(node)
      .slice(from, to)
      .matchAll(/[^\0]+/g)) {
      if (isHarmless(value) || value.trim() === '') continue;
      const at = spelled.indexOf(value, node.kind === 'text' ? from + index : 0);
      // Escapes spell it differently. Then all of a plain string is hidden.
      if (at >= 0) this.secrets.push({ value, variable, start: first + at, end: first + at + value.length });
      else if (node.kind === 'text' && to === Infinity) this.secrets.push({ value, variable, start: first, end: last });
    }
  }
}

function wordsOf({ name, elements }: Command): { text: string; node?: Syntax }[] {
  const args = elements.flatMap(({ parameter, value, at }) => {
    const text = `-${parameter}`;
    // To a program, what looks like a parameter may be an option with its value: `-pVALUE`.
    const node: Syntax | undefined = /^-[pP]./.test(text) ? { kind: 'text', text, at } : undefined;
    return [...(parameter ? [{ text, node }] : []), ...(value ? [{ text: textOf(value), node: value }] : [])];
  });
  return [{ text: textOf(name), node: name }, ...args];
}

/** The secrets in a PowerShell script. */
export function powerShellSecrets(source: string): ScriptSecrets {
  const nodes = nodesIn(parsePowerShell(source));
  const { secrets, programs } = new Search(source, nodes);
  // Text that is not PowerShell was most likely meant for Bash.
  const asBash = nodes.some(({ kind }) => kind === 'unreadable') ? scriptSecrets(source, 'script').secrets : [];
  return { secrets: [...secrets, ...secretsByShape(source), ...asBash], programs, commands: [] };
}
