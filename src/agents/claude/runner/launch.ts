import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment, Workspace } from '../../../core/session.ts';
import { shellQuote } from '../../../text/shell-quote.ts';
import { UserError } from '../../../user-error.ts';
import type { Hooks } from '../../install/hooks.ts';
import { withoutQuitting } from '../deliver-instruction.ts';
import { settingsInForce } from '../install/install.ts';
import { wiring } from '../install/wiring.ts';
import { parseSettings, readSettings, type Settings } from '../settings.ts';
import { RunFailure } from './result.ts';

export interface Job {
  prompt: string;
  systemPrompt?: string;
  /** Passed on to `claude`. */
  clientFlags: string[];
  workspace: Workspace;
  env: Environment;
}

/** What a Claude Code session that starts a run has set for its own children. */
const OUTER_SESSION = ['CLAUDECODE', 'CLAUDE_CODE_ENTRYPOINT', 'CLAUDE_CODE_CHILD_SESSION', 'CLAUDE_CODE_SESSION_ID'];

/** The client keeps only the last `--settings`, so the caller's are merged with the run's. */
function takeSettings(clientFlags: string[]): { flags: string[]; settings: Settings } {
  const flags = clientFlags.flatMap((flag) => /^(--settings)=(.*)/s.exec(flag)?.slice(1) ?? flag);
  let settings: Settings = {};
  for (let index = flags.indexOf('--settings'); index >= 0; index = flags.indexOf('--settings')) {
    const [, value = ''] = flags.splice(index, 2);
    const isInline = value.trimStart().startsWith('{');
    if (!isInline && !existsSync(value)) throw new UserError(`\`--settings\` names no file: \`${value}\``);
    settings = isInline ? parseSettings(value, '--settings') : readSettings(value).settings;
  }
  return { flags, settings };
}

/** The caller's hooks, then afk's, then those that report the run's progress. */
function mergedHooks(given: Hooks, reports: Hooks): Hooks {
  const hooks = { ...given };
  for (const [event, groups] of [wiring(), reports].flatMap((each) => Object.entries(each))) {
    hooks[event] = [...(hooks[event] ?? []), ...groups];
  }
  return hooks;
}

/** Without hooks the run would be neither governed nor seen to end. */
function requireHooks(inForce: ReturnType<typeof settingsInForce>, env: Environment): void {
  const managed = inForce.find(
    ({ scope, settings }) => scope === 'managed' && (settings.disableAllHooks || settings.allowManagedHooksOnly),
  );
  const variable = ['CLAUDE_CODE_SIMPLE', 'CLAUDE_CODE_SAFE_MODE'].find((name) =>
    /^(1|true|yes|on)$/i.test(env[name] ?? ''),
  );
  const cause = managed?.path ?? variable;
  if (cause) throw new RunFailure('hooks_disabled', `\`${cause}\` turns off the hooks that govern a run`);
}

/** Writes into `scratch` a shell script that becomes the client. The prompts stay in files, off every command line. */
export function prepareLaunch(
  { prompt, systemPrompt, clientFlags, workspace, env: outer }: Job,
  scratch: string,
  reports: Hooks,
): { script: string; env: Environment } {
  const write = (name: string, text: string): string => {
    writeFileSync(join(scratch, name), text, { mode: 0o600 });
    return join(scratch, name);
  };
  const { flags, settings } = takeSettings(clientFlags);
  const inForce = settingsInForce(workspace);
  requireHooks(inForce, outer);

  const merged = { ...settings, disableAllHooks: false, hooks: mergedHooks(settings.hooks ?? {}, reports) };
  // Left alone, the terminal UI would start in auto mode, where `claude -p` starts in the default one.
  const choosesMode =
    flags.some((flag) => /^--(permission-mode|dangerously-skip-permissions)\b/.test(flag)) ||
    [settings, ...inForce.map((file) => file.settings)].some(({ permissions }) => permissions?.defaultMode);
  const args = [
    ...['--settings', write('settings.json', JSON.stringify(merged))],
    ...(systemPrompt ? ['--append-system-prompt-file', write('system-prompt.txt', systemPrompt)] : []),
    ...(choosesMode ? [] : ['--permission-mode', 'default']),
    ...flags,
  ];
  // Text on standard input is never taken for an option, a subcommand or a slash command, but these words still quit.
  const input = write('prompt.txt', withoutQuitting(prompt));
  const script = write('start.sh', `exec claude ${args.map(shellQuote).join(' ')} < ${shellQuote(input)}\n`);
  const env = Object.fromEntries(Object.entries(outer).filter(([name]) => !OUTER_SESSION.includes(name)));
  return { script, env: { ...env, AFK_RUN: '1' } };
}
