import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { askInstalledHook } from '../support/installed-hook.ts';
import { sandbox } from '../support/test-sandbox.ts';

const scratch = mkdtempSync(join(tmpdir(), 'afk-package-'));
const clone = join(scratch, 'clone');
// Settings that `npm run` passes down would point the inner npm at this checkout.
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^npm_(config_(local_|global_)?prefix|package_|lifecycle_)/.test(name),
  ),
);
const run = (cwd, program, ...args) => execFileSync(program, args, { cwd, env, encoding: 'utf8', stdio: 'pipe' });
const tarball = () =>
  join(
    scratch,
    readdirSync(scratch).find((name) => name.endsWith('.tgz')),
  );

beforeAll(() => {
  const files = run('.', 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard').split('\0');
  for (const file of files.filter((file) => file && existsSync(file))) cpSync(file, join(clone, file));
  run(clone, 'git', 'init', '--quiet');
  run(clone, 'git', 'add', '--all');
  run(clone, 'git', '-c', 'user.name=test', '-c', 'user.email=test@example.invalid', 'commit', '--quiet', '-m', 'afk');
  run(clone, 'npm', 'pack', '--pack-destination', scratch);
});

afterAll(() => rmSync(scratch, { recursive: true, force: true }));

describe.each([
  ['npm pack', () => [tarball()]],
  ['a git URL', () => ['--install-links', `git+${pathToFileURL(clone)}`]],
])('installed from %s', (route, source) => {
  const prefix = join(scratch, route.replaceAll(' ', '-'));
  beforeAll(() => void run(scratch, 'npm', 'install', '--global', '--prefix', prefix, ...source()));

  test('afk and claude-afk do the main job', async () => {
    const box = sandbox();
    box.env.PATH = [join(prefix, 'bin'), dirname(process.execPath), '/usr/bin', '/bin'].join(delimiter);
    const installed = (name, ...args) =>
      execFileSync(join(prefix, 'bin', name), args, { cwd: box.project, env: box.env, encoding: 'utf8' });
    installed('afk', 'policy', 'init');
    installed('afk', 'policy', 'init', '--schema');
    box.write('afk.policy.local.yaml', 'rules: [{ action: deny, regex: ^frob }]');
    expect(installed('afk', 'policy', 'test')).toBe('3 passed, 0 failed\n');
    expect(box.exists('.claude/afk.policy.schema.json')).toBe(true);
    installed('afk', 'trust', '--yes');
    installed('afk', 'install', '--scope', 'user');
    const decision = async (command) => (await askInstalledHook(box, 'Bash', { command })).decision;
    expect(await Promise.all(['npm test', 'git push -f', 'frobnicate'].map(decision))).toEqual([
      'allow',
      'deny',
      'deny',
    ]);
    expect(installed('claude-afk', '--help')).toContain('--session-prefix');
  });
});

test('the package holds only what it needs', () => {
  const entries = run(scratch, 'tar', '-tzf', tarball()).trim().split('\n');
  const needed =
    /^package\/(dist\/.*\.(c?js|json|bin|txt|d\.ts)|policies\/.*\.yaml|schemas\/.*\.json|package\.json|LICENSE|README\.md|CHANGELOG\.md)$/;
  expect(entries.filter((entry) => !needed.test(entry))).toEqual([]);
});

test('another program can import it, with types', () => {
  const box = sandbox({
    'package.json': { type: 'module' },
    'typed.ts': `import { decide, loadPolicy, type Verdict } from 'afk';
      export const verdict: Verdict = decide(loadPolicy({ file: 'afk:baseline' }), { tool: 'Read', input: {} }).verdict;
      // @ts-expect-error
      export const wrong: number = verdict;`,
  });
  mkdirSync(box.path('node_modules'));
  run(box.project, 'npm', 'install', tarball());
  run(box.project, resolve('node_modules/.bin/tsc'), '--noEmit', '--strict', '--module', 'nodenext', 'typed.ts');
  cpSync('examples/embed/gate.mjs', box.path('gate.mjs'));
  const output = run(
    box.project,
    process.execPath,
    'gate.mjs',
    resolve('examples/solo/afk.policy.yaml'),
    'ls',
    'git push -f',
  );
  expect(output).toMatch(/^allow: .*\ndeny: .*Use --force-with-lease/);
});
