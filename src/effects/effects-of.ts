import type { Action, Call } from '../core/action.ts';
import type { Effect } from '../core/effect.ts';
import { LimitPassed } from './bash/limits.ts';
import { localFileOf, recordFetch } from './fetch-effects.ts';
import { kindAt, recordFile, resolvePath } from './file-effects.ts';
import { recordShell } from './programs/command-effects.ts';
import type { ProgramTable } from './programs/program.ts';
import { newTrace, type Origin, recordImplied, recordOpaque } from './trace.ts';
import type { World } from './world.ts';

/** Everything that a call would do, its `tool` effect first. What cannot be worked out is an opaque effect. */
export function effectsOf(call: Call, world: World, teamPrograms?: ProgramTable): Effect[] {
  const { tool, action } = call;
  const trace = newTrace(world, teamPrograms);
  trace.effects.push({ kind: 'tool', ...call, part: tool });
  if (call.oddity) trace.effects.push({ kind: 'opaque', reason: call.oddity, part: tool });
  try {
    recordAction(action, { trace, part: tool, cwd: world.cwd, cause: undefined, altered: undefined });
  } catch (error) {
    const reason = error instanceof LimitPassed ? error.message : `afk failed to read it (${String(error)})`;
    trace.effects.push({ kind: 'opaque', reason, part: action.kind === 'shell' ? action.text : tool });
  }
  return trace.effects;
}

function recordAction(action: Action, origin: Origin): void {
  const withHome = (path: string): string => path.replace(/^~(?=[/\\]|$)/, () => origin.trace.world.home);
  switch (action.kind) {
    case 'shell':
      if (action.dialect === 'powershell')
        recordOpaque('afk does not read PowerShell', { ...origin, part: action.text });
      else recordCommandLine(action.text, origin);
      break;
    case 'read':
      for (const path of action.paths) recordFile('read', withHome(path), false, origin);
      break;
    case 'search':
      for (const path of action.paths) recordSearch(withHome(path), action.filter, origin);
      break;
    case 'change':
      for (const { kind, path } of action.changes) {
        recordFile(kind === 'delete' ? 'delete' : 'write', withHome(path), false, origin);
      }
      break;
    case 'fetch':
      for (const url of action.urls) {
        recordFetch(url, origin);
        recordFile('read', localFileOf(url) ?? '', false, origin);
      }
  }
}

function recordCommandLine(command: string, origin: Origin): void {
  const { effects } = origin.trace;
  const before = effects.length;
  recordShell(command, { environment: new Map() }, origin);
  // A line of comments, tests and assignments does what `true` does.
  if (effects.length === before) recordImplied(['true'], { ...origin, part: command }, true);
}

function recordSearch(path: string, filter: string | undefined, origin: Origin): void {
  const folder = resolvePath(path, origin.cwd, origin.trace);
  recordFile('read', path, kindAt(folder, origin.trace) !== 'file', origin);
  if (filter) recordFile('read', filter.replace(/^\*\*\//, ''), false, { ...origin, cwd: folder });
}
