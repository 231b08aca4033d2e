import { describe, expect, test } from 'vitest';
import { residentEndpoint } from '../../src/daemon/resident-endpoint.ts';
import { gateway } from '../support/gateway.ts';
import { judged, policyOf, rules } from '../support/judging.ts';
import { post } from '../support/resident.ts';
import { bash, Session, TERMINAL } from '../support/session.ts';
import { sandbox } from '../support/test-sandbox.ts';

/** What the rule `it` does to a call. */
function outcome({ verdict, rules }) {
  return rules.includes('it') ? verdict : 'nothing';
}

const denying = (when, places = {}) => policyOf(rules(`id: it, action: deny, command: "*", when: ${when}`), places);

describe('when.env', () => {
  const policy = denying('{ env: { AWS_PROFILE: prod* } }');
  test.each([
    ['aws s3 ls', {}, 'nothing'],
    ['aws s3 ls', { AWS_PROFILE: 'production' }, 'deny'],
    ['aws s3 ls', { AWS_DEFAULT_PROFILE: 'prod' }, 'deny'],
    ['AWS_PROFILE=dev aws s3 ls', { AWS_PROFILE: 'prod' }, 'nothing'],
    ['aws --profile dev s3 ls', { AWS_PROFILE: 'prod' }, 'nothing'],
    ['aws s3 ls --profile=prod', { AWS_PROFILE: 'dev' }, 'deny'],
    ['aws s3 ls --prof prod', {}, 'deny'],
    ['npx cdk deploy --profile prod', {}, 'deny'],
    ['cargo build --profile prod', {}, 'nothing'],
    ['export AWS_PROFILE=prod; python seed.py', {}, 'deny'],
    ["env AWS_PROFILE=prod bash -c 'terraform plan'", {}, 'deny'],
    ['AWS_PROFILE=prod; aws s3 ls', {}, 'nothing'],
    ['AWS_PROFILE=prod; aws s3 ls', { AWS_PROFILE: 'dev' }, 'deny'],
    ['aws-vault exec prod -- terraform plan', {}, 'deny'],
    ['AWS_PROFILE=$STAGE aws s3 ls', {}, 'ask-remote'],
    ['aws s3 ls --profile "$(cat stage)"', {}, 'ask-remote'],
    ['ssh bastion aws s3 ls', {}, 'ask-remote'],
    ['dotenv -- aws s3 ls', {}, 'ask-remote'],
  ])('`%s` with %j: %s', (command, env, expected) => {
    expect(outcome(judged(policy, command, { env }))).toBe(expected);
  });

  test.each([
    ['env -u STAGE deploy', 'nothing'],
    ['env -i deploy', 'nothing'],
    ['unset STAGE; deploy', 'nothing'],
    ['deploy', 'deny'],
  ])('a variable that the line takes away: `%s`', (command, expected) => {
    const policy = rules('id: it, action: deny, command: deploy, when: { env: { STAGE: "*" } }');
    expect(outcome(judged(policy, command, { env: { STAGE: 'live' } }))).toBe(expected);
  });

  test('a sourced file counts only if it names the variable', () => {
    const box = sandbox({ 'prod.sh': 'export AWS_PROFILE=prod\n', '.venv/bin/activate': 'export VIRTUAL_ENV=x\n' });
    const here = denying('{ env: { AWS_PROFILE: prod } }', { root: box.project, home: box.home });
    expect(outcome(judged(here, 'source prod.sh && aws s3 ls'))).not.toBe('nothing');
    expect(outcome(judged(here, 'source .venv/bin/activate && pytest'))).toBe('nothing');
  });

  test('an allow does not hold on an unknown value', () => {
    const allow = rules('id: it, action: allow, command: deploy, when: { env: { TARGET: "!prod" } }');
    const outcomes = ['deploy', 'TARGET=prod deploy', 'TARGET=$X deploy'].map((each) => outcome(judged(allow, each)));
    expect(outcomes).toEqual(['allow', 'nothing', 'nothing']);
  });

  test('the resident hook knows what the session inherited, and no secret is stored', async () => {
    const { box } = await gateway('off', {
      'afk.policy.yaml': rules(
        'id: it, action: deny, command: ship, when: { env: { STAGE: live } }',
        'id: db, action: deny, command: migrate, when: { env: { DATABASE_URL: "*live*" } }',
      ),
    });
    await box.afk(['daemon', 'start']);
    const endpoint = await residentEndpoint(box.home);
    const secrets = { DATABASE_URL: 'postgres://app:tr0ub4dor@live/shop', UNRELATED: 'plain-but-private' };
    const session = new Session(box, { ...TERMINAL, STAGE: 'live', ...secrets });
    const decided = async (command) => {
      const { body } = await post(endpoint, session.payload('PreToolUse', bash(command)), { env: TERMINAL });
      return JSON.parse(body).hookSpecificOutput.permissionDecision;
    };
    expect(await decided('ship')).toBe('ask');
    await session.send('SessionStart', { source: 'startup' });
    expect([await decided('ship'), await decided('migrate')]).toEqual(['deny', 'ask']);
    await session.send('PreToolUse', bash('migrate'));
    const stored = box.read(`~/.afk/sessions/${session.id}/session.json`) + box.read('~/.afk/audit.jsonl');
    expect(stored).toContain('"STAGE":"live"');
    expect(stored).not.toMatch(/tr0ub4dor|plain-but-private/);
  });
});

describe('when.kube_context', () => {
  const config = (name) => `apiVersion: v1\nkind: Config\ncurrent-context: ${name}\n`;
  const FILES = {
    'prod.yaml': config('prod-eu'),
    'dev.yaml': config('dev'),
    'none.yaml': config('""'),
    'prod.json': '{"current-context": "prod-eu"}',
    'windows.yaml': `\uFEFF${config('"prod-eu" # live').replaceAll('\n', '\r\n')}`,
    'torn.yaml': 'current-context: [dev',
  };
  test.each([
    ['kubectl get pods', 'prod-eu', 'deny'],
    ['helm list', 'prod-eu', 'deny'],
    ['ls', 'prod-eu', 'nothing'],
    ['helm template .', 'prod-eu', 'nothing'],
    ['kubectl --context dev get pods', 'prod-eu', 'nothing'],
    ['kubectl config use-context dev && kubectl get pods', 'prod-eu', 'nothing'],
    ['kubectl config use-context dev || kubectl get pods', 'prod-eu', 'deny'],
    ['KUBECONFIG=dev.yaml:prod.yaml kubectl get pods', 'prod-eu', 'nothing'],
    ['kubectl get pods', 'dev', 'nothing'],
    ['kubectl exec api -- app --context prod', 'dev', 'nothing'],
    ['kubectl get pods --context=prod-us', 'dev', 'deny'],
    ['helm --kube-context prod-eu list', 'dev', 'deny'],
    ['HELM_KUBECONTEXT=prod helm list', 'dev', 'deny'],
    ['kubectl config use-context prod-eu && kubectl get pods', 'dev', 'deny'],
    ["(kubectx prod-eu); bash -c 'helm list'", 'dev', 'deny'],
    ['kubectl --kubeconfig prod.yaml get pods', 'dev', 'deny'],
    ['kubectl --kubeconfig=prod.json get pods', 'dev', 'deny'],
    ['kubectl --kubeconfig windows.yaml get pods', 'dev', 'deny'],
    ['export KUBECONFIG=gone.yaml:none.yaml:prod.yaml; kubectl get pods', 'dev', 'deny'],
    ['kubectl --context "$CLUSTER" get pods', 'dev', 'ask-remote'],
    ['kubectl --server https://10.0.0.1 get pods', 'dev', 'ask-remote'],
    ['kubectl --kubeconfig torn.yaml get pods', 'dev', 'ask-remote'],
    ['aws eks update-kubeconfig --name live && kubectl get pods', 'dev', 'ask-remote'],
    ['vault read kube > ~/.kube/config && kubectl get pods', 'dev', 'ask-remote'],
  ])('`%s` while %s is current: %s', (command, current, expected) => {
    const box = sandbox({ ...FILES, '~/.kube/config': config(current) });
    const policy = denying('{ kube_context: prod* }', { root: box.project, home: box.home });
    expect(outcome(judged(policy, command))).toBe(expected);
  });

  test('an inherited KUBECONFIG counts, also for a script that a rule names', () => {
    const box = sandbox(FILES);
    const text = rules('id: it, action: deny, command: ./deploy.sh *, when: { kube_context: "!dev" }');
    const policy = policyOf(text, { root: box.project, home: box.home });
    const under = (file) => outcome(judged(policy, './deploy.sh', { env: { KUBECONFIG: box.path(file) } }));
    expect([under('prod.yaml'), under('dev.yaml')]).toEqual(['deny', 'nothing']);
  });
});

test.each([
  ['{ agent: codex }', { agent: 'codex' }, 'deny'],
  ['{ agent: codex }', {}, 'nothing'],
  ['{ agent: "!Claude Code" }', { agent: 'gemini' }, 'deny'],
  ['{ subagent: true }', { subagent: 'Explore' }, 'deny'],
  ['{ subagent: true }', {}, 'nothing'],
  ['{ subagent: false }', {}, 'deny'],
  ['{ subagent: No }', {}, 'deny'],
  ['{ subagent: yes }', { subagent: 'Explore' }, 'deny'],
  ['{ subagent: false }', { subagent: 'Explore' }, 'nothing'],
  ['{ subagent: [review-*, "!review-docs"] }', { subagent: 'review-docs' }, 'nothing'],
  ['{ env: { CI: true } }', { env: { CI: '1' } }, 'deny'],
  ['{ env: { CI: true } }', { env: { CI: 'false' } }, 'nothing'],
  ['{ env: { CI: true }, subagent: true }', { subagent: 'Plan' }, 'nothing'],
  ['[{ env: { CI: true } }, { subagent: true }]', { subagent: 'Plan' }, 'deny'],
])('when: %s in %j: %s', (when, context, expected) => {
  expect(outcome(judged(denying(when), 'ship', context))).toBe(expected);
});

test.each([
  ['command: x, when: { agent: codx }', 'cannot be `codx`'],
  ['command: x, when: { env: CI }', '`env` must be a set of keys'],
  ['command: x, when: { env: { $CI: true } }', "is not a variable's name"],
  ['command: x, when: { kube_context: ^prod }', 'not read as a regular expression'],
  ['command: x, when: [{ kubecontext: a }]', 'unknown key `kubecontext`'],
  ['write: x, when: { kube_context: prod }', 'only a command has a kube context'],
  ['command: x, expires: 2030-02-30', '`expires` is not a date'],
  ['command: x, expires: 7d', '`expires` is not a date'],
  ['command: x, observe: { until: 01/02/2030 }', '`until` is not a date'],
  ['command: x, observe: { until: 2030-02-01 }, expires: 2030-01-01', 'ends before it is enforced'],
  ['command: x, approvers: [Ann]', '`approvers` must be a number'],
  ['command: x, except: { by: y }', '`by` excepts what a command does to files'],
  ['push: "!main"', 'only `when` takes a `!`'],
])('%s does not load', (body, message) => {
  expect(policyOf(rules(`action: ask, ${body}`)).problems.join()).toContain(message);
});
