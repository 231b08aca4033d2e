import { callPayload } from '../test/support/installed-hook.ts';
import { Sandbox } from '../test/support/sandbox.ts';
import { BARE_NODE, installGate, runHook, timesNode } from './hook-runs.ts';
import { type Figure, race } from './measure.ts';

const ROUNDS = 200;

/** Each in PowerShell, then in Bash. */
const COMMANDS = [
  ['npm test 2>&1 | Select-Object -Last 20', 'npm test 2>&1 | tail -20'],
  ['git status --short; git diff --stat', 'git status --short; git diff --stat'],
  ['Get-ChildItem src | Format-Table Name, Length', 'ls -l src'],
  ['Get-Content src\\cart.ts -TotalCount 80', 'head -80 src/cart.ts'],
  ['cd api; go test ./... | Select-String FAIL', 'cd api; go test ./... | grep FAIL'],
  [
    "foreach ($d in 'src', 'api') { if (Test-Path $d) { \"has $d\" } }",
    'for d in src api; do [ -e $d ] && echo "has $d"; done',
  ],
];

export async function run(): Promise<Figure[]> {
  const box = new Sandbox({ 'afk.policy.yaml': 'extends: [afk:recommended]\n', 'src/cart.ts': '', 'api/go.mod': '' });
  try {
    const gate = await installGate(box);
    const call = (tool: string, column: number) => (round: number) =>
      runHook(box, gate, callPayload(box, tool, { command: COMMANDS[round % COMMANDS.length][column] }), '"allow"');
    const time = await race(ROUNDS, {
      node: () => runHook(box, BARE_NODE),
      powerShell: call('PowerShell', 0),
      bash: call('Bash', 1),
    });
    return [
      timesNode('an allowed PowerShell command', time.powerShell, time.node, 1.3),
      timesNode('the same in Bash', time.bash, time.node, 1.2),
    ];
  } finally {
    await box.remove();
  }
}
