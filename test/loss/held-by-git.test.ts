import { execFileSync } from 'node:child_process';
import { lstatSync, readFileSync, readlinkSync, rmSync, symlinkSync, utimesSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { worldOf } from '../../src/decide/decide.ts';
import { runGit } from '../../src/effects/git/run-git.ts';
import { HeldByGit } from '../../src/effects/loss/held-by-git.ts';
import { policyOf } from '../support/judging.ts';
import { sandbox } from '../support/test-sandbox.ts';

function heldBy(box, paths: string[]): HeldByGit {
  const world = worldOf(policyOf('', { root: box.project, home: box.home }), {});
  return new HeldByGit(world.checkoutOf(box.project), paths, world);
}

const ignoredByGit = (box, paths: string[]): string[] =>
  runGit(box.project, ['check-ignore', '-z', '--stdin'], paths.join('\0')).split('\0').filter(Boolean);

describe.skipIf(process.platform === 'win32')("git's own files tell what git would", () => {
  const STATES = [
    ...['clean', 'touched', 'edited', 'edited in secret', 'staged', 'staged and put back', 'untracked', 'added'],
    ...['intended', 'assumed', 'skipped', 'in conflict', 'link', 'moved link', 'now a link', 'now a file', 'emptied'],
  ];

  /** Makes a file for each state. Returns what the commit holds. */
  function build(box, files: [string, string][], version: string, isPacked: boolean): Map<string, string> {
    const inState = (...states: string[]) => files.flatMap(([path, state]) => (states.includes(state) ? path : []));
    const git = (args: string[], ...states: string[]) =>
      inState(...states).length > 0 && box.git(...args, '--', ...inState(...states));
    const put = (path: string, text: string, isLink = false) => {
      rmSync(box.path(path), { force: true });
      box.write(path, text);
      utimesSync(box.path(path), 1, 1);
      if (!isLink) return;
      rmSync(box.path(path));
      symlinkSync(text, box.path(path));
    };
    const isNew = (state: string) => ['untracked', 'added', 'intended'].includes(state);
    for (const [path, state] of files) put(path, 'one', ['link', 'moved link', 'now a file'].includes(state));
    git(['add', '--force'], ...STATES.filter((state) => !isNew(state)));
    box.git('commit', '--quiet', '--allow-empty', '--message=Start');
    if (isPacked) box.git('repack', '-dq');
    const committed = new Map(files.flatMap(([path, state]) => (isNew(state) ? [] : [[path, contentOf(box, path)]])));

    git(['update-index', '--assume-unchanged'], 'assumed');
    git(['update-index', '--skip-worktree'], 'skipped');
    for (const path of inState('edited', 'staged', 'staged and put back', 'assumed', 'skipped', 'in conflict'))
      box.write(path, 'two');
    git(['add', '--force'], 'staged', 'staged and put back', 'added');
    git(['add', '--force', '--intent-to-add'], 'intended');
    for (const path of inState('touched', 'staged and put back')) box.write(path, 'one');
    for (const path of inState('edited in secret')) put(path, 'two');
    for (const path of inState('moved link')) put(path, 'two', true);
    for (const path of inState('now a link')) put(path, 'one', true);
    for (const path of inState('now a file')) put(path, 'two');
    for (const path of inState('emptied')) put(path, '');
    const stages = inState('in conflict').flatMap((path) =>
      [1, 2, 3].map((stage) => `100644 ${'1'.repeat(40)} ${stage}\t${path}\n`),
    );
    const removals = inState('in conflict').map((path) => `0 ${'0'.repeat(40)}\t${path}\n`);
    execFileSync('git', ['update-index', version, '--index-info'], {
      cwd: box.project,
      env: box.env,
      input: [...removals, ...stages].join(''),
    });
    return committed;
  }

  function contentOf(box, path: string): string {
    const file = box.path(path);
    return lstatSync(file).isSymbolicLink() ? `-> ${readlinkSync(file)}` : readFileSync(file, 'utf8');
  }

  test('of files in any state', { timeout: 60_000 }, () => {
    const folder = fc.constantFrom('', 'src/', 'dist/', 'src/dist/', 'dist/é/');
    const file = fc.tuple(folder, fc.constantFrom('', '.log'), fc.constantFrom(...STATES));
    const agrees = fc.property(
      fc.array(file, { minLength: 1, maxLength: 120, size: 'max' }),
      fc.constantFrom('--index-version=3', '--index-version=4', '--split-index'),
      fc.boolean(),
      (given, version, isPacked) => {
        const box = sandbox({ '.gitignore': 'dist\n*.log\n', 'src/.gitignore': '!1*.log\n' });
        const files = given.map(([folder, ending, state], n) => [`${folder}${n}${ending}`, state]);
        const paths = files.map(([path]) => path);
        const committed = build(box, files, version, isPacked);
        const ignored = ignoredByGit(box, paths);
        // A call that names few paths is answered in another way.
        for (const [named, asked] of [
          [['.'], files],
          [paths.slice(0, 8), files.slice(0, 8)],
        ]) {
          const held = heldBy(box, named);
          for (const [path, state] of asked) {
            const isSame = committed.get(path) === contentOf(box, path);
            // A needless copy is no fault, but it must not be the rule.
            if (state !== 'staged and put back') expect(held.isCommitted(path), `${state}: ${path}`).toBe(isSame);
            expect(held.isIgnored(path, false), `${state}: ${path}`).toBe(ignored.includes(path));
          }
        }
      },
    );
    fc.assert(agrees, { seed: 13, numRuns: 12, endOnFailure: true });
  });

  test('of any pattern', { timeout: 60_000 }, () => {
    const box = sandbox();
    const names = ['a', 'ab', 'a1', 'B', 'é', 'a ', 'a\t', '[a', '#a', '!a', 'a\\', 'a-', ']'];
    const folders = ['', 'd/', 'd/e/', 'ad/'];
    const paths = folders.flatMap((folder) => names.map((name) => folder + name));
    for (const path of paths) box.write(path, '');
    const piece = fc.constantFrom(
      ...['a', 'a', 'b', 'B', 'd', 'D', 'e', 'é', '/', '/', '*', '*', '**', '***', '?', '??', ' ', '\\ ', '\t', '\\'],
      ...['[', ']', '[a-c]', '[!a]', '[^b]', '[]]', '[é]', '[[:digit:]]', '[![:alpha:]]', '[\\]]', '[a-]', '[c-a]'],
      ...['#', '\\#', '\\!', '\r', '[/]', '[Bb]', '[A-C]', '\\/'],
    );
    const line = fc.tuple(fc.constantFrom('', '', '!'), fc.array(piece, { minLength: 1, maxLength: 3 }));
    const text = fc
      .tuple(fc.constantFrom('', '', '*\n!*/\n', '\uFEFF'), fc.array(line, { maxLength: 4 }))
      .map(([start, lines]) => start + lines.map(([sign, pieces]) => `${sign}${pieces.join('')}\n`).join(''));
    const settings = box.read('.git/config');
    const agrees = fc.property(text, text, text, fc.boolean(), fc.boolean(), (top, inner, own, isLink, ignoresCase) => {
      box.write('.git/config', `${settings}[core]\n\tignorecase = ${ignoresCase}\n`);
      box.write('.git/info/exclude', own);
      box.write('.gitignore', top);
      rmSync(box.path('d/.gitignore'), { force: true });
      box.write(isLink ? 'list' : 'd/.gitignore', inner);
      if (isLink) symlinkSync('../list', box.path('d/.gitignore'));
      const held = heldBy(box, ['.']);
      expect(paths.filter((path) => held.isIgnored(path, false))).toEqual(ignoredByGit(box, paths));
    });
    fc.assert(agrees, { seed: 13, numRuns: 200 });
  });
});
