import { chmodSync, renameSync, statSync, utimesSync } from 'node:fs';
import { delimiter } from 'node:path';
import fc from 'fast-check';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { keepsOf } from '../../src/decide/losses.ts';
import { ignoredByFiles } from '../../src/effects/git/ignore-patterns.ts';
import { runGit } from '../../src/effects/git/run-git.ts';
import { judged, policyOf } from '../support/judging.ts';
import { sandbox } from '../support/test-sandbox.ts';

afterEach(() => vi.unstubAllEnvs());

function repository() {
  const box = sandbox({ 'src/a.txt': 'one\n', 'src/b.dat': 'one\n', 'notes.md': 'one\n' });
  box.git('add', '.');
  box.git('commit', '--quiet', '--message=Start');
  box.write('mine.txt', 'x');
  const program = (name: string, body: string): string => {
    const path = box.write(name, `#!/bin/sh\n${body}\n`);
    chmodSync(path, 0o755);
    return path;
  };
  const replaceGit = (body: string) => {
    program('~/bin/git', body);
    vi.stubEnv('PATH', box.path('~/bin') + delimiter + process.env.PATH);
  };
  const policy = policyOf('extends: [afk:recommended]', { root: box.project, home: box.home });
  return { box, program, replaceGit, policy };
}

describe.skipIf(process.platform === 'win32')('asking git', () => {
  test("runs none of the repository's programs, and leaves the index alone", () => {
    const { box, program, policy } = repository();
    const spy = (name: string) => program(name, `echo ${name} >> '${box.path('~/ran')}'; cat`);
    box.write('.git/info/attributes', '*.txt filter=plain diff=text\n*.dat filter=long.running\n*.md diff=outer\n');
    const settings = ['core.fsmonitor', 'core.pager', 'diff.external', 'diff.text.textconv', 'diff.outer.command'];
    for (const key of [...settings, 'filter.plain.clean', 'filter.plain.smudge', 'filter.long.running.process'])
      box.git(
        'config',
        key,
        key.endsWith('process') ? program('~/process', `echo process >> '${box.path('~/ran')}'`) : spy(`~/${key}`),
      );
    spy('.git/hooks/post-index-change');
    box.write('notes.md', 'two\n');
    // Git compares the content of a file whose time has changed.
    for (const file of ['src/a.txt', 'src/b.dat']) utimesSync(box.path(file), 1, 1);
    const index = statSync(box.path('.git/index')).mtimeMs;

    const calls = ['rm -r src', 'git restore notes.md', 'git reset --hard', 'git clean -fd'];
    expect(calls.map((call) => judged(policy, call).verdict)).toEqual(['allow', 'allow', 'ask-remote', 'ask-remote']);
    expect(runGit(box.project, ['diff'])).toContain('+two');
    expect(runGit(box.project, ['log', '--patch'])).toContain('+one');
    expect(runGit(box.project, ['ls-files', '-m'])).toBe('notes.md\n');
    expect([box.exists('~/ran'), statSync(box.path('.git/index')).mtimeMs]).toEqual([false, index]);

    // The spies do work: plain git runs them.
    box.git('ls-files');
    box.git('hash-object', 'src/a.txt');
    expect(box.read('~/ran')).toMatch(/fsmonitor.*filter\.plain\.clean/s);
  });

  test.each([
    ['line endings that git converts', 'a\r\n'],
    ['a file too large to compare', 'a\n'.repeat(1_100_000)],
  ])('tells committed from edited with %s', (_, text) => {
    const { box, policy } = repository();
    box.git('config', 'core.autocrlf', 'input');
    box.git('config', 'core.safecrlf', 'false');
    box.write('src/c.txt', text);
    box.git('add', 'src');
    expect(judged(policy, 'rm -r src').rules).toContain('files.delete-tree');
    box.git('commit', '--quiet', '--message=More');
    expect(judged(policy, 'rm -r src').verdict).toBe('allow');
    box.git('update-index', '--assume-unchanged', 'src/c.txt');
    box.write('src/c.txt', `b${text}`);
    expect(keepsOf(judged(policy, 'rm -r src'))).toEqual([box.path('src/c.txt')]);
  });

  test('asks once what a loop asks again and again', () => {
    const { box, replaceGit, policy } = repository();
    replaceGit(`echo "$*" >> '${box.path('~/asked')}'; PATH='${process.env.PATH}' exec git "$@"`);
    const loop = 'for name in a b c; do git add -A; git commit -m $name; done';
    expect(judged(policy, loop).verdict).toBe('allow');
    const asked = box.read('~/asked').trim().split('\n');
    expect(asked.filter((line) => line.includes(' status '))).toHaveLength(1);
    expect(asked).toEqual([...new Set(asked)]);
  });

  test('refuses a command that could change the repository', () => {
    const { box } = repository();
    expect(runGit(box.project, ['add', 'mine.txt'])).toBeUndefined();
    expect(runGit(box.project, ['clean', '-f'])).toBe('Would remove mine.txt\n');
    expect(box.git('status', '--short')).toBe('?? mine.txt\n');
  });

  test.each([
    ['fails', 'exit 128', ['rm -r src', 'git reset --hard', 'git clean -fd src', 'git branch -D main']],
    ['hangs', 'exec sleep 60', ['rm -r src']],
  ])('a git that %s gives no allow that depends on it', (_, body, commands) => {
    const { box, replaceGit, policy } = repository();
    box.git('branch', 'twin');
    // Only git reads objects that a repository borrows.
    renameSync(box.path('.git/objects'), box.path('~/objects'));
    box.write('.git/objects/info/alternates', box.path('~/objects'));
    expect(commands.map((command) => judged(policy, command).verdict)).toEqual(commands.map(() => 'allow'));
    replaceGit(body);
    expect(commands.map((command) => judged(policy, command).verdict)).toEqual(commands.map(() => 'ask-remote'));
    expect(keepsOf(judged(policy, 'rm notes.md'))).toEqual([box.path('notes.md')]);
  });

  test('an edit that keeps the size and the time of a file still shows', () => {
    const { box, policy } = repository();
    for (const file of ['src/a.txt', 'src/b.dat']) utimesSync(box.path(file), 1, 1);
    box.git('status');
    expect(judged(policy, 'rm -r src').verdict).toBe('allow');
    box.write('src/a.txt', 'two\n');
    utimesSync(box.path('src/a.txt'), 1, 1);
    expect(keepsOf(judged(policy, 'rm -r src'))).toEqual([box.path('src/a.txt')]);
    box.git('add', 'src');
    expect(keepsOf(judged(policy, 'rm -r src'))).toEqual([box.path('src/a.txt')]);
  });

  test.each([['--index-version=4'], ['--split-index']])(
    'sees what is tracked in an ignored folder under %s',
    (option) => {
      const { box, policy } = repository();
      box.write('dist/notes.txt', 'one');
      box.git('add', 'dist');
      box.git('commit', '--quiet', '--message=More');
      box.git('update-index', option);
      box.write('.gitignore', 'dist');
      box.write('dist/notes.txt', 'two');
      expect(keepsOf(judged(policy, 'rm -r dist src'))).toEqual([box.path('dist/notes.txt')]);
    },
  );

  test('a file that is only staged in an ignored folder is no build output', () => {
    const { box, policy } = repository();
    box.write('.gitignore', 'lib');
    for (const file of ['lib/mine.js', 'src/lib/built.js']) box.write(file, 'x');
    box.git('add', '--force', 'lib');
    expect(keepsOf(judged(policy, 'rm -r lib src'))).toEqual([box.path('lib/mine.js')]);
  });

  test("follows the user's own list of ignored files", () => {
    const { box, policy } = repository();
    box.write('dist/a.js', 'x');
    box.write('.gitignore', 'other\r\n\r\n');
    expect(judged(policy, 'rm -r gone').verdict).toBe('ask-remote');
    expect(keepsOf(judged(policy, 'rm -r dist'))).toEqual([box.path('dist/a.js')]);
    box.git('config', 'core.excludesFile', box.write('~/ignored', 'dist/'));
    expect(keepsOf(judged(policy, 'rm -r dist'))).toEqual([]);
  });

  test('reads `.gitignore` files as git does', () => {
    const { box } = repository();
    const names = ['a', 'dist', 'a.log'];
    const paths = names.flatMap((top) => names.flatMap((middle) => names.map((name) => `${top}/${middle}/${name}`)));
    for (const path of paths) box.write(path, '');
    const segments = fc.array(fc.constantFrom(...names, '*', '**', '*.log', 'd?s[t]'), { minLength: 1, maxLength: 3 });
    const line = fc.tuple(fc.constantFrom('', '', '!', '/', '!/'), segments, fc.constantFrom('', '/', ' ', '\r'));
    const text = fc
      .array(line, { maxLength: 4 })
      .map((lines) => lines.map(([a, b, c]) => `${a}${b.join('/')}${c}\n`).join(''));
    const agrees = fc.property(text, text, (top, inner) => {
      box.write('.gitignore', top);
      box.write('a/.gitignore', inner);
      const byGit = runGit(box.project, ['check-ignore', ...paths])
        .split('\n')
        .filter(Boolean);
      const isIgnored = ignoredByFiles((folder) => ({ '': top, a: inner })[folder] ?? '');
      expect(paths.filter((path) => isIgnored(path))).toEqual(byGit);
    });
    fc.assert(agrees, { seed: 3, numRuns: 100 });
  });

  test("starts no git where git's own files tell", () => {
    const { box, replaceGit, policy } = repository();
    box.write('out.log', 'x');
    box.write('node_modules/a/index.js', 'x');
    box.write('.gitignore', '/dist\n');
    box.write('dist/a.js', 'x');
    replaceGit(`echo "$@" >> '${box.path('~/ran')}'`);
    for (const call of [
      'ls > out.log',
      'echo x >> notes.md; echo x > new.md',
      'rm -rf node_modules dist',
      'rm -r src notes.md mine.txt',
      'git status && git switch -c topic && git stash',
      ['Edit', { file_path: 'notes.md', old_string: 'one', new_string: 'two' }],
      ['Write', { file_path: 'new.md', content: 'x' }],
      ['Write', { file_path: 'mine.txt', content: 'y' }],
    ])
      expect(judged(policy, call).verdict).toBe('allow');
    expect(box.exists('~/ran') && box.read('~/ran')).toBe(false);
    judged(policy, 'git restore notes.md');
    expect(box.exists('~/ran')).toBe(true);
  });
});
