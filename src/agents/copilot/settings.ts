import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Environment } from '../../core/session.ts';
import { findRepository } from '../../effects/repository.ts';
import type { ClientProcess } from '../translate/client-process.ts';

interface CopilotPlace {
  home: string;
  startDir: string;
  env: Environment;
}

export function copilotFolder({ home, env }: Omit<CopilotPlace, 'startDir'>): string {
  return resolve(env.COPILOT_HOME || join(home, '.copilot'));
}

export function userHooksPath(place: Omit<CopilotPlace, 'startDir'>): string {
  return join(copilotFolder(place), 'hooks', 'afk.json');
}

/** Empty if there is no such file. */
export function textAt(path: string): string {
  return existsSync(path) ? readFileSync(path, 'utf8') : '';
}

function rootOf({ startDir }: CopilotPlace): string {
  return findRepository(startDir)?.root ?? startDir;
}

export function projectSettings(place: CopilotPlace, folder = '.github/copilot'): string[] {
  const root = rootOf(place);
  return ['settings.json', 'settings.local.json'].map((name) => join(root, folder, name));
}

/** A hook's allow would override these. If the command line cannot be seen, there may be some. */
export function mayHaveDenyRules(client: ClientProcess | undefined, place: CopilotPlace): boolean {
  if (!client || client.args.some((arg) => /^--(deny-|disallow-|config-dir)/.test(arg))) return true;
  const own = ['settings.json', 'config.json', 'permissions-config.json'].map((name) =>
    join(copilotFolder(place), name),
  );
  return [...own, ...projectSettings(place), '/etc/github-copilot/managed-settings.json'].some((path) =>
    /"den(y|ied\w*)"\s*:\s*\[\s*[^\]\s]/.test(textAt(path)),
  );
}

export function mcpServers(place: CopilotPlace): string[] {
  const root = rootOf(place);
  const files = [
    join(copilotFolder(place), 'mcp-config.json'),
    join(root, '.mcp.json'),
    join(root, '.github/mcp.json'),
  ];
  const named = files.flatMap((path) => {
    try {
      const config = JSON.parse(textAt(path).trimStart());
      return Object.keys(config.mcpServers ?? config);
    } catch {
      return [];
    }
  });
  return ['github-mcp-server', ...named];
}
