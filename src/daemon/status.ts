import { accessSync, constants, existsSync, statfsSync } from 'node:fs';
import { findInstalls } from '../agents/claude/install/install.ts';
import { daemonHasRequests } from '../approval/store.ts';
import type { Workspace } from '../core/session.ts';
import { livePolicy } from '../policy/cache/live-policy.ts';
import { auditFile } from '../state/audit/log.ts';
import { configOrDefaults, hasChannel } from '../state/config.ts';
import { errorCode, readState, statePath } from '../state/files.ts';
import {
  isEverywhere,
  type Mode,
  type ModeSetting,
  modeOf,
  modeSettings,
  modesFile,
  setMode,
  settingFor,
} from '../state/modes.ts';
import { liveSessions } from '../state/sessions.ts';
import { clock } from '../text/duration.ts';
import { plural, visibleLine } from '../text/visible.ts';
import { messageOf } from '../user-error.ts';
import { callDaemon } from './client.ts';
import type { DaemonStatus } from './protocol.ts';

function meaningOf(mode: Mode, hasTelegram: boolean): string {
  if (mode === 'off') return 'questions stay in the terminal';
  if (mode === 'readonly') return 'questions stay in the terminal, and your phone gets notices';
  return hasTelegram ? 'questions go to your phone' : 'questions wait in `afk pending`';
}

function untilText(until: number | undefined): string {
  return until ? ` until ${clock(until, Date.now())}` : '';
}

/** Stores the mode and has the daemon act on it. Returns what to tell the user; `where` names the scope. */
export async function switchMode(
  workspace: Workspace,
  { mode, ...scope }: ModeSetting,
  where: string,
): Promise<string[]> {
  const { home } = workspace;
  await setMode(home, mode, scope);
  const { config, problem } = configOrDefaults(home);
  const hasTelegram = hasChannel(config);
  const lines = [`afk is ${mode} ${where}${untilText(scope.until)}: ${meaningOf(mode, hasTelegram)}.`];
  if (problem) lines.push(`Telegram cannot be used: ${problem}`);
  else if (mode !== 'off' && !hasTelegram) lines.push('Run `afk setup` to connect your phone.');
  const waiting = mode === 'on' ? (await livePolicy(workspace)).waiting : 0;
  if (waiting > 0)
    lines.push(
      `${plural(waiting, 'rule')} of this project will not apply until you run \`afk trust\`, so expect more questions.`,
    );
  try {
    // Started now, the daemon answers the bot's commands and keeps the machine awake.
    const start = (mode !== 'off' && (hasTelegram || liveSessions(home).length > 0)) || daemonHasRequests(home);
    const result = await callDaemon(home, { op: 'mode-changed', scope }, { start });
    if (result?.withdrawn) lines.push(`Withdrew ${plural(result.withdrawn, 'waiting request')}.`);
  } catch (error) {
    lines.push(`The daemon was not told: ${messageOf(error)}.`);
  }
  return lines;
}

interface Status {
  /** In the folder or session that was asked about. */
  mode: Mode;
  until?: number;
  /** The projects and live sessions that have a mode of their own. */
  exceptions: ModeSetting[];
  installs: { agent?: string; scope: string; path: string }[];
  rulesWaitingForTrust: number;
  telegram: { setUp: boolean; ok?: boolean; detail?: string };
  daemon: DaemonStatus | null;
  sessions: number;
  /** Each lasting condition, in a line. */
  problems: string[];
}

function storageProblem(home: string): string | undefined {
  try {
    for (const path of [statePath(home), auditFile(home)].filter(existsSync)) {
      accessSync(path, constants.W_OK);
      const { bavail, blocks } = statfsSync(path);
      if (blocks > 0 && bavail === 0) return 'the disk is full, so the audit log misses calls';
    }
  } catch (error) {
    return `~/.afk cannot be written (${errorCode(error)}), so the audit log misses calls`;
  }
  const isDamaged = existsSync(modesFile(home)) && !readState(modesFile(home));
  return isDamaged ? `${modesFile(home)} is damaged, so afk is off until the mode is set again` : undefined;
}

/** Starts no daemon. */
export async function gatherStatus(
  place: Workspace & { sessionId?: string },
  installs: Status['installs'] = findInstalls(place),
): Promise<Status> {
  const { home } = place;
  const asked = callDaemon(home, { op: 'status' }, { start: false }).catch(messageOf);
  const policy = await livePolicy(place);
  const { config, problem } = configOrDefaults(home);
  const sessions = liveSessions(home);
  const reply = await asked;
  const [daemon, failure] = typeof reply === 'string' ? [undefined, reply] : [reply];
  const channelProblem = daemon?.channel?.ok === false ? daemon.channel.detail : undefined;
  const problems = [
    problem,
    ...policy.problems,
    failure,
    channelProblem,
    ...(daemon?.problems ?? []),
    storageProblem(home),
  ];
  return {
    mode: modeOf(home, place),
    until: settingFor(home, place)?.until,
    exceptions: modeSettings(home).filter(
      (setting) =>
        !isEverywhere(setting) && (!setting.session || sessions.some((live) => live.sessionId === setting.session)),
    ),
    installs,
    rulesWaitingForTrust: policy.waiting,
    telegram: { setUp: hasChannel(config), ...daemon?.channel },
    daemon: daemon ?? null,
    sessions: sessions.length,
    problems: [...new Set(problems)].filter((each) => each !== undefined),
  };
}

export function describeDaemon(daemon: DaemonStatus | null | undefined): string {
  if (!daemon) return 'not running; it starts when needed';
  const resident = daemon.residentPort ? `, resident hook on port ${daemon.residentPort}` : '';
  return `running, pid ${daemon.pid}, ${plural(daemon.waiting, 'request')} waiting${resident}`;
}

function describeTelegram({ setUp, ok, detail }: Status['telegram']): string {
  if (ok === false) return 'not working';
  return detail ?? (setUp ? 'set up' : 'not set up; run `afk setup`');
}

export function describeStatus(status: Status): string[] {
  const { mode, exceptions, installs, rulesWaitingForTrust: waiting, telegram, daemon, problems } = status;
  const scopes = installs.map(({ agent = 'claude', scope }) => (agent === 'claude' ? scope : `${agent} ${scope}`));
  const whereOf = ({ session, project }: ModeSetting): string => project ?? `session ${session?.slice(0, 8)}`;
  const rows = [
    ['mode', `${mode}${untilText(status.until)}: ${meaningOf(mode, telegram.setUp)}`],
    ...exceptions.map((setting) => ['', `${setting.mode} in ${whereOf(setting)}`]),
    ['hooks', scopes.length > 0 ? `installed (${scopes.join(', ')})` : 'not installed; run `afk install`'],
    ...(waiting > 0 ? [['policy', `${plural(waiting, 'rule')} will apply after \`afk trust\``]] : []),
    ['telegram', describeTelegram(telegram)],
    ['daemon', describeDaemon(daemon)],
    ...problems.map((problem) => ['problem', problem]),
  ];
  return rows.map(([label = '', text = '']) => label.padEnd(10) + visibleLine(text));
}
