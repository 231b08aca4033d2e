import { posix } from 'node:path';
import { UNKNOWN } from '../../../core/effect.ts';
import { diskOf } from '../../file-effects.ts';
import { recordHiddenCode } from '../../trace.ts';
import { providerOf, resolveTyped } from '../locate.ts';
import { callStatic, converted, isPlainMember, isPlainType, propertyOf, unknownMember } from '../members.ts';
import { runNative } from '../native.ts';
import { typeNamed } from '../syntax/expression-parser.ts';
import { asText, blocksIn, type Items, isExact, someNumber, someOf, textValue, unknown } from '../value.ts';
import { type CmdletCall, recordEverywhere, textOfArgument } from './cmdlet-call.ts';
import { inFolder } from './programs.ts';

/** Modules that come with PowerShell, or that test and lint a project. */
const KNOWN_MODULE = /^(?:pester|psscriptanalyzer|microsoft\.powershell\.\w+|cimcmdlets|nettcpip|threadjob)$/i;

export function changeLocation(call: CmdletCall): Items {
  const { shell, name, input } = call;
  const { locations, trace, folderStack } = shell;
  const given = textOfArgument(call, 'Path') ?? textOfArgument(call, 'LiteralPath') ?? (input && asText(input));
  recordEverywhere(call, [
    { 'Push-Location': 'pushd', 'Pop-Location': 'popd' }[name] ?? 'cd',
    ...(given ? [given] : []),
  ]);
  if (name === 'Pop-Location') {
    shell.moveTo(folderStack.pop() ?? locations);
    return [];
  }
  if (name === 'Push-Location') folderStack.push(locations);
  const path = given ?? (name === 'Set-Location' ? '~' : '.');
  const isUnknown = /^[-+]$|[*?]/.test(path) || providerOf(path);
  const entered = locations.map(({ cwd, branches }) => ({
    cwd: isUnknown ? UNKNOWN : resolveTyped(path, { cwd, trace }),
    branches,
  }));
  shell.moveTo([
    ...entered,
    ...locations.filter((_, index) => !diskOf(trace).canEnter(entered[index]?.cwd ?? UNKNOWN)),
  ]);
  shell.afterSuccess = entered;
  return [];
}

export function joinPath(call: CmdletCall): Items {
  const { bound, input } = call;
  recordEverywhere(call);
  const children = [...(bound.get('ChildPath') ?? []), ...(bound.get('AdditionalChildPath') ?? [])];
  const rest = children.map(({ text }) => text.replace(/^[\\/]/, '')).join('/');
  return (bound.get('Path') ?? input ?? []).map(({ text }) => ({ text: `${text.replace(/[\\/]$/, '')}/${rest}` }));
}

export function splitPath(call: CmdletCall): Items {
  const { bound, input } = call;
  recordEverywhere(call);
  const isOther = ['Qualifier', 'NoQualifier', 'LeafBase', 'Extension', 'IsAbsolute'].some((name) => bound.has(name));
  return (bound.get('Path') ?? bound.get('LiteralPath') ?? input ?? []).map((item) => {
    const path = item.text.replaceAll('\\', '/');
    return {
      text: isOther || !isExact(item) ? UNKNOWN : bound.has('Leaf') ? posix.basename(path) : posix.dirname(path),
    };
  });
}

export function forEachObject(call: CmdletCall): Items {
  const { shell, bound, source } = call;
  const input = bound.get('InputObject') ?? call.input ?? [];
  recordEverywhere(call);
  const [first] = bound.get('MemberName') ?? bound.get('Process') ?? [];
  if (first && !first.block) {
    const isPlain = isPlainMember(first.text) && !/^(?:replace|foreach)$/i.test(first.text);
    return isPlain ? propertyOf(input, first.text) : unknownMember(shell, source);
  }
  const steps = ['Begin', 'Process', 'RemainingScripts', 'Parallel', 'End'].flatMap((name) => bound.get(name) ?? []);
  return steps.flatMap(({ block }) => (block ? shell.callEach(block, input) : hidden(call)));
}

export function runBlock(call: CmdletCall): Items {
  const { shell, bound } = call;
  const block = bound.get('ScriptBlock')?.[0]?.block;
  recordEverywhere(call);
  if (!block) return hidden(call);
  const args = (bound.get('ArgumentList') ?? []).map((item) => ({ value: [item] }));
  const { locations } = shell;
  inFolder(call, () => shell.call(block, unknown(), args));
  // A job is another process.
  if (call.name === 'Start-Job') shell.moveTo(locations);
  return unknown();
}

export function invokeExpression(call: CmdletCall): Items {
  const text = textOfArgument(call, 'Command') ?? asText(call.input ?? [], '\n');
  recordEverywhere(call);
  if (text !== UNKNOWN) call.shell.runText(text);
  return hidden(call);
}

function hidden({ shell, source, name }: CmdletCall): Items {
  for (const site of shell.sites(source)) recordHiddenCode(`\`${name}\` runs code that is built at run time`, site);
  return unknown();
}

/** Importing a module runs its code. */
export function importModule(call: CmdletCall): Items {
  const { shell, source, bound, input } = call;
  for (const { text } of bound.get('Name') ?? input ?? unknown()) {
    if (/[\\/]/.test(text)) runNative(shell, { word: text, args: [], source, caseless: call.caseless });
    else recordEverywhere(call, KNOWN_MODULE.test(text) ? ['true'] : [call.name, text]);
  }
  return [];
}

export function setVariable(call: CmdletCall): Items {
  const { shell, source } = call;
  recordEverywhere(call);
  for (const { text } of call.bound.get('Name') ?? []) {
    // `set CI=1`, which is cmd's, makes a variable with all of that for a name.
    if (/^(?!ofs$|psdefault)\w+(?:=[^\0]*)?$/i.test(text)) shell.set(text.toLowerCase(), unknown());
    else shell.redefines(source);
  }
  return [];
}

export function newObject(call: CmdletCall): Items {
  const type = typeNamed(textOfArgument(call, 'TypeName') ?? UNKNOWN);
  recordEverywhere(call);
  if (isPlainType(type)) return converted(type, unknown());
  const args = (call.bound.get('ArgumentList') ?? []).map((item) => [item]);
  return callStatic(call.shell, type, { name: 'new', args, source: call.source });
}

/** A filter on nothing but the name narrows a search, as `-Include` does. */
function narrowed(input: Items, filter: string): Items {
  const test =
    /^\s*(?:\$_\.)?(name|extension) +-(?:eq|like|in) +((?:'[\w.*]+'|"[\w.*]+"|[\w.*]+(?![\w.*])|[ ,])+)$/i.exec(
      filter.trimEnd(),
    );
  const names = test?.[2]?.match(/[\w.*]+/g)?.map((name) => (/^e/i.test(test[1] ?? '') ? `*${name}` : name));
  return input.flatMap((item) =>
    names && item.text.endsWith('/**/*')
      ? names.map((name) => ({ ...item, text: item.text.slice(0, -1) + name }))
      : item,
  );
}

/** What a cmdlet with no signature puts out. Its script blocks run on each item of its input. */
export function outputOf(call: CmdletCall, args: Items): Items {
  const { shell, words, input = [] } = call;
  for (const block of blocksIn(args)) shell.callEach(block, input);
  const after = (pattern: RegExp): string | undefined => words.find((_, index) => pattern.test(words[index - 1] ?? ''));
  switch (call.name.toLowerCase()) {
    case 'write-output':
      return words.some((word) => word[0] === '-') ? unknown() : [...input, ...args];
    case 'write-host':
    case 'out-null':
    case 'start-sleep':
      return [];
    case 'where-object':
      return someOf(narrowed(input, args[0]?.block ? args[0].text : words.join(' ')));
    case 'sort-object':
    case 'get-unique':
      return someOf(input);
    case 'select-object': {
      const property = after(/^-exp/i);
      const onlyCounts = words.every((word) => /^(?:-(?:f|l|s|u|ind)\w*|\d+)$/i.test(word));
      if (property) return someOf(propertyOf(input, property));
      return onlyCounts || words.some((word) => /^(?:fullname|\*)$/i.test(word)) ? someOf(input) : unknown();
    }
    case 'get-location':
      return shell.get('pwd');
    case 'get-date':
      return textValue((after(/^-u?f/i) ?? '0').replace(/%?[a-z]+/gi, asText(someNumber())));
    case 'get-random':
      return args.every(({ text }) => /^\d+$/.test(text)) && input.length === 0 ? someNumber() : unknown();
    case 'new-guid':
      return someNumber();
    case 'new-temporaryfile':
      return [{ text: `${asText(shell.get('env:temp'))}/tmp0.tmp`, listed: 'file' }];
    default:
      return unknown();
  }
}
