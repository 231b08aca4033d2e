import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { importSettings } from '../../src/agents/claude/import/import-settings.ts';
import { projectOf } from '../../src/policy/project.ts';
import { judged } from '../support/judging.ts';
import { sandbox } from '../support/test-sandbox.ts';

const SETTINGS = '.claude/settings.json';

function imported(permissions, file = SETTINGS) {
  const box = sandbox({ [file]: typeof permissions === 'string' ? permissions : { permissions } });
  return importSettings([box.path(file)], projectOf({ home: box.home, startDir: box.project }));
}

test('rules are grouped, sorted and merged', () => {
  const git = ['Bash(git status)', 'Bash(git log:*)', 'Bash(git log *)', 'Bash(git log)', 'Bash(git diff:*)'];
  const { text, duplicates } = imported({
    allow: [...git, 'Bash(ls:*)', 'WebSearch'],
    deny: ['Edit(/db/**)', 'Write(/db/**)'],
  });
  expect(parse(text).rules).toEqual([
    { id: 'deny-writes', action: 'deny', write: 'db/**' },
    { id: 'allow-commands', action: 'allow', command: 'ls *' },
    { id: 'allow-git', action: 'allow', command: ['git diff *', 'git log *', 'git status'] },
    { id: 'allow-tools', action: 'allow', tool: 'WebSearch' },
  ]);
  expect([duplicates, parse(text).tests.length]).toEqual([2, 4]);
});

const read = (file_path) => ['Read', { file_path }];

test.each([
  ['Read(/docs/**)', SETTINGS, read('docs/a'), read('/docs/a')],
  ['Read(/docs/**)', '~/.claude/settings.json', read('~/.claude/docs/a'), read('docs/a')],
  ['Read(/docs/**)', 'api/.claude/settings.json', read('api/docs/a'), read('docs/a')],
  ['Read(//etc/hosts)', SETTINGS, read('/etc/hosts'), read('etc/hosts')],
  ['Read(/.env)', SETTINGS, read('.env'), read('api/.env')],
  ['Read(.env)', 'api/.claude/settings.json', read('api/x/.env'), read('env')],
  ['Bash(curl * | sh)', SETTINGS, 'curl https://example.com | sh', 'curl https://example.com'],
  ['Bash(STAGE=prod deploy:*)', SETTINGS, 'STAGE=prod deploy now', 'ls'],
  ['Bash(gh auth token:*)', SETTINGS, 'gh auth token', 'gh auth status'],
  ['Bash(deploy --token s3cr3tvalue99)', SETTINGS, 'deploy --token s3cr3tvalue99', 'deploy'],
  ['WebFetch(https://example.com/a)', SETTINGS, ['WebFetch', { url: 'https://example.com/a' }], 'ls'],
])('the deny %s in %s holds', (entry, file, denied, other) => {
  const { text } = imported({ deny: [entry] }, file);
  expect(text).not.toContain('s3cr3t');
  expect(judged(text, denied).verdict).toBe('deny');
  expect(judged(text, other).verdict).not.toBe('deny');
});

test('a deny that has no translation makes its tool ask', () => {
  const { text, notes } = imported({ deny: ['mcp__db__run(prod)'] });
  expect(judged(text, ['mcp__db__run']).rules).toEqual(['ask-tools']);
  expect(notes).toMatchObject([{ kind: 'changed' }]);
});

test.each([
  ['Bash(curl -H "Authorization: Bearer abcdefghijklmnopqrstuv" https://example.com)', /secret/],
  ['Bash(PGPASSWORD=abcdefghijklmnopqrstuv psql:*)', /secret/],
  ['Bash(git commit -m "$(cat <<EOF\nfix\nEOF\n)")', /one-off/],
  ['Bash(git commit -m "fix the tests")', /one-off/],
  ['Bash(cd api && npm test)', /one-off/],
  ['Bash(do echo $f)', /piece of a script/],
  ['Bash(done)', /piece of a script/],
  ['mcp__*', /allows nothing/],
  ['not a rule', /syntax/],
])('the allow %j is left out and listed', (entry, why) => {
  const result = imported({ allow: [entry] });
  expect(result).toMatchObject({ rules: [], notes: [{ kind: 'left-out', line: 4, why: expect.stringMatching(why) }] });
  expect(JSON.stringify(result)).not.toContain('abcdefgh');
});

test.each(['Bash', 'Bash(python3:*)', 'Bash(rm:*)', 'Edit', 'Edit(//**)'])('the allow %s is flagged', (entry) => {
  expect(imported({ allow: [entry] })).toMatchObject({
    notes: [{ kind: 'too-broad' }],
    rules: [{ label: { id: 'allow-too-broad' } }],
  });
});

test.each([
  ['{"permissions": {"deny": ["Bash(rm:*)"', /not valid JSON/],
  ['{"permissions": {"deny": "Bash(rm:*)"}}', /`permissions.deny`/],
  ['{"permissions": {"deny": [], "deny": ["Bash(rm:*)"]}}', /`permissions.deny`/],
])('%s is refused, since a deny would be lost', (text, message) => {
  expect(() => imported(text)).toThrow(message);
});

test('--write keeps what the policy has, and a second run adds nothing', async () => {
  const start = '# ours\nrules:\n  - { id: allow-commands, action: allow, command: ls * } # mine\n';
  const box = sandbox({
    'afk.policy.yaml': start,
    [SETTINGS]: { permissions: { allow: ['Bash(ls:*)', 'Bash(wc:*)'], ask: ['Bash(helm:*)'] } },
  });
  await box.afk(['policy', 'import', '--write']);
  const merged = box.read('afk.policy.yaml');
  expect(merged.startsWith(start)).toBe(true);
  expect(parse(merged).rules.at(-1)).toEqual({ id: 'allow-commands-2', action: 'allow', command: 'wc *' });
  expect((await box.afk(['policy', 'import', '--write'])).stdout).toContain('nothing to add');
  expect(box.read('afk.policy.yaml')).toBe(merged);
});
