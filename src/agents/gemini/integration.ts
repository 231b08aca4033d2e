import { HOOK_TIMEOUT_SECONDS } from '../agent.ts';
import type { Hooks } from '../install/hooks.ts';
import { hookCommand, integrationOf, sharedFile, type Wiring } from '../install/wired-agent.ts';
import type { Integration } from '../integration.ts';
import { PROBE_SESSION } from '../payload.ts';
import { checkSettings, LIFT_PROMPTS, projectSettings, SETTINGS_FORMAT, userSettings } from './check-settings.ts';
import { geminiFolder, geminiHistory } from './history.ts';

const EVENTS = ['BeforeTool', 'SessionStart', 'BeforeAgent', 'AfterAgent', 'SessionEnd'];

/** The same text in each scope, because Gemini CLI runs identical hooks only once. */
function command(event: string, { optional }: Wiring): string {
  const args = ['--agent', 'gemini', '--event', event, '--pid', '$PPID'];
  if (event !== 'BeforeTool') return hookCommand(args);
  // Gemini CLI runs the call after a crash, unless the hook exits with 2 and says why.
  return `(${hookCommand(args, { gate: true, optional })}) || { echo 'afk could not check this call.' >&2; exit 2; }`;
}

function hooksFor(wiring: Wiring): Hooks {
  const handler = { type: 'command', name: 'afk', timeout: HOOK_TIMEOUT_SECONDS * 1000 };
  return Object.fromEntries(
    EVENTS.map((event) => [event, [{ hooks: [{ ...handler, command: command(event, wiring) }] }]]),
  );
}

export const geminiIntegration: Integration = integrationOf({
  name: 'gemini',
  folder: geminiFolder,
  userFile: userSettings,
  projectFile: projectSettings,
  storage: sharedFile(SETTINGS_FORMAT, hooksFor),
  gate: (wiring) => command('BeforeTool', wiring),
  probe: (input, cwd) => ({
    hook_event_name: 'BeforeTool',
    session_id: PROBE_SESSION,
    cwd,
    tool_name: 'run_shell_command',
    tool_input: input,
  }),
  advice: (scope) => [
    `Gemini CLI runs them only in folders that you trust${scope === 'user' ? '' : ', and only in sessions started in this one'}.`,
    `It still shows its own prompts, which no hook can answer. Before you walk away, ${LIFT_PROMPTS}.`,
  ],
  checkSettings,
  history: geminiHistory,
});
