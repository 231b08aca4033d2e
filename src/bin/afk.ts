#!/usr/bin/env node
import { AGENT_NAMES } from '../agents/agent.ts';
import { loadBundle } from './load-bundle.ts';

const args = process.argv.slice(2);
if (args[0] === 'hook' && !args.includes('--help')) {
  const words = args.flatMap((arg) => arg.split('='));
  const agent = words.includes('--agent') ? (words[words.indexOf('--agent') + 1] ?? '') : 'claude';
  if (!AGENT_NAMES.some((name) => name === agent)) {
    console.error(`afk: there is no agent \`${agent}\`; the agents are ${AGENT_NAMES.join(', ')}`);
    process.exit(2);
  }
  loadBundle(agent === 'claude' ? 'hook' : `hook-${agent}`).main(args.slice(1));
} else {
  const command = /^(policy )?[a-z]{1,12}/.exec(args.join(' '))?.[0] ?? '';
  loadBundle('cli', `-${command.replace(' ', '-')}`).main(args);
}
