#!/usr/bin/env node
import { loadBundle } from './load-bundle.ts';

loadBundle('./cli.cjs').main(['run', ...process.argv.slice(2)]);
