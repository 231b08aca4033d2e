import { Command, Option } from 'commander';
import { installHooks } from '../../agents/claude/install/install.ts';
import { settingsIn } from '../../agents/claude/settings-files.ts';
import { repinHook } from '../../agents/install/pin.ts';
import { projectRoot } from '../../agents/payload.ts';
import { installsAt } from '../../agents/registry.ts';
import { describeStatus, gatherStatus, switchMode } from '../../daemon/status.ts';
import { homeFolder } from '../../state/files.ts';
import { inScope, type Mode, type ModeScope, modeOf } from '../../state/modes.ts';
import { liveSessions } from '../../state/sessions.ts';
import { visible, visibleLine } from '../../text/visible.ts';
import { UserError } from '../../user-error.ts';
import { examples, print, printJson } from '../output.ts';
import { periodOption } from '../period-option.ts';
import { placeHere, workspaceHere } from '../workspace.ts';

interface ScopeOptions {
  session?: string | true;
  project?: true;
  /** When the mode ends. */
  for?: number;
}

const DESCRIPTIONS: Record<Mode, string> = {
  on: 'go away: send questions to your phone as well as the terminal',
  off: 'come back: keep questions in the terminal, and withdraw the cards',
  readonly: 'keep questions in the terminal, and send notices to your phone',
};

const WHOLE_SESSION_ID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/;

/** By the start of its id; with none, the session that this runs in, or the only one in this project. */
function chooseSession(home: string, typed: string | true): string {
  const wanted = typed === true ? settingsIn(process.env).sessionId : typed;
  const sessions = liveSessions(home);
  if (wanted && (WHOLE_SESSION_ID.test(wanted) || typed === true)) return wanted;
  const [found, ...others] = sessions.filter((session) =>
    wanted ? session.sessionId.startsWith(wanted) : inScope({ project: projectRoot(workspaceHere()) }, session),
  );
  if (found && (others.length === 0 || found.sessionId === wanted)) return found.sessionId;
  const known = sessions.map(({ sessionId, startDir }) => `${sessionId.slice(0, 8)} in ${visibleLine(startDir)}`);
  throw new UserError(
    `${found ? 'more than one' : 'no'} session ${wanted ? `starts with \`${wanted}\`` : 'runs in this project'}`,
    known.length > 0
      ? `name one with --session: ${known.join(', ')}`
      : 'use --project, which covers later sessions too',
  );
}

function scopeOf(home: string, { session, project }: ScopeOptions): [ModeScope, string] {
  const root = projectRoot(workspaceHere());
  if (project) return [{ project: root }, `in ${root}`];
  if (session === undefined) return [{}, 'everywhere'];
  const id = chooseSession(home, session);
  return [{ session: id }, `for session ${id.slice(0, 8)}`];
}

async function changeMode(home: string, mode: Mode, options: ScopeOptions = {}): Promise<void> {
  repinHook(home);
  const [scope, where] = scopeOf(home, options);
  print(...(await switchMode(workspaceHere(), { mode, ...scope, until: options.for }, where)).map(visible));
  if (mode !== 'off' && installsAt(placeHere()).length === 0) {
    print('The hooks are not installed for this folder. Run `afk install`.');
  }
}

export function modeCommand(mode: Mode): Command {
  const command = new Command(mode).description(DESCRIPTIONS[mode]);
  if (mode === 'on') command.addOption(periodOption('only for this long, such as 8h'));
  return command
    .addOption(new Option('--session [id]', 'only for one session, named by the start of its id').conflicts('project'))
    .option('--project', 'only for sessions in this project')
    .addHelpText('after', examples(`afk ${mode}`, `afk ${mode} --project`, `afk ${mode} --session 3f2a`))
    .action((options: ScopeOptions) => changeMode(homeFolder(), mode, options));
}

export function toggleCommand(): Command {
  return new Command('toggle')
    .description('install the hooks if needed, then switch between on and off')
    .addHelpText('after', examples('afk'))
    .action(async () => {
      const workspace = workspaceHere();
      const { home } = workspace;
      const isInstalled = installsAt(placeHere()).length > 0;
      if (!isInstalled) print(`Installed the hooks in ${visible(installHooks({ ...workspace, scope: 'user' }).path)}.`);
      await changeMode(home, isInstalled && modeOf(home, workspace) === 'on' ? 'off' : 'on');
    });
}

export function statusCommand(): Command {
  return new Command('status')
    .description('show the mode, the hooks, the daemon and whatever is wrong')
    .option('--json', 'print JSON')
    .addHelpText('after', examples('afk status'))
    .action(async ({ json }: { json?: true }) => {
      const place = { ...placeHere(), sessionId: settingsIn(process.env).sessionId };
      const status = await gatherStatus(place, installsAt(place));
      if (json) printJson(status);
      else print(...describeStatus(status));
    });
}
