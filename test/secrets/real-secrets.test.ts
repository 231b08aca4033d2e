import { expect, test } from 'vitest';
import { realSecrets } from '../../src/secrets/real-secrets.ts';
import { noise, SECRETS, withSecrets } from '../support/made-up-secrets.ts';

const found = (path: string, text: string) => realSecrets(withSecrets(text), path);
const jwt = (claims: object) =>
  ['{"alg":"HS256"}', JSON.stringify(claims), noise(32)]
    .map((part) => Buffer.from(part).toString('base64url'))
    .join('.');

test.each([
  ['a.js', "const client = new Octokit({ auth: '{{GITHUB}}' });"],
  ['a.test.ts', "const key = '{{STRIPE}}';"],
  ['a.py', "# don't share\nAPI_KEY = '{{HEX_KEY}}'"],
  ['a.go', 'password := "{{PASSWORD}}"'],
  ['a.php', "'password' => '{{PASSWORD}}',"],
  ['a.rb', ":api_key => '{{HEX_KEY}}'"],
  ['main.tf', 'password         = "{{PASSWORD}}"'],
  ['a.yaml', 'db:\r\n  password: {{PASSWORD}}\r\n'],
  ['a.json', '{"ConnectionStrings":{"Db":"Server=db;User Id=sa;Password={{PASSWORD}};"}}'],
  ['settings.xml', '<password>{{PASSWORD}}</password>'],
  ['.npmrc', '//registry.example.org/:_authToken={{HEX_KEY}}'],
  ['.env', 'DB_PASSWORD=Summer2024!'],
  ['notes.md', 'psql postgres://shop:winter2024@db.shop.io/shop'],
  ['a.sh', 'curl -H "Authorization: Bearer {{HEX_KEY}}" https://api.shop.io'],
  ['a.txt', '{{PEM}}'],
  ['a.json', JSON.stringify({ private_key: SECRETS.PEM })],
  ['a.txt', '{{AWS}}'],
  ['a.txt', jwt({ role: 'service_role' })],
  ...['shpat_', 'dckr_pat_', 'gsk_', 'lin_api_', 'tskey-auth-', 'GOCSPX-', 'sk-ant-api03-'].map((prefix) => [
    'a.txt',
    prefix + noise(40),
  ]),
  ['a.txt', ['SG', noise(22), noise(43)].join('.')],
])('a secret in %s: case %#', (path, text) => {
  expect(found(path, text)).toHaveLength(1);
});

test.each([
  ['.env.example', 'API_KEY=your-api-key-here\nDB_PASSWORD=changeme\nTOKEN=\nSECRET=<secret>\nDB_PASS=postgres1'],
  ['.env', 'DATABASE_URL=postgres://t:t@localhost/shop\nPASSWORD=password123\nKEY_FILE=./key.pem\nTOKEN_TTL=3600'],
  ['README.md', `export GH_TOKEN=gh${'p'}_${'x'.repeat(36)} AK${'IA'}IOSFODNN7EXAMPLE`],
  ['README.md', 'pip install sk-learn-contrib-extensions'],
  ['compose.yaml', 'POSTGRES_PASSWORD: postgres\nurl: postgres://app:app12345@db:5432/app'],
  ['ci.yml', `token: \${{ secrets.NPM_TOKEN }}`],
  ['a.ts', 'const token = await getToken2(user); const apiKey = process.env.S3_KEY; password: form.pw1'],
  ['a.ts', "const labels = { password: 'Password', token: 'Enter the 6-digit code', secretName: 'db2-creds' };"],
  ['a.py', 'password_hash = "{{HEX_KEY}}"\ncache_key = "{{HEX_KEY}}"\nsha256 = "{{HEX_KEY}}"'],
  ['seed.sql', `password = '$2b$10$${noise(53)}'`],
  ['package-lock.json', `"js-tokens": "^4.0.0", "jsonwebtoken": "9.0.2", "integrity": "sha512-${noise(86)}=="`],
  ['README.md', '![](https://ci.shop.io/badge.svg?token={{PASSWORD}})'],
  ['site.ts', "appId: 'A',\n  apiKey: '{{HEX_KEY}}',"],
  ['app.config', 'PublicKeyToken=b77a5c561934e089'],
  ['a.test.ts', "login({ password: 'S3cr3tP@ssw0rd', token: 'tok_1a2b3c' })"],
  ['a.ts', jwt({ role: 'anon' })],
  ['a.ts', jwt({ sub: 'ann', exp: 1_500_000_000 })],
  [
    'pem.go',
    `const header = "${SECRETS.PEM.split('\n')[0]}"\nfunc parseTheKeyFromItsBlockOfTextAndCheckThatItIsWhole() {}`,
  ],
])('no secret in %s: case %#', (path, text) => {
  expect(found(path, text)).toEqual([]);
});

test('nearly every random password and key is found', () => {
  const share = (make) =>
    Array.from({ length: 500 }, (_, seed) => found('a.yaml', make(seed)).length).filter(Boolean).length / 500;
  expect(share((seed) => `token: gh${'p'}_${noise(36, seed)}`)).toBeGreaterThan(0.99);
  expect(share((seed) => `api_key: ${noise(32, seed, '0123456789abcdef')}`)).toBeGreaterThan(0.99);
  expect(share((seed) => `password: ${noise(20, seed)}`)).toBeGreaterThan(0.97);
  expect(share((seed) => `password: ${noise(12, seed)}`)).toBeGreaterThan(0.9);
});
