import { UNKNOWN } from '../../../core/effect.ts';
import { recordFetch } from '../../fetch-effects.ts';
import { recordFile } from '../../file-effects.ts';
import { resolveTyped, slashed } from '../locate.ts';
import { runNative } from '../native.ts';
import { asText, type Items, textValue, unknown } from '../value.ts';
import { type CmdletCall, recordAs, recordEverywhere, recordItself, textOfArgument } from './cmdlet-call.ts';

/** Windows shows such a file, as `open` does on macOS. One on a share is left out, since it is fetched. */
const DOCUMENT = /^(?![\\/]{2})[^\0]+\.(?:html|pdf|png|jpe?g|gif|svg|webp|md|txt|mp4)$/;

export function webRequest(call: CmdletCall): Items {
  const { shell, source, bound, input } = call;
  const text = (name: string): string | undefined => textOfArgument(call, name);
  const method = (text('CustomMethod') ?? text('Method') ?? 'GET').toUpperCase();
  const option = (flag: string, value: string | undefined): string[] => (value === undefined ? [] : [flag, value]);
  for (const site of shell.sites(source)) {
    const path = (name: string): string | undefined => (bound.has(name) ? slashed(text(name) ?? '', site) : undefined);
    const words = [
      ...option('-X', method === 'GET' ? undefined : method),
      ...option('--data-raw', text('Body') ?? (input && asText(input))),
      ...option('--form-string', text('Form')),
      ...option('-T', path('InFile')),
      ...option('-o', path('OutFile')),
      ...option('--proxy', text('Proxy')),
    ];
    recordAs(call, ['curl', ...words, text('Uri') ?? UNKNOWN], site);
  }
  return unknown();
}

export function stopProcess(call: CmdletCall): Items {
  const { bound, input } = call;
  const names = bound.get('Name');
  const processes = bound.get('Id') ?? bound.get('InputObject') ?? input ?? unknown();
  recordEverywhere(
    call,
    names
      ? ['pkill', ...names]
      : ['kill', ...processes.map(({ isStarted, text }) => (isStarted ? '%1' : text.replace(/^[%-]/, UNKNOWN)))],
  );
  return [];
}

export function startProcess(call: CmdletCall): Items {
  const { shell, source, bound } = call;
  const program = textOfArgument(call, 'FilePath') ?? UNKNOWN;
  const isUrl = /^[a-z][\w+.-]+:/i.test(program);
  for (const here of shell.sites(source)) {
    const site = recordItself(call, here);
    if (isUrl) recordFetch(program.replace(/^(?!https?:).*/is, UNKNOWN), site);
    for (const stream of ['Input', 'Output', 'Error']) {
      const path = textOfArgument(call, `RedirectStandard${stream}`) ?? '';
      recordFile(stream === 'Input' ? 'read' : 'write', slashed(path, site), false, site);
    }
  }
  if (isUrl) return [];
  // The list is joined into one command line, which the program splits again.
  const args = (asText(bound.get('ArgumentList') ?? []).match(/(?:"[^"]*"?|[^\s"])+/g) ?? []).map((word) => ({
    value: textValue(word.replaceAll('"', '')),
  }));
  const isElevated = bound.has('Verb') || bound.has('Credential');
  const redirected = textOfArgument(call, 'RedirectStandardInput') === undefined ? undefined : unknown();
  inFolder(call, () => {
    const wrapper = isElevated ? 'sudo' : DOCUMENT.test(program) ? 'open' : undefined;
    if (wrapper) runNative(shell, { word: wrapper, args: [{ value: textValue(program) }, ...args], source });
    else runNative(shell, { word: program, args, source, input: redirected });
  });
  return [{ text: UNKNOWN, isStarted: true }];
}

/** Does work in the cmdlet's `-WorkingDirectory`. */
export function inFolder(call: CmdletCall, work: () => void): void {
  const { shell } = call;
  const { locations, trace } = shell;
  const folder = textOfArgument(call, 'WorkingDirectory');
  if (folder === undefined) {
    work();
    return;
  }
  shell.moveTo(locations.map(({ cwd, branches }) => ({ cwd: resolveTyped(folder, { cwd, trace }), branches })));
  work();
  shell.moveTo(locations);
}
