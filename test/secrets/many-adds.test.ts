import { generateKeyPairSync } from 'node:crypto';
import { expect, test } from 'vitest';
import { judged, policyOf } from '../support/judging.ts';
import { sandbox } from '../support/test-sandbox.ts';

const { privateKey } = generateKeyPairSync('ed25519');
const NOTES = Array.from({ length: 2000 }, (_, n) => `notes/${n}.txt`);

test.each([
  ['notes/0.txt', 'allow', 'git.local'],
  ['./keys/deploy', 'ask-remote', 'secrets.committed'],
  ['keys/', 'deny', 'secrets.swept-in'],
])('`git add %s` after thousands of others', (last, verdict, rule) => {
  const box = sandbox(Object.fromEntries(NOTES.map((path) => [path, 'a note'])));
  box.write('keys/deploy', privateKey.export({ type: 'pkcs8', format: 'pem' }));
  const policy = policyOf('extends: afk:recommended', { root: box.project, home: box.home });
  const command = [...NOTES, last].map((path) => `git add ${path}`).join(' && ');
  expect(judged(policy, command)).toMatchObject({ verdict, rules: expect.arrayContaining([rule]) });
});
