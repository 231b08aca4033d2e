import { parseDocument } from 'yaml';
import { type RunEffect, UNKNOWN } from '../../core/effect.ts';
import type { Branches } from '../bash/listener.ts';
import { resolvePath, textOf } from '../file-effects.ts';
import type { Site } from '../trace.ts';
import { isKubeClient } from './kube-clients.ts';
import { optionIn, variableAt } from './variables.ts';

/** These work on files alone, whatever context is current. */
const OFFLINE =
  /^(?:(?:kubectl|oc) (?:config|kustomize|ctx|completion|help)|helm (?:template|lint|repo|dependency|package|search|show|create|version|env|help)|kubectx)\b/;

/** The kube context that a command would use. It may hold `UNKNOWN`, is empty for none, and undefined if it uses none. */
export function kubeContextOf(run: RunEffect, site: Site): string | undefined {
  const { program, args, operands } = run;
  if (OFFLINE.test(`${program} ${operands[0]}`)) return undefined;
  if (isKubeClient(program)) {
    // These options name a cluster directly, so the context does not say which one is reached.
    if (optionIn(args, /^--(?:cluster|server|kube-apiserver)$/) ?? run.flags.includes('--server')) return UNKNOWN;
    const given = optionIn(args, /^--(?:kube-?)?context$/);
    if (given) return given;
    if (run.unknownFlags) return UNKNOWN;
  }
  const preset = program.startsWith('helm') && variableIn(run, 'HELM_KUBECONTEXT', site);
  if (preset) return preset;

  const { files, isDefault } = kubeconfigsOf(run, site);
  const { branches, trace } = site;
  if (files.some((file) => file.includes(UNKNOWN))) return UNKNOWN;
  const stated = isDefault ? trace.world.kubeContext : undefined;
  const found = files.map((file) => branches.get(file)?.current ?? stated ?? currentContextIn(textOf(file, trace)));
  // A file that is named and missing may be made by an earlier command.
  return found.find(Boolean) ?? (isDefault || found.includes('') ? '' : UNKNOWN);
}

/** The state of the line after a command has made `context` the current one. */
export function afterContextSwitch(run: RunEffect, context: string | true, site: Site): Branches {
  const { files } = kubeconfigsOf(run, site);
  const file = files.find((each) => textOf(each, site.trace) !== undefined) ?? files[0] ?? UNKNOWN;
  const switched = file.includes(UNKNOWN)
    ? { file: defaultKubeconfig(site), current: UNKNOWN }
    : { file, current: context === true ? UNKNOWN : context };
  return new Map(site.branches).set(switched.file, { current: switched.current, previous: UNKNOWN });
}

function variableIn(run: RunEffect, name: string, { trace }: Site): string {
  // `variableAt` remembers the sourced files for each object that it is given, and the trace is still growing.
  return variableAt(run, name, { effects: trace.effects, world: trace.world });
}

function defaultKubeconfig({ trace }: Site): string {
  return `${trace.world.home}/.kube/config`;
}

/** In the order in which kubectl merges them: the first that sets a current context wins. */
function kubeconfigsOf(run: RunEffect, site: Site): { files: string[]; isDefault: boolean } {
  const { cwd, trace } = site;
  const given = optionIn(run.args, /^--kubeconfig$/);
  const separator = trace.world.platform === 'win32' ? ';' : ':';
  const named = given ? [given] : variableIn(run, 'KUBECONFIG', site).split(separator).filter(Boolean);
  const files = named.map((file) => resolvePath(file, cwd, trace));
  const isDefault = files.every((file) => file === defaultKubeconfig(site));
  return { files: isDefault ? [defaultKubeconfig(site)] : files, isDefault };
}

function currentContextIn(text: string | undefined): string | undefined {
  if (text === undefined) return undefined;
  if (text.includes(UNKNOWN)) return UNKNOWN;
  const document = parseDocument(text, { schema: 'failsafe' });
  const isNamed = /^[^#\n]*current-context/m.test(text);
  const current = document.errors.length > 0 ? UNKNOWN : (document.get('current-context') ?? (isNamed ? UNKNOWN : ''));
  return typeof current === 'string' ? current : UNKNOWN;
}
