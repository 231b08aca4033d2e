import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { auditOf, away } from './harness.ts';
import { bash } from './scripted-model.ts';

const POLICY = `version: 1
extends: [afk:recommended]
rules:
  - { id: frozen, action: deny, write: ./frozen }
`;

test('with SHELL=zsh, commands run in zsh and are read as zsh', async () => {
  const script = ['echo $ZSH_NAME >! shell', 'echo x >! frozen', 'a=(frozen other); touch ${a[1]}'].map((line) =>
    bash(line),
  );
  const { box } = await away([...script, 'All finished.'], { policy: POLICY });
  box.env.SHELL = join(box.bin, 'zsh');
  symlinkSync(execFileSync('/bin/sh', ['-c', 'command -v zsh'], { encoding: 'utf8' }).trim(), box.env.SHELL);
  await box.print();
  expect([box.read('shell'), box.exists('frozen')]).toEqual(['zsh\n', false]);
  const denied = { verdict: 'deny', rules: [{ id: 'frozen' }] };
  expect(await auditOf(box)).toMatchObject([{ verdict: 'allow' }, denied, denied]);
});
