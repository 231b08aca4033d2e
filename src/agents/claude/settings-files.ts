import { join, resolve } from 'node:path';
import type { ShellDialect } from '../../core/action.ts';
import type { Environment, Workspace } from '../../core/session.ts';
import { findRepository } from '../../effects/repository.ts';

export const SETTINGS_SCOPES = ['user', 'project', 'local', 'managed'] as const;
export type SettingsScope = (typeof SETTINGS_SCOPES)[number];

export interface SettingsFile {
  scope: SettingsScope;
  path: string;
}

function managedFolder(): string {
  if (process.platform === 'darwin') return '/Library/Application Support/ClaudeCode';
  return process.platform === 'win32' ? 'C:\\Program Files\\ClaudeCode' : '/etc/claude-code';
}

export function managedSettingsPath(folder: string = managedFolder()): string {
  return join(folder, 'managed-settings.json');
}

/** Where Claude Code keeps the user's settings, plugins and transcripts. */
export function claudeFolder({ home, configDir }: Omit<Workspace, 'startDir'>): string {
  return resolve(configDir ?? join(home, '.claude'));
}

/**
 * Every file that a session started in `startDir` takes settings from, whether or not it exists.
 * Claude Code reads project settings from the start folder alone, and local ones from the main checkout's root too.
 */
export function settingsFiles(workspace: Workspace): SettingsFile[] {
  const { startDir } = workspace;
  const mainRoot = findRepository(startDir)?.mainRoot ?? startDir;
  const files: SettingsFile[] = [
    { scope: 'managed', path: managedSettingsPath() },
    { scope: 'user', path: join(claudeFolder(workspace), 'settings.json') },
    { scope: 'project', path: join(startDir, '.claude', 'settings.json') },
    { scope: 'local', path: join(startDir, '.claude', 'settings.local.json') },
    { scope: 'local', path: join(mainRoot, '.claude', 'settings.local.json') },
  ];
  return files.filter((file, index) => files.findIndex(({ path }) => path === file.path) === index);
}

/** What Claude Code's variables say about a session that has them, or that would be started with them. */
export function settingsIn(env: Environment): { configDir?: string; shell: ShellDialect; sessionId?: string } {
  // Commands run in Bash or zsh. Under any other login shell Claude Code prefers zsh.
  const shell = env.CLAUDE_CODE_SHELL || env.SHELL || 'bash';
  return {
    configDir: env.CLAUDE_CONFIG_DIR ? resolve(env.CLAUDE_CONFIG_DIR) : undefined,
    shell: /(^|[\\/])(bash[^\\/]*|sh)$/.test(shell) ? 'bash' : 'zsh',
    sessionId: env.CLAUDE_CODE_SESSION_ID || undefined,
  };
}

/** The folder under `projects/` that holds the transcripts of sessions started in `dir`. */
export function projectFolderName(dir: string): string {
  return dir.replace(/[^a-zA-Z\d]/g, '-');
}
