import { execFileSync, spawnSync } from 'node:child_process';
import { shellPayload } from '../test/agents/recorded.ts';
import { callPayload, hookEnvironment, installedCommand } from '../test/support/installed-hook.ts';
import { Sandbox } from '../test/support/sandbox.ts';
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

/** The shell command that `afk install` gives each other agent to run before a call. */
const GATES = {
  codex: (box: Sandbox): string => JSON.parse(box.read('~/.codex/hooks.json')).hooks.PreToolUse[0].hooks[0].command,
  gemini: (box: Sandbox): string =>
    JSON.parse(box.read('~/.gemini/settings.json')).hooks.BeforeTool[0].hooks[0].command,
  copilot: (box: Sandbox): string => JSON.parse(box.read('~/.copilot/hooks/afk.json')).hooks.preToolUse[0].bash,
  opencode: (box: Sandbox): string =>
    JSON.parse(/COMMAND = (".*");/.exec(box.read('~/.config/opencode/plugins/afk.js'))[1]),
};
const OTHERS = Object.keys(GATES) as (keyof typeof GATES)[];

export async function run(): Promise<Figure[]> {
  const box = new Sandbox({ 'afk.policy.yaml': 'extends: [afk:recommended]\n', 'src/cart.ts': '', 'api/go.mod': '' });
  try {
    execFileSync('npm', ['install', '--prefix', box.path('~/peer'), '--ignore-scripts', '--silent', PEER]);
    await box.afk(['trust', '--yes']);
    await box.afk(['install', '--scope', 'user']);
    for (const agent of OTHERS) await box.afk(['install', '--agent', agent]);
    const bash = (round: number, commands = COMMANDS, event?: string): object =>
      callPayload(box, 'Bash', { command: commands[round % commands.length] }, event);
    const start = ([program, args]: [string, string[]], payload: object, expected = ''): void => {
      const options = { cwd: box.project, env: hookEnvironment(box), input: JSON.stringify(payload) };
      const { status, stdout } = spawnSync(program, args, options);
      if (status !== 0 || !stdout.includes(expected)) throw new Error(`${options.input} gave ${status}: ${stdout}`);
    };
    const gate = installedCommand(box, 'PreToolUse');
    const afterCall = installedCommand(box, 'PostToolUse');
    const peer = [box.path('~/peer/node_modules/cc-safety-net/dist/bin/cc-safety-net.js'), 'hook', '--coding-cli'];
    const edit = { file_path: box.path('src/cart.ts'), old_string: 'a', new_string: 'b' };
    const others = OTHERS.map((agent) => {
      const command: [string, string[]] = ['/bin/sh', ['-c', GATES[agent](box)]];
      const call = (line: string): object => JSON.parse(shellPayload(agent, line, box)[1]);
      // An allow is silence for some of them, so a deny shows that the hook works.
      start(command, call('afk off'), '"deny"');
      return [agent, (round: number) => start(command, call(COMMANDS[round % COMMANDS.length]))];
    });
    const time = await race(ROUNDS, {
      ...Object.fromEntries(others),
      node: (round) => start([process.execPath, ['-e', '']], bash(round)),
      bash: (round) => start(gate, bash(round), '"allow"'),
      mixed: (round) => start(gate, bash(round, MIXED), '"allow"'),
      edit: () => start(gate, callPayload(box, 'Edit', edit), '"allow"'),
      afterCall: (round) => start(afterCall, bash(round, COMMANDS, 'PostToolUse')),
      peer: (round) => start([process.execPath, peer], bash(round, MIXED)),
    });
    const figure = (name: string, milliseconds: number, goal?: string): Figure => ({
      name,
      value: `${milliseconds.toFixed(1)} ms, ${(milliseconds / time.node).toFixed(2)} x node`,
      goal,
    });
    return [
      figure("node -e ''", time.node),
      figure('afk, an allowed command', time.bash, 'at most 1.2 x node'),
      figure('afk, those and as many that need files read', time.mixed),
      figure('afk, an allowed edit', time.edit, 'at most 1.2 x node'),
      ...OTHERS.map((agent) => figure(`afk, an allowed command of ${agent}`, time[agent], 'at most 1.2 x node')),
      figure('afk, each hook after a call', time.afterCall),
      figure(PEER, time.peer),
      {
        name: 'on the mixed commands, the peer takes',
        value: `${(time.peer / time.mixed).toFixed(2)} x afk`,
        goal: 'at least 2',
      },
    ];
  } finally {
    await box.remove();
  }
}
