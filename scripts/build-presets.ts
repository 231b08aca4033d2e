import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { packageRoot } from '../src/installation.ts';
import { compiledPresetPath, GUARD, PRESET_PREFIX } from '../src/policy/layers/presets.ts';
import { formatDiagnostic } from '../src/policy/syntax/diagnostic.ts';
import { type PolicyFile, parsePolicyFile } from '../src/policy/syntax/policy-file.ts';

/** Every preset and the guard, from their YAML, tests included. */
export function parsePresets(): PolicyFile[] {
  const folder = join(packageRoot, 'policies');
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .map((path) => path.replaceAll('\\', '/'))
    .filter((path) => path.endsWith('.yaml') && !path.startsWith('programs/'))
    .sort()
    .map((path) => {
      const file = PRESET_PREFIX + path.replace(/\.yaml$/, '');
      const text = readFileSync(join(folder, path), 'utf8');
      return parsePolicyFile(text, { file, layer: 'user', folder: '', preset: file !== GUARD });
    });
}

export function buildPresets(): void {
  const presets = parsePresets();
  const diagnostics = presets.flatMap((preset) => preset.diagnostics);
  if (diagnostics.length > 0) throw new Error(diagnostics.map((each) => formatDiagnostic(each)).join('\n\n'));
  for (const preset of presets) {
    const path = compiledPresetPath(preset.file);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, JSON.stringify({ ...preset, tests: [] }));
  }
}
