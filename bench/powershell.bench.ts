import { spawnSync } from 'node:child_process';
import { callPayload, hookEnvironment, installedCommand } from '../test/support/installed-hook.ts';
import { Sandbox } from '../test/support/sandbox.ts';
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
    await box.afk(['trust', '--yes']);
    await box.afk(['install', '--scope', 'user']);
    const start = ([program, args]: [string, string[]], tool: string, round: number, expected: string): void => {
      const command = COMMANDS[round % COMMANDS.length][tool === 'Bash' ? 1 : 0];
      const input = JSON.stringify(callPayload(box, tool, { command }));
      const { status, stdout } = spawnSync(program, args, { cwd: box.project, env: hookEnvironment(box), input });
      if (status !== 0 || !stdout.includes(expected)) throw new Error(`${command} gave ${status}: ${stdout}`);
    };
    const gate = installedCommand(box, 'PreToolUse');
    const time = await race(ROUNDS, {
      node: (round) => start([process.execPath, ['-e', '']], 'Bash', round, ''),
      powerShell: (round) => start(gate, 'PowerShell', round, '"allow"'),
      bash: (round) => start(gate, 'Bash', round, '"allow"'),
    });
    const shown = (milliseconds: number) =>
      `${milliseconds.toFixed(1)} ms, ${(milliseconds / time.node).toFixed(2)} x node`;
    return [
      { name: "node -e ''", value: shown(time.node) },
      { name: 'an allowed PowerShell command', value: shown(time.powerShell), goal: 'at most 1.3 x node' },
      { name: 'the same in Bash', value: shown(time.bash), goal: 'at most 1.2 x node' },
    ];
  } finally {
    await box.remove();
  }
}
