import { type HooksFile, type HooksText, parseHooksFile, readHooksFile } from '../install/hooks-file.ts';

/** The part of Claude Code's settings that afk looks at. Only the outline of `hooks` has been checked. */
export interface Settings extends HooksFile {
  disableAllHooks?: boolean;
  allowManagedHooksOnly?: boolean;
  permissions?: { defaultMode?: string; ask?: unknown };
  enabledPlugins?: Record<string, unknown>;
}

/** Claude Code reads strict JSON. */
export const SETTINGS_FORMAT = { product: 'Claude Code' };

export function parseSettings(text: string, source: string): Settings {
  return parseHooksFile(text, source, SETTINGS_FORMAT);
}

export function readSettings(path: string): HooksText<Settings> {
  return readHooksFile(path, SETTINGS_FORMAT);
}
