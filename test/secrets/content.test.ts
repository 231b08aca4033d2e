import { rmSync, truncateSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { translate } from '../../src/agents/translate/tool-table.ts';
import { decide } from '../../src/decide/decide.ts';
import { casesIn, checkCase } from '../support/cases.ts';
import { judged, policyOf, rules } from '../support/judging.ts';
import { SECRETS, withSecrets } from '../support/made-up-secrets.ts';
import { check, repository, verdictIn } from './repository.ts';

const COMMITTED = {
  '.gitignore': 'local/\n*.local.json\n',
  'src/db.js': 'const url = process.env.DATABASE_URL;\nconst password = "";\n',
  'test/fixture.js': "const key = '{{STRIPE}}';\n",
};
const UNTRACKED = {
  'settings.ini': 'PORT=3000\nDATABASE_URL=postgres://shop:{{PASSWORD}}@db.shop.io/shop\nDEBUG=1\n',
  '.hidden': 'HIDDEN={{GOOGLE}}\n',
  'local/notes.txt': 'github {{GITHUB}}\n',
  'app.local.json': '{\n  "name": "shop",\n  "aws": "{{AWS}}"\n}\n',
  'src/new.js': "const copy = '{{STRIPE}}';\n",
  'node_modules/x/index.js': 'const vendored = "{{GITHUB}}";\n',
};
const MANY = Object.fromEntries(Array.from({ length: 50 }, (_, index) => [`lib/${index}.js`, 'x\n']));
const small = repository(COMMITTED, UNTRACKED);
const grep = (input) => ['Grep', { output_mode: 'content', ...input }];

test.each(casesIn('test/secrets/incidents.jsonl'))('reported: $fault', (each) => checkCase(withSecrets(each)));

describe.each([
  ['a small folder', small],
  ['a folder that git lists', repository({ ...COMMITTED, ...MANY }, UNTRACKED)],
])('a search of %s', (_, policy) => {
  const stopped = [
    'grep -rn DATABASE_URL .',
    'grep -ri database_url',
    "grep -r 'foo\\|DATABASE' .",
    "grep -rE 'foo|postgres://' . | head -5",
    'grep -r -A1 PORT .',
    'grep -rv PORT --include=*.ini .',
    'grep -r "$WORD" .',
    'grep -r HIDDEN .',
    'command grep -r github .',
    'grep -r github local/',
    'git grep --untracked DATABASE',
    'git -c color.ui=never grep -in --untracked -e database -- "*.ini"',
    'git grep --no-index github local',
    'git grep --untracked --no-exclude-standard github',
    'rg DATABASE',
    'rg -t systemd DATABASE',
    'rg --hidden HIDDEN',
    'rg -u github',
    "rg -g '*.json' aws",
    "find . -name '*.txt' | xargs grep github",
    "find . -name '*.ini' -exec cat {} +",
    grep({ pattern: 'DATABASE' }),
    grep({ pattern: 'hidden', '-i': true }),
    grep({ pattern: 'PORT', '-C': 2 }),
  ];
  const allowed = [
    'grep -rn PORT .',
    'git grep DATABASE',
    'git grep --untracked github',
    'git grep --untracked -l DATABASE',
    'git grep --untracked DATABASE src',
    'grep -r database_url .',
    "grep -r 'foo|DATABASE' .",
    'grep -rl DATABASE_URL .',
    'grep -rc DATABASE_URL .',
    'grep -ro DATABASE_URL .',
    'grep -r DATABASE_URL . | wc -l',
    'grep -r DATABASE_URL . | cut -d= -f1',
    'grep -r DATABASE_URL src',
    'grep -r DATABASE_URL --include=*.js .',
    'grep -r DATABASE_URL --exclude=settings.ini .',
    'grep -r github .',
    'command grep -r github --exclude-dir=local .',
    'command grep -r vendored .',
    'grep -r const .',
    'rg HIDDEN',
    'rg github',
    "rg -g '*.txt' github",
    "rg -g '!*.ini' DATABASE",
    'rg -t js DATABASE',
    "find . -name '*.js' | xargs grep DATABASE",
    'grep -rl process . | xargs head -5',
    ['Grep', { pattern: 'DATABASE' }],
    grep({ pattern: 'DATABASE', glob: '*.{js,ts}' }),
    grep({ pattern: 'github' }),
  ];
  check(policy, [...stopped.map((call) => [call, 'secrets.searched']), ...allowed.map((call) => [call])]);
});

test.each([
  ['search', { pattern: 'DATABASE' }, 'deny'],
  ['search', { pattern: 'DATABASE', names_only: true }, 'allow'],
  ['shell', { command: 'grep -r github .' }, 'deny'],
])("another agent's %s prints more than Claude Code's: %j", (name, input, verdict) => {
  const tools = {
    search: { tool: 'Grep', fields: { pattern: 'pattern' } },
    shell: { tool: 'Bash', fields: { command: 'command' } },
  };
  expect(decide(small(), translate({ agent: 'other', tools }, name, input)).verdict).toBe(verdict);
});

describe('printing a file', () => {
  check(small, [
    ['cat settings.ini', 'secrets.printed'],
    ['cat < local/notes.txt', 'secrets.printed'],
    ['grep DATA *.ini', 'secrets.printed'],
    ['sed -n 2,3p settings.ini', 'secrets.printed'],
    ['jq .aws app.local.json', 'secrets.printed'],
    ['echo "$(cat local/notes.txt)"', 'secrets.printed'],
    ['cp local/notes.txt /tmp/n.txt && cat /tmp/n.txt', 'secrets.printed'],
    [['Read', { file_path: 'app.local.json' }], 'secrets.printed'],
    ['python -m json.tool app.local.json', 'secrets.printed'],
    [`node -p "require('./app.local.json')"`, 'secrets.printed'],
    ['while read line; do echo $line; done < settings.ini', 'secrets.printed'],
    ['echo "$(<settings.ini)"', 'secrets.printed'],
    ['cat settings.ini | tee /dev/stderr | wc -l', 'secrets.printed'],
    ['head -n 1 -n 5 settings.ini', 'secrets.printed'],
    ['cut -d= -f1 --complement settings.ini', 'secrets.printed'],
    [['PowerShell', { command: '[IO.File]::ReadAllText("settings.ini")' }], 'secrets.printed'],
    [['PowerShell', { command: 'findstr URL settings.ini' }], 'secrets.printed'],
    [`python -c "import json; json.load(open('app.local.json'))"`],
    ['while read line; do true; done < settings.ini; echo done'],
    ['head -1 settings.ini'],
    ['tail -n 1 settings.ini'],
    ['cat settings.ini | grep PORT'],
    ["sed 's/=.*/=***/' settings.ini"],
    ['wc -l settings.ini'],
    ['jq .name app.local.json'],
    ['jq keys app.local.json'],
    ['cat settings.ini > /dev/null'],
    ['T=$(cat local/notes.txt)'],
    ['cat test/fixture.js src/new.js'],
    ['git remote -v'],
  ]);
});

describe('writing', () => {
  const write = (file_path, content) => ['Write', { file_path, content }];
  const edit = (file_path, old_string, new_string) => ['Edit', { file_path, old_string, new_string }];
  check(small, [
    [write('src/a.js', "const key = '{{GITHUB}}';"), 'secrets.written'],
    [edit('src/db.js', '""', '"{{PASSWORD}}"'), 'secrets.written'],
    ["cat > src/a.js <<'EOF'\nconst key = '{{GITHUB}}';\nEOF", 'secrets.written'],
    ['echo {{GITHUB}} >> src/db.js', 'secrets.written'],
    ['echo {{GITHUB}} | tee a.txt', 'secrets.written'],
    ["printf 'password: %s\\n' {{PASSWORD}} > a.yaml", 'secrets.written'],
    ["sed -i 's/url/{{GITHUB}}/' src/db.js", 'secrets.written'],
    ["git apply <<'EOF'\n--- a/src/db.js\n+++ b/src/db.js\n@@ -1 +1 @@\n-a\n+{{GITHUB}}\nEOF", 'secrets.written'],
    ['{ echo a; echo {{GITHUB}}; } > a.txt', 'secrets.written'],
    ['cat local/notes.txt | tee a.txt > /dev/null', 'secrets.written'],
    ['cp local/notes.txt src/', 'secrets.written'],
    ['grep github local/notes.txt > a.txt', 'secrets.written'],
    [write('local/more.txt', '{{GITHUB}}')],
    [write('test/b.js', "const key = '{{STRIPE}}';")],
    [edit('settings.ini', 'PORT=3000', 'PORT=3001x')],
    ['echo {{GITHUB}} > /tmp/token.txt'],
    ['echo key.txt >> .gitignore && echo {{GITHUB}} > key.txt'],
    ["sed -i 's/{{GOOGLE}}/gone/' .hidden"],
    ['grep PORT settings.ini > a.txt'],
  ]);
});

describe('staging', () => {
  const edited = { 'src/db.js': "const key = '{{GITHUB}}';\n", 'a.txt': 'a\n' };
  check(
    repository(COMMITTED, {
      'conf/settings.ini': UNTRACKED['settings.ini'],
      'local/notes.txt': '{{GITHUB}}',
      'src/new.js': UNTRACKED['src/new.js'],
    }),
    [
      ...[
        'git add -A',
        'git add .',
        'git stage conf',
        "git add '*.ini'",
        'cd src && git add --all',
        'git -C src add :/',
        'git add -f local',
        'git add $FILES',
      ].map((call) => [call, 'secrets.swept-in']),
      ['echo conf > .gitignore && git add -A', 'secrets.swept-in'],
      ['cp local/notes.txt src/n.txt && git add src', 'secrets.swept-in'],
      ['cp -r local src/copy && git add src', 'secrets.swept-in'],
      ['mv conf src/ && git add src', 'secrets.swept-in'],
      ['cp -r local /tmp/afk-a && cp -r /tmp/afk-a src/b && git add src', 'secrets.swept-in'],
      ['cp -r test src/copy && git add src'],
      ['echo {{AWS}} >> src/db.js && git commit -am x', 'secrets.swept-in'],
      ['git add conf/settings.ini', 'secrets.committed'],
      ['git add -f local/notes.txt', 'secrets.committed'],
      ['git add src && git commit -m x'],
      ['cd src && git add .'],
      ['git add -u && git commit -am x'],
      ['git add -n .'],
      ["git add -A -- . ':!conf'"],
      ['echo conf/ >> .gitignore && git add -A'],
      ['git add -A && git reset conf/settings.ini && git commit -m x'],
      ['echo hello > src/b.txt && git add src'],
    ],
  );
  check(repository(COMMITTED, edited), [
    ['git commit -am x', 'secrets.swept-in'],
    ['git add -u', 'secrets.swept-in'],
    ['git commit -m x src/db.js', 'secrets.committed'],
    ['git add a.txt && git commit -m x'],
  ]);
  const stageThenClean = (box) => {
    box.git('add', 'src/db.js');
    box.write('src/db.js', 'clean\n');
  };
  check(repository(COMMITTED, edited, { prepare: stageThenClean }), [
    ['git commit -m x', 'secrets.committed'],
    ['git commit -am x'],
    ['git add src/db.js && git commit -m x'],
    ['git restore --staged src/db.js && git commit -m x'],
    ['git add a.txt && git commit -m x a.txt'],
  ]);
  check(
    repository(
      { '.gitignore': 'local/\n' },
      { 'local/a.txt': '{{GITHUB}}', 'b.txt': '{{AWS}}' },
      { prepare: (box) => rmSync(box.path('.git'), { recursive: true }) },
    ),
    [
      ['git init && git add . && git commit -m Start', 'secrets.swept-in'],
      ['git init && echo b.txt >> .gitignore && git add .'],
    ],
  );
  // Windows PowerShell writes UTF-16, which git does not read.
  const wideIgnoreFile = (box) => {
    rmSync(box.path('.git'), { recursive: true });
    writeFileSync(box.path('.gitignore'), Buffer.from('\uFEFFa.txt\r\n', 'utf16le'));
  };
  check(repository({}, { 'a.txt': '{{GITHUB}}' }, { prepare: wideIgnoreFile }), [
    ['git init && git add .', 'secrets.swept-in'],
    ['echo {{AWS}} > a.txt', 'secrets.written'],
  ]);
});

describe('written rules', () => {
  const policy = rules(
    "id: dumps, action: deny, commit: '*.sql'",
    "id: debugging, action: deny, write: 'src/**', commit: 'src/**', content: '^\\s*debugger'",
    "id: marked, action: ask, read: '**', content: CONFIDENTIAL",
    'id: private, action: deny, read: private',
  );
  const committed = { 'docs/plan.md': 'Plan\nCONFIDENTIAL: sell\n', 'private/pay.txt': 'salary 1\n', ...MANY };
  check(
    repository(committed, { 'db/dump.sql': '', 'src/a.js': 'a\r\n  debugger;\r\n', 'b.js': 'debugger\n' }, { policy }),
    [
      ['git add db', 'dumps'],
      ['git add src', 'debugging'],
      [['Write', { file_path: 'src/b.js', content: 'a\ndebugger' }], 'debugging'],
      ['cat docs/plan.md', 'marked'],
      ['grep -r sell .', 'marked'],
      ['rg salary', 'private'],
      ['git add b.js'],
      [['Edit', { file_path: 'src/a.js', old_string: 'a', new_string: 'b' }]],
      ['grep -r Plan .'],
      ['rg -l salary'],
    ],
  );

  test('an allow and an exception can go by content too', () => {
    const allow = rules("action: allow, write: '**', content: generated");
    const except = rules("action: deny, write: '**', except: { write: '**', content: generated }");
    const verdicts = (text) =>
      ['generated', 'x'].map((content) => judged(text, ['Write', { file_path: 'a', content }]).verdict);
    expect([verdicts(allow), verdicts(except)]).toEqual([
      ['allow', 'ask-remote'],
      ['ask-remote', 'deny'],
    ]);
  });

  test.each([
    ['action: deny, command: ls, content: secret', '`content` narrows'],
    ["action: deny, read: '**', git: ignored", '`git` narrows'],
    ["action: deny, read: '**', content: '(?=x)'", 'regexp'],
  ])('%s is refused', (rule, message) => expect(policyOf(rules(rule)).problems.join()).toContain(message));
});

describe('what cannot be checked', () => {
  test.each(['git add src', 'git commit -m x', 'cat src/new.js', 'grep -r github .', 'echo {{GITHUB}} > local/a'])(
    'a git that fails gives no allow to %s',
    (command) =>
      expect(verdictIn((world) => ({ ...world, git: () => undefined }), command, small())).toBe('ask-remote'),
  );

  test.each(['git add src', 'cat src/new.js', 'grep -r x src'])(
    'nor does a file that cannot be read to %s',
    (command) => {
      const unreadable = (world) => ({
        ...world,
        files: { ...world.files, read: () => undefined, readPart: () => undefined },
      });
      expect(verdictIn(unreadable, command, small())).toBe('ask-remote');
    },
  );

  test.each(['cat src/db.js', 'echo a > src/a.js', 'grep -r process src'])('%s starts no git', (command) => {
    const policy = repository(COMMITTED, {})();
    expect(verdictIn((world) => ({ ...world, git: () => expect.unreachable() }), command, policy)).toBe('allow');
  });

  const grow = (box) => {
    for (const name of ['big.csv', 'big.bin']) truncateSync(box.path(name), 65 * 1024 * 1024);
    writeFileSync(box.path('wide.txt'), Buffer.from(`\uFEFFtoken=${SECRETS.GITHUB}\r\n`, 'utf16le'));
  };
  check(repository({}, { 'big.csv': 'a,b\n'.repeat(5000), 'big.bin': '' }, { prepare: grow }), [
    ['cat big.csv', 'secrets.printed'],
    ['cat wide.txt', 'secrets.printed'],
    ['head -5 big.csv'],
    ['git add big.bin'],
  ]);
});
