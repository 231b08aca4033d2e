import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { alone, lint, withNeighbours } from '../../src/analysis/lint/lint.ts';
import { presetNames } from '../../src/policy/layers/presets.ts';
import { projectOf } from '../../src/policy/project.ts';
import { HOME, policyOf, ROOT, rules } from '../support/judging.ts';
import { sandbox } from '../support/test-sandbox.ts';

const project = projectOf({ home: HOME, startDir: ROOT });
const STRICT = 'extends: afk:strict\n';

function findings(text: string) {
  const policy = policyOf(text);
  expect(policy.problems).toEqual([]);
  return lint({ policy, own: policy.files }, project);
}

test.each([
  ['command: helm list', 'command: helm *', 'helm list'],
  ['command: git push origin *', 'command: git push *', 'git push origin example'],
  ['command: git push *, flags: -f', 'command: git push *, flags: [--force]', 'git push example -f'],
  ['command: helm list *', 'command: helm *, except: { command: helm get * }', 'helm list example'],
  ['command: helm list, when: { branch: main }', 'command: helm *, when: { branch: main }', 'helm list'],
  ['command: helm list *', 'regex: ^helm', 'helm list example'],
  ['write: db/migrations/*.sql', 'write: db/**', 'Write db/migrations/example.sql'],
  ['read: config/.env', 'read: .env', 'Read config/.env'],
  ['write: src/a.ts, content: TODO', 'write: src/**, content: TODO', "echo 'TODO' > src/a.ts"],
  ['write: src/a.ts, content: TODO', 'write: src/**', "echo 'TODO' > src/a.ts"],
  ["write: src/a.ts, content: 'TODO: \\d+'", 'write: src/**, content: [secret, TODO]', "echo 'TODO: 1' > src/a.ts"],
  ['write: a.ts, content: Todo|TODO', "write: a.ts, content: '(?i)todo'", "echo 'Todo' > a.ts"],
  [
    'read: a.ts, content: x, git: ignored',
    'read: "**", content: x, git: [ignored, tracked]',
    "echo 'x' > a.ts && cat a.ts",
  ],
  ['commit: a.ts, content: x', 'commit: "**", content: x', "echo 'x' > a.ts && git add a.ts"],
  ['domain: api.github.com', 'domain: "*.github.com"', 'WebFetch https://api.github.com/'],
  ['tool: mcp__db__run, input: { env: dev }', 'tool: mcp__db__*', 'mcp__db__run {"env":"dev"}'],
])('allow %s is shadowed by ask %s', (allow, ask, witness) => {
  const found = findings(rules(`action: allow, ${allow}`, `id: wide, action: ask, ${ask}`));
  expect(found).toMatchObject([{ code: 'shadowed', witness, rule: { line: 2 }, other: { id: 'wide' } }]);
});

test.each([
  ['command: helm *', 'command: helm list'],
  ['command: helm list *', 'command: helm list'],
  ['command: helm list', 'command: helm *, except: { command: helm list }'],
  ['command: helm *', 'command: helm *, except: { command: helm list }'],
  ['command: helm list', 'command: helm *, when: { branch: main }'],
  ['command: git push *', 'command: git push *, flags: -f'],
  ['write: db/**', 'write: db/*.sql'],
  ['write: db/**', 'write: db/**, except: { write: "*.md" }'],
  ['write: db/**', 'delete: db/**'],
  ['read: db/**', 'read: db/**, recursive: false'],
  ['write: src/**', 'write: src/**, content: TODO'],
  ['write: src/**, content: TODO', 'write: src/a/**, content: TODO'],
  ['write: src/**, content: [TODO, FIXME]', 'write: src/**, content: TODO'],
  ['write: src/**, content: TODO|FIXME', 'write: src/**, content: TODO'],
  ['write: src/**, content: TODO|todo', 'write: src/**, content: TODO'],
  ["write: src/**, content: '(?i)TODO'", 'write: src/**, content: TODO'],
  ["write: src/**, content: 'TODO?'", 'write: src/**, content: TODO'],
  ['write: src/**, content: top secret', 'write: src/**, content: secret'],
  ['write: src/**, content: secret', 'write: src/**, content: secret, git: tracked'],
  ['write: src/**, content: secret', 'read: src/**, content: secret'],
  ['tool: mcp__db__run', 'tool: mcp__db__run, input: { env: prod }'],
])('allow %s still decides beside ask %s', (allow, ask) => {
  expect(findings(rules(`action: allow, ${allow}`, `action: ask, ${ask}`))).toEqual([]);
});

test.each([
  ['shadowed', rules('action: ask, command: rm -rf *', 'action: deny, command: rm *'), /always denies/],
  ['shadowed', rules('action: allow, command: [ls, helm list]', 'action: ask, command: helm *'), /^`helm list` can/],
  [
    'shadowed',
    rules('action: allow, write: test/**, content: secret', 'action: deny, write: "**", content: secret'),
    /always denies/,
  ],
  ['shadowed', STRICT + rules('action: allow, command: git push origin x'), /overrides: \[git.push\]/],
  [
    'duplicate',
    rules('id: a, action: allow, command: npm test *', 'action: allow, match: "Bash(npm test:*)"'),
    /in `a`/,
  ],
  ['runs-anything', rules('action: allow, command: bash *'), /bash/],
  ['runs-anything', rules('action: allow, command: python3 -c *'), /python/],
  ['runs-anything', rules('action: allow, match: "Bash(npx:*)"'), /npx/],
  ['runs-anything', rules('action: allow, command: "*"'), /anything/],
  ['runs-anything', rules('action: allow, regex: ".*"'), /anything/],
  ['runs-anything', rules('action: allow, tool: Bash'), /Bash/],
  ['timeout-allows', rules('action: ask, command: rm *, on_timeout: allow'), /undone/],
  ['timeout-allows', rules('action: ask, command: terraform *, on_timeout: allow'), /undone/],
  ['timeout-allows', `defaults: { on_timeout: allow }\n${rules('action: ask, command: git push *')}`, /undone/],
  ['timeout-allows', rules('action: ask, command: git *, on_timeout: allow, when: { branch: dev }'), /undone/],
  ['timeout-allows', rules('action: ask, push: dev, on_timeout: allow, when: { branch: dev }'), /undone/],
  ['timeout-allows', rules('action: ask, command: CI=1 git *, on_timeout: allow, when: { env: { CI: 1 } }'), /undone/],
  ['unknown-tool', rules('action: deny, tool: WebFech'), /`WebFetch`/],
  ['unknown-tool', rules('action: deny, tool: mcp_db_run'), /mcp__server__tool/],
  ['bad-override', rules('action: allow, command: x, overrides: git.psuh'), /`git.push`/],
  [
    'bad-override',
    rules('id: mine, action: ask, command: y', 'action: allow, command: x, overrides: mine'),
    /not a preset/,
  ],
])('%s: %s', (code, text, words) => {
  const found = findings(text);
  expect(found.map((each) => each.code)).toEqual([code]);
  expect(`${found[0].message} ${found[0].help}`).toMatch(words);
});

test.each([
  STRICT + rules('action: allow, command: git push origin x, overrides: git.push'),
  STRICT + rules('action: ask, command: git push *'),
  rules('action: allow, command: [python tools/gen.py *, npx prisma *, bash scripts/ci.sh, node --test]'),
  rules('action: ask, write: docs/**, on_timeout: allow'),
  rules('action: ask, command: npm install *, on_timeout: allow'),
  rules('action: allow, tool: [WebSearch, mcp__docs, SomeNewTool]'),
])('no finding in %s', (text) => {
  expect(findings(text)).toEqual([]);
});

test('no false alarm on the presets or the examples', () => {
  const examples = readdirSync('examples', { recursive: true, encoding: 'utf8' }).filter((file) =>
    file.endsWith('afk.policy.yaml'),
  );
  const files = [...presetNames(), ...examples.map((file) => join('examples', file))];
  expect(files.flatMap((file) => lint(alone(file, project), project))).toEqual([]);
});

test('the command sees a rule that an outer policy shadows, and exits by what it found', async () => {
  const box = sandbox({
    'afk.policy.yaml': rules('id: helm, action: ask, command: helm *'),
    'api/afk.policy.yaml': rules('action: allow, command: helm list'),
    'broken.yaml': 'rulez: []',
  });
  const [all, clean, broken] = await Promise.all(
    [[], ['afk.policy.yaml'], ['broken.yaml']].map((files) => box.afk(['policy', 'lint', ...files])),
  );
  expect(all.stdout).toMatch(/api\/afk.policy.yaml:2\n.*witness: helm list\n.*afk.policy.yaml:2 \(helm\)/);
  expect([all.code, clean.code, broken.code]).toEqual([1, 0, 2]);
});

function findingsOnDisk(files) {
  const box = sandbox(files);
  const here = projectOf({ home: box.home, startDir: box.project });
  const [first, second] = [withNeighbours, alone].map((subject) =>
    lint(subject(box.path('afk.policy.yaml'), here, { managedDir: box.path('~/managed') }), here),
  );
  expect(second).toEqual(first);
  return first;
}

test.each(
  [
    'command: git push origin feature/*',
    'command: git push *',
    'command: gh pr create *',
    'command: npm install *',
    'command: npm publish *',
    'command: docker push *',
    'command: kubectl apply *',
    'command: terraform apply *',
    'match: "Bash(git push:*)"',
    'read: .env',
    'write: ~/notes/**',
  ].flatMap((pattern) => ['', 'extends: afk:recommended\n'].map((head) => [pattern, head])),
)("allow %s, which a preset's ask beats, gets the line that mends it, after %j", (pattern, head) => {
  const found = findingsOnDisk({ 'afk.policy.yaml': head + rules(`action: allow, ${pattern}`) });
  const [, line] = /add `(overrides: .*)`/.exec(found.find(({ code }) => code === 'shadowed')?.help) ?? [];
  expect(line).toBeDefined();
  const mended = findingsOnDisk({ 'afk.policy.yaml': head + rules(`action: allow, ${pattern}, ${line}`) });
  expect(mended.filter(({ code }) => code !== 'runs-anything')).toEqual([]);
});

test('`overrides` on a preset that the managed layer extends is a finding', () => {
  const found = findingsOnDisk({
    '~/managed/afk.policy.yaml': 'extends: afk:baseline',
    'afk.policy.yaml': rules('action: allow, command: git push origin x, overrides: git.push'),
  });
  expect(found.map(({ code, help }) => [code, help.includes('managed policy')])).toEqual([
    ['shadowed', true],
    ['bad-override', true],
  ]);
});

test.each([
  ['allow', 'command: "shipit status:*"', 'command: "shipit status *"'],
  ['deny', 'command: "shipit a, shipit b"', 'command: ["shipit a", "shipit b"]'],
  ['deny', 'command: "shipit {a, b} *"', 'command: "shipit {a,b} *"'],
  ['deny', `command: '"shipit a *"'`, 'command: "shipit a *"'],
  ['deny', 'command: "^shipit a.*"', 'command: "shipit a *"'],
  ['deny', 'command: "git push .*"', 'command: "git push *"'],
  ['deny', 'command: "shipit $TARGET ..."', 'command: "shipit * *"'],
  ['deny', 'command: git push --force', 'command: "git push --force *"'],
  ['ask', 'command: rm -rf', 'command: "rm -rf *"'],
  ['deny', 'command: kubectl delete', 'command: "kubectl delete *"'],
  ['deny', 'command: "shipit [a,b] *"', 'command: "shipit {a,b} *"'],
  ['deny', 'command: "*DROP TABLE*"', 'regex: "DROP TABLE"'],
  ['deny', 'command: "*--force*"', 'regex: "--force"'],
  ['deny', 'command: npx prisma migrate *', 'command: "prisma migrate *"'],
  ['ask', 'command: python manage.py flush *', 'command: "manage.py flush *"'],
  ['deny', "regex: 'curl .*\\|\\s*(ba)?sh'", 'command: "eval shell"'],
  ['deny', "regex: '>\\s*/etc'", 'write: "/etc"'],
  ['deny', 'write: "*.(pem|key)"', 'write: "*.{pem,key}"'],
  ['deny', 'write: db/**.sql', 'write: "db/**/*.sql"'],
  ['deny', 'regex: /^shipit/', 'regex: "^shipit"'],
  ['allow', 'write: "a/**, b/**"', 'write: ["a/**", "b/**"]'],
  ['deny', 'write: "vault, keys"', 'write: ["vault", "keys"]'],
  ['deny', 'write: /migrations/**', 'write: "./migrations/**"'],
])('%s %s misses what it is for', (action, pattern, line) => {
  const found = findingsOnDisk({ 'afk.policy.yaml': rules(`action: ${action}, ${pattern}`), 'migrations/a': '' });
  expect(found).toMatchObject([{ code: 'misses', help: `write \`${line}\`` }]);
});

test.each([
  'action: allow, command: ["npm run test:*", "yarn lint:*", "go vet ./...", "gh pr view *"]',
  'action: deny, command: ["rm -rf .*", "rm -rf $HOME", "git commit -m \'a, b\'", "git add .env.*"]',
  'action: deny, command: ["npx prisma *", "python3 *", "*deploy* *"]',
  'action: deny, write: ["docs/Smith, John", "{a,b}/**"]',
])('%s is no mistake', (rule) => {
  expect(findingsOnDisk({ 'afk.policy.yaml': rules(rule) })).toEqual([]);
});
