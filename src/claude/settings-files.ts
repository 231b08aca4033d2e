import { join, resolve } from 'node:path';
import { findRepository } from '../effects/repository.ts';

export type SettingsScope = 'managed' | 'user' | 'project' | 'local';

export interface SettingsFile {
  scope: SettingsScope;
  path: string;
}

function managedFolder(): string {
  if (process.platform === 'darwin') return '/Library/Application Support/ClaudeCode';
  return process.platform === 'win32' ? 'C:\\Program Files\\ClaudeCode' : '/etc/claude-code';
}

/** Where Claude Code keeps the user's settings, plugins and transcripts. */
export function claudeFolder(home: string): string {
  return resolve(process.env.CLAUDE_CONFIG_DIR || join(home, '.claude'));
}

/**
 * Every file that a session started in `startDir` takes settings from, whether or not it exists.
 * Claude Code reads project settings from the start folder alone, and local ones from the main checkout's root too.
 */
export function settingsFiles(home: string, startDir: string): SettingsFile[] {
  const mainRoot = findRepository(startDir)?.mainRoot ?? startDir;
  const files: SettingsFile[] = [
    { scope: 'managed', path: join(managedFolder(), 'managed-settings.json') },
    { scope: 'user', path: join(claudeFolder(home), 'settings.json') },
    { scope: 'project', path: join(startDir, '.claude', 'settings.json') },
    { scope: 'local', path: join(startDir, '.claude', 'settings.local.json') },
    { scope: 'local', path: join(mainRoot, '.claude', 'settings.local.json') },
  ];
  return files.filter((file, index) => files.findIndex(({ path }) => path === file.path) === index);
}
