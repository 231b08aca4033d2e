import { decide } from '../../src/index.ts';
import { loadFile } from '../../src/policy/load.ts';

export const HOME = '/home/dev';
export const ROOT = '/home/dev/shop';

/** A policy from text, for a project that is not on disk. `others` are the files that it may extend, by name. */
export function policyOf(text: string, { others = {}, platform = undefined, root = ROOT, home = HOME } = {}) {
  const files = { 'afk.policy.yaml': text, ...others };
  const read = (file) => files[file.split(/[\\/]/).at(-1)];
  const project = { home, startDir: root, root, mainRoot: root };
  return loadFile(`${root}/afk.policy.yaml`, project, { read, platform: platform ?? 'linux', folder: '' });
}

/** Rules given as YAML flow maps without their braces: `rules('action: deny, command: rm *')`. */
export function rules(...bodies: string[]): string {
  return `rules:\n${bodies.map((body) => `  - { ${body} }\n`).join('')}`;
}

/** Judges a command, or `[tool, input]`, and fails if the policy does not load. */
export function judged(policy, call, context = {}) {
  const loaded = typeof policy === 'string' ? policyOf(policy) : policy;
  if (loaded.problems.length > 0) throw new Error(loaded.problems.join('\n'));
  const [tool, input] = typeof call === 'string' ? ['Bash', { command: call }] : call;
  return decide(loaded, { tool, input: input ?? {} }, context);
}
