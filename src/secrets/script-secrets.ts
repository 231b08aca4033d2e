import { UNKNOWN } from '../core/effect.ts';
import {
  joinTraced,
  sliceTraced,
  type TracedText,
  traced,
  type WrittenCommand,
  writtenCommands,
} from '../effects/bash/written-commands.ts';
import { labelledValueAt, PROGRAM_CUES, programOf, readsSecret, secretArguments } from './arguments.ts';
import { secretFieldsIn } from './fields.ts';
import { findSecrets, SQL_PASSWORD_LEAD, type TextRange, variablesRun } from './find-secrets.ts';
import { hasNameCue, isHarmless } from './names.ts';

/** A secret, and the stretch of the source that spells it. */
export interface PlacedSecret extends TextRange {
  value: string;
  /** The variable that it is assigned to. */
  variable?: string;
}

export interface ScriptSecrets {
  secrets: PlacedSecret[];
  /** The words that name what runs. */
  programs: string[];
  /** The commands that hold no secret, without their quoting. */
  commands: string[];
}

const DEEPEST_SCRIPT = 6;
const SHELL = /^(?:(?:ba|z|da|k|a|fi)?sh|su)$/;
const STARTS_NEXT_WORD =
  /^(?:sudo|doas|env|exec|command|nohup|time|nice|xargs|npx|source|\.|(?:ba|z)?sh|node|python[\d.]*|ruby|perl)$/;

/** False for most texts, which then need no parsing. */
export function hasCue(text: string): boolean {
  const lowered = text.toLowerCase();
  const holds = (cue: string): boolean => lowered.includes(cue);
  return hasNameCue(text) || PROGRAM_CUES.some(holds) || holds('identified') || (holds('://') && holds('@'));
}

/** The secrets that show in a text without parsing it. */
export function secretsByShape(text: string): PlacedSecret[] {
  return findSecrets(text).map((span) => ({ ...span, value: text.slice(span.start, span.end) }));
}

/** The words that a command reads again as a command line, from `index` on. */
function scriptIn(words: string[]): { index: number; count: number } | undefined {
  let inShell = false;
  for (const [index, word] of words.entries()) {
    const program = programOf(word);
    if (inShell && /^-[a-z]*c$/.test(word)) return { index: index + 1, count: 1 };
    inShell ||= SHELL.test(program);
    if (!/^(?:eval|watch|ssh)$/.test(program)) continue;
    let start = index + 1;
    while (words[start]?.startsWith('-')) start += /^-[bcDEeFIiJLlmnOopRSWw]$/.test(words[start] ?? '') ? 2 : 1;
    return { index: start + Number(program === 'ssh'), count: words.length };
  }
  return undefined;
}

/** Secrets in a text that is known to be data, where an odd character is part of the password. */
function rangesInData(text: string): TextRange[] {
  const patterns = [
    /((?:^|[="'])[\w+:.-]{1,40}:\/\/[^\s:/'"]{0,100}:)(?!\d{1,5}(?:[/?#]|$))((?:(?!:\/\/|["'],)\S){1,300})(?=@[\w[\0/])/g,
    /((?:^|[="'])https?:\/\/)(\w{20,200})(?=@)/g,
  ];
  if (text.includes('$$')) patterns.push(/(\bpassword \$\$)(\S{1,300}?)\$\$/gi);
  if (text.includes(';')) patterns.push(/((?:^|;) ?(?:password|pwd)=)([^;\s]+)(?=;\w[\w ]{0,30}=|;?$)/gi);
  if (/\b(?:alter|create|grant|set)\s/i.test(text)) {
    patterns.push(new RegExp(`(${SQL_PASSWORD_LEAD}')((?:[^'\\n]|''){1,300})'`, 'gi'));
    patterns.push(
      new RegExp(`(${SQL_PASSWORD_LEAD}")([^"\\s]{1,300})"`, 'gi'),
      /(\bidentified by )(?!password\b)([\w#$]+)/gi,
    );
  }
  const ranges = patterns.flatMap((pattern) =>
    Array.from(text.matchAll(pattern), ({ 1: lead = '', 2: value = '', index }) => ({
      start: index + lead.length,
      end: index + lead.length + value.length,
    })),
  );
  let from = 0;
  for (const { value } of secretFieldsIn(text)) {
    const spelled = `${JSON.stringify(value).slice(1, -1).replaceAll('\\u0000', UNKNOWN)}"`;
    const later = text.indexOf(spelled, from);
    const start = later < 0 ? text.indexOf(spelled) : later;
    if (start >= 0) ranges.push({ start, end: start + spelled.length - 1 });
    from = Math.max(start, 0);
  }
  // Text of several words may yet be run, so only a value in quotes holds an operator, and none a substitution.
  const hasWords = /\s/.test(text);
  const mayRun = ({ start, end }: TextRange): boolean => {
    const [before, value] = [text.slice(Math.max(0, start - 200), start), text.slice(start, end)];
    return /\$\(.*\)|\$\{\w.*\}|`.*`/.test(value) || (/[;&|<>]/.test(value) && !/["'][^\s"']*$/.test(before));
  };
  return [...ranges.filter((range) => !hasWords || !mayRun(range)), ...findSecrets(text)];
}

/** Gathers the secrets of one source, through the scripts that are nested in it. */
class Search {
  readonly secrets: PlacedSecret[] = [];
  readonly programs: string[] = [];
  readonly commands: TracedText[][] = [];
  readonly assignments: TracedText[] = [];
  /** Variables that are expanded where a secret stands. */
  readonly secretVariables = new Set<string>();
  /** Variables that are expanded into a command line, where an operator in their value would act. */
  readonly reparsedVariables = new Set<string>();

  constructor(private readonly source: string) {}

  private noteVariables({ text, starts, ends }: TracedText, names: Set<string>): void {
    for (const { index } of text.matchAll(/\0/g)) {
      const name = /^\$\{?(\w+)/.exec(this.source.slice(starts[index], ends[index]))?.[1];
      if (name) names.add(name);
    }
  }

  /** Expansions stay in sight, so each stretch between them is a secret of its own. */
  take(word: TracedText, start: number, end: number = word.text.length): void {
    const secret = sliceTraced(word, start, end);
    const variable = /^(\w+)=$/.exec(word.text.slice(0, Math.min(start, 200)))?.[1];
    this.noteVariables(secret, this.secretVariables);
    for (const { 0: value, index } of secret.text.matchAll(/[^\0]+/g)) {
      if (!/[^\s*:]/.test(value) || value === '[redacted]' || (index > 0 && isHarmless(value))) continue;
      this.secrets.push({
        value,
        variable,
        start: secret.starts[index] ?? 0,
        end: secret.ends[index + value.length - 1] ?? 0,
      });
    }
  }

  /** Text that may be data or, to a program that afk does not know, a script. */
  text(word: TracedText, depth: number): void {
    if (!hasCue(word.text)) return;
    for (const { start, end } of rangesInData(word.text)) this.take(word, start, end);
    if (!/\s/.test(word.text)) return;
    const known = this.secrets.length;
    this.script(word, depth + 1);
    // If it is no script, a stray quote can make one word of many lines.
    for (const secret of this.secrets.splice(known)) if (!secret.value.includes('\n')) this.secrets.push(secret);
  }

  script(script: TracedText, depth: number): void {
    if (depth > DEEPEST_SCRIPT) return;
    const commands = writtenCommands(script);
    const shells = commands.filter(({ words }) =>
      words.some(({ text }) => text === 'ssh' || SHELL.test(programOf(text))),
    );
    const feedsShell = new Set(shells.flatMap((shell) => [shell, shell.pipedFrom]));
    for (const command of commands) {
      this.commands.push(command.words);
      this.command(command, depth);
      for (const word of command.input) {
        if (feedsShell.has(command)) this.script(word, depth + 1);
        else this.text(word, depth + 1);
      }
    }
  }

  private command({ assignments, words: all, input, pipedFrom }: WrittenCommand, depth: number): void {
    const { index = all.length, count = 0 } = scriptIn(all.map(({ text }) => text)) ?? {};
    const words = all.toSpliced(index, count);
    const texts = words.map(({ text }) => text);
    if (count > 0) {
      const script = joinTraced(all.slice(index, index + count));
      this.noteVariables(script, this.reparsedVariables);
      this.script(script, depth + 1);
    }
    const operands = texts.filter((text) => !/^-|^\w+=/.test(text));
    for (const [at, text] of operands.entries()) {
      if (at === 0 || STARTS_NEXT_WORD.test(operands[at - 1] ?? '')) this.programs.push(text);
    }

    for (const word of assignments) this.word(word, true, depth);
    for (const [at, word] of words.entries()) {
      const before = texts[at - 1] ?? '';
      const isOptionValue = /^-(?!c$|x$|-(?:command|cmd|run|exec|script|)$)/.test(before) || word.text.startsWith('--');
      const declares = /^(?:export|env|declare|local|readonly|typeset|sudo)$/.test(texts[0] ?? '');
      const isNameUnquoted = !/['"]/.test(this.source.charAt((word.starts[0] ?? 0) - 1));
      this.word(word, isOptionValue || declares || isNameUnquoted || !/\s|[;&|`]|\$\(/.test(word.text), depth);
    }
    for (const { index: at, start } of secretArguments(texts)) if (words[at]) this.take(words[at], start);

    if (!readsSecret(texts)) return;
    const [printer, ...printed] = pipedFrom?.words ?? [];
    const piped = /^(?:echo|printf)$/.test(printer?.text ?? '')
      ? printed.filter(({ text }) => !/^-[neE]+$|^%s/.test(text))
      : [];
    const fed = [...input, ...piped, ...(pipedFrom?.input ?? [])];
    // With `sudo -S sh`, the lines after the password run.
    for (const word of fed) this.take(word, 0, /\n|\\n|$/.exec(word.text)?.index);
  }

  /** `isOneValue`: all that follows a label in the word is its value, and none of it a further command. */
  private word(word: TracedText, isOneValue: boolean, depth: number): void {
    if (/^\w+=/.test(word.text)) this.assignments.push(word);
    const start = isOneValue ? labelledValueAt(word.text) : undefined;
    // In a form or a connection string, further fields follow the secret.
    const hasFields = /[&;]\w[\w ]{0,30}=[^=]/.test(word.text) && !/^[A-Z\d_]+=/.test(word.text);
    if (start === undefined || hasFields) this.text(word, depth);
    else this.take(word, start);
  }
}

/** The secrets in a shell script, or in other text that may hold commands. A value that the script runs is none. */
export function scriptSecrets(source: string, kind: 'script' | 'text'): ScriptSecrets {
  if (!hasCue(source)) return { secrets: [], programs: [], commands: [] };
  const search = new Search(source);
  try {
    search[kind](traced(source), 0);
  } catch (error) {
    // Nesting too deep for the parser leaves what shows by its shape.
    if (!(error instanceof RangeError)) throw error;
  }
  for (const word of search.assignments) {
    const [name = '', value = ''] = word.text.split('=', 2);
    if (search.secretVariables.has(name) && !isHarmless(value)) search.take(word, name.length + 1);
  }
  const run = variablesRun(source);
  const runs = ({ variable = '', value }: PlacedSecret): boolean =>
    run.has(variable) || (search.reparsedVariables.has(variable) && /[;&|`<>\n]|\$\(/.test(value));
  const secrets = search.secrets.filter((secret) => !runs(secret));
  const secretStarts = new Set(secrets.map(({ start }) => start));
  const commands = search.commands
    .filter((words) => !words.some(({ starts }) => starts.some((start) => secretStarts.has(start))))
    .map((words) => words.map(({ text }) => text).join(' '));
  return { secrets, programs: search.programs, commands };
}
