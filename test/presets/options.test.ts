import { expect, test } from 'vitest';
import { hostPlatform } from '../../src/effects/paths.ts';
import { NO_FILES } from '../../src/effects/world.ts';
import { judged, policyOf, rules } from '../support/judging.ts';
import { sandbox } from '../support/test-sandbox.ts';
import { commandsIn } from './commands.ts';

const recommended = policyOf('extends: afk:recommended');
const guarded = policyOf(`extends: afk:recommended\n${rules('id: frozen, action: deny, write: ./migrations/**')}`);

test.each(commandsIn('writes'))('path rules apply to %s', (command) => {
  const at = (path) => judged(guarded, command.replace('PATH', path));
  expect(at('/tmp/x').verdict).toBe('allow');
  expect(at('migrations/x')).toMatchObject({ verdict: 'deny', rules: ['frozen'] });
  expect(at('/home/dev/other/x').rules).toContain('files.outside');
});

test.each(commandsIn('beyond'))('afk:recommended asks before %s', (command) => {
  expect(judged(recommended, command).verdict).toMatch(/^(?:ask-remote|deny)$/);
});

test.each(['git apply --check --apply a.diff', 'git add -n --no-dry-run .'])(
  'afk:baseline asks before %s',
  (command) => {
    expect(judged('extends: afk:baseline', command).verdict).toBe('ask-remote');
  },
);

test('a script that shares its name with a tool is still judged by its words', () => {
  expect(judged(recommended, './build --deploy').rules).toEqual(['tasks.release']);
});

test('a policy may describe one of the less common tools itself', () => {
  const own = `programs: { sass: { options: { write: [--to] } } }\n${rules('id: frozen, action: deny, write: a.css')}`;
  expect(judged(own, 'sass --to a.css').rules).toEqual(['frozen']);
});

test.each(['cargo clean --target-dir src', 'pytest --basetemp src'])('%s deletes the whole folder', (command) => {
  const box = sandbox({ 'src/a.rs': '' });
  const policy = policyOf('extends: afk:recommended', { root: box.project, home: box.home, platform: hostPlatform });
  expect(judged(policy, command).rules).toContain('files.delete-tree');
});

const windows = policyOf('extends: afk:recommended', { root: 'D:\\shop', home: 'C:\\Users\\dev', platform: 'win32' });

test.each([
  [String.raw`pwsh -File D:\shop\build.ps1`, 'tasks.scripts'],
  [String.raw`C:\Users\dev\miniconda3\envs\ml\python.exe train.py`, 'tasks.scripts'],
  [String.raw`python -c "open(r'D:\shop\a.txt', 'w').write('a')"`, 'files.edit'],
  [String.raw`python -c "open('D:\\other\\a.txt', 'w').write('a')"`, 'files.outside'],
  [String.raw`python -c "print(open(r'C:\Users\dev\.aws\credentials').read())"`, 'secrets.credentials'],
  [String.raw`python -c "import pandas as pd; print(pd.read_csv(r'D:\shop\.env'))"`, 'secrets.env-files'],
  [String.raw`node -e "console.log(require('fs').readFileSync('D:\\shop\\.env', 'utf8'))"`, 'secrets.env-files'],
])('on Windows, %s is decided by %s', (command, rule) => {
  expect(judged(windows, ['PowerShell', { command }], { files: NO_FILES }).rules).toContain(rule);
});
