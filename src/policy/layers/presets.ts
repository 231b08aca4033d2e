import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Layer } from '../../core/verdict.ts';
import { packageRoot } from '../../installation.ts';
import { didYouMean } from '../../text/did-you-mean.ts';
import type { PolicyFile } from '../syntax/policy-file.ts';

export const PRESET_PREFIX = 'afk:';

/** Shipped like a preset, but built in: it cannot be extended or overridden. */
export const GUARD = 'afk:guard';

const COMPILED = join(packageRoot, 'dist', 'presets');

export function compiledPresetPath(name: string): string {
  return join(COMPILED, `${name.slice(PRESET_PREFIX.length).replaceAll('/', '+')}.json`);
}

let names: string[] | undefined;

export function presetNames(): string[] {
  names ??= readdirSync(COMPILED)
    .map((file) => PRESET_PREFIX + file.replace(/\.json$/, '').replaceAll('+', '/'))
    .filter((name) => name !== GUARD);
  return names;
}

/** Why `name` cannot be used; undefined if it is a preset. */
export function unknownPreset(name: string): { message: string; help: string } | undefined {
  if (presetNames().includes(name)) return undefined;
  const close = didYouMean(name, presetNames());
  const all = presetNames().filter((each) => !each.includes('/'));
  const help = close ? `did you mean \`${close}\`?` : `the presets are ${all.join(', ')}`;
  return { message: `there is no preset \`${name}\``, help };
}

/** As the build compiled it, without its tests. */
export function readPreset(name: string, layer: Layer): PolicyFile {
  const file: PolicyFile = JSON.parse(readFileSync(compiledPresetPath(name), 'utf8'));
  for (const { rule } of file.rules) rule.label.layer = layer;
  return { ...file, layer };
}

export function presetSource(name: string): string {
  return readFileSync(join(packageRoot, 'policies', `${name.slice(PRESET_PREFIX.length)}.yaml`), 'utf8');
}
