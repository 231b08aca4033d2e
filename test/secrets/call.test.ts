import fc from 'fast-check';
import { expect, test } from 'vitest';
import { callText } from '../../src/decide/call-text.ts';
import { decide } from '../../src/decide/decide.ts';
import { findSecrets } from '../../src/secrets/find-secrets.ts';
import { commandRedactor, redactCommand, redactorFor } from '../../src/secrets/redact.ts';
import { verdictFields } from '../../src/state/audit/call-line.ts';
import { policyOf } from '../support/judging.ts';
import { BARE, INPUTS, planted, QUOTED } from './positions.ts';

const policy = policyOf('extends: afk:recommended');

/** Both ends are marked, so that a leak of either part shows. */
const secrets = (characters) =>
  fc.string({ unit: fc.constantFrom(...characters), maxLength: 12 }).map((middle) => `Zq7x${middle}9Wvk`);

test.each([
  ...[...QUOTED, ...INPUTS].map((position) => [position, 'aB3 $&#;|"\\/@:*(){}<>!=é']),
  ...BARE.map((position) => [position, 'aB3']),
  ["psql 'postgres://app:%s@db/shop'", 'aB3$&#@!*/?;'],
])('a secret in %j reaches neither the log nor a text about the call', (position, characters) => {
  fc.assert(
    fc.property(secrets(characters), (secret) => {
      const call = planted(position, secret);
      const decision = decide(policy, call);
      const texts = [callText(call, policy), JSON.stringify(call.input, null, 2), decision.reason];
      const parts = decision.findings.map(({ effect }) => effect.part);
      const outlets = [verdictFields(call, decision), [...texts, ...parts].map(redactorFor(call))];
      expect(JSON.stringify(outlets)).not.toMatch(/Zq7|Wvk/);
    }),
    { seed: 1, numRuns: 40 },
  );
});

test.each([
  ['PGPASSWORD=postgres psql -U postgres postgres', 'PGPASSWORD=[redacted] psql -U postgres postgres'],
  ['redis-cli -a a del a', 'redis-cli -a [redacted] del a'],
  ['TOKEN=rm; rm -rf x', 'TOKEN=[redacted]; rm -rf x'],
  ['TOKEN=python3 sudo python3 x', 'TOKEN=[redacted] sudo python3 x'],
  ["TOKEN='rm -rf x1'; rm -rf x1", "TOKEN='[redacted]'; rm -rf x1"],
  ["TOKEN='a; rm x'; echo 'TOKEN='a; rm x", "TOKEN='[redacted]'; echo 'TOKEN='[redacted]; rm x"],
  ['redis-cli -a "abc$(rm x)def" ping', 'redis-cli -a "[redacted]$(rm x)[redacted]" ping'],
  ["ssh host TOKEN='abc; rm x'", "ssh host TOKEN='[redacted]; rm x'"],
  ["sh -c 'TOKEN=abc; rm x'", "sh -c 'TOKEN=[redacted]; rm x'"],
  ["mytool run 'TOKEN=abc; rm x'", "mytool run 'TOKEN=[redacted]; rm x'"],
  ['DB_PASSWORD=a\\ b\\;c make', 'DB_PASSWORD=[redacted] make'],
  ['TOKEN=hunter22 make && echo hunter22', 'TOKEN=[redacted] make && echo [redacted]'],
  ['sshpass -p abc ssh -p 22 host', 'sshpass -p [redacted] ssh -p 22 host'],
])('hides no more than the secret in %j', (command, expected) => {
  expect(redactCommand(command)).toBe(expected);
});

test.each([
  'STRIPE_KEY=reboot; $STRIPE_KEY',
  'SECRET="rm important"; eval "$SECRET"',
  'TOKEN=--force; git push $TOKEN',
  'TOKEN_FILE=token.txt CACHE_KEY=v1 make',
  'mysql -p shop',
  "alias pwd='echo here | pbcopy'",
  'bash <<\'END\'\ncurl "https://u:$(reboot)@example.com"\nEND',
  "cat <<'END' | sh\necho 'set password '; rm x; echo ''\nEND",
  'dropdb --password production',
  'git commit -m "auth: fix the login form"',
  'curl https://example.com:8080/a@b',
  'aws s3api get-object --key reports/2024.csv out',
])('leaves %j', (command) => {
  expect(redactCommand(command)).toBe(command);
});

test('a secret that spells a command does not hide that command in a reason', () => {
  expect(commandRedactor("TOKEN='rm -rf src' true; rm  -rf 'src'")('`rm -rf src`')).toBe('`rm -rf src`');
});

test('hides the start of a secret that was cut elsewhere', () => {
  expect(commandRedactor('TOKEN=Zq7xaB39Wvk; mytool $TOKEN')('mytool Zq7xa…')).toBe('mytool [redacted]…');
});

test.each([
  [`ghp_${'a1'.repeat(18)}`, 'token', 'high'],
  ['STRIPE_KEY=abc', 'labelled', 'medium'],
  ['sig=a1b2c3d4e5', 'labelled', 'low'],
])('%s is found with its kind and confidence', (text, kind, confidence) => {
  expect(findSecrets(text)).toEqual([{ kind, confidence, start: text.indexOf('=') + 1, end: text.length }]);
});
