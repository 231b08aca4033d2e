import { rmSync } from 'node:fs';
import { sep } from 'node:path';
import { readState, statePath, writeState } from './files.ts';
import { withLock } from './lock.ts';

export type Mode = 'on' | 'off' | 'readonly';

/** A session, a project's folder, or with neither, everywhere. */
export interface ModeScope {
  session?: string;
  project?: string;
}

export interface ModeSetting extends ModeScope {
  mode: Mode;
  /** When it ends, in epoch milliseconds. */
  until?: number;
}

/** What a scope is tested against. */
interface ModeTarget {
  sessionId?: string;
  startDir?: string;
}

const MOST_NARROW_SETTINGS = 200;

export function modesFile(home: string): string {
  return statePath(home, 'modes.json');
}

/** Oldest first. A damaged file counts as empty, which is `off`: every question then stays in the terminal. */
export function modeSettings(home: string): ModeSetting[] {
  const settings = readState<{ settings: ModeSetting[] }>(modesFile(home))?.settings;
  const holds = (setting: ModeSetting): boolean =>
    /^(on|off|readonly)$/.test(setting?.mode) && !(Number(setting.until) <= Date.now());
  return Array.isArray(settings) ? settings.filter(holds) : [];
}

export function isEverywhere(scope: ModeScope): boolean {
  return scope.session === undefined && scope.project === undefined;
}

export function inScope({ session, project }: ModeScope, { sessionId, startDir }: ModeTarget): boolean {
  if (session !== undefined) return session === sessionId;
  return project === undefined || (startDir !== undefined && (startDir + sep).startsWith(project + sep));
}

/** The latest setting that covers the place wins, so `afk off` also ends a session's own `on`. */
export function settingFor(home: string, place: ModeTarget = {}): ModeSetting | undefined {
  return modeSettings(home).findLast((setting) => inScope(setting, place));
}

export function modeOf(home: string, place: ModeTarget = {}): Mode {
  return settingFor(home, place)?.mode ?? 'off';
}

function updateSettings(home: string, change: (settings: ModeSetting[]) => ModeSetting[]): Promise<void> {
  return withLock(statePath(home, 'modes.lock'), () =>
    writeState(modesFile(home), { settings: change(modeSettings(home)) }),
  );
}

/** Only stores it. `switchMode` also tells the daemon, which has cards to withdraw. */
export async function setMode(home: string, mode: Mode, scope: Omit<ModeSetting, 'mode'> = {}): Promise<void> {
  // Removing the file needs no free space, so a full disk cannot keep afk on.
  if (mode === 'off' && isEverywhere(scope)) return rmSync(modesFile(home), { force: true });
  return updateSettings(home, (settings) => {
    if (isEverywhere(scope)) return [{ mode, until: scope.until }];
    const others = settings.filter(
      (other) => !isEverywhere(other) && (other.session !== scope.session || other.project !== scope.project),
    );
    return [...settings.filter(isEverywhere), ...others.slice(-MOST_NARROW_SETTINGS), { ...scope, mode }];
  });
}

export async function moveSessionMode(home: string, from: string, to: string): Promise<void> {
  if (!modeSettings(home).some(({ session }) => session === from)) return;
  await updateSettings(home, (settings) =>
    settings.map((setting) => (setting.session === from ? { ...setting, session: to } : setting)),
  );
}
