#!/usr/bin/env node
import { loadBundle } from './load-bundle.ts';

const [command, ...rest] = process.argv.slice(2);
const isHook = command === 'hook' && !rest.includes('--help');
loadBundle(isHook ? './hook.cjs' : './cli.cjs').main(isHook ? rest : process.argv.slice(2));
