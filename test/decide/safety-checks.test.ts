import { symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { callOf } from '../../src/agents/claude/tools.ts';
import { UNKNOWN } from '../../src/core/effect.ts';
import { decide, worldOf } from '../../src/decide/decide.ts';
import { judge } from '../../src/decide/judge.ts';
import { isUndoable } from '../../src/decide/losses.ts';
import { matchPush } from '../../src/decide/match/push.ts';
import { effectsOf } from '../../src/effects/effects-of.ts';
import { loadLayers } from '../../src/policy/load.ts';
import { projectOf } from '../../src/policy/project.ts';
import { repository, scripts } from '../bodies/repository.ts';
import { judged, policyOf, ROOT, rules } from '../support/judging.ts';
import { SECRETS } from '../support/made-up-secrets.ts';
import { sandbox } from '../support/test-sandbox.ts';

const ALLOWLIST = 'defaults: { unmatched: deny }\n';
const RECOMMENDED = 'extends: afk:recommended\n';
const shell = (command) => callOf({ tool: 'Bash', input: { command } });
const named = ({ findings }) => findings.flatMap((finding) => finding.rules.map(({ id }) => id));

describe('an allow holds only where it is sure', () => {
  const ship = 'command: ship *, flags: [--dry-run]';
  const kubectl = 'command: kubectl *, when: { kube_context: "!prod" }';
  const offMain = 'command: ship, when: { branch: "!main" }';
  const hosts = (list) => ['mcp__ops__run', { hosts: list }];
  const page = (query) => ['WebFetch', { url: `https://example.com/?${query}` }];

  test.each([
    ['command: AWS_PROFILE=dev aws *', ['AWS_PROFILE=dev aws s3 ls'], ['AWS_PROFILE=$P aws s3 ls']],
    ['command: "*sh*p *"', ['ship'], ['./x/ship']],
    ['regex: "^ship$"', ['ship'], ['./x/ship']],
    [ship, ['ship --dry-run'], ['ship --dry-run --no-dry-run']],
    ['command: git * status *', ['git -C . status'], ['git -C status push']],
    [kubectl, ['kubectl get pods', { kubeContext: 'dev' }], ['kubectl get pods', { kubeContext: '' }]],
    [offMain, ['ship', { branch: 'fix' }], ['ship', { branch: '' }]],
    ['tool: mcp__ops__run, input: { hosts: dev }', [hosts(['dev'])], [hosts([])]],
    ['domain: example.com, read_only: true', [page('q=1')], [page(`q=${SECRETS.GITHUB}`)]],
    ['read: ~/.kube/config', ['cat ~/.kube/config'], ['cat $DIR/.kube/config']],
  ])('%s', (matcher, sure, unsure) => {
    const policy = rules(`id: it, action: allow, ${matcher}`);
    expect(named(judged(policy, ...sure))).toContain('it');
    expect(named(judged(policy, ...unsure))).not.toContain('it');
  });

  test('a push that names no branch is on no list of branches', () => {
    expect(matchPush(['*'], { branches: [], defaults: [], plain: true, dryRun: false }, 'narrow')).toBe('no');
  });

  test('an exception holds for the name of a link too', () => {
    const box = sandbox({ 'src/a.ts': '' });
    symlinkSync(box.path('src'), box.path('frozen'), 'junction');
    const text = rules('id: it, action: allow, write: ./**, except: { write: ./frozen/** }');
    const policy = policyOf(text, { root: box.project, home: box.home, platform: process.platform });
    const verdictAt = (path) => judged(policy, ['Write', { file_path: box.path(path) }]).verdict;
    expect(['src/a.ts', 'frozen/a.ts'].map(verdictAt)).toEqual(['allow', 'ask-remote']);
  });
});

const MANY = Array.from({ length: 40 }, (_, index) => `action: deny, command: ship other${index}`);
const deny = (matcher) => `id: it, action: deny, ${matcher}`;
const OTHER_OVERRIDE = 'action: allow, command: git push *, overrides: files.outside';
const UNSURE_OVERRIDE = 'action: ask, command: git push origin fix, overrides: git.push';

test.each([
  [
    'a pattern that is sure beats one that may match',
    rules(deny('command: ["sh* prod", "ship *"]')),
    'ship $X',
    'deny',
    'it',
  ],
  ['an expression sees through a path', rules(deny('regex: "^ship "')), './bin/ship it', 'deny', 'it'],
  ['no branch is not main', rules(deny('command: ship, when: { branch: "!main" }')), 'ship', 'deny', 'it'],
  [
    'an unknown host may be the denied one',
    rules(deny('domain: evil.example'), 'action: allow, command: curl *'),
    'curl https://$H/',
    'ask-remote',
    'it',
  ],
  [
    "an option's value is found among many patterns",
    rules(deny('command: ship --env prod'), ...MANY),
    'ship --env=prod',
    'deny',
    'it',
  ],
  ['a path in HOME is found among many patterns', rules(deny('command: ship ~/a'), ...MANY), 'ship ~/a', 'deny', 'it'],
  [
    'files that cannot be listed may hold anything',
    rules(deny('commit: "**", content: secret'), 'action: allow, tool: Bash'),
    'cd "$D" && git add .',
    'ask-remote',
    'it',
  ],
  [
    'an unknown path is not written unasked',
    rules('action: allow, tool: Bash'),
    'touch "$F"',
    'ask-remote',
    'afk.unknown-path',
  ],
  ['an allowlist denies an unknown path', ALLOWLIST, '> "$F"', 'deny', 'afk.unknown-path'],
  [
    'an ask that only may match is not on the allowlist',
    ALLOWLIST + rules('action: ask, command: ship prod'),
    'ship $X',
    'deny',
    undefined,
  ],
  [
    'an override lifts only the ask that it names',
    RECOMMENDED + rules(OTHER_OVERRIDE),
    'git push origin fix',
    'ask-remote',
    'git.push',
  ],
  [
    "a wrapper's allow does not cover an altered command",
    rules('action: allow, command: sudo *'),
    'sudo xargs frob',
    'ask-remote',
    undefined,
  ],
])('%s', (_, policy, command, verdict, rule) => {
  const decision = judged(policy, command, { branch: '' });
  expect(decision.verdict, decision.reason).toBe(verdict);
  expect(decision.rules).toEqual(rule ? expect.arrayContaining([rule]) : []);
});

describe('the terms of a question', () => {
  const allowsAfter = (time, command) => `action: ask, command: ${command}, on_timeout: allow, timeout: ${time}`;
  const lax = 'defaults: { on_timeout: allow, timeout: 1m }\n';

  test.each([
    [rules('action: ask, write: "**/*.sql", approvers: [5]'), '> "$D/a.sql"', { approvers: [5] }],
    [
      rules('action: ask, command: ship *', 'action: ask, command: ship prod, approvers: [5]'),
      'ship $X',
      { approvers: [5] },
    ],
    [rules('action: ask, command: ship'), 'ship; frob', { atDesk: true }],
    [rules(allowsAfter('1m', 'a'), allowsAfter('9m', 'b')), 'a; b', { timeout: { milliseconds: 540_000 } }],
    [lax + rules('action: deny, command: ship prod'), 'ship $X', { timeout: { action: 'deny' } }],
    [
      RECOMMENDED + rules(`${UNSURE_OVERRIDE}, on_timeout: allow`),
      'git push origin fi$X',
      { timeout: { action: expect.not.stringMatching('allow') } },
    ],
  ])('%j: %s', (policy, command, question) => expect(judged(policy, command).question).toMatchObject(question));

  test('while a policy is broken, no timeout and no session rule allows', () => {
    const broken = { ...policyOf(rules(allowsAfter('1m', 'ship'))), problems: ['it does not parse'] };
    const [{ rule, matchers }] = policyOf(rules('action: allow, command: frob')).index.get('run frob');
    expect(decide(broken, shell('ship')).question.timeout.action).toBe('deny');
    expect(decide(broken, shell('frob'), { sessionRules: [{ ...rule, matchers }] }).rules).toEqual([
      'afk.broken-policy',
    ]);
  });
});

test('a session that accepts edits has not accepted a redirect or a delete', () => {
  const removal = {
    tool: 'patch',
    input: {},
    details: {},
    action: { kind: 'change', changes: [{ kind: 'delete', path: 'a' }] },
  };
  const calls = [callOf({ tool: 'Write', input: { file_path: 'a', content: '' } }), shell('> a'), removal];
  const verdicts = calls.map((call) => decide(policyOf(''), call, { permissionMode: 'acceptEdits' }).verdict);
  expect(verdicts).toEqual(['pass', 'ask-remote', 'ask-remote']);
});

describe('effects that take a disk to come about', () => {
  function verdictOn(text, call, change) {
    const policy = policyOf(text);
    const effectsIn = (each) => effectsOf(each, worldOf(policy, {}), policy.programs);
    return judge(policy, change(effectsIn(call), effectsIn), { permissionMode: 'default', sessionRules: [], now: 0 })
      .verdict;
  }
  const withFile = (fields) => (effects) => effects.map((each) => ('path' in each ? { ...each, ...fields } : each));

  test("a skill's allow does not cover its commands", () => {
    const skill = callOf({ tool: 'Skill', input: { skill: 'tidy' } });
    const withCommand = ([tool], effectsIn) => [tool, ...effectsIn(shell('frob')).slice(1)];
    expect(verdictOn(rules('action: allow, tool: Skill'), skill, withCommand)).toBe('ask-remote');
  });

  test('an allow on one file in a folder does not cover deleting the folder', () => {
    const removal = {
      tool: 'patch',
      input: {},
      details: {},
      action: { kind: 'change', changes: [{ kind: 'delete', path: 'old' }] },
    };
    const holding = withFile({ recursive: true, holds: [`${ROOT}/old/a.log`, `${ROOT}/old/b.ts`] });
    expect(verdictOn(rules('action: allow, write: "**/*.log"'), removal, holding)).toBe('ask-remote');
  });

  test('an allow on content does not cover text that was not read', () => {
    const write = callOf({ tool: 'Write', input: { file_path: 'a', content: UNKNOWN } });
    const unread = withFile({ content: { matches: [], unread: 'it is too long' } });
    expect(verdictOn(rules('action: allow, write: "**", content: generated'), write, unread)).toBe('ask-remote');
  });

  test("a preset's deny that may match cannot be overridden", () => {
    const lifting = rules('action: allow, commit: "**", overrides: [secrets.swept-in, secrets.committed]');
    const unread = withFile({ kind: 'commit', recursive: true, content: { matches: [], unread: 'it is too long' } });
    const write = callOf({ tool: 'Write', input: { file_path: 'a', content: '' } });
    expect(verdictOn(RECOMMENDED + lifting, write, unread)).toBe('ask-remote');
  });

  test('a loss that is only partly known cannot be undone', () => {
    expect(isUndoable({ loses: { files: ['a'], keeps: ['a'], isPartial: true } })).toBe(false);
  });
});

describe('across layers', () => {
  const [USER, MANAGED, PROJECT] = ['~/.afk/afk.policy.yaml', '~/managed/afk.policy.yaml', 'afk.policy.yaml'];
  function decided(files, call, { trusted = true, ...context } = {}) {
    const box = sandbox(files);
    const options = { managedDir: box.path('~/managed'), isTrusted: () => trusted };
    const policy = loadLayers(projectOf({ home: box.home, startDir: box.project }), options);
    return judged(policy, call, context);
  }
  const elsewhere = { workingFolders: { added: () => ['/srv/lib'] } };

  test('every allowlist has to accept an allow', () => {
    const files = {
      [MANAGED]: ALLOWLIST,
      [USER]: ALLOWLIST + rules('action: allow, command: ship', 'action: allow, read: a'),
    };
    expect(decided(files, 'ship').verdict).toBe('deny');
    expect(decided(files, ['Read', { file_path: 'a' }]).verdict).toBe('pass');
  });

  test('an override that the allowlist does not accept lifts nothing', () => {
    const files = {
      [MANAGED]: ALLOWLIST,
      [USER]: RECOMMENDED + rules('action: allow, read: .env, overrides: secrets.env-files'),
    };
    expect(decided(files, ['Read', { file_path: '.env' }]).rules).toEqual(['secrets.env-files']);
  });

  test('an override that waits for trust lifts nothing', () => {
    const files = {
      [USER]: `${RECOMMENDED}defaults: { unmatched: pass }`,
      [PROJECT]: rules('action: allow, command: git push *, overrides: git.push'),
    };
    expect(decided(files, 'git push origin fix', { trusted: false }).rules).toEqual(['git.push']);
  });

  test('under an allowlist, an edit is not left to the session', () => {
    const files = { [PROJECT]: ALLOWLIST + rules('action: allow, write: ./**') };
    const context = { trusted: false, permissionMode: 'acceptEdits' };
    expect(decided(files, ['Write', { file_path: 'a' }], context).verdict).toBe('ask-remote');
  });

  test('a working folder stays outside if the managed layer says so', () => {
    expect(decided({ [MANAGED]: RECOMMENDED }, 'touch /srv/lib/a', elsewhere).rules).toEqual(['files.outside']);
  });

  test("a project's own allow is not stretched over a working folder", () => {
    const files = { [PROJECT]: RECOMMENDED + rules('id: it, action: allow, write: ./a') };
    expect(named(decided(files, 'touch /srv/lib/a', elsewhere))).not.toContain('it');
  });
});

describe('in a committed task', () => {
  const { judge: judgeIn } = repository(
    {
      'package.json': scripts({
        'test:denied': 'frob denied',
        'test:asked': 'frob asked',
        'test:written': 'touch "$D/a.sql"',
        'test:guarded': 'touch "$D/.claude/settings.json"',
        'test:outside': 'touch ~/notes.txt',
        'test:glob': 'rm -rf lib/**/*.none',
        'test:drops': 'rake db:drop',
        'test:posts': 'curl -X POST -d a=1 https://example.com',
        'test:listens': 'ngrok http 8080',
        'sync:known': 'tsc',
        'sync:writes': 'echo > ~/.cache/a',
        'sync:task': 'make missing',
        'sync:code': 'go run .',
      }),
    },
    {},
    rules(
      'id: no, action: deny, command: frob denied',
      'id: ask, action: ask, command: frob asked',
      'id: sql, action: ask, write: "**/*.sql"',
    ),
  );

  test.each([
    ['test:denied', 'no'],
    ['test:asked', 'ask'],
    ['test:written', 'sql'],
    ['test:guarded', 'guard.'],
    ['test:outside', 'files.outside'],
    ['test:glob', 'files.delete-tree'],
    ['test:drops', 'tasks.'],
    ['test:posts', 'network.'],
    ['test:listens', 'network.'],
    ['sync:known production', 'tasks.'],
    ['sync:writes', 'tasks.'],
    ['sync:task', 'tasks.'],
    ['sync:code', 'tasks.'],
  ])('`npm run %s` is stopped by %s', (task, rule) => {
    const { verdict, rules: ids, reason } = judgeIn(`npm run ${task}`);
    expect(verdict, reason).toBe(rule === 'no' ? 'deny' : 'ask-remote');
    expect(
      ids.filter((id) => id.startsWith(rule)),
      reason,
    ).not.toEqual([]);
  });
});

describe('new code that afk could only search', () => {
  const { judge: judgeIn } = repository({}, { 'scripts/report.py': 'import app\napp.report()\n' });

  test("is left to auto mode's classifier", () => {
    const verdictIn = (permissionMode) => judgeIn('python scripts/report.py', { permissionMode }).verdict;
    expect(['default', 'auto'].map(verdictIn)).toEqual(['allow', 'pass']);
  });
});
