import { setTimeout as sleep } from 'node:timers/promises';
import { callPayload } from '../test/support/installed-hook.ts';
import { SECRETS } from '../test/support/made-up-secrets.ts';
import { Sandbox } from '../test/support/sandbox.ts';
import { BARE_NODE, installGate, runHook } from './hook-runs.ts';
import { type Figure, race } from './measure.ts';

const ROUNDS = 20;
const FILES = 20_000;

type Call = [tool: string, input: object, verdict?: string];

function lines(count: number, line: (index: number) => string): string {
  return Array.from({ length: count }, (_, index) => `${line(index)}\n`).join('');
}

/** Code that speaks of keys and tokens, and holds none. 150 lines are 12 KB. */
function source(count: number): string {
  return lines(count, (n) => `export const read${n} = (token: string) => cache.get({ key: sha256(token), v: 2 });`);
}

/** Fills a folder with each job at `scale` times its usual size. `edit` makes the changes that are not committed. */
function jobs(box: Sandbox, scale: number): { edit(): void; calls: Record<string, Call> } {
  const at = `x${scale}`;
  const bash = (command: string, verdict?: string): Call => ['Bash', { command: `cd ${at} && ${command}` }, verdict];
  const fill = (folder: string, count: number, text: string): void => {
    for (let n = 0; n < count; n++) box.write(`${at}/${folder}/${n % 20}/${n}.ts`, `${text}// ${n}\n`);
  };
  const checks = Array.from({ length: 30 * scale }, (_, n) => [`lint:${n}`, `eslint src/${n}`]);
  const all = checks.map(([name]) => `npm run ${name}`).join(' && ');
  box.write(`${at}/package.json`, { scripts: { ...Object.fromEntries(checks), test: 'vitest run', lint: all } });
  const rule = (n: number): string => `DIR${n} := src/${n}\nlint: lint${n}\nlint${n}:\n\truff check $(DIR${n})`;
  box.write(`${at}/Makefile`, `test:\n\tpytest\n${lines(50 * scale, rule)}`);
  const script = lines(50 * scale, (n) => `if [ -d src/${n} ]; then\n  echo ${n}\n  eslint src/${n}\nfi`);
  const cmdlets = lines(50 * scale, (n) => `$p = Join-Path src ${n}\nif (Test-Path $p) { Write-Host $p }`);
  box.write(`${at}/check.sh`, script);
  box.write(`${at}/check.ps1`, cmdlets);
  box.write(`${at}/cart.ts`, source(150 * scale));
  fill('old', 200 * scale, source(10));
  fill('changed', 20 * scale, '');
  const file_path = box.path(`${at}/cart.ts`);
  return {
    edit() {
      box.write(`${at}/new.sh`, script);
      box.write(`${at}/notes/keys.txt`, `github ${SECRETS.GITHUB}\n`);
      fill('changed', 20 * scale, source(50));
      fill('drafts', 200 * scale, source(10));
      fill('dist', 200 * scale, '');
    },
    calls: {
      'npm test, one of 30 scripts': bash('npm test'),
      'npm run lint, which runs all 30': bash('npm run lint'),
      'make test, one of 50 rules': bash('make test'),
      'make lint, which runs all 50': bash('make lint'),
      'a committed script of 200 lines': bash('bash check.sh'),
      'a new script of 200 lines': bash('bash new.sh'),
      'a PowerShell script of 100 lines': ['PowerShell', { command: `./${at}/check.ps1` }],
      'deleting 200 committed files': bash('rm -r old'),
      'deleting 200 files of build output': bash('rm -r dist'),
      'git add of 20 changed files': bash('git add -A changed'),
      'a search of 200 committed files': bash('grep -rn useCart old'),
      'a search of 200 new files': bash('grep -rn useCart drafts'),
      'a search of 420 files that would print a secret': bash('grep -rn github .', 'deny'),
      'a read of 12 KB': ['Read', { file_path }],
      'an edit in 12 KB': ['Edit', { file_path, old_string: 'read0 ', new_string: 'read0a ' }],
      'a new file of 12 KB': ['Write', { file_path: box.path(`${at}/other.ts`), content: source(150 * scale) }],
    },
  };
}

/** What reading task files, git's state and contents costs the hook in a large repository, and how that grows. */
export async function run(): Promise<Figure[]> {
  const box = new Sandbox({ 'afk.policy.yaml': 'extends: [afk:recommended]\n', '.gitignore': 'dist\n' });
  try {
    for (let n = 0; n < FILES; n++) box.write(`lib/${n % 200}/${n}.ts`, `export {}; // ${n}\n`);
    const [usual, large] = [jobs(box, 1), jobs(box, 10)];
    box.git('add', '--all');
    box.git('-c', 'gc.auto=0', 'commit', '--quiet', '--message=Start');
    usual.edit();
    large.edit();
    const gate = await installGate(box);
    // The hook notes that a file is unchanged only once it has settled.
    await sleep(3000);

    const contenders = (calls: Record<string, Call>, size: string) =>
      Object.entries(calls).map(([name, [tool, input, verdict = 'allow']]) => [
        `${size} ${name}`,
        () => runHook(box, gate, callPayload(box, tool, input), `"${verdict}"`),
      ]);
    const times = await race<string>(ROUNDS, {
      node: () => runHook(box, BARE_NODE),
      ...Object.fromEntries([...contenders(usual.calls, 'usual'), ...contenders(large.calls, 'large')]),
    });
    const ratio = (name: string): string => (times[name] / times.node).toFixed(2);
    return Object.keys(usual.calls).map((name) => ({
      name,
      value: `${ratio(`usual ${name}`)} x node; ${ratio(`large ${name}`)} at ten times the size`,
      goal: /^an? (?:read|edit)/.test(name) ? 'at most 1.2 x node' : undefined,
    }));
  } finally {
    await box.remove();
  }
}
