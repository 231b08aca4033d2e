import { posix } from 'node:path';
import { UNKNOWN } from '../../core/effect.ts';
import { withoutByteOrderMark } from '../../text/decode-text.ts';
import type { CommandResult } from '../bash/listener.ts';
import { resolvePath } from '../file-effects.ts';
import type { ShellText } from '../programs/inner-step.ts';
import { placesIn } from '../tasks/origin.ts';
import { recordImplied, type Site } from '../trace.ts';
import { Interpreter } from './interpreter.ts';
import { mistakeIn } from './refused.ts';
import type { GivenArgument, RecordCommand } from './shell-state.ts';
import { parseBatch } from './syntax/batch.ts';
import { parsePowerShell } from './syntax/parse.ts';
import { type Items, textValue } from './value.ts';

/** Records all that a piece of PowerShell, or of cmd's language, does. The programs in it go to `recordCommand`. */
export function recordPowerShell(given: ShellText, site: Site, recordCommand: RecordCommand): CommandResult {
  const [file, ...words] = given.args ?? [];
  const shell = new Interpreter(site, given.environment, recordCommand);
  const placeOf = given.origin && placesIn(given.text, given.origin);
  if (placeOf) shell.chainOf = (source) => placeOf(source).chain;
  if (file) setScriptVariables(shell, resolvePath(file, site.cwd, site.trace));
  const text = withoutByteOrderMark(given.text);
  const isBatch = given.dialect === 'cmd';
  const args = words.map((word): GivenArgument => {
    const [, parameter, value] = (!isBatch && /^-([a-z]\w*)(?::(.*))?$/is.exec(word)) || [];
    return parameter ? { parameter, value: value ? textValue(value) : undefined } : { value: textValue(word) };
  });
  const start = site.trace.effects.length;
  const script = isBatch ? parseBatch(text) : parsePowerShell(text);
  const mistake = site.cause || given.origin ? undefined : mistakeIn(script);
  shell.runScript(mistake?.before ?? script, args);
  if (mistake?.dialect === 'powershell')
    return recordPowerShell({ ...given, text: mistake.meant }, site, recordCommand);
  if (mistake) {
    const words = ['bash', '-c', mistake.meant];
    return recordCommand({ words, environment: given.environment, globbed: new Map() }, site);
  }
  // Text that only computes does what `true` does.
  if (site.trace.effects.slice(start).every((effect) => effect.kind === 'run' && effect.implied?.kind === 'variable')) {
    recordImplied({ kind: 'command', words: ['true'] }, { ...site, part: text });
  }
  const branches = shell.locations.map((location) => location.branches);
  return { output: UNKNOWN, ok: branches, failed: branches };
}

/** The variables from which a script learns its own path. */
function setScriptVariables(shell: Interpreter, path: string): void {
  const tableOf = (entries: Record<string, Items>): Items => [
    { text: UNKNOWN, table: new Map(Object.entries(entries)) },
  ];
  const own = textValue(shell.spelled(path));
  shell.set('pscommandpath', own);
  shell.set('myinvocation', tableOf({ mycommand: tableOf({ path: own, definition: own }) }));
  shell.set('psscriptroot', textValue(shell.spelled(posix.dirname(path))));
}
