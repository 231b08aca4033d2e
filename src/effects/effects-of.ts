import type { Action, Call, ShellDialect } from '../core/action.ts';
import type { Effect, ToolEffect } from '../core/effect.ts';
import { attempt } from './bash/limits.ts';
import { branchAt } from './branches.ts';
import { localFileOf, recordFetch } from './fetch-effects.ts';
import { kindAt, recordFile, resolvePath } from './file-effects.ts';
import { noteLosses } from './loss/at-stake.ts';
import { type McpReading, readMcpCall } from './mcp.ts';
import { recordShell, recordStep } from './programs/command-effects.ts';
import { recordDependencies } from './programs/dependencies.ts';
import type { ProgramTable } from './programs/program.ts';
import { skillSteps } from './tasks/skills.ts';
import { newTrace, record, recordImplied, recordOpaque, type Site } from './trace.ts';
import { withoutRepeats } from './without-repeats.ts';
import type { World } from './world.ts';

/** Everything that a call would do, its `tool` effect first. What cannot be worked out is an opaque effect. */
export function effectsOf(call: Call, world: World, teamPrograms?: ProgramTable): Effect[] {
  if (call.parts) return call.parts.flatMap((part) => effectsOf(part, world, teamPrograms));
  const { tool, action } = call;
  const trace = newTrace(world, teamPrograms);
  const branches = new Map();
  // Sites are copied at every step, and V8 is several times slower at a copy that gains a field. So all are named here.
  const site: Site = {
    trace,
    branches,
    part: tool,
    cwd: world.cwd,
    branch: branchAt(world.cwd, { trace, branches }),
    dialect: action.kind === 'shell' && action.dialect === 'zsh' ? 'zsh' : 'bash',
    conditional: false,
    environment: {},
    unexported: {},
    cause: undefined,
    altered: undefined,
    elsewhere: undefined,
    chain: undefined,
    body: undefined,
    given: undefined,
    running: undefined,
  };
  const mcp = action.kind === 'mcp' ? readMcpCall(action.server, action.tool, call.input) : undefined;
  const readOnly = mcp?.readOnly ?? ['read', 'search', 'fetch', 'inert'].includes(action.kind);
  record<ToolEffect>({ kind: 'tool', ...call, readOnly }, site);
  if (call.oddity) recordOpaque(call.oddity, site);
  attempt(
    () => (mcp ? recordMcpArguments(mcp, site) : recordAction(action, site)),
    (reason) => recordOpaque(reason, { ...site, part: action.kind === 'shell' ? action.text : tool }),
  );
  if (world.watchesDependencies) recordDependencies(action, site);
  noteLosses(trace);
  return withoutRepeats(trace.effects);
}

function withHome(path: string, { trace }: Site): string {
  return path.replace(/^~(?=[/\\]|$)/, () => trace.world.home);
}

function recordAction(action: Action, site: Site): void {
  switch (action.kind) {
    case 'shell':
      recordCommandLine(action.text, action.dialect, site);
      break;
    case 'inert':
      for (const step of action.skill ? skillSteps(action.skill, site) : []) recordStep(step, site);
      break;
    case 'read':
      for (const path of action.paths) recordFile('read', withHome(path, site), false, site);
      break;
    case 'search':
      for (const path of action.paths) recordSearch(withHome(path, site), action.filter, site);
      break;
    case 'change':
      for (const change of action.changes) {
        const path = withHome(change.path, site);
        if (change.kind === 'delete') recordFile('delete', path, false, site);
        else {
          const edits = change.kind === 'edit' ? change.replacements : [{ before: '', after: change.content }];
          recordFile('write', path, false, site, { edits, ...(change.kind === 'write' && { replaces: true }) });
        }
      }
      break;
    case 'fetch':
      for (const url of action.urls) {
        recordFetch(url, site, { readOnly: /^https?:/i.test(url) });
        recordFile('read', localFileOf(url) ?? '', false, site);
      }
  }
}

function recordMcpArguments({ paths, urls, readOnly }: McpReading, site: Site): void {
  const { trace, cwd } = site;
  for (const { kind, path: given, recursive, edits, replaces } of paths) {
    const path = withHome(given, site);
    const resolved = resolvePath(path, cwd, trace);
    // A path whose top folder is not on this machine, such as `/Shared/plan.doc`, is one of the server's own.
    const top = `/${resolved.split('/')[1]}`;
    const isHere = `${trace.world.home}/`.startsWith(`${top}/`) || kindAt(top, trace) !== undefined;
    const isFolder = kindAt(resolved, trace) === 'folder';
    if (edits) recordFile(kind, path, false, site, { edits, replaces });
    else if (isHere || kind === 'read') recordFile(kind, path, isFolder && (recursive || kind === 'delete'), site);
  }
  for (const { url, ownService } of urls) {
    const file = localFileOf(url);
    if (file === undefined) recordFetch(url, site, { ownService, readOnly });
    else recordFile('read', file, false, site);
  }
}

function recordCommandLine(command: string, dialect: ShellDialect, site: Site): void {
  const { effects } = site.trace;
  const before = effects.length;
  recordShell({ text: command, dialect, environment: new Map() }, site);
  // A line of comments, tests and assignments does what `true` does.
  if (effects.length === before) recordImplied({ kind: 'command', words: ['true'] }, { ...site, part: command });
}

function recordSearch(path: string, filter: string | undefined, site: Site): void {
  const folder = resolvePath(path, site.cwd, site.trace);
  recordFile('read', path, kindAt(folder, site.trace) !== 'file', site);
  if (filter) recordFile('read', filter.replace(/^\*\*\//, ''), false, { ...site, cwd: folder });
}
