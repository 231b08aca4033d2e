import { isDeepStrictEqual } from 'node:util';
import { callDaemon } from '../../daemon/client.ts';
import { readResident, residentEndpoint } from '../../daemon/resident-endpoint.ts';
import { type Diagnosis, ok, problem, problemFrom, warning } from '../../doctor/diagnosis.ts';
import { findRepository } from '../../effects/repository.ts';
import { configPath } from '../../state/config.ts';
import { messageOf } from '../../user-error.ts';
import type { StartPlace } from '../agent.ts';
import { clientVersion, type Handler, PATIENCE } from '../install/hooks.ts';
import { isPinStale, pinPath } from '../install/pin.ts';
import { callPayload, checkClient, tryHook } from '../install/wired-agent.ts';
import { BLOCKS_ON_FAILURE, blocksOnFailure, findInstalls, type Install, settingsInForce } from './install/install.ts';
import { wiring } from './install/wiring.ts';
import { readSettings } from './settings.ts';
import { settingsFiles } from './settings-files.ts';

export function checkVersion(place: StartPlace): Diagnosis[] {
  const version = clientVersion('claude');
  if (!version || blocksOnFailure(version)) return [checkClient('claude', version)];
  const update = `run \`claude update\` to get ${BLOCKS_ON_FAILURE} or later`;
  return findInstalls(place).some(({ options }) => options.resident)
    ? [problem('client', `Claude Code ${version} lets every call through while the daemon is down`, update)]
    : [warning('client', `Claude Code ${version} lets a call through if its hook is killed`, update)];
}

/** What would keep Claude Code from running the hooks. */
export function checkSettings(place: StartPlace): Diagnosis[] {
  const findings: Diagnosis[] = [];
  for (const { path } of settingsFiles(place)) {
    try {
      readSettings(path);
    } catch (error) {
      findings.push(problemFrom('settings', error, 'make the file readable'));
    }
  }
  const inForce = settingsInForce(place);
  const isManaged = findInstalls(place).some(({ scope }) => scope === 'managed');
  const switchOff = inForce.findLast(({ settings }) => settings.disableAllHooks !== undefined);
  if (switchOff?.settings.disableAllHooks && (!isManaged || switchOff.scope === 'managed')) {
    const message = `\`disableAllHooks\` in \`${switchOff.path}\` turns off afk's hooks`;
    findings.push(problem('settings', message, 'remove that key'));
  }
  const managedOnly = inForce.find(({ scope, settings }) => scope === 'managed' && settings.allowManagedHooksOnly);
  if (managedOnly && !isManaged) {
    const message = `\`allowManagedHooksOnly\` in \`${managedOnly.path}\` turns off afk's hooks`;
    findings.push(problem('settings', message, "ask your administrator to copy afk's hooks into that file"));
  }
  return findings.length > 0 ? findings : [ok('settings', 'they parse, and hooks are enabled')];
}

/** Sends a call that the guard always denies, and says what is wrong with the answer. */
function probeCommand({ command = '', args }: Handler, place: StartPlace): string | undefined {
  const { home, startDir, env } = place;
  const payload = callPayload('PreToolUse', 'Read')({ file_path: configPath(home) }, startDir);
  const inSession = { ...place, env: { ...env, CLAUDE_PROJECT_DIR: startDir } };
  const { status, stdout, stderr, error } = tryHook(
    args ? [command, ...args] : ['sh', '-c', command],
    payload,
    inSession,
  );
  if (status === null) return `it does not run (${error?.message ?? 'it was killed'})`;
  if (status !== 0) return `it exits with code ${status} (${/^\w*Error.*/m.exec(stderr)?.[0] ?? stderr.trim()})`;
  if (stdout === '' || stdout.includes('not on PATH')) return 'it cannot find afk';
  const isDenial = /^\{.*"permissionDecision":"deny".*\}\s*$/.test(stdout);
  return isDenial ? undefined : `it does not deny a read of afk's token, and prints \`${stdout.trim()}\``;
}

/** Starts the daemon as a session would, and posts an event that it ignores. */
async function probeResident({ url = '', headers }: Handler, { home }: StartPlace): Promise<string | undefined> {
  try {
    await callDaemon(home, { op: 'status' }, { start: true });
    const body = JSON.stringify({ hook_event_name: 'Doctor' });
    const { status } = await fetch(url, {
      method: 'POST',
      headers: { ...headers, 'content-type': 'application/json' },
      body,
      signal: AbortSignal.timeout(PATIENCE),
    });
    return status === 200 ? undefined : `the daemon refuses it with status ${status}`;
  } catch (error) {
    return `the daemon does not answer (${messageOf(error)})`;
  }
}

function reinstall({ scope, options }: Install): string {
  if (scope === 'plugin') return 'put afk on PATH, or run `afk install` in place of the plugin';
  if (scope === 'managed') return 'ask your administrator to copy the hooks that `afk install` writes';
  const flags = (['resident', 'optional'] as const).flatMap((flag) => (options[flag] ? ` --${flag}` : []));
  return `run \`afk install --scope ${scope}${flags.join('')}\``;
}

/** Only what this afk would write itself is tried, because a cloned repository can put any command or URL there. */
async function checkInstall(install: Install, place: StartPlace): Promise<Diagnosis> {
  const { scope, path, hooks, options } = install;
  const name = `the ${scope} hook in \`${path}\``;
  const resident = options.resident && readResident(place.home) && (await residentEndpoint(place.home));
  const expected = wiring({ ...options, resident });
  const gate = hooks.PreToolUse?.[0]?.hooks[0];
  const isOutdated = !hooks.Notification && isDeepStrictEqual(hooks.PreToolUse, expected.PreToolUse);
  if (!gate || !(isOutdated || isDeepStrictEqual(hooks, expected))) {
    return problem('hooks', `${name} was edited, or written by another afk, and was not tried`, reinstall(install));
  }
  const fault = gate.type === 'http' ? await probeResident(gate, place) : probeCommand(gate, place);
  if (!fault && isOutdated) {
    const message = `${name} answers, but is from an older afk, so your phone cannot reach every idle session`;
    return warning('hooks', message, scope === 'plugin' ? 'update the plugin' : reinstall(install));
  }
  if (!fault) return ok('hooks', `${name} answers`);
  const fix = scope === 'project' ? 'put afk on PATH, or run `afk install` as well' : reinstall(install);
  return problem('hooks', `${name} fails: ${fault}`, fix);
}

function notInstalled(place: StartPlace): Diagnosis {
  const root = findRepository(place.startDir)?.root;
  return root && findInstalls({ ...place, startDir: root }).length > 0
    ? problem('hooks', `Claude Code loads them only in sessions started in \`${root}\``, 'run `afk install` as well')
    : problem('hooks', 'they are not installed, so no call is checked', 'run `afk install`');
}

export async function checkHooks(place: StartPlace): Promise<Diagnosis[]> {
  const { home } = place;
  const installs = findInstalls(place);
  const [first] = installs;
  if (!first) return [notInstalled(place)];
  const findings: Diagnosis[] = [];
  for (const install of installs) findings.push(await checkInstall(install, place));
  if (isPinStale(home)) {
    const message = `\`${pinPath(home)}\` names another Node or copy of afk than this one`;
    findings.push(warning('hooks', message, 'run `afk on` or `afk install` to make the hooks use this one'));
  }
  // Claude Code runs identical handlers once.
  if (installs.some(({ hooks }) => !isDeepStrictEqual(hooks, first.hooks))) {
    const message = `afk runs twice for each call, which only costs time (${installs.map(({ scope }) => scope).join(', ')})`;
    const fix = 'keep one: `afk uninstall --scope <scope>` or `claude plugin uninstall afk`';
    findings.push(warning('hooks', message, fix));
  }
  return findings;
}
