import { setTimeout } from 'node:timers/promises';
import { Sandbox } from '../test/support/sandbox.ts';
import { BARE_NODE, installGate, runHook, shellCall, timesNode } from './hook-runs.ts';
import { type Figure, race } from './measure.ts';

const ROUNDS = 400;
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
    const gate = await installGate(box);
    // The hook notes that a script is as committed only once the file has lain still for a moment.
    await setTimeout(3000);
    const bash = (command: string) => () => runHook(box, gate, shellCall(box, command), '"allow"');
    const time = await race(ROUNDS, {
      node: () => runHook(box, BARE_NODE),
      npm: bash('npm test'),
      make: bash('make test'),
      plain: bash('ls'),
    });
    return [
      timesNode('npm test, three scripts deep', time.npm, time.node, 1.4),
      timesNode('make test', time.make, time.node),
      timesNode('a command with no body', time.plain, time.node, 1.2),
    ];
  } finally {
    await box.remove();
  }
}
