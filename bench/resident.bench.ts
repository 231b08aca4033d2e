import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { Agent } from 'node:http';
import { residentEndpoint } from '../src/daemon/resident-endpoint.ts';
import { post } from '../test/support/resident.ts';
import { Sandbox } from '../test/support/sandbox.ts';
import { audit, bash, readReply, Session, TERMINAL } from '../test/support/session.ts';
import { elapsed, type Figure, race } from './measure.ts';

const ROUNDS = 1000;
const COMMANDS = [
  'npm test 2>&1 | tail -20',
  'git status --short && git diff --stat',
  'cd src && grep -rn TODO . | head',
  'ls -la',
  'git add -A && git commit -m "Add the cart"',
  'cat package.json',
];

export async function run(): Promise<Figure[]> {
  const box = new Sandbox({ 'afk.policy.yaml': 'version: 1\nextends: [afk:recommended]\n', 'src/app.js': '' });
  const agent = new Agent({ keepAlive: true });
  try {
    await box.afk(['trust', '--yes']);
    await box.afk(['daemon', 'start']);
    const endpoint = await residentEndpoint(box.home);
    const session = new Session(box);
    await session.send('SessionStart');
    const program = existsSync('/bin/true') ? '/bin/true' : '/usr/bin/true';
    const { process, transport, resident } = await race(ROUNDS, {
      process: () => spawnSync(program, { stdio: 'ignore' }),
      transport: () => post(endpoint, session.payload('Ignored'), { agent }),
      resident: async (round) => {
        const payload = session.payload('PreToolUse', bash(`${COMMANDS[round % COMMANDS.length]} # ${round}`));
        const { body } = await post(endpoint, payload, { env: TERMINAL, agent });
        if (readReply(body).verdict !== 'allow') throw new Error(`not allowed: ${body}`);
      },
    });
    // A shell is smaller than Node, and so starts a program faster.
    const loop = `i=0; while [ $i -lt ${ROUNDS} ]; do ${program}; i=$((i + 1)); done`;
    const fromShell = (await elapsed(() => spawnSync('sh', ['-c', loop]))) / ROUNDS;
    return [
      { name: 'resident round trip', value: `${resident.toFixed(2)} ms` },
      { name: '  of which HTTP alone', value: `${transport.toFixed(2)} ms` },
      {
        name: `  against starting ${program} from this client`,
        value: `${(resident / process).toFixed(2)} x ${process.toFixed(2)} ms`,
        goal: 'at most 1 x',
      },
      {
        name: '  against starting it from a shell loop',
        value: `${(resident / fromShell).toFixed(2)} x ${fromShell.toFixed(2)} ms`,
      },
      { name: '  audit lines written', value: `${(await audit(box)).length}`, goal: `${ROUNDS}` },
    ];
  } finally {
    agent.destroy();
    await box.remove();
  }
}
