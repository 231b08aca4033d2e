import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { COMMANDS_PAGE, withCommandTable } from '../scripts/command-docs.ts';
import { SECRETS } from './support/made-up-secrets.ts';
import { blocksOf, follow } from './support/manual.ts';
import { sandbox } from './support/test-sandbox.ts';

const manual = readdirSync('docs').flatMap((file) => (file.endsWith('.md') ? `docs/${file}` : []));
const read = (page) => readFileSync(page, 'utf8');
const firstBlock = (page, language) => blocksOf(read(page), language)[0];

test.each(['README.md', 'docs/policy.md'])('the policy in %s passes its tests', async (page) => {
  const box = sandbox({ 'afk.policy.yaml': firstBlock(page, 'yaml') });
  expect((await box.afk(['policy', 'test'])).stdout).toMatch(/^[1-9] passed, 0 failed/);
});

test("the README's dry run is real output", async () => {
  const [typed, ...output] = firstBlock('README.md', 'console').split('\n');
  const [, args, command] = /^\$ afk (.*) '(.*)'$/.exec(typed);
  const box = sandbox({ 'afk.policy.yaml': firstBlock('README.md', 'yaml'), 'api/index.ts': '' });
  expect((await box.afk([...args.split(' '), command])).stdout).toBe(output.join('\n'));
});

test.each(['docs/policy.md', 'docs/effects.md', 'docs/secrets.md'])(
  'the dry runs in %s are real output',
  async (page) => {
    const box = sandbox({
      'afk.policy.yaml': firstBlock('docs/policy.md', 'yaml'),
      'api/index.ts': '',
      'settings.ini': `DATABASE_URL=postgres://app:${SECRETS.PASSWORD}@db.acme.io/app\n`,
    });
    await box.afk(['trust', '--yes']);
    await follow(blocksOf(read(page), 'console').join(''), box);
  },
);

test('the table of commands is current (run `npm run generate`)', async () => {
  expect(read(COMMANDS_PAGE)).toBe(await withCommandTable(read(COMMANDS_PAGE)));
});

test('the README lists every page, and no link is broken', () => {
  expect(manual.filter((page) => !read('README.md').includes(`(${page})`))).toEqual([]);
  const anchorsOf = (page) =>
    [...read(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = [...manual, 'README.md', 'CONTRIBUTING.md', 'CHANGELOG.md'].flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)/g)].flatMap(([link, file, anchor]) => {
      const target = file ? join(dirname(page), file) : page;
      return existsSync(target) && (!anchor || anchorsOf(target).includes(anchor)) ? [] : `${page}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});
