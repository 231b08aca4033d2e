import { execFileSync, spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { programFor } from '../../src/cli/main.ts';
import { sandbox } from '../support/test-sandbox.ts';

const isMissing = (shell) => process.platform === 'win32' || spawnSync(shell, ['--version']).status !== 0;
const allCommands = (command) => [command, ...command.commands.flatMap(allCommands)];
const pathOf = (command) => (command.parent ? `${pathOf(command.parent)} ${command.name()}` : 'afk');

test('every help has an example', async () => {
  const without = allCommands(await programFor(['--help'])).filter((command) => {
    let help = '';
    command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
    return !/Examples?:\n {2}\S/.test(help);
  });
  expect(without.map(pathOf)).toEqual([]);
});

test('an unknown command exits 2 with a suggestion', async () => {
  expect(await sandbox().afk(['stauts'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Did you mean status?'),
  });
});

test('colour is for terminals, or for those who force it', async () => {
  const box = sandbox();
  const dryRun = async (env) => (await box.afk(['policy', 'test', '--command', 'ls'], { env })).stdout;
  expect(await dryRun({})).not.toContain('\u001b[');
  expect(await dryRun({ FORCE_COLOR: '1' })).toContain('\u001b[32mallow');
});

test('a code cache that is cut short is not run', async () => {
  const box = sandbox();
  const before = await box.afk(['policy', 'test', '--command', 'ls']);
  const caches = readdirSync(box.path('~/.afk/cache/code')).map((name) => box.path(`~/.afk/cache/code/${name}`));
  for (const cache of caches) writeFileSync(cache, readFileSync(cache).subarray(0, 9000));
  expect(caches).not.toEqual([]);
  expect(await box.afk(['policy', 'test', '--command', 'ls'])).toEqual(before);
});

const COMPLETIONS = [
  ['afk pol', 'policy'],
  ['afk policy te', 'test'],
  ['afk policy test --cov', '--coverage'],
  ['afk policy test --format g', 'github'],
];

test.skipIf(isMissing('bash'))('bash completes commands, options and values', async () => {
  const { stdout: script } = await sandbox().afk(['completion', 'bash']);
  for (const [typed, word] of COMPLETIONS) {
    const input = `${script}\nCOMP_WORDS=(${typed}); COMP_CWORD=${typed.split(' ').length - 1}; _afk; echo "\${COMPREPLY[*]}"`;
    expect(execFileSync('bash', ['--norc'], { input, encoding: 'utf8' })).toBe(`${word}\n`);
  }
});

test.skipIf(isMissing('zsh'))('zsh is offered the same words', async () => {
  const { stdout: script } = await sandbox().afk(['completion', 'zsh']);
  for (const [typed, word] of COMPLETIONS) {
    const input = `compdef() {}; compadd() { print -l -- $@ }\n${script}\nwords=(${typed}); CURRENT=$#words; PREFIX=$words[-1]; _afk`;
    expect(execFileSync('zsh', ['-f'], { input, encoding: 'utf8' }).split('\n')).toContain(word);
  }
});
