import { type RunEffect, UNKNOWN } from '../../core/effect.ts';
import type { Branches } from '../bash/listener.ts';
import { pushOf } from '../git/push.ts';
import type { Arguments } from '../programs/arguments.ts';
import type { Details, Site } from '../trace.ts';
import { contextSwitchOf, isKubeClient } from './kube-clients.ts';
import { afterContextSwitch, kubeContextOf } from './kube-context.ts';

/** Adds what a command reaches without having to name it: a remote's branches, or a cluster. */
export function withTargets(given: Details<RunEffect>, parsed: Arguments, site: Site): Details<RunEffect> {
  const command = site.elsewhere ? { ...given, elsewhere: true } : given;
  const { program } = command;
  if (program === 'git' || program === 'hub')
    return pushes(parsed) ? { ...command, push: pushOf(parsed, site) } : command;
  if (!isKubeClient(program) && !site.trace.world.kubeClients?.includes(program)) return command;
  return { ...command, kubeContext: kubeContextOf({ ...command, part: site.part, cause: site.cause }, site) };
}

function pushes({ operands: [first = '', ...rest], words }: Arguments): boolean {
  if (words[1] === '--help' || words[1] === '-h') return false;
  return first === 'subtree'
    ? rest.includes('push')
    : first === 'push' || first === 'send-pack' || first[0] === UNKNOWN;
}

/** The state of the line after a command that switches the kube context has succeeded. Undefined for any other. */
export function contextsAfter(run: RunEffect, site: Site): Branches | undefined {
  const context = site.elsewhere ? undefined : contextSwitchOf(run.program, run.operands);
  return context === undefined ? undefined : afterContextSwitch(run, context, site);
}
