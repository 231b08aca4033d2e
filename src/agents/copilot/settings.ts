import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { StartPlace } from '../agent.ts';
import { projectRoot } from '../payload.ts';
import type { ClientProcess } from '../translate/client-process.ts';

export function copilotFolder({ home, env }: Pick<StartPlace, 'home' | 'env'>): string {
  return resolve(env.COPILOT_HOME || join(home, '.copilot'));
}

export function userHooksPath(place: Pick<StartPlace, 'home' | 'env'>): string {
  return join(copilotFolder(place), 'hooks', 'afk.json');
}

/** Empty if there is no such file. */
export function textAt(path: string): string {
  return existsSync(path) ? readFileSync(path, 'utf8') : '';
}

export function projectSettings(place: StartPlace, folder = '.github/copilot'): string[] {
  const root = projectRoot(place);
  return ['settings.json', 'settings.local.json'].map((name) => join(root, folder, name));
}

/** A hook's allow would override these. If the command line cannot be seen, there may be some. */
export function mayHaveDenyRules(client: ClientProcess | undefined, place: StartPlace): boolean {
  if (!client || client.args.some((arg) => /^--(deny-|disallow-|config-dir)/.test(arg))) return true;
  const folder = copilotFolder(place);
  const own = ['settings.json', 'config.json', 'permissions-config.json'].map((name) => `${folder}/${name}`);
  const texts = [...own, ...projectSettings(place), '/etc/github-copilot/managed-settings.json'].map(textAt);
  return texts.some((text) => text.includes('"den') && /"den(y|ied\w*)"\s*:\s*\[\s*[^\]\s]/.test(text));
}
