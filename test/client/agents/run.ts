import { spawnSync } from 'node:child_process';
import { AGENT_NAMES } from '../../../src/agents/agent.ts';
import { installClient } from '../install-client.ts';

// Fetches the clients, then runs their tests where only loopback is reachable and no process outlives the run.

for (const agent of AGENT_NAMES) installClient(agent);

const namespaces = [
  '--net',
  '--pid',
  '--fork',
  '--mount-proc',
  '--kill-child',
  ...(process.getuid?.() === 0 ? [] : ['--map-root-user']),
];
const script = 'ip link set lo up && node_modules/.bin/vitest run --config vitest.agents.config.ts "$@"; exit';
const { status, error } = spawnSync('unshare', [...namespaces, 'sh', '-c', script, 'sh', ...process.argv.slice(2)], {
  stdio: 'inherit',
});
if (error) console.error(`These tests need Linux, with \`unshare\` and \`ip\`: ${error.message}`);
process.exit(status ?? 1);
