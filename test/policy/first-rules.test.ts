import { expect, test } from 'vitest';
import { judged, policyOf, rules } from '../support/judging.ts';

test.each([
  ['command: "git push:*"', 'git push origin main'],
  ['command: "rm -rf:*"', 'rm -rf a'],
  ['command: "npm run db:*"', 'npm run db:drop'],
  ['command: $ git push *', 'git push'],
  ['command: "git\\u200b push *"', 'git push'],
  ['command: git push *, flags: "--force\\u2060"', 'git push -f'],
  ['command: ship *, flags: "--now,-n"', 'ship -n'],
  ['command: ship *, flags: "--now|-n"', 'ship -n'],
  ['command: ship *, flags: "--{now,later}"', 'ship --later'],
  ['command: curl *, flags: "--request={POST,PUT}"', 'curl -X PUT localhost'],
  ['command: curl *, flags: "-X POST|PUT"', 'curl -X PUT localhost'],
  ['command: ship *, flags: "--query={a,b}"', 'ship "--query={a,b}"'],
  ['command: rm *, flags: -rf', 'rm -f a -R'],
  ['command: pip install *', 'pip3 install a'],
  ['command: docker-compose down *', 'docker compose down'],
  ['command: docker rm *', 'docker container rm a'],
  ['command: make deploy', 'make build deploy ENV=live'],
  ['command: mvn deploy *', './mvnw clean deploy'],
  ['command: "kubectl delete*"', 'kubectl delete pod a'],
  ['tool: mcp__db, input: { env: "{prod,live}" }', ['mcp__db__run', { env: 'live' }]],
  ['tool: mcp__db, input: { env: prod|live }', ['mcp__db__run', { env: 'live' }]],
  ['tool: mcp__db, input: { sql: ".*DROP.*" }', ['mcp__db__run', { sql: 'drop table a' }]],
  ['write: "vault/**, keys/**"', 'touch keys/a'],
  ['write: "vault/**,keys/**"', 'touch vault/a'],
  ['write: vault/** keys/**', 'touch keys/a'],
  ['write: "{vault, keys}/**"', 'touch keys/a'],
  ['write: "\\u200bvault/**"', 'touch vault/a'],
  ['write: "cafe\\u0301/**"', 'touch caf\u00e9/a'],
  ['write: "my\\u00a0notes/**"', 'touch "my notes/a"'],
  ['domain: "a.example,b.example"', 'curl https://b.example'],
  ['tool: "WebSearch,Bash"', 'ls'],
  ['match: "Bash(git\\u200b push:*)"', 'git push'],
])('deny %s stops %s', (pattern, command) => {
  expect(judged(rules(`id: it, action: deny, ${pattern}`), command)).toMatchObject({ verdict: 'deny', rules: ['it'] });
});

test.each([
  ['command: "yarn test:*"', 'yarn test'],
  ['command: make test', 'make deploy test'],
  ['command: "ship dry*"', 'ship dry now'],
  ['tool: mcp__db, input: { sql: select* }', ['mcp__db__run', { sql: 'SELECT 1' }]],
  ['tool: mcp__db, input: { env: dev|test }', ['mcp__db__run', { env: 'dev' }]],
  ['write: "a/**, b/**"', ['Write', { file_path: 'b/c' }]],
])('allow %s is not widened by a guess', (pattern, call) => {
  expect(judged(rules(`action: allow, ${pattern}`), call).verdict).toBe('ask-remote');
});

test.each([
  ['branch: "!main"', { branch: 'topic' }, 'deny allow'],
  ['branch: "!main"', { branch: 'main' }, 'ask-remote ask-remote'],
  ['branch: "!main"', {}, 'deny ask-remote'],
  ['branch: "!{main,release/*}"', { branch: 'release/1' }, 'ask-remote ask-remote'],
  ['branch: ["!main", "!dev"]', { branch: 'dev' }, 'ask-remote ask-remote'],
  ['branch: [release/*, "!release/old"]', { branch: 'release/old' }, 'ask-remote ask-remote'],
  ['branch: [release/*, "!release/old"]', { branch: 'release/new' }, 'deny allow'],
  ['branch: [release/*, "!release/old"]', { branch: 'topic' }, 'ask-remote ask-remote'],
  ['branch: "^release/.*$"', { branch: 'release/1' }, 'deny allow'],
  ['branch: refs/heads/main', { branch: 'main' }, 'deny allow'],
  ['permission_mode: "!plan"', { permissionMode: 'auto' }, 'deny allow'],
  ['permission_mode: "!plan"', { permissionMode: 'plan' }, 'ask-remote ask-remote'],
])('when %s, in %j, a deny and an allow give %s', (when, context, expected) => {
  const verdict = (action) => judged(rules(`action: ${action}, command: a, when: { ${when} }`), 'a', context).verdict;
  expect(['deny', 'allow'].map(verdict).join(' ')).toBe(expected);
});

test('a deny on a whole program leaves its other names alone', () => {
  const policy = rules('action: deny, command: [pip *, docker-compose *]');
  expect(['pip3 list', 'docker compose ps'].map((command) => judged(policy, command).rules)).toEqual([[], []]);
});

test('a `!` outside `when` is an error', () => {
  expect(policyOf(rules('action: deny, domain: "!a.example"')).diagnostics[0].help).toContain('`except`');
});

test('global options hide no subcommand of a program that lists none', () => {
  const policy = `programs: { shipit: { global: { text: [-e] } } }\n${rules('action: allow, command: shipit status *')}`;
  const verdicts = ['shipit -e live status', 'shipit -e status deploy'].map((each) => judged(policy, each).verdict);
  expect(verdicts).toEqual(['allow', 'ask-remote']);
});
