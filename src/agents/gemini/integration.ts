import { dirname, join, sep } from 'node:path';
import { type Diagnosis, problem } from '../../doctor/diagnosis.ts';
import type { StartPlace } from '../agent.ts';
import type { Hooks } from '../install/hooks.ts';
import { type HooksFile, type HooksFormat, readHooksFile } from '../install/hooks-file.ts';
import { callPayload, hookCommand, integrationOf, sharedFile, type Wiring } from '../install/wired-agent.ts';
import type { Integration } from '../integration.ts';
import { INSTALLED_WAIT } from '../payload.ts';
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
  const handler = { type: 'command', name: 'afk', timeout: INSTALLED_WAIT };
  return Object.fromEntries(
    EVENTS.map((event) => [event, [{ hooks: [{ ...handler, command: command(event, wiring) }] }]]),
  );
}

const SETTINGS_FORMAT: HooksFormat = { product: 'Gemini CLI', comments: true };

interface GeminiSettings extends HooksFile {
  hooksConfig?: { enabled?: boolean; disabled?: unknown };
  security?: { folderTrust?: { enabled?: boolean } };
}

function userSettings(place: StartPlace): string {
  return join(geminiFolder(place), 'settings.json');
}

/** Gemini CLI looks in the start folder alone. */
function projectSettings({ startDir }: StartPlace): string {
  return join(startDir, '.gemini', 'settings.json');
}

function settingsAt(path: string): GeminiSettings {
  return readHooksFile(path, SETTINGS_FORMAT).settings;
}

/** The longest entry that holds the folder decides. */
function isTrusted(place: StartPlace): boolean {
  const { GEMINI_CLI_TRUST_WORKSPACE: forced, GEMINI_CLI_TRUSTED_FOLDERS_PATH: moved } = place.env;
  if (forced === 'true' || forced === 'false') return forced === 'true';
  if (settingsAt(userSettings(place)).security?.folderTrust?.enabled === false) return true;
  const [nearest] = Object.entries(settingsAt(moved || join(geminiFolder(place), 'trustedFolders.json')))
    .filter(([path, level]) =>
      (place.startDir + sep).startsWith(join(level === 'TRUST_PARENT' ? dirname(path) : path, sep)),
    )
    .sort(([a], [b]) => b.length - a.length);
  return nearest !== undefined && nearest[1] !== 'DO_NOT_TRUST';
}

function checkSettings(place: StartPlace): Diagnosis[] {
  const files = [userSettings(place), projectSettings(place), '/etc/gemini-cli/settings.json'];
  const configs = [...new Set(files)].map((path) => ({ path, ...settingsAt(path).hooksConfig }));
  const findings = configs
    .filter(({ disabled }) => Array.isArray(disabled) && disabled.includes('afk'))
    .map(({ path }) => problem('settings', `\`hooksConfig.disabled\` in \`${path}\` names afk`, 'remove that entry'));
  const last = configs.findLast(({ enabled }) => enabled !== undefined);
  if (last?.enabled === false) {
    findings.push(
      problem('settings', `\`hooksConfig.enabled\` in \`${last.path}\` turns off afk's hooks`, 'remove that key'),
    );
  }
  if (!isTrusted(place)) {
    const message = 'Gemini CLI does not trust this folder, so it runs tools here but no hooks';
    findings.push(
      problem('settings', message, 'start `gemini`, and trust the folder when it asks or under `/permissions`'),
    );
  }
  return findings;
}

export const geminiIntegration: Integration = integrationOf({
  name: 'gemini',
  folder: geminiFolder,
  userFile: userSettings,
  projectFile: projectSettings,
  storage: sharedFile(SETTINGS_FORMAT, hooksFor),
  gate: (wiring) => command('BeforeTool', wiring),
  probe: callPayload('BeforeTool', 'run_shell_command'),
  advice: (scope) => [
    `Gemini CLI runs them only in folders that you trust${scope === 'user' ? '' : ', and only in sessions started in this one'}.`,
    'It still shows its own prompts, which no hook can answer. Before you walk away, start it with `--yolo` and let the policy decide.',
  ],
  checkSettings,
  history: geminiHistory,
});
