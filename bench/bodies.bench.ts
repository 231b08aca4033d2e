import { spawnSync } from 'node:child_process';
import { setTimeout } from 'node:timers/promises';
import { callPayload, hookEnvironment, installedCommand } from '../test/support/installed-hook.ts';
import { Sandbox } from '../test/support/sandbox.ts';
import { type Figure, race } from './measure.ts';

const ROUNDS = 100;
const FILES = 20_000;

export async function run(): Promise<Figure[]> {
  const box = new Sandbox({
    'afk.policy.yaml': 'extends: [afk:recommended]\n',
    'package.json': JSON.stringify({ scripts: { test: 'npm run unit', unit: 'bash scripts/unit.sh' } }),
    'scripts/unit.sh': 'set -eu\ncd "$(dirname "$0")/.."\ntsc --noEmit\nvitest run "$@"\n',
    Makefile: 'GO ?= go\ntest: vet\n\t$(GO) test ./...\nvet:\n\t$(GO) vet ./...\n',
  });
  try {
    for (let index = 0; index < FILES; index++) box.write(`src/${index % 200}/${index}.ts`, `// ${index % 50}\n`);
    box.git('add', '--all');
    box.git('commit', '--quiet', '--message=Start');
    box.git('gc', '--quiet');
    await box.afk(['trust', '--yes']);
    await box.afk(['install', '--scope', 'user']);
    // The hook notes that a script is as committed only once the file has lain still for a moment.
    await setTimeout(3000);
    const start = ([program, args]: [string, string[]], command: string, expected = ''): void => {
      const input = JSON.stringify(callPayload(box, 'Bash', { command }));
      const { status, stdout } = spawnSync(program, args, { cwd: box.project, env: hookEnvironment(box), input });
      if (status !== 0 || !stdout.includes(expected)) throw new Error(`${command} gave ${status}: ${stdout}`);
    };
    const gate = installedCommand(box, 'PreToolUse');
    const time = await race(ROUNDS, {
      node: () => start([process.execPath, ['-e', '']], 'ls'),
      npm: () => start(gate, 'npm test', '"allow"'),
      make: () => start(gate, 'make test', '"allow"'),
      plain: () => start(gate, 'ls', '"allow"'),
    });
    const figure = (name: string, milliseconds: number, goal?: string): Figure => ({
      name,
      value: `${milliseconds.toFixed(1)} ms, ${(milliseconds / time.node).toFixed(2)} x node`,
      goal,
    });
    return [
      figure('npm test, three scripts deep', time.npm, 'at most 1.4 x node'),
      figure('make test', time.make),
      figure('a command with no body', time.plain, 'at most 1.2 x node'),
    ];
  } finally {
    await box.remove();
  }
}
