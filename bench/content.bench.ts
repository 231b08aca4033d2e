import { spawnSync } from 'node:child_process';
import { callPayload, hookEnvironment, installedCommand } from '../test/support/installed-hook.ts';
import { SECRETS } from '../test/support/made-up-secrets.ts';
import { Sandbox } from '../test/support/sandbox.ts';
import { type Figure, race } from './measure.ts';

const ROUNDS = 60;
const FILES = 20_000;

/** Some 12 KB of code that speaks of keys and tokens, and holds none. */
const SOURCE = Array.from(
  { length: 150 },
  (_, index) => `export const read${index} = (token: string) => cache.get({ key: sha256(token), v: 2 });\n`,
).join('');

/** What looking into files costs the hook, in a large repository. */
export async function run(): Promise<Figure[]> {
  const box = new Sandbox({ 'afk.policy.yaml': 'extends: [afk:recommended]\n', 'src/cart.ts': SOURCE });
  try {
    for (let index = 0; index < FILES; index++) box.write(`lib/${index % 200}/${index}.ts`, `export {}; // ${index}\n`);
    box.git('add', '--all');
    box.git('-c', 'gc.auto=0', 'commit', '--quiet', '--message=Start');
    box.write('src/new.ts', SOURCE);
    box.write('notes/keys.txt', `github ${SECRETS.GITHUB}\n`);
    await box.afk(['trust', '--yes']);
    await box.afk(['install', '--scope', 'user']);

    const start = ([program, args]: [string, string[]], payload: object, expected: string): void => {
      const options = { cwd: box.project, env: hookEnvironment(box), input: JSON.stringify(payload) };
      const { status, stdout } = spawnSync(program, args, options);
      if (status !== 0 || !stdout.includes(expected)) throw new Error(`${options.input} gave ${status}: ${stdout}`);
    };
    const gate = installedCommand(box, 'PreToolUse');
    const call =
      (tool: string, input: object, expected = '"allow"') =>
      () =>
        start(gate, callPayload(box, tool, input), expected);
    const file_path = box.path('src/cart.ts');
    const { node, ...calls } = await race(ROUNDS, {
      node: () => start([process.execPath, ['-e', '']], {}, ''),
      'a command that reads no file': call('Bash', { command: 'git status' }),
      'a read of 12 KB': call('Read', { file_path }),
      'an edit': call('Edit', { file_path, old_string: 'v: 2', new_string: 'v: 3' }),
      'a new file of 12 KB': call('Write', { file_path: box.path('src/other.ts'), content: SOURCE }),
      'cat of 12 KB': call('Bash', { command: 'cat src/cart.ts' }),
      'a search of a small folder': call('Bash', { command: 'grep -rn useCart src' }),
      'a search of 20,000 files': call('Bash', { command: 'grep -rn useCart .' }),
      'a search that would print a secret': call('Bash', { command: 'grep -rn github .' }, '"deny"'),
      'staging and committing': call('Bash', { command: 'git add src && git commit -m Fix' }),
    });
    return Object.entries(calls).map(([name, milliseconds]) => ({
      name,
      value: `${milliseconds.toFixed(1)} ms, ${(milliseconds / node).toFixed(2)} x node`,
      goal: /^an? (?:read|edit)/.test(name) ? 'at most 1.2 x node' : undefined,
    }));
  } finally {
    await box.remove();
  }
}
