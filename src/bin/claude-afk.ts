#!/usr/bin/env node
import { loadBundle } from './load-bundle.ts';

loadBundle('cli', '-run').main(['run', ...process.argv.slice(2)]);
