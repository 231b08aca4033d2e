import type { Action, Call } from '../core/action.ts';
import type { Effect, ToolEffect } from '../core/effect.ts';
import { attempt } from './bash/limits.ts';
import { branchAt } from './branches.ts';
import { localFileOf, recordFetch } from './fetch-effects.ts';
import { kindAt, recordFile, resolvePath } from './file-effects.ts';
import { recordShell } from './programs/command-effects.ts';
import type { ProgramTable } from './programs/program.ts';
import { newTrace, record, recordImplied, recordOpaque, type Site, withoutRepeats } from './trace.ts';
import type { World } from './world.ts';

/** Everything that a call would do, its `tool` effect first. What cannot be worked out is an opaque effect. */
export function effectsOf(call: Call, world: World, teamPrograms?: ProgramTable): Effect[] {
  const { tool, action } = call;
  const trace = newTrace(world, teamPrograms);
  const start = { trace, branches: new Map() };
  const site: Site = {
    ...start,
    part: tool,
    cwd: world.cwd,
    branch: branchAt(world.cwd, start),
    dialect: action.kind === 'shell' && action.dialect === 'zsh' ? 'zsh' : 'bash',
    conditional: false,
    environment: {},
    unexported: {},
  };
  record<ToolEffect>({ kind: 'tool', ...call }, site);
  if (call.oddity) recordOpaque(call.oddity, site);
  attempt(
    () => recordAction(action, site),
    (reason) => recordOpaque(reason, { ...site, part: action.kind === 'shell' ? action.text : tool }),
  );
  return withoutRepeats(trace.effects);
}

function recordAction(action: Action, site: Site): void {
  const withHome = (path: string): string => path.replace(/^~(?=[/\\]|$)/, () => site.trace.world.home);
  switch (action.kind) {
    case 'shell':
      if (action.dialect === 'powershell') recordOpaque('afk does not read PowerShell', { ...site, part: action.text });
      else recordCommandLine(action.text, site);
      break;
    case 'read':
      for (const path of action.paths) recordFile('read', withHome(path), false, site);
      break;
    case 'search':
      for (const path of action.paths) recordSearch(withHome(path), action.filter, site);
      break;
    case 'change':
      for (const { kind, path } of action.changes) {
        recordFile(kind === 'delete' ? 'delete' : 'write', withHome(path), false, site);
      }
      break;
    case 'fetch':
      for (const url of action.urls) {
        recordFetch(url, site);
        recordFile('read', localFileOf(url) ?? '', false, site);
      }
  }
}

function recordCommandLine(command: string, site: Site): void {
  const { effects } = site.trace;
  const before = effects.length;
  recordShell({ text: command, dialect: site.dialect, environment: new Map() }, site);
  // A line of comments, tests and assignments does what `true` does.
  if (effects.length === before) recordImplied({ kind: 'command', words: ['true'] }, { ...site, part: command });
}

function recordSearch(path: string, filter: string | undefined, site: Site): void {
  const folder = resolvePath(path, site.cwd, site.trace);
  recordFile('read', path, kindAt(folder, site.trace) !== 'file', site);
  if (filter) recordFile('read', filter.replace(/^\*\*\//, ''), false, { ...site, cwd: folder });
}
