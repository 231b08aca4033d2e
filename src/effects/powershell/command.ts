import { UNKNOWN } from '../../core/effect.ts';
import { wordSet } from '../../text/word-set.ts';
import { ALSO_PROGRAMS, type BoundCmdlet, namesOf, SIGNATURES, type Signature } from './cmdlets/catalogue.ts';
import {
  bindArguments,
  type CmdletCall,
  caselessOf,
  findParameter,
  recordEverywhere,
  wordsOf,
} from './cmdlets/cmdlet-call.ts';
import { runFileCmdlet } from './cmdlets/files.ts';
import * as language from './cmdlets/language.ts';
import { startProcess, stopProcess, webRequest } from './cmdlets/programs.ts';
import { runNative } from './native.ts';
import type { GivenArgument, ShellState } from './shell-state.ts';
import { parseBatch } from './syntax/batch.ts';
import type { Command, CommandElement } from './syntax/tree.ts';
import { asText, blocksIn, type Items, textValue, unknown } from './value.ts';

const HANDLERS: Partial<Record<BoundCmdlet, (call: CmdletCall) => Items>> = {
  'Set-Location': language.changeLocation,
  'Push-Location': language.changeLocation,
  'Pop-Location': language.changeLocation,
  'Join-Path': language.joinPath,
  'Split-Path': language.splitPath,
  'ForEach-Object': language.forEachObject,
  'Invoke-Command': language.runBlock,
  'Start-Job': language.runBlock,
  'Invoke-Expression': language.invokeExpression,
  'Import-Module': language.importModule,
  'Set-Variable': language.setVariable,
  'New-Object': language.newObject,
  'Invoke-WebRequest': webRequest,
  'Invoke-RestMethod': webRequest,
  'Start-Process': startProcess,
  'Stop-Process': stopProcess,
};

/** The programs that do what a cmdlet with no signature does. */
const SAME_AS = new Map(
  Object.entries({ 'write-output': 'echo', 'write-host': 'echo', 'start-sleep': 'sleep', 'get-location': 'pwd' }),
);

const REDEFINES = wordSet(
  'set-alias new-alias import-alias new-variable clear-variable new-module new-psdrive add-type invoke-history update-typedata',
);

/** PowerShell looks for an alias, then a function, then a cmdlet, then a program. */
export function runCommand(shell: ShellState, command: Command, input: Items | undefined): Items {
  const { source } = command;
  const named = shell.evaluate(command.name);
  const args = command.elements.flatMap((element) => evaluateElement(shell, element));
  shell.afterSuccess = undefined;
  const word = asText(named).replace(/^microsoft\.powershell\.\w+\\/i, '');
  const names = namesOf(word);
  const isAlias = names !== undefined && names[0]?.toLowerCase() !== word.toLowerCase();
  const defined =
    command.name.kind === 'text' && word !== command.name.text ? undefined : shell.functions.get(word.toLowerCase());
  const block = named.length === 1 ? (named[0]?.block ?? defined?.block) : undefined;
  if (block) {
    // What is piped to a function may go to any of its parameters.
    const output = shell.call(block, input ?? (defined ? unknown() : undefined), input ? undefined : args);
    if (!defined || (defined.isCertain && !isAlias)) return output;
  }
  if (/^(?:cd(?:\.\.|\\|~)|[a-z]:)$/i.test(word)) {
    const path = { kind: 'text', text: word.replace(/^cd/i, '') } as const;
    return runCommand(shell, { ...command, name: { kind: 'text', text: 'cd' }, elements: [{ value: path }] }, input);
  }
  // PowerShell finds no program named `CI=1`. What was meant is judged.
  if (/^\w+=/.test(word) && args.length > 0) {
    return runNative(shell, { word: 'env', args: [{ value: textValue(word) }, ...args], source, input });
  }
  if (!names) return runNative(shell, { word, args: withCommas(args), source, input });

  const [name = word] = names;
  const signature: Signature | undefined = Object.hasOwn(SIGNATURES, name)
    ? SIGNATURES[name as BoundCmdlet]
    : undefined;
  const bound = signature && bindArguments(args, signature);
  const caseless = caselessOf(names, args, bound, signature);
  const words = wordsOf(args);
  if (!bound && !input && isMeantForCmd(shell, word, words)) {
    return shell.call(parseBatch([word, ...words.map((each) => (each.includes(' ') ? `"${each}"` : each))].join(' ')));
  }
  if (ALSO_PROGRAMS.has(word) && isProgram(word, words, bound !== undefined)) {
    const output = runNative(shell, { word, args, source, input, caseless: word === 'sc' ? undefined : caseless });
    if (signature) return output;
  }
  const call: CmdletCall = { shell, name, source, bound: bound ?? new Map(), input, caseless, words };
  forgetOutputVariables(shell, args);
  const values = args.flatMap(({ value }) => value ?? []);
  if (bound) {
    const handler = HANDLERS[name as BoundCmdlet];
    if (!handler) for (const each of blocksIn(values)) shell.callEach(each, input ?? []);
    return handler?.(call) ?? runFileCmdlet(call) ?? unknown();
  }
  if (/^(?:Get-Content|Select-String)$/.test(name) && args.every(({ parameter }) => !parameter?.includes(UNKNOWN))) {
    // Whatever the parameters that afk does not know may mean, these can do no more than show the files.
    const piped = (input ?? []).filter(({ listed }) => name === 'Get-Content' || listed);
    const paths = new Map([['Path', [...values, ...piped]]]);
    return runFileCmdlet({ ...call, name: 'Get-Content', bound: paths }) ?? unknown();
  }
  const lowerName = name.toLowerCase();
  // The assemblies of .NET itself run nothing when they load.
  if (lowerName === 'add-type' && /^-a\w* (?:system\.[a-z.]+(?<!\.dll|\.exe) ?)+$/i.test(words.join(' '))) return [];
  if (lowerName === 'remove-variable') {
    if (words.some((each) => /[*?[\0]/.test(each))) shell.redefines(source);
    for (const each of words) shell.set(each.toLowerCase(), unknown());
  }
  const program = SAME_AS.get(lowerName);
  recordEverywhere(call, program ? [program, ...words] : undefined);
  if (signature) shell.opaque(source, `afk does not know these arguments of \`${name}\``);
  if (REDEFINES.has(lowerName)) shell.redefines(source);
  return language.outputOf(call, values);
}

/** Whether this is one of cmd's commands with a switch of cmd's, as in `cd /d C:\shop`. The cmdlet refuses it. */
function isMeantForCmd({ world }: ShellState, word: string, words: string[]): boolean {
  return (
    world.platform === 'win32' &&
    /^(?:cd|dir|del|rd|rmdir|copy|move)$/i.test(word) &&
    words.some((each) => /^\/[a-z]$/i.test(each)) &&
    !words.some((each) => /^-|["%!&|<>^\0\r\n]/.test(each))
  );
}

/** Whether a name that is both an alias and a program is used as the program. */
function isProgram(word: string, words: string[], binds: boolean): boolean {
  if (word === 'curl' || word === 'wget') return !binds || !words.some((each) => /^-[a-z]{3}/i.test(each));
  if (word === 'sc') return !binds || /^[a-z]+$|^\\\\/i.test(words[0] ?? '');
  if (/^(?:sort|diff|ps|man)$/.test(word)) return !words.some((each) => /^-[A-Z][a-z]{2}/.test(each));
  return !binds || words.some((each) => /^-[-\d]/.test(each));
}

function evaluateElement(shell: ShellState, { parameter, value: node }: CommandElement): GivenArgument[] {
  const value = node && shell.evaluate(node);
  if (node?.kind !== 'variable' || !node.splat) {
    const isBareList =
      node?.kind === 'list' && node.items.length > 1 && node.items.every((item) => item.kind === 'text' && item.bare);
    return [{ parameter, value, bare: isBareList || (node?.kind === 'text' && node.bare) }];
  }
  const table = value?.length === 1 ? value[0]?.table : undefined;
  if (table) return [...table].map(([key, each]) => ({ parameter: key, value: each }));
  // What is not known may hold any parameter.
  return (value ?? []).map((item) => (item.text === UNKNOWN ? { parameter: UNKNOWN } : { value: [item] }));
}

/** A program gets `a,b` as one word. */
function withCommas(args: GivenArgument[]): GivenArgument[] {
  return args.map((arg) => {
    const { value = [], bare, parameter } = arg;
    if (parameter === UNKNOWN) return { value: unknown() };
    return bare && value.length > 1 ? { parameter, value: [{ text: asText(value, ',') }] } : arg;
  });
}

/** `-OutVariable name` and its kin set a variable. */
function forgetOutputVariables(shell: ShellState, args: GivenArgument[]): void {
  for (const [index, { parameter, value }] of args.entries()) {
    if (!parameter || !/^[eiopw]/i.test(parameter) || !findParameter(parameter, [])?.name.endsWith('Variable'))
      continue;
    const variable = asText(value ?? args[index + 1]?.value ?? []).replace(/^\+/, '');
    shell.set(variable.toLowerCase(), unknown());
  }
}
