import { expect, test } from 'vitest';
import { judged, policyOf, rules } from '../support/judging.ts';
import { sandbox } from '../support/test-sandbox.ts';

const POLICY = `extends: afk:recommended\n${rules(
  'id: own, action: allow, push: [feat/*, fix/*]',
  'id: main, action: deny, push: main',
)}`;
/** Here only the deny can raise a question. */
const LENIENT = rules('action: allow, command: [git *, gh *]', 'id: main, action: deny, push: main');
const textFor = (rule) => (rule === 'main?' ? LENIENT : POLICY);
const VERDICTS = { own: 'allow', main: 'deny', 'main?': 'ask-remote', 'git.push': 'ask-remote' };

function check({ verdict, rules, reason }, rule) {
  expect(verdict, reason).toBe(VERDICTS[rule]);
  expect(rules).toContain(rule.replace('?', ''));
}

test.each([
  ['git push', 'own'],
  ['git push -u origin HEAD', 'own'],
  ['git push origin @', 'own'],
  ['git push origin feat/a fix/b', 'own'],
  ['git push origin main:refs/heads/fix/b', 'own'],
  ['git push -u origin "$(git branch --show-current)"', 'own'],
  ['git push origin $(git rev-parse --abbrev-ref HEAD) 2>&1 | tail -3', 'own'],
  ['git checkout -b fix/b && git push -u origin HEAD', 'own'],
  ['git push origin main', 'main'],
  ['git push origin HEAD:main', 'main'],
  ['git push origin HEAD:heads/main', 'main'],
  ['git push origin +feat/a:refs/heads/main', 'main'],
  ['git push origin feat/a main', 'main'],
  ['git push origin :main', 'main'],
  ['git switch main && git push origin :old HEAD', 'main'],
  ['git push -d origin main', 'main'],
  ['git push --repo=origin -o x origin main', 'main'],
  ['git checkout main && git push', 'main'],
  ['git switch main; git push origin HEAD', 'main'],
  ['git -c alias.p=push p origin main', 'main'],
  ['git -c remote.origin.push=HEAD:main push', 'main'],
  ['for b in feat/a main; do git push origin $b; done', 'main'],
  ['sudo git push origin main', 'main'],
  ['git subtree push --prefix dist origin main', 'main'],
  ['git push origin "$BRANCH"', 'main?'],
  ['git push origin "feat/$NAME"', 'main?'],
  ['git push $ARGS', 'main?'],
  ['git push --all', 'main?'],
  ['gh pr checkout 7 && git push', 'main?'],
  ['git config push.default upstream && git push', 'main?'],
  ['git push origin chore/a', 'git.push'],
  ['git push origin feat/a chore/a', 'git.push'],
  ['git push --force', 'git.push'],
  ['git push --force-with-lease=feat/a origin feat/a', 'git.push'],
  ['git push origin +feat/a', 'git.push'],
  ['git push origin :feat/a', 'git.push'],
  ['git push --del origin feat/a', 'git.push'],
  ['git push --tags origin feat/a', 'git.push'],
  ['git push --follow-tags', 'git.push'],
  ['git push origin feat/a tag v1', 'git.push'],
  ['git push -o merge_request.auto_merge', 'git.push'],
  ['git push git@example.com:other/repo.git feat/a', 'git.push'],
])('on feat/a, `%s` is decided by %s', (command, rule) => {
  check(judged(textFor(rule), command, { branch: 'feat/a' }), rule);
});

test('a dry run updates no branch', () => {
  expect(judged(LENIENT, 'git push --dry-run origin main').verdict).toBe('allow');
  expect(judged(LENIENT, 'git push --dry-run --no-dry-run origin main').verdict).toBe('deny');
});

function repository(settings: string[]) {
  const box = sandbox();
  box.git('commit', '--quiet', '--allow-empty', '--message=Start');
  box.git('tag', 'feat/tagged');
  box.git('pack-refs', '--all');
  box.git('checkout', '--quiet', '-b', 'feat/a');
  for (const setting of settings) box.git('config', ...setting.split(' '));
  return box;
}

const TRACKS_MAIN = ['branch.feat/a.remote origin', 'branch.feat/a.merge refs/heads/main'];

test.each([
  ['git push', TRACKS_MAIN, 'own'],
  ['git push', [...TRACKS_MAIN, 'push.default upstream'], 'main'],
  ['git push origin feat/a', [...TRACKS_MAIN, '--global push.default tracking'], 'main'],
  ['git push origin HEAD', [...TRACKS_MAIN, 'push.default upstream'], 'own'],
  ['git checkout -b fix/b origin/main && git push', ['push.default upstream'], 'main?'],
  ['git push', ['push.default matching'], 'main'],
  ['git push', ['remote.origin.push HEAD:refs/heads/main'], 'main'],
  ['git push', ['remote.pushDefault fork', 'remote.fork.push HEAD:main'], 'main'],
  ['git push origin feat/a', ['remote.origin.push +refs/heads/*:refs/heads/*'], 'git.push'],
  ['git push', ['remote.origin.mirror true'], 'main'],
  ['git push --all', [], 'main'],
  ['git push --mirror origin', [], 'main'],
  ['git push origin :', [], 'main'],
  ["git push origin 'refs/heads/feat/*:refs/heads/feat/*'", [], 'own'],
  ['git push origin feat/tagged', [], 'git.push'],
])('`%s` under %j is decided by %s', (command, settings, rule) => {
  const box = repository(settings);
  check(judged(policyOf(textFor(rule), { root: box.project, home: box.home }), command), rule);
});

test('with afk:pull-requests, fixing an issue and opening a pull request asks nothing', () => {
  const box = repository([]);
  box.write('.git/refs/remotes/origin/HEAD', 'ref: refs/remotes/origin/stable\n');
  const policy = policyOf('extends: [afk:recommended, afk:pull-requests]', { root: box.project, home: box.home });
  const steps = [
    'gh issue view 7',
    'git checkout -b fix/cart',
    'git add -A && git commit -m "Fix the cart" && git push -u origin HEAD',
    `gh pr create --base stable --title "Fix the cart" --body "$(cat <<'EOF'\nCloses #7.\nEOF\n)"`,
    'gh pr comment 8 --body "The checks pass"',
  ];
  expect(steps.filter((step) => judged(policy, step).verdict !== 'allow')).toEqual([]);
  expect(judged(policy, 'git push origin HEAD:stable').rules).toEqual(['git.push']);
  expect(judged('extends: afk:recommended', 'git push origin fix/cart').rules).toEqual(['git.push']);
});
