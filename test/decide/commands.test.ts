import { describe, expect, test } from 'vitest';
import { judged, rules } from '../support/judging.ts';

const verdict = (action, pattern, command, more = '') =>
  judged(rules(`action: ${action}, command: ${JSON.stringify(pattern)}${more}`), command).verdict;

describe('an allow', () => {
  test.each([
    ['npm test *', 'npm test'],
    ['npm test *', 'npm test -- -u src/a.ts'],
    ['npm test *', 'timeout 5 npm test'],
    ['npm test *', `"npm" 't'est`],
    ['echo *', 'echo /a/b $OUT_DIR'],
    ['git status', 'git -C api status'],
    ['git -C api status', 'git -C api status'],
    ['git {status,log} *', 'git log -3'],
    ['git push origin feature/*', 'git push origin feature/a/b'],
    ['ls -la', 'ls -a -l'],
    ['git clean -n *', 'git clean -dn'],
    ['scripts/check.sh', './scripts/../scripts/check.sh'],
    ['git commit -m "a b"', "git commit -m 'a b'"],
    ['npx cowsay *', 'npx cowsay hello'],
    ['sudo systemctl restart web', 'sudo systemctl restart web'],
    ['python3 *', 'python3 tools/report.py'],
    ['npm i', 'npm i'],
    ['cp *', 'cp a.txt b.txt'],
    ['ls *', 'ls dist 2>/dev/null'],
  ])('`%s` covers `%s`', (pattern, command) => expect(verdict('allow', pattern, command)).toBe('allow'));

  test.each([
    ['npm test', 'npm test -- -u'],
    ['npm test *', 'npm testing'],
    ['npm test *', 'npm test && ./other.sh'],
    ['npm test *', 'npm test $(./deploy.sh)'],
    ['npm test *', 'npm test\n./other.sh'],
    ['npm test *', 'npm test > out.txt'],
    ['npm test *', 'sudo npm test'],
    ['npm test *', 'ssh host npm test'],
    ['npm test *', 'PATH=/tmp npm test'],
    ['git log *', 'git -c core.pager=evil log'],
    ['git *', './git status'],
    ['git*', './git status'],
    ['node --version *', 'node evil.js --version'],
    ['xargs *', 'xargs frobnicate'],
    ['git push origin feature/*', 'git push origin feature/a main'],
    ['echo \\*', 'echo a'],
    ['*', 'eval "$X"'],
    ['rm *', 'rm -rf "$DIR"'],
  ])('`%s` does not cover `%s`', (pattern, command) => expect(verdict('allow', pattern, command)).toBe('ask-remote'));

  test('is void where an unknown word could complete its exception', () => {
    const except = ', except: { command: "git push origin *:*" }';
    expect(verdict('allow', 'git push origin feature/*', 'git push origin feature/a', except)).toBe('allow');
    expect(verdict('allow', 'git push origin feature/*', 'git push origin feature/$X', except)).toBe('ask-remote');
  });
});

describe('a deny', () => {
  test.each([
    ['rm *', '/bin/rm x'],
    ['rm *', './rm x'],
    ['/bin/rm *', 'rm x'],
    ['rm -rf *', 'rm -fr x'],
    ['rm -rf *', 'rm x -f -r'],
    ['rm -rf *', 'rm --recursive --force x'],
    ['rm -rf ~', 'rm -rf $HOME'],
    ['git push --force *', 'git push origin main -f'],
    ['git push *', 'git -C api push'],
    ['git push *', 'ssh host git push'],
    ['git push *', 'sudo git push'],
    ['kubectl delete --namespace prod *', 'kubectl delete pod a -n prod'],
    ['psql * "DROP *"', "psql shop -c 'DROP TABLE users'"],
    ['timeout *', 'timeout 5 ls'],
    ['* --no-verify *', 'git commit --no-verify -m x'],
    ['./deploy.sh *', 'bash deploy.sh'],
  ])('`%s` stops `%s`', (pattern, command) => expect(verdict('deny', pattern, command)).toBe('deny'));

  test.each([
    ['rm *', "echo 'rm -rf x'"],
    ['git push *', 'git log --grep push'],
    ['git push *', 'git log $RANGE'],
    ['rm -rf *', 'rm -r x'],
  ])('`%s` is silent on `%s`', (pattern, command) => {
    expect(judged(rules(`action: deny, command: "${pattern}"`), command).rules).toEqual([]);
  });

  test.each(['git push -f', 'git push -uf origin a', 'git push origin --force', 'git push --forc'])(
    'with flags stops `%s`',
    (command) => expect(verdict('deny', 'git push', command, ', flags: --force')).not.toMatch(/allow|pass/),
  );

  test('with flags tells an option from a longer one and from a value', () => {
    const policy = rules('action: deny, command: git *, flags: [--force]', 'action: allow, command: git *');
    expect(judged(policy, 'git push --force').verdict).toBe('deny');
    expect(judged(policy, 'git push --force-with-lease').verdict).toBe('allow');
    expect(judged(policy, 'git commit -m --force').verdict).toBe('allow');
  });

  test.each([
    ['git push $FLAGS', 'ask-remote'],
    ['git $WHAT', 'ask-remote'],
    ['FLAGS=-f; git push $FLAGS', 'deny'],
    ['git push origin feature/"$NAME"', 'allow'],
    ['git commit -m "$MESSAGE"', 'allow'],
  ])('that an unknown word could complete: `%s` gives %s', (command, expected) => {
    const policy = rules('action: deny, command: git push *, flags: [-f]', 'action: allow, command: git *');
    expect(judged(policy, command).verdict).toBe(expected);
  });
});

test('a regex sees one unwrapped command at a time', () => {
  const policy = rules("action: deny, regex: '^kubectl .*prod'");
  expect(judged(policy, 'ls && timeout 5 /opt/kubectl get pods -n prod').verdict).toBe('deny');
  expect(judged(policy, 'kubectl get pods; echo prod').rules).toEqual([]);
});

test('a regex that would make a backtracking engine hang is answered', () => {
  expect(judged(rules("action: deny, regex: '^x (a+)+$'"), `x ${'a'.repeat(5000)}b`).rules).toEqual([]);
});
