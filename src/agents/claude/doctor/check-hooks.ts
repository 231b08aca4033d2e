import { spawnSync } from 'node:child_process';
import { isDeepStrictEqual } from 'node:util';
import { callDaemon } from '../../../daemon/client.ts';
import { readResident, residentEndpoint } from '../../../daemon/resident-endpoint.ts';
import { type Diagnosis, type Examined, ok, problem, warning } from '../../../doctor/diagnosis.ts';
import { findRepository } from '../../../effects/repository.ts';
import { configPath } from '../../../state/config.ts';
import { messageOf } from '../../../user-error.ts';
import type { Handler } from '../../install/hooks.ts';
import { isPinStale, pinPath } from '../../install/pin.ts';
import { findInstalls, type Install } from '../install/install.ts';
import { wiring } from '../install/wiring.ts';

const PATIENCE = 20_000;

/** Sends a call that the guard always denies. `AFK_PROBE` keeps it out of the audit log. */
function probeCommand({ command = '', args }: Handler, examined: Examined): string | undefined {
  const call = { tool_name: 'Read', tool_input: { file_path: configPath(examined.home) } };
  const { status, stdout, stderr, error } = spawnSync(args ? command : 'sh', args ?? ['-c', command], {
    input: JSON.stringify({ hook_event_name: 'PreToolUse', session_id: 'doctor', cwd: examined.startDir, ...call }),
    env: { ...examined.env, CLAUDE_PROJECT_DIR: examined.startDir, AFK_PROBE: '1' },
    encoding: 'utf8',
    timeout: PATIENCE,
  });
  if (status === null) return `it does not run (${error?.message ?? 'it was killed'})`;
  if (status !== 0) return `it exits with code ${status} (${/^\w*Error.*/m.exec(stderr)?.[0] ?? stderr.trim()})`;
  if (stdout === '' || stdout.includes('not on PATH')) return 'it cannot find afk';
  const isDenial = /^\{.*"permissionDecision":"deny".*\}\s*$/.test(stdout);
  return isDenial ? undefined : `it does not deny a read of afk's token, and prints \`${stdout.trim()}\``;
}

/** Starts the daemon as a session would, and posts an event that it ignores. */
async function probeResident({ url = '', headers }: Handler, { home }: Examined): Promise<string | undefined> {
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

/** Uses a PreToolUse handler as Claude Code would, and says what is wrong with it. */
export async function probe(handler: Handler, examined: Examined): Promise<string | undefined> {
  return handler.type === 'http' ? probeResident(handler, examined) : probeCommand(handler, examined);
}

function reinstall({ scope, options }: Install): string {
  if (scope === 'plugin') return 'put afk on PATH, or run `afk install` in place of the plugin';
  if (scope === 'managed') return 'ask your administrator to copy the hooks that `afk install` writes';
  const flags = (['resident', 'optional'] as const).flatMap((flag) => (options[flag] ? ` --${flag}` : []));
  return `run \`afk install --scope ${scope}${flags.join('')}\``;
}

/** Only what this afk would write itself is tried, because a cloned repository can put any command or URL there. */
async function checkInstall(install: Install, examined: Examined): Promise<Diagnosis> {
  const { scope, path, hooks, options } = install;
  const name = `the ${scope} hook in \`${path}\``;
  const resident = options.resident && readResident(examined.home) && (await residentEndpoint(examined.home));
  const expected = wiring({ ...options, resident });
  const gate = hooks.PreToolUse?.[0]?.hooks[0];
  const isOlder = !hooks.Notification && isDeepStrictEqual(hooks.PreToolUse, expected.PreToolUse);
  if (!gate || !(isOlder || isDeepStrictEqual(hooks, expected))) {
    return problem('hooks', `${name} was edited, or written by another afk, and was not tried`, reinstall(install));
  }
  const fault = await probe(gate, examined);
  if (!fault && isOlder) {
    const message = `${name} answers, but is from an older afk, so your phone cannot reach every idle session`;
    return warning('hooks', message, scope === 'plugin' ? 'update the plugin' : reinstall(install));
  }
  if (!fault) return ok('hooks', `${name} answers`);
  const fix = scope === 'project' ? 'put afk on PATH, or run `afk install` as well' : reinstall(install);
  return problem('hooks', `${name} fails: ${fault}`, fix);
}

function notInstalled(examined: Examined): Diagnosis {
  const root = findRepository(examined.startDir)?.root;
  return root && findInstalls({ ...examined, startDir: root }).length > 0
    ? problem('hooks', `Claude Code loads them only in sessions started in \`${root}\``, 'run `afk install` as well')
    : problem('hooks', 'they are not installed, so no call is checked', 'run `afk install`');
}

export async function checkHooks(examined: Examined): Promise<Diagnosis[]> {
  const { home } = examined;
  const installs = findInstalls(examined);
  const [first] = installs;
  if (!first) return [notInstalled(examined)];
  const findings: Diagnosis[] = [];
  for (const install of installs) findings.push(await checkInstall(install, examined));
  if (isPinStale(home)) {
    const message = `\`${pinPath(home)}\` names another Node or copy of afk than this one`;
    findings.push(warning('hooks', message, 'run `afk on` or `afk install` to make the hooks use this one'));
  }
  // Claude Code runs identical handlers once.
  if (installs.some(({ hooks }) => !isDeepStrictEqual(hooks, first.hooks))) {
    const message = `afk runs twice for each call, which only costs time (${installs.map(({ scope }) => scope).join(', ')})`;
    findings.push(
      warning('hooks', message, 'keep one: `afk uninstall --scope <scope>` or `claude plugin uninstall afk`'),
    );
  }
  return findings;
}
