import { callPayload } from '../test/support/installed-hook.ts';
import { Sandbox } from '../test/support/sandbox.ts';
import { BARE_NODE, installGate, runHook, shellCall, timesNode } from './hook-runs.ts';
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
    const gate = await installGate(box);

    const bash = (command: string) => () => runHook(box, gate, shellCall(box, command), '"allow"');
    const write = (name: string) => () =>
      runHook(box, gate, callPayload(box, 'Write', { file_path: box.path(name), content: 'y\n' }), '"allow"');
    const { node, ...times } = await race(ROUNDS, {
      node: () => runHook(box, BARE_NODE),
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
    return Object.entries(times).map(([name, time]) =>
      timesNode(name, time, node, name.startsWith('deleting') ? 2 : undefined),
    );
  } finally {
    await box.remove();
  }
}
