import { Command, Option } from 'commander';
import { AGENT_NAMES, type AgentName, titlesOf } from '../../agents/agent.ts';
import { SETTINGS_SCOPES, type SettingsScope } from '../../agents/claude/settings-files.ts';
import type { InstallFlags } from '../../agents/integration.ts';
import { noteMovedSettings } from '../../agents/moved-settings.ts';
import { INTEGRATIONS, installsAt, ungovernedAgents } from '../../agents/registry.ts';
import { visible } from '../../text/visible.ts';
import { UserError } from '../../user-error.ts';
import { examples, print } from '../output.ts';
import { placeHere } from '../workspace.ts';

interface Options extends InstallFlags {
  agent?: AgentName;
  scope: SettingsScope;
}

function requireScope(agent: AgentName, scope: SettingsScope): void {
  const { scopes } = INTEGRATIONS[agent];
  if (scopes.includes(scope)) return;
  throw new UserError(`${titlesOf(agent).product} has no \`${scope}\` scope`, `use ${scopes.join(' or ')}`);
}

async function install({ agent: named, scope, ...flags }: Options): Promise<void> {
  if (flags.optional && scope !== 'project') {
    throw new UserError('`--optional` is for teammates who may not have afk', 'add `--scope project`');
  }
  const agent = named ?? 'claude';
  requireScope(agent, scope);
  const place = placeHere();
  const { path, changed } = await INTEGRATIONS[agent].install({ ...place, scope }, flags);
  noteMovedSettings(place.home, place.env);
  print(
    `${changed ? 'Installed the hooks in' : 'The hooks are already in'} ${visible(path)}`,
    ...INTEGRATIONS[agent].advice(scope),
  );
  for (const other of named ? [] : ungovernedAgents(place).filter((each) => each !== agent)) {
    print(`You also use ${titlesOf(other).product}. For the same policy there, run \`afk install --agent ${other}\`.`);
  }
}

export function installCommand(): Command {
  return new Command('install')
    .description("add afk's hooks to an agent's settings")
    .addOption(new Option('--agent <name>', 'which agent (default: claude)').choices(AGENT_NAMES))
    .addOption(new Option('--scope <scope>', 'whose settings').choices(SETTINGS_SCOPES).default('user'))
    .option('--optional', 'with --scope project: where afk is missing, say so once and let calls go ahead')
    .option('--resident', 'post each call to the daemon instead of starting a process for it')
    .addHelpText(
      'after',
      examples('afk install', 'afk install --scope project', 'afk install --agent codex', 'afk install --resident'),
    )
    .action(install);
}

function uninstall({ agent, scope }: Partial<Options>): void {
  if (agent && scope) requireScope(agent, scope);
  const place = placeHere();
  let removed = false;
  for (const integration of (agent ? [agent] : AGENT_NAMES).map((name) => INTEGRATIONS[name])) {
    for (const each of integration.scopes.filter((name) => (scope ? name === scope : name !== 'managed'))) {
      const { path, changed } = integration.uninstall({ ...place, scope: each });
      if (changed) print(`Removed the hooks from ${visible(path)}`);
      removed ||= changed;
    }
  }
  if (!removed) print(`No hooks of afk's in ${scope ?? 'user, project or local'} settings.`);
  for (const left of installsAt(place)) print(`Still installed: ${left.scope} (${visible(left.path)})`);
}

export function uninstallCommand(): Command {
  return new Command('uninstall')
    .description("remove afk's hooks from the agents' settings")
    .addOption(new Option('--agent <name>', 'which agent (default: all)').choices(AGENT_NAMES))
    .addOption(new Option('--scope <scope>', 'whose settings (default: all but managed)').choices(SETTINGS_SCOPES))
    .addHelpText('after', examples('afk uninstall', 'afk uninstall --scope project', 'afk uninstall --agent gemini'))
    .action(uninstall);
}
