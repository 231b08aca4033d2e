// Gates another agent's shell commands by an afk policy: node gate.mjs POLICY COMMAND...
import { decide, loadPolicy } from 'afk';

const [file, ...commands] = process.argv.slice(2);
const policy = loadPolicy({ file });

for (const command of commands) {
  const { verdict, reason } = decide(policy, { tool: 'Bash', input: { command } }, { cwd: process.cwd() });
  console.log(`${verdict}: ${reason}`);
}
