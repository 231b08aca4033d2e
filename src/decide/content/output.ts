import type { Action, Search } from '../../core/action.ts';
import { type FileEffect, flagValues, hasFlag, type RunEffect, UNKNOWN } from '../../core/effect.ts';
import { orNothing } from '../../text/or-nothing.ts';
import { compileRegex } from '../match/name.ts';
import type { EffectIndex } from './effect-index.ts';
import { linesFound, searchOf } from './search.ts';

/** What a program makes of the lines that it reads. */
type Filter = (lines: string[]) => string[];

/** Where the text of a file that a command reads ends up, and what is left of it by then. */
export interface Output {
  /** Set if the command that reads the file is a search. */
  search?: Search;
  filter: Filter;
  /** `script`: a variable, another command's arguments, or nowhere. A write: the file that it is redirected to. */
  to: 'model' | 'script' | FileEffect;
}

const PRINTS_FILES =
  /^(?:g?(?:cat|tac|head|tail|sed|awk|sort)|[mn]awk|nl|rev|more|less|bat|batcat|strings|expand|unexpand|fold|fmt|comm|s?diff|diff3|colordiff|cut|paste|join|column|od|hexdump|xxd|base32|base64|iconv|shuf|uniq|[efgz]?grep|rg|ag|ack|jq|gojq|jaq|yq|tomlq|xq|xmllint|perl|tr|tee|dd|zcat|pr|findstr|json\.tool|get-content|select-string)$/i;
const ECHOES = /^(?:echo|printf)$/;
const INTERPRETER = /^(?:python[\d.]*|node|bun|deno|ruby)$/;
const PRINTS_IN_CODE = /print|\bputs\b|console\.|stdout|^-p$/m;
const PRINTS_NONE_OF_IT = /^(?:wc|cksum|md5|\w+sum|cmp|true|pbcopy|xclip|curl|psql|mysql|sqlite3|docker|kubectl|gh)$/;

/** Whether a program's output is the text of the files that it is given. */
function printsFiles(run: RunEffect): boolean {
  const { program, args, flags, operands, input, plainCode } = run;
  if (INTERPRETER.test(program))
    return plainCode !== undefined && PRINTS_IN_CODE.test([...args, input?.text].join('\n'));
  if (program === 'git') return flags.includes('--no-index') || /^(?:remote|config|grep)$/.test(operands[0] ?? '');
  if (/sed$|^(?:perl|yq)$/.test(program)) return !hasFlag(run, '-i', '-I');
  if (/diff$/.test(program)) return !hasFlag(run, '-q', '--brief');
  return PRINTS_FILES.test(program);
}

const outputs = new WeakMap<RunEffect, Output>();

/**
 * Undefined for a command that shows nothing of its files, such as `wc`, `cp` or `source`. Without a command, the shell
 * itself reads the file: for a loop, for `$(<file)` or for .NET.
 */
export function outputOf(first: RunEffect | undefined, index: EffectIndex, action: Action): Output | undefined {
  if (!first) return mayPrintValues(index, action) ? { to: 'model', filter: UNCHANGED } : undefined;
  if (!printsFiles(first)) return undefined;
  if (!outputs.has(first)) {
    const runs = [first];
    const to = follow(runs, index, action);
    const filters = runs.map(filterOf);
    const search = searchOf(first, action.kind === 'shell' && action.grepSkipsIgnored);
    outputs.set(first, { search, to, filter: (lines) => filters.reduce((left, filter) => filter(left), lines) });
  }
  return outputs.get(first);
}

/** PowerShell prints each value that nothing takes. */
function mayPrintValues({ runs }: EffectIndex, action: Action): boolean {
  const printsValue = ({ program, part }: RunEffect): boolean => ECHOES.test(program) && part.includes('$');
  return (action.kind === 'shell' && action.dialect === 'powershell') || runs.some(printsValue);
}

/** Adds the rest of a pipeline to its first command, and says where it ends. */
function follow(runs: RunEffect[], index: EffectIndex, action: Action): Output['to'] {
  for (let run = runs[0]; run; ) {
    if (run.program === 'tee' && run.args.some((arg) => /^\/dev\/(?:stderr|tty)$/.test(arg))) return 'model';
    const redirect = index.redirectOf(run);
    if (redirect) return redirect;
    if (/(?:^|[^2>])>\s*\/dev\/null/.test(run.part) || isCaptured(run.part, index.runs, action)) return 'script';
    const next = index.pipedFrom(run);
    if (next && PRINTS_NONE_OF_IT.test(next.program)) return 'script';
    if (next) runs.push(next);
    run = next ?? run.cause;
  }
  return 'model';
}

/** A substitution hands the text to the shell, and the model sees it only if it is echoed. */
function isCaptured(part: string, runs: RunEffect[], action: Action): boolean {
  const opening = `$(${part}`;
  if (action.kind !== 'shell' || !action.text.includes(opening)) return false;
  const variable = /(\w+)="?$/.exec(action.text.slice(0, action.text.indexOf(opening)).slice(-100))?.[1];
  const shows = (text: string): boolean =>
    text.includes(opening) || (variable !== undefined && new RegExp(`\\$\\{?${variable}\\b(?!:)`).test(text));
  return !runs.some((run) => ECHOES.test(run.program) && shows(run.part));
}

const UNCHANGED: Filter = (lines) => lines;

/** A program that is not followed here counts as printing all that it reads. */
function filterOf(run: RunEffect): Filter {
  const search = searchOf(run);
  if (search) return (lines) => linesFound(search, lines);
  if (run.args.some((arg) => arg.includes(UNKNOWN))) return UNCHANGED;
  switch (run.program) {
    case 'head':
    case 'tail':
      return endFilter(run);
    case 'sed':
      return sedFilter(run);
    case 'cut':
    case 'awk':
      return firstFieldFilter(run);
    case 'jq':
      return jqFilter(run);
    case 'git':
      return gitFilter(run);
    default:
      return UNCHANGED;
  }
}

function endFilter(run: RunEffect): Filter {
  const count = flagValues(run, '-n').at(-1) ?? run.args.find((arg) => /^-\d+$/.test(arg))?.slice(1) ?? '10';
  if (!/^\d+$/.test(count) || run.flags.includes('-c')) return UNCHANGED;
  return (lines) => (run.program === 'head' ? lines.slice(0, Number(count)) : lines.slice(-Number(count) - 1));
}

/** Ranges of lines, and a substitution that masks what follows `=` or `:`. */
function sedFilter(run: RunEffect): Filter {
  const scripts = run.flags.includes('-e') ? flagValues(run, '-e') : run.operands.slice(0, 1);
  const script = scripts.join(';');
  if (run.flags.includes('-n') && /^(?:\d+(?:,\d+)?p;? ?)+$/.test(script)) {
    const ranges = [...script.matchAll(/(\d+)(?:,(\d+))?/g)].map(([, from, to = from]) => [Number(from), Number(to)]);
    return (lines) => lines.filter((_, index) => ranges.some(([from = 0, to = 0]) => index + 1 >= from && index < to));
  }
  const [, , masked] = /^s([/|#])([=:][^/|#()\\]*)\1[^/|#&\\]*\1g?$/.exec(script) ?? [];
  const regex = masked && orNothing(() => compileRegex(masked));
  return regex ? (lines) => lines.map((line) => regex.matcher(line).replaceFirst('')) : UNCHANGED;
}

/** `cut -d= -f1` and `awk -F= '{print $1}'` show names without their values. */
function firstFieldFilter(run: RunEffect): Filter {
  const [separator] = flagValues(run, '-d', '-F');
  const isFirst =
    (flagValues(run, '-f').join() === '1' && !run.flags.includes('--complement')) ||
    /^\{ ?print \$1;? ?\}$/.test(run.operands[0] ?? '');
  return separator?.length === 1 && isFirst
    ? (lines) => lines.map((line) => line.split(separator, 1)[0] ?? '')
    : UNCHANGED;
}

function jqFilter({ operands: [filter = '.'] }: RunEffect): Filter {
  if (/^(?:[\w.[\]]* ?\| ?)?(?:keys|keys_unsorted|length|type|empty)(?:\[\])?$/.test(filter)) return () => [];
  if (!/^(?:\.\w+)+$/.test(filter)) return UNCHANGED;
  const keys = filter.split('.').slice(1);
  const fieldOf = (json: string): string => JSON.stringify(keys.reduce((value, key) => value?.[key], JSON.parse(json)));
  return (lines) => orNothing(() => [fieldOf(lines.join('\n')) ?? '']) ?? lines;
}

/** Of git's settings, `git remote` prints the addresses, and `git config NAME` one setting. */
function gitFilter({ operands, flags }: RunEffect): Filter {
  if (operands[0] !== 'remote' && operands[0] !== 'config') return UNCHANGED;
  const name = operands[0] === 'remote' ? 'url' : operands.at(-1)?.split('.').at(-1)?.toLowerCase();
  const lists = flags.includes('--list') || flags.includes('--get-regexp') || name === 'list';
  const keyOf = (line: string): string => line.replace(/=.*/s, '').trim().toLowerCase();
  return lists ? UNCHANGED : (lines) => lines.filter((line) => keyOf(line).endsWith(name ?? ''));
}
