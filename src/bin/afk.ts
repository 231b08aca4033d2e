#!/usr/bin/env node
import { loadBundle } from './load-bundle.ts';

const args = process.argv.slice(2);
if (args[0] === 'hook' && !args.includes('--help')) {
  loadBundle('hook').main(args.slice(1));
} else {
  const command = /^(policy )?[a-z]{1,12}/.exec(args.join(' '))?.[0] ?? '';
  loadBundle('cli', `-${command.replace(' ', '-')}`).main(args);
}
