import { spawnSync } from 'node:child_process';
import { callPayload, hookEnvironment, installedCommand } from '../test/support/installed-hook.ts';
import { Sandbox } from '../test/support/sandbox.ts';
import { type Figure, race } from './measure.ts';

const FILES = 20_000;
const PER_FOLDER = 50;
const ROUNDS = 40;

export async function run(): Promise<Figure[]> {
  const box = new Sandbox({ 'afk.policy.yaml': 'extends: [afk:recommended]\n', '.gitignore': '*.db\n*.log\ndist\n' });
  try {
    for (let index = 0; index < FILES; index++)
      box.write(`src/m${Math.floor(index / PER_FOLDER)}/f${index}.ts`, `${index}\n`);
    box.git('add', '--all');
    box.git('-c', 'gc.auto=0', 'commit', '--quiet', '--message=Start');
    for (const name of ['out.log', 'dist/a.js', 'new.ts']) box.write(name, 'x\n');
    await box.afk(['trust', '--yes']);
    await box.afk(['install', '--scope', 'user']);

    const gate = installedCommand(box, 'PreToolUse');
    const start = ([program, args]: [string, string[]], payload: object, expected = '"allow"'): void => {
      const options = { cwd: box.project, env: hookEnvironment(box), input: JSON.stringify(payload) };
      const { status, stdout } = spawnSync(program, args, options);
      if (status !== 0 || !stdout.includes(expected)) throw new Error(`${options.input} gave ${status}: ${stdout}`);
    };
    const bash = (command: string) => () => start(gate, callPayload(box, 'Bash', { command }));
    const write = (name: string) => () =>
      start(gate, callPayload(box, 'Write', { file_path: box.path(name), content: 'y\n' }));
    const { node, ...times } = await race(ROUNDS, {
      node: () => start([process.execPath, ['-e', '']], {}, ''),
      'a call that loses nothing': bash('ls src'),
      'a redirect over a log': bash('ls src > out.log'),
      'a write over a committed file': write('src/m0/f0.ts'),
      'a write over a new file': write('new.ts'),
      'deleting a committed file': bash('rm src/m0/f1.ts'),
      'deleting a committed folder': bash('rm -r src/m1'),
      'deleting ignored build output': bash('rm -rf dist'),
      'deleting a 1 MB database, with its copy': (round) => {
        box.write('app.db', `${round}`.padEnd(1_000_000));
        bash('rm app.db')();
      },
      'git reset --hard': bash('git reset --hard'),
    });
    return [
      { name: "node -e ''", value: `${node.toFixed(1)} ms` },
      ...Object.entries(times).map(([name, time]) => ({
        name,
        value: `${time.toFixed(1)} ms, ${(time / node).toFixed(2)} x node`,
        goal: name.startsWith('deleting') ? 'at most 2 x node' : undefined,
      })),
    ];
  } finally {
    await box.remove();
  }
}
