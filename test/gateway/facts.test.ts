import { afterAll, beforeAll, expect, test } from 'vitest';
import { shellCall } from '../../src/agents/claude/tools.ts';
import { cardOf } from '../../src/approval/card/card.ts';
import { riskOf } from '../../src/approval/card/risk.ts';
import { cardContent } from '../../src/channels/telegram/markup.ts';
import { cardLines } from '../../src/channels/terminal/card-lines.ts';
import { decide } from '../../src/decide/decide.ts';
import { factsOf } from '../../src/gateway/facts/facts.ts';
import { loadPolicy } from '../../src/index.ts';
import { judged, policyOf, rules } from '../support/judging.ts';
import { withSecrets } from '../support/made-up-secrets.ts';
import { bash } from '../support/requests.ts';
import { Sandbox } from '../support/sandbox.ts';

let box: Sandbox;
let policy;

/** `main` is two commits ahead of the remote. `shared` is as the remote has it, and `fork` has lost its commit. */
beforeAll(() => {
  box = new Sandbox({ 'afk.policy.yaml': 'extends: [afk:recommended]\n' });
  const commit = (subject) => box.git('commit', '--quiet', '--allow-empty', '--message', subject);
  box.git('add', '--all');
  commit('Start');
  box.git('remote', 'add', 'origin', withSecrets('https://ann:{{PASSWORD}}@git.shop.io/acme/shop.git'));
  box.git('update-ref', 'refs/remotes/origin/main', 'HEAD');
  box.git('branch', 'fork');
  commit('Round the total');
  box.git('branch', 'shared');
  for (const name of ['shared', 'fork']) box.git('update-ref', `refs/remotes/origin/${name}`, 'HEAD');
  commit('Add a test');
  box.write('config.js', withSecrets('// Settings\nconst key = "{{GITHUB}}";\n'));
  box.write('infra/.terraform/environment', 'live');
  box.write('~/.kube/config', 'current-context: prod-eu\n');
  box.write('~/.config/gcloud/active_config', 'work');
  box.write('~/.config/gcloud/configurations/config_work', '[core]\r\nproject = shop-live\r\n');
  policy = loadPolicy({ file: box.path('afk.policy.yaml'), dir: box.project, home: box.home });
});
afterAll(() => box.remove());

const AT = 'at `git.shop.io/acme/shop`';

test.each([
  [
    'git push origin main',
    [`Pushes 2 commits to \`main\`, the default branch, ${AT}:`, '• Add a test', '• Round the total'],
  ],
  [
    'git commit -m x && git push -f origin HEAD:shared',
    [`Pushes 1 commit, and what this call commits, to \`shared\` ${AT}:`, '• Add a test'],
  ],
  ['git push -f origin main:new', [`Pushes 1 commit to the new branch \`new\` ${AT}:`, '• Add a test']],
  [
    'git push --force origin fork',
    [
      'Overwrites 1 commit on `origin/fork`, as last fetched:',
      expect.stringMatching(/^• .+: Round the total$/),
      `Pushes 0 commits to \`fork\` ${AT}.`,
    ],
  ],
  ['git push origin --delete shared', [`Deletes \`shared\` ${AT}.`]],
  ['git commit --amend --no-edit', ['The commit that it amends has not been pushed:', '• Add a test']],
  [
    'git switch shared && git commit --amend',
    ['The commit that it amends has been pushed to `origin/fork`:', '• Round the total'],
  ],
  ['git rebase origin/main', ['Rewrites 2 commits, 1 of them already pushed:', '• Add a test', '• Round the total']],
  ['git reset --soft HEAD~2', ['Takes back 2 commits, 1 of them already pushed:', '• Add a test', '• Round the total']],
  ['git add config.js && git commit -m x', ['Commits a token in `config.js`, line 2.']],
  ['cat config.js', ['Shows a token from `config.js`, line 2.']],
  ['kubectl -n shop delete pod api-0', ['Uses the kube context `prod-eu`, namespace `shop`.']],
  ['helm --kube-context dev upgrade api .', ['Uses the kube context `dev`.']],
  ['kubectl --context "$C" apply -f a.yaml', ['afk cannot tell which kube context it uses.']],
  ['aws s3 rb s3://b', ['Uses the AWS profile `inherited`.']],
  ['AWS_PROFILE=live aws s3 rb s3://b --region eu-west-1', ['Uses the AWS profile `live`, in `eu-west-1`.']],
  ['gcloud run deploy api', ['Uses the Google Cloud project `shop-live`.']],
  ['terraform -chdir=infra apply', ['Uses the Terraform workspace `live`.', 'Uses the AWS profile `inherited`.']],
  ['npm i -D zod left-pad@1', ['Installs 2 packages: `zod left-pad@1`.']],
  ['uv add --group dev pytest', ['Installs 1 package: `pytest`.']],
  ['echo six >> requirements.txt && pip install -r requirements.txt', ['Installs 1 package: `six`.']],
  ['sudo true', []],
])('the card for %s', (command, facts) => {
  const context = { env: { AWS_PROFILE: 'inherited' } };
  const decision = decide(policy, shellCall(command), context);
  expect(decision.verdict).toBe('ask-remote');
  expect(factsOf({ policy, context, decision })).toEqual(facts);
});

test('the facts come before the command, on the phone and in the terminal, and stay text', () => {
  const request = bash('git push', { facts: ['Pushes 1 commit:', '• Fix <b>\u001b[2J'] });
  expect(cardContent(cardOf(request)).html).toMatch(/Pushes 1 commit:\n• Fix &lt;b&gt;.*\n+<pre>.*git push/);
  const lines = cardLines(request, (_, text) => text);
  expect(lines[1]).toBe('  Pushes 1 commit:');
  expect(lines.join()).not.toContain('\u001b');
});

test.each([
  ['', 'frob deploy', 'Your policy does not say whether `frob deploy` may run like this.'],
  ['', 'rm "$F"', 'afk cannot tell which files this deletes: the path is only worked out as it runs.'],
  ['', '$TOOL', 'afk cannot tell what this does: the name of the program is only known at run time.'],
  [rules('action: ask, command: frob, reason: Use x., risk: It frobs.'), 'frob', 'It frobs.'],
  [rules('action: ask, command: frob, reason: Use x.'), 'frob', 'Use x.'],
])('%j tells a person about %s', (text, command, risk) => {
  expect(judged(text, command).findings.map(riskOf)).toContain(risk);
});

test('every shipped rule that asks says what is at stake', () => {
  const asking = policyOf('extends: [afk:recommended]').rules.filter(({ label }) => label.action === 'ask-remote');
  expect(asking.length).toBeGreaterThan(50);
  expect(asking.flatMap(({ label }) => (label.risk ? [] : label.id))).toEqual([]);
});
