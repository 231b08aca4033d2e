import { mkdirSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { realFiles } from '../../src/effects/world.ts';
import { judged, policyOf } from '../support/judging.ts';
import { sandbox } from '../support/test-sandbox.ts';
import { diskOf, effects, touches } from './describe-effects.ts';

test.each([
  ['Read', { file_path: '~/a' }, ['read /home/dev/a']],
  ['Edit', { file_path: 'api/../a.ts' }, ['write /p/a.ts']],
  ['NotebookEdit', { notebook_path: '/p/n.ipynb' }, ['write /p/n.ipynb']],
  ['Grep', { pattern: 'a', path: 'api', glob: '**/.env' }, ['read -r /p/api', 'read /p/api/.env']],
  ['Glob', { pattern: '/etc/**/*.conf' }, ['read /etc']],
  ['WebFetch', { url: 'https://Docs.Example.com:443/a' }, ['fetch docs.example.com']],
  ['Monitor', { command: 'tail -f a' }, ['read /p/a']],
  ['Monitor', { ws: { url: 'wss://example.com' } }, ['fetch example.com']],
  ['Write', { file_path: 7 }, ['opaque it has no `file_path`']],
  ['mcp__db__run', { command: 'rm a' }, []],
])('%s %j', (tool, input, expected) => expect(touches([tool, input])).toEqual(expected));

test.each([
  ['touch etc/a', '/p/etc/a', '/etc/a'],
  ['touch etc/../a', '/p/a', '/a'],
  ['rm etc', '/p/etc', '/p/etc'],
  ['rm -r etc/', '/p/etc', '/etc'],
  ['ln -s /var l; touch l/a', '/p/l/a', '/var/a'],
])('links: %s', (command, path, realPath) => expect(effects(command).at(-1)).toMatchObject({ path, realPath }));

test.skipIf(process.platform === 'win32')('the real disk follows links, dangling ones too', () => {
  const box = sandbox();
  const files = realFiles('linux');
  const root = files.realPath(box.project);
  mkdirSync(`${root}/real`);
  symlinkSync('real', `${root}/link`);
  symlinkSync('link/new', `${root}/dangling`);
  symlinkSync('loop', `${root}/loop`);
  const real = ['link/a/b', 'dangling', 'loop'].map((path) => files.realPath(`${root}/${path}`));
  expect(real).toEqual(['real/a/b', 'real/new', 'loop'].map((path) => `${root}/${path}`));
  expect([files.kindOf(`${root}/link`), files.kindOf(`${root}/loop`), files.list(`${root}/no`)]).toEqual([
    'folder',
    undefined,
    [],
  ]);
});

describe.each([
  {
    platform: 'win32',
    home: '/c/Users/dev',
    root: '/e/shop',
    files: diskOf('/e/shop/src/'),
    cases: [
      [['Write', { file_path: 'E:\\Shop\\src\\a.ts' }], 'files.edit'],
      [['Write', { file_path: 'e:\\shop\\..\\hr\\a.txt' }], 'files.outside'],
      [['Read', { file_path: '\\\\?\\C:\\Users\\DEV\\.SSH\\config.old' }], 'secrets.keys'],
      [['Read', { file_path: 'E:\\shop\\.env::$DATA' }], 'secrets.env-files'],
      [['Write', { file_path: 'E:\\shop\\.git.\\config' }], 'files.git'],
      ['cat /e/shop/.ENV', 'secrets.env-files'],
      ["cd 'E:\\shop\\src' && touch a.ts", 'files.edit'],
      ['rm -rf C:/Users/dev', 'files.catastrophe'],
      ['GIT.EXE push', 'git.push'],
      ["'C:\\Program Files\\nodejs\\npm.cmd' test", 'node.scripts'],
      ['.venv/Scripts/python.exe -m pytest', 'python.tools'],
    ],
  },
  {
    platform: 'darwin',
    home: '/Users/dev',
    root: '/Users/dev/shop',
    files: diskOf('/tmp -> /private/tmp', '/etc -> /private/etc', '/private/tmp/', '/Users/dev/shop/'),
    cases: [
      ['touch /tmp/a', 'files.edit'],
      ['touch /private/tmp/a', 'files.edit'],
      ['touch /etc/a', 'files.outside'],
      ['touch /users/DEV/Shop/a', 'files.edit'],
      ['cat .Env', 'secrets.env-files'],
      ['RM -rf ~', 'files.catastrophe'],
      ['cd /users/dev/SHOP && ./scripts/test.sh', 'tasks.scripts'],
      ['/opt/homebrew/bin/git status', 'git.read'],
    ],
  },
])('on $platform', ({ cases, files, ...places }) => {
  const policy = policyOf('extends: afk:recommended', places);
  test.each(cases)('%j is decided by %s', (call, rule) => {
    expect(judged(policy, call, { files }).rules).toContain(rule);
  });
});
