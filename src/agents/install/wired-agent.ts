import { type SpawnSyncReturns, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { ToolCall } from '../../core/action.ts';
import { type Diagnosis, ok, problem, warning } from '../../doctor/diagnosis.ts';
import { configPath } from '../../state/config.ts';
import { saveFile } from '../../state/save-file.ts';
import { UserError } from '../../user-error.ts';
import { type AgentName, type StartPlace, titlesOf } from '../agent.ts';
import type { Installed, InstallPlace, Integration } from '../integration.ts';
import { PROBE_SESSION } from '../payload.ts';
import { CANNOT_CHECK, clientVersion, type Hooks, PATIENCE, startAfk } from './hooks.ts';
import {
  type Edit,
  type HooksFormat,
  ownHooks,
  readHooksFile,
  removeHooks,
  removeIfEmpty,
  writeHooks,
} from './hooks-file.ts';
import { pinHook } from './pin.ts';

export interface Wiring {
  scope: string;
  optional?: boolean;
}

/** How afk's hooks are kept in a file. */
interface Storage {
  write(home: string, path: string, wiring: Wiring): Edit;
  remove(home: string, path: string): Edit;
  holds(path: string, wiring: Wiring): boolean;
}

/** An agent that starts afk from one file in the user's settings, or one in the project. */
interface WiredAgent extends Pick<Integration, 'folder' | 'advice' | 'history'> {
  /** Also the name of its program. */
  name: AgentName;
  userFile(place: StartPlace): string;
  projectFile(place: StartPlace): string;
  storage: Storage;
  /** The shell command that runs before each call. */
  gate(wiring: Wiring): string;
  /** The payload for a shell command, from this session. */
  probe(input: ToolCall['input'], cwd: string): object;
  /** What would keep the agent from running the hooks, or let a call past them. */
  checkSettings(place: StartPlace): Diagnosis[] | Promise<Diagnosis[]>;
}

/** The shell command of one event. Where afk is missing, only a `gate` objects. */
export function hookCommand(args: string[], { gate = false, optional = false } = {}): string {
  const objection = `echo '${CANNOT_CHECK}' >&2; exit 2`;
  return `${startAfk(args)}; ${gate && !optional ? objection : 'exit 0'}`;
}

/** Keeps afk's hooks in a file that also holds the user's own hooks and settings. */
export function sharedFile(format: HooksFormat, hooksFor: (wiring: Wiring) => Hooks): Storage {
  return {
    write: (home, path, wiring) => writeHooks(home, path, hooksFor(wiring), format),
    remove: (home, path) => removeHooks(home, path, format),
    holds: (path, wiring) => isDeepStrictEqual(ownHooks(readHooksFile(path, format).settings), hooksFor(wiring)),
  };
}

/** Even a file that no longer parses counts, so that the doctor reports it. */
function startsAfk(path: string): boolean {
  return existsSync(path) && readFileSync(path, 'utf8').includes('exec afk hook');
}

/** Keeps afk's hooks in a file that holds nothing else. */
export function ownFile(textFor: (wiring: Wiring) => string): Storage {
  // Git may have changed the line ends of a committed one.
  const holds = (path: string, wiring: Wiring): boolean =>
    existsSync(path) && readFileSync(path, 'utf8').replaceAll('\r\n', '\n') === textFor(wiring);
  return {
    holds,
    write(_home, path, wiring) {
      if (holds(path, wiring)) return { path, changed: false };
      if (existsSync(path) && !startsAfk(path)) {
        throw new UserError(`\`${path}\` exists, and afk did not write it`, 'rename it and try again');
      }
      mkdirSync(dirname(path), { recursive: true });
      saveFile(path, textFor(wiring));
      return { path, changed: true };
    },
    remove(_home, path) {
      rmSync(path);
      if (removeIfEmpty(dirname(path))) removeIfEmpty(dirname(dirname(path)));
      return { path, changed: true };
    },
  };
}

export function checkClient(name: AgentName, version: string | undefined): Diagnosis {
  const { product } = titlesOf(name);
  return version
    ? ok('client', `${product} ${version}`)
    : warning('client', `there is no \`${name}\` on PATH`, `install ${product}, or add it to PATH`);
}

/** The payload of a call, for an agent that spells it as Claude Code does. */
export function callPayload(event: string, tool: string): WiredAgent['probe'] {
  return (input, cwd) => ({
    hook_event_name: event,
    session_id: PROBE_SESSION,
    cwd,
    tool_name: tool,
    tool_input: input,
  });
}

/** Runs a hook as its agent would. `AFK_PROBE` keeps the call out of the audit log. */
export function tryHook(
  [program = '', ...args]: string[],
  payload: object,
  { startDir, env }: StartPlace,
): SpawnSyncReturns<string> {
  const options = { cwd: startDir, env: { ...env, AFK_PROBE: '1' }, timeout: PATIENCE };
  return spawnSync(program, args, { ...options, input: JSON.stringify(payload), encoding: 'utf8' });
}

/** Only what this afk would write itself is tried, because a cloned repository can put any command there. */
function checkInstall(agent: WiredAgent, { scope, path }: Installed, place: StartPlace): Diagnosis {
  const name = `${titlesOf(agent.name).product}'s ${scope} hook in \`${path}\``;
  const fix = `run \`afk install --agent ${agent.name} --scope ${scope}\``;
  const wiring = [{ scope }, { scope, optional: true }].find((each) => agent.storage.holds(path, each));
  if (!wiring) return problem('hooks', `${name} was edited, or written by another afk, and was not tried`, fix);
  // The guard always denies this call.
  const payload = agent.probe({ command: `cat ${JSON.stringify(configPath(place.home))}` }, place.startDir);
  const { status, stdout, stderr } = tryHook(['sh', '-c', agent.gate(wiring)], payload, place);
  if (status === 0 && /^\{.*"deny".*own secret.*\}\s*$/.test(stdout)) return ok('hooks', `${name} answers`);
  const fault = `${name} does not deny a read of afk's token: ${`${stderr}${stdout}`.trim() || 'it cannot find afk'}`;
  const forProject = `put afk on PATH, or run \`afk install --agent ${agent.name}\``;
  return problem('hooks', fault, scope === 'user' ? fix : forProject);
}

export function integrationOf(agent: WiredAgent): Integration {
  const { name, folder, advice, history, storage } = agent;
  const pathOf = (place: InstallPlace): string => (place.scope === 'user' ? agent.userFile : agent.projectFile)(place);
  const installs = (place: StartPlace): Installed[] => {
    const user = { scope: 'user', path: agent.userFile(place) };
    const project = { scope: 'project', path: agent.projectFile(place) };
    // In the home folder, the project's file can be the user's.
    return (project.path === user.path ? [user] : [user, project]).filter(({ path }) => startsAfk(path));
  };
  return {
    scopes: ['user', 'project'],
    folder,
    advice,
    history,
    installs,
    install(place, { optional, resident }) {
      if (resident) throw new UserError('`--resident` works only with Claude Code', 'leave it out');
      if (process.platform === 'win32') {
        throw new UserError(`afk's hooks for ${titlesOf(name).product} need a POSIX shell`, 'run both under WSL');
      }
      const edit = storage.write(place.home, pathOf(place), { scope: place.scope, optional });
      if (place.scope === 'user') pinHook(place.home);
      return edit;
    },
    uninstall(place) {
      const path = pathOf(place);
      return startsAfk(path) ? storage.remove(place.home, path) : { path, changed: false };
    },
    checks: {
      client: (place) => [checkClient(name, clientVersion(name, place.env))],
      async settings(place) {
        const findings = await agent.checkSettings(place);
        return findings.length > 0 ? findings : [ok('settings', `${titlesOf(name).product} runs the hooks here`)];
      },
      hooks: (place) => installs(place).map((install) => checkInstall(agent, install, place)),
    },
  };
}
