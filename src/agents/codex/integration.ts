import { join } from 'node:path';
import { HOOK_TIMEOUT_SECONDS } from '../agent.ts';
import type { Handler, Hooks } from '../install/hooks.ts';
import { hookCommand, integrationOf, projectRoot, sharedFile, type Wiring } from '../install/wired-agent.ts';
import type { Integration } from '../integration.ts';
import { PROBE_SESSION } from '../payload.ts';
import { checkSettings, TRUST_HOOKS } from './check-settings.ts';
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
    PostToolUse: { command: `[ -e ~/.afk/run/waiting ] || exit 0; ${command('PostToolUse', wiring)}` },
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

export const codexIntegration: Integration = integrationOf({
  name: 'codex',
  folder: codexFolder,
  userFile: (place) => join(codexFolder(place), 'hooks.json'),
  projectFile: (place) => join(projectRoot(place), '.codex', 'hooks.json'),
  storage: sharedFile({ product: 'Codex' }, hooksFor),
  gate: (wiring) => command('PreToolUse', wiring),
  probe: (input, cwd) => ({
    hook_event_name: 'PreToolUse',
    session_id: PROBE_SESSION,
    cwd,
    tool_name: 'Bash',
    tool_input: input,
  }),
  advice: (scope) => [
    `Codex skips them without a word until ${scope === 'user' ? 'you trust' : 'each user trusts'} them: ${TRUST_HOOKS}.`,
  ],
  checkSettings,
  history: codexHistory,
});
