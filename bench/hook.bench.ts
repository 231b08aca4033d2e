import { execFileSync } from 'node:child_process';
import { AGENT_NAMES } from '../src/agents/agent.ts';
import { callPayload, installedCommand } from '../test/support/installed-hook.ts';
import { Sandbox } from '../test/support/sandbox.ts';
import { BARE_NODE, type Command, installGate, runHook, shellCall, timesNode } from './hook-runs.ts';
import { type Figure, race } from './measure.ts';

const PEER = 'cc-safety-net@2.4.5';
const ROUNDS = 300;

/** Their verdict follows from their words and paths. */
const COMMANDS = [
  'git status --short && git diff --stat',
  'cd api && go test ./... 2>&1 | grep -v "no test files"',
  'ls -la',
  'for f in src/*.ts; do wc -l "$f"; done',
  "sed -n '10,80p' src/cart.ts",
  'uv run pytest -q tests/test_cart.py -k total',
  'cargo clippy --all-targets -- -D warnings',
];

/** For these, afk also reads a task, a one-liner or the files that are searched, staged or lost. */
const EXAMINED = [
  'npm test 2>&1 | tail -20',
  'grep -rn "useCart" src --include=*.tsx | head',
  'git add -A && git commit -m "$(cat <<\'EOF\'\nFix the cart total\n\nRound once, at the end.\nEOF\n)"',
  'find . -name "*.py" -not -path "./.venv/*" | xargs grep -l TODO',
  'rm -rf dist && pnpm --filter web build',
  'gh pr view 12 --json title,state | jq .state',
];
const MIXED = [...COMMANDS, ...EXAMINED];

export async function run(): Promise<Figure[]> {
  const box = new Sandbox({ 'afk.policy.yaml': 'extends: [afk:recommended]\n', 'src/cart.ts': '', 'api/go.mod': '' });
  try {
    execFileSync('npm', ['install', '--prefix', box.path('~/peer'), '--ignore-scripts', '--silent', PEER]);
    const peerScript = box.path('~/peer/node_modules/cc-safety-net/dist/bin/cc-safety-net.js');
    const peer: Command = [process.execPath, [peerScript, 'hook', '--coding-cli']];
    const agents: Record<string, (round: number) => void> = {};
    for (const agent of AGENT_NAMES) {
      const gate = await installGate(box, agent);
      // An allow is silence for some of them, so a deny shows that the hook works.
      runHook(box, gate, shellCall(box, 'afk off', agent), '"deny"');
      agents[agent] = (round) => runHook(box, gate, shellCall(box, COMMANDS[round % COMMANDS.length], agent));
    }
    const [gate, afterCall] = [installedCommand(box, 'PreToolUse'), installedCommand(box, 'PostToolUse')];
    const mixed = (round: number): object => shellCall(box, MIXED[round % MIXED.length]);
    const edit = { file_path: box.path('src/cart.ts'), old_string: 'a', new_string: 'b' };
    const time: Record<string, number> = await race(ROUNDS, {
      ...agents,
      node: () => runHook(box, BARE_NODE),
      mixed: (round) => runHook(box, gate, mixed(round), '"allow"'),
      edit: () => runHook(box, gate, callPayload(box, 'Edit', edit), '"allow"'),
      afterCall: () => runHook(box, afterCall, callPayload(box, 'Bash', { command: 'ls' }, 'PostToolUse')),
      peer: (round) => runHook(box, peer, mixed(round)),
    });
    return [
      timesNode("node -e ''", time.node, time.node),
      ...AGENT_NAMES.map((agent) => timesNode(`a plain command of ${agent}`, time[agent], time.node, 1.2)),
      timesNode('an edit', time.edit, time.node, 1.2),
      timesNode('each hook after a call', time.afterCall, time.node),
      timesNode('the mixed commands', time.mixed, time.node),
      timesNode(`the same under ${PEER}`, time.peer, time.node),
      { name: 'the peer takes', value: `${(time.peer / time.mixed).toFixed(2)} x afk`, goal: 'at least 2' },
    ];
  } finally {
    await box.remove();
  }
}
