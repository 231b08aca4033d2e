import { spawn, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { type Diagnosis, problem, warning } from '../../doctor/diagnosis.ts';
import { build } from '../../installation.ts';
import { type Fields, objectsIn } from '../../text/json.ts';
import { HOOK_TIMEOUT_SECONDS, type StartPlace } from '../agent.ts';
import { EXIT_UNLESS_WAITING, type Handler, type Hooks, isOwnHandler, PATIENCE } from '../install/hooks.ts';
import { callPayload, hookCommand, integrationOf, sharedFile, type Wiring } from '../install/wired-agent.ts';
import type { Integration } from '../integration.ts';
import { projectRoot } from '../payload.ts';
import { codexFolder, codexHistory } from './history.ts';

// Codex trusts a hook by its hash, so any change to these entries makes every user review them again.

function command(event: string, { optional }: Wiring): string {
  return hookCommand(['--agent', 'codex', '--event', event], { gate: event === 'PreToolUse', optional });
}

function hooksFor(wiring: Wiring): Hooks {
  const timeout = HOOK_TIMEOUT_SECONDS;
  const handlers: Record<string, Partial<Handler>> = {
    // A hook cannot write to Codex's screen, which shows this for as long as the hook runs.
    PreToolUse: { timeout, onFailure: 'block', statusMessage: 'afk: if this stays, the call waits for `afk approve`' },
    PermissionRequest: { timeout },
    PostToolUse: { command: `${EXIT_UNLESS_WAITING}; ${command('PostToolUse', wiring)}` },
    SessionStart: {},
    UserPromptSubmit: {},
    Stop: { timeout, statusMessage: 'afk: while you are away, this waits for your next instruction' },
    SessionEnd: {},
  };
  return Object.fromEntries(
    Object.entries(handlers).map(([event, more]) => [
      event,
      [{ hooks: [{ type: 'command', command: command(event, wiring), ...more }] }],
    ]),
  );
}

const TRUST_HOOKS = 'start `codex`, and trust them when it asks or under `/hooks`';

/** Codex's own account of the hooks that a session here would have; undefined if it gives none. */
export async function listHooks({ startDir, env }: StartPlace): Promise<Fields[] | undefined> {
  // The timer of `timeout` would keep afk running where there is no `codex` to start.
  const signal = AbortSignal.timeout(PATIENCE);
  const server = spawn('codex', ['app-server'], { cwd: startDir, env, stdio: ['pipe', 'pipe', 'ignore'], signal });
  const send = (message: object): boolean => server.stdin.write(`${JSON.stringify(message)}\n`);
  server.on('error', () => server.stdout.push(null)).stdin.on('error', () => {});
  try {
    send({ id: 1, method: 'initialize', params: { clientInfo: { name: 'afk', version: build.version } } });
    for await (const line of createInterface({ input: server.stdout })) {
      const { id, result } = JSON.parse(line);
      if (id === 2) return result && objectsIn(result.data?.[0]?.hooks);
      if (id !== 1) continue;
      send({ method: 'initialized' });
      send({ id: 2, method: 'hooks/list', params: { cwds: [startDir] } });
    }
    return undefined;
  } finally {
    server.stdin.end();
  }
}

function checkTrust(hooks: Fields[] | undefined, config: string): Diagnosis[] {
  if (!hooks)
    return [warning('settings', 'Codex did not say whether it trusts the hooks', 'look under `/hooks` in `codex`')];
  const own = hooks.filter((hook) => isOwnHandler(hook));
  if (own.length === 0) {
    const fix = 'trust this project in `codex`, or run `afk install --agent codex`';
    return [problem('settings', "Codex does not load afk's hooks here", fix)];
  }
  // One install that works is enough, so a hook counts only if no other runs for its event.
  const runs = (hook: Fields): boolean =>
    hook.enabled !== false && /^(trusted|managed)$/.test(String(hook.trustStatus));
  const idle = own.filter(({ eventName }) => !own.some((other) => other.eventName === eventName && runs(other)));
  if (idle.some(({ enabled }) => enabled === false)) {
    return [problem('settings', `\`${config}\` disables a hook of afk's`, 'enable it under `/hooks` in `codex`')];
  }
  return idle.length > 0
    ? [problem('settings', "Codex skips afk's hooks, since they are not trusted", TRUST_HOOKS)]
    : [];
}

async function checkSettings(place: StartPlace): Promise<Diagnosis[]> {
  const { startDir: cwd, env } = place;
  const config = join(codexFolder(place), 'config.toml');
  const features =
    spawnSync('codex', ['features', 'list'], { cwd, env, encoding: 'utf8', timeout: PATIENCE }).stdout ?? '';
  if (/^hooks\s.*\sfalse$/m.test(features)) {
    const fix = `remove \`hooks = false\` from \`${config}\` or the project's \`.codex/config.toml\``;
    return [problem('settings', "Codex's hooks are switched off", fix)];
  }
  const findings = checkTrust(await listHooks(place), config);
  if (/^unified_exec_tty\s.*\strue$/m.test(features)) {
    const message = 'Codex can type into a program that it has started, and no hook sees that';
    findings.push(warning('settings', message, 'run `codex features disable unified_exec_tty`'));
  }
  return findings;
}

export const codexIntegration: Integration = integrationOf({
  name: 'codex',
  folder: codexFolder,
  userFile: (place) => join(codexFolder(place), 'hooks.json'),
  projectFile: (place) => join(projectRoot(place), '.codex', 'hooks.json'),
  storage: sharedFile({ product: 'Codex' }, hooksFor),
  gate: (wiring) => command('PreToolUse', wiring),
  probe: callPayload('PreToolUse', 'Bash'),
  advice: (scope) => [
    `Codex skips them without a word until ${scope === 'user' ? 'you trust' : 'each user trusts'} them: ${TRUST_HOOKS}.`,
  ],
  checkSettings,
  history: codexHistory,
});
