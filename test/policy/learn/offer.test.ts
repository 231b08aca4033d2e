import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { callOf } from '../../../src/agents/claude/tools.ts';
import { offerLearning } from '../../../src/policy/learn/offer.ts';
import { judged, policyOf, ROOT, rules } from '../../support/judging.ts';

const BASE = rules('action: allow, command: [cd *, echo *, tail *]', 'action: allow, read: "**"');

function offered(call, policy = BASE) {
  const [tool, input] = typeof call === 'string' ? ['Bash', { command: call }] : call;
  return offerLearning(policyOf(policy), callOf({ tool, input }), { cwd: ROOT });
}

function matchers(call, scope, policy = BASE) {
  const yaml = offered(call, policy).rules?.[scope];
  return yaml && parse(yaml).map(({ action: _, ...rule }) => rule);
}

describe('commands', () => {
  test.each([
    ['pytest t/a.py', 'pytest t/a.py', 'pytest *'],
    ['python -m pytest t/a.py', 'pytest t/a.py', 'pytest *'],
    ['cd web && npm run build -- --watch | tail', 'npm run build -- --watch', 'npm run build *'],
    ['npm run -s build', 'npm run -s build', 'npm run -s build *'],
    ['git tag v1', 'git tag v1', 'git tag *'],
    ['git commit -m fix', 'git commit -m fix', 'git commit *'],
    ['python tools/gen.py --fast', './tools/gen.py --fast', './tools/gen.py *'],
    ['timeout 5 mytool sync now', 'mytool sync now', 'mytool sync now *'],
    ['mytool "a * b"', 'mytool "a \\* b"', 'mytool *'],
    ['mytool --token s3cr3tvalue99', undefined, undefined],
    ['mytool sync --token=s3cr3tvalue99', undefined, 'mytool sync *'],
    ['mytool sync "$(echo $X)"', undefined, 'mytool sync *'],
  ])('%s', (command, exact, pattern) => {
    expect(matchers(command, 'exact')?.[0].command).toBe(exact);
    expect(matchers(command, 'pattern')?.[0].command).toBe(pattern);
  });

  test.each([
    'rm dist/old.js',
    'cp a.txt b.txt',
    'sed -n 1p a.txt',
    'find . -name x',
    'kill 4242',
    'make lint',
    'git --version',
    'node --version',
    'npm run 2fa',
    'go run ./cmd/x',
    'curl https://example.com/a',
    'python -c "print(1)"',
  ])('%s is not widened', (command) => {
    expect(matchers(command, 'pattern')).toEqual([{ command }]);
  });

  test.each([
    ['npm test $(./deploy.sh)', 'ask-remote'],
    ['npm testing', 'ask-remote'],
    ['npm test\n./deploy.sh', 'ask-remote'],
    ['npm test > ~/x', 'ask-remote'],
    ['npm test -- --watch', 'allow'],
  ])('after learning `npm test`, %j gets %s', (command, verdict) => {
    expect(judged(`rules:\n${offered('npm test').rules.pattern}`, command).verdict).toBe(verdict);
  });
});

describe('other effects', () => {
  const write = (file_path) => ['Write', { file_path, content: 'x' }];
  test.each([
    [write('src/auth/login.ts'), { write: 'src/auth/login.ts' }, { write: 'src/auth/**' }],
    [write('README.md'), { write: 'README.md' }, { write: 'README.md' }],
    [write('app/[id]/a.ts'), { write: 'app/\\[id\\]/a.ts' }, { write: 'app/\\[id\\]/**' }],
    [write('.git/config'), { write: '.git/config' }, { write: '.git/config' }],
    [write('~/notes/a.md'), { write: '~/notes/a.md' }, { write: '~/notes/*' }],
    [write('~/a.md'), { write: '~/a.md' }, { write: '~/a.md' }],
    [write('/etc/nginx/a.conf'), { write: '/etc/nginx/a.conf' }, { write: '/etc/nginx/a.conf' }],
    ['echo x > out/log.txt', { write: 'out/log.txt' }, { write: 'out/**' }],
    [
      ['WebFetch', { url: 'https://docs.rs/a' }],
      { tool: 'WebFetch', input: { url: 'https://docs.rs/a' } },
      { domain: 'docs.rs' },
    ],
    [['mcp__db__run', { env: 'd*v' }], { tool: 'mcp__db__run', exact_input: { env: 'd*v' } }, { tool: 'mcp__db__run' }],
    [['mcp__db__purge', {}], { tool: 'mcp__db__purge', exact_input: {} }, { tool: 'mcp__db__purge' }],
    [['mcp__db__drop', { ids: [1] }], { tool: 'mcp__db__drop', exact_input: { ids: [1] } }, { tool: 'mcp__db__drop' }],
    [
      ['Skill', { skill: 'pdf', args: 'x' }],
      { tool: 'Skill', exact_input: { skill: 'pdf', args: 'x' } },
      { tool: 'Skill', input: { skill: 'pdf' } },
    ],
  ])('%j', (call, exact, pattern) => {
    expect(matchers(call, 'exact')).toEqual([exact]);
    expect(matchers(call, 'pattern')).toEqual([pattern]);
  });

  test('a secret in a field leaves only the pattern', () => {
    expect(Object.keys(offered(['mcp__db__run', { password: 'hunter22' }]).rules)).toEqual([
      'pattern',
      'session',
      'hour',
    ]);
  });
});

describe("a preset's ask", () => {
  const BASELINE = 'extends: afk:baseline';
  test.each([
    ['cd web && npm publish', [{ command: 'npm publish', overrides: 'packages.publish' }]],
    [
      'git push origin dev && mytool sync',
      [{ command: 'git push origin dev', overrides: 'git.push' }, { command: 'mytool sync *' }],
    ],
    ['echo x > ~/notes/a.md', [{ write: '~/notes/*', overrides: 'files.outside' }]],
    ['sudo mytool sync', [{ command: 'sudo mytool sync', overrides: 'system.sudo' }]],
  ])('%s', (command, expected) => {
    expect(matchers(command, 'pattern', BASELINE)).toEqual(expected);
  });

  test.each([
    ['mkdir ~/notes', 'touch ~/notes/a.md'],
    ['chmod 755 /etc', 'echo x > /etc/hosts'],
    ['tar -xf a.tar -C ~/photos', 'rm -r ~/photos'],
    ['tar -xf a.tar -C ~/photos', 'rm ~/photos/a.jpg'],
    ['rm -r ~/old', 'rm -r ~/older'],
    ['rm dist/old.js', 'rm src/a.ts'],
    ['rm dist/old.js', 'rm -r dist'],
    ["find . -name '*.orig' -delete", "find . -name '*.ts' -delete"],
  ])('a rule for `%s` does not cover `%s`', (learned, other) => {
    const policy = `${BASELINE}\nrules:\n${offered(learned, BASELINE).rules.pattern}`;
    expect([judged(policy, learned).verdict, judged(policy, other).verdict]).toEqual(['allow', 'ask-remote']);
  });

  test('is never lifted for a secret', () => {
    expect(offered('cat .env', BASELINE)).toEqual({ refused: 'it touches a secret' });
  });

  test('a prompt that only Claude Code raised can be learned', () => {
    expect(matchers(['WebSearch', { query: 'x' }], 'pattern', '')).toEqual([{ tool: 'WebSearch' }]);
  });
});

describe('refusals', () => {
  test.each([
    ['helm list', rules('id: helm, action: ask, command: helm *'), /`helm` asks every time/],
    ['echo x > afk.policy.yaml', BASE, /guard/],
    ['$CMD x', BASE, /only known at run time/],
    ['rm -rf "$DIR"', BASE, /only known at run time/],
    ['git push $FLAGS', rules('action: deny, command: git push *, flags: -f'), /only known at run time/],
    ['python <<E\nprint(1)\nE', BASE, /any code/],
    ['mytool', 'rules: [', /does not load/],
    ['mytool', 'defaults: { unmatched: deny }', /denies/],
    ['echo x', BASE, /already allows/],
    ['mytool --token s3cr3tvalue99', BASE, /secret/],
  ])('%j', (command, policy, reason) => {
    expect(offered(command, policy).refused).toMatch(reason);
  });
});

test.each([
  ['mytool sync --all', 'this command word for word', 'this command with any arguments'],
  [['Write', { file_path: 'src/a.ts' }], 'any change to this file', 'any change to anything in this folder'],
  [['WebFetch', { url: 'https://docs.rs/a' }], 'this tool with this url', 'any address on this host'],
  [['mcp__db__purge', {}], 'this tool with exactly this input', 'this tool with any input'],
])('each rule for %j says what it covers', (call, exact, pattern) => {
  expect(offered(call).covers).toEqual({ exact, pattern, session: pattern, hour: pattern });
});

test('a rule that a card could not show whole is not offered', () => {
  expect(Object.keys(offered(`mytool sync --name=${'x'.repeat(1200)}`).rules)).toEqual(['pattern', 'session', 'hour']);
});
