import { rmSync } from 'node:fs';
import { buildPresets } from './build-presets.ts';
import { buildPrograms } from './build-programs.ts';
import { bundle } from './bundle.ts';

rmSync('dist', { recursive: true, force: true });
await bundle();
// Shipped YAML is compiled here so that no command has to parse it.
buildPrograms();
buildPresets();
