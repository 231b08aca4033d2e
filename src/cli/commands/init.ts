import { Command } from 'commander';
import { titlesOf } from '../../agents/agent.ts';
import { installsAt, ungovernedAgents } from '../../agents/registry.ts';
import { loadLayers } from '../../policy/load.ts';
import { changeTrust } from '../../policy/trust/store.ts';
import { configOrDefaults, hasChannel } from '../../state/config.ts';
import { homeFolder } from '../../state/files.ts';
import { plural } from '../../text/visible.ts';
import { UserError } from '../../user-error.ts';
import { confirm, examples, paint, print } from '../output.ts';
import { projectHere, soundLayers } from '../policy-loading.ts';
import { placeHere } from '../workspace.ts';
import { installCommand } from './install.ts';
import { offerImport, teamPolicyIn, writeStarter } from './policy/init.ts';
import { replayCommand } from './policy/replay.ts';
import { setupCommand } from './setup.ts';
import { trustCommand } from './trust.ts';

function run(command: Command, ...args: string[]): Promise<Command> {
  return command.parseAsync(args, { from: 'user' });
}

async function setUpPolicy(yes: boolean): Promise<void> {
  const project = projectHere();
  if (teamPolicyIn(project)) {
    print('This repository has a policy already.');
  } else {
    const starter = writeStarter(project);
    const own = loadLayers(project).untrusted.filter(({ file }) => file === starter);
    await changeTrust(project, (fingerprints) => {
      for (const { fingerprint } of own) fingerprints.add(fingerprint);
    });
    await offerImport(project, yes);
  }
  // What is left came with the repository, so a person has to see it first.
  const waiting = soundLayers(project).untrusted.length;
  if (waiting === 0) return print('The policy is trusted.');
  const news = `Until you accept them, afk leaves out ${plural(waiting, 'loosening')} from this repository.`;
  if (yes || !(await confirm(`${news} Review now?`, true))) return print(`${news} Run \`afk trust\`.`);
  await run(trustCommand()).catch((error) => {
    // Saying no there is an answer, and the other steps are still wanted.
    if (!(error instanceof UserError && error.exitCode === 1)) throw error;
  });
}

async function installHooks(yes: boolean): Promise<void> {
  const place = placeHere();
  const governed = new Set(installsAt(place).map(({ agent }) => agent));
  const found = ungovernedAgents(place);
  for (const agent of governed) print(`${titlesOf(agent).product} has the hooks already.`);
  for (const agent of found.length + governed.size > 0 ? found : ['claude' as const]) {
    const agreed = yes || (await confirm(`Add afk's hooks to ${titlesOf(agent).product}?`, true));
    if (agreed) await run(installCommand(), '--agent', agent);
  }
}

async function pairPhone(yes: boolean): Promise<void> {
  if (hasChannel(configOrDefaults(homeFolder()).config)) return print('Your phone is paired already.');
  if (!yes && (await confirm('Pair your phone now?', true))) return void (await run(setupCommand()));
  print('Run `afk setup` to pair your phone. Until then, answer with `afk pending` and `afk approve`.');
}

const STEPS: Record<string, (yes: boolean) => Promise<unknown>> = {
  Policy: setUpPolicy,
  'What afk would have done in the last 30 days': () => run(replayCommand(), '--since', '30d'),
  Hooks: installHooks,
  Phone: pairPhone,
};

export function initCommand(): Command {
  return new Command('init')
    .description('set afk up here: a policy, the hooks for your agents, and your phone')
    .option('-y, --yes', 'ask nothing, and leave the pairing for later')
    .addHelpText('after', examples('afk init', 'afk init --yes'))
    .action(async ({ yes = false }: { yes?: boolean }) => {
      if (!yes && !process.stdin.isTTY) throw new UserError('there is no terminal to ask in', 'run `afk init --yes`');
      for (const [title, step] of Object.entries(STEPS)) {
        print(paint('bold', title));
        await step(yes);
        print('');
      }
      const isGoverned = installsAt(placeHere()).length > 0;
      print(isGoverned ? 'Before you walk away, run `afk on`.' : 'No agent asks afk until you run `afk install`.');
    });
}
