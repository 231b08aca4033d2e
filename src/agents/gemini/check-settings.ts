import { dirname, join, sep } from 'node:path';
import { type Diagnosis, type Examined, problem } from '../../doctor/diagnosis.ts';
import { type HooksFile, type HooksFormat, readHooksFile } from '../install/hooks-file.ts';
import { geminiFolder } from './history.ts';

export const SETTINGS_FORMAT: HooksFormat = { product: 'Gemini CLI', comments: true };
export const LIFT_PROMPTS = 'start it with `--yolo` and let the policy decide';

interface GeminiSettings extends HooksFile {
  hooksConfig?: { enabled?: boolean; disabled?: unknown };
  security?: { folderTrust?: { enabled?: boolean } };
}

export function userSettings(place: Examined): string {
  return join(geminiFolder(place), 'settings.json');
}

/** Gemini CLI looks in the start folder alone. */
export function projectSettings({ startDir }: Examined): string {
  return join(startDir, '.gemini', 'settings.json');
}

function settingsAt(path: string): GeminiSettings {
  return readHooksFile(path, SETTINGS_FORMAT).settings;
}

/** The longest entry that holds the folder decides. */
function isTrusted(place: Examined): boolean {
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

export function checkSettings(place: Examined): Diagnosis[] {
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
