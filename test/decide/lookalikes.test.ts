import fc from 'fast-check';
import { expect, test } from 'vitest';
import { callOf } from '../../src/agents/claude/tools.ts';
import { worldOf } from '../../src/decide/decide.ts';
import { judge } from '../../src/decide/judge.ts';
import { judgeLookalikesOnce } from '../../src/decide/match/lookalikes.ts';
import { effectsOf } from '../../src/effects/effects-of.ts';
import { diskOf } from '../effects/describe-effects.ts';
import { judged, policyOf, ROOT, rules } from '../support/judging.ts';

const PAGES = Array.from({ length: 300 }, (_, n) => `p${n}.md`);
const diskWith = (...names: string[]) => diskOf(...[...PAGES, ...names].map((name) => `${ROOT}/pages/${name}`));

/** The judgement with and without lookalikes, and how many effects the first one judged. */
function bothWays(policy, command: string, files, sessionRules = []) {
  // Without git, the files that it would find in a folder have to be named.
  const effects = effectsOf(callOf({ tool: 'Bash', input: { command } }), worldOf(policy, { files })).map((effect) =>
    effect.kind === 'commit' && command.includes('--all') ? { ...effect, recursive: true } : effect,
  );
  const circumstances = { permissionMode: 'default', agent: 'claude', subagent: '', now: 0, variable: () => '' };
  const judgeAll = (some) => judge(policy, some, { ...circumstances, sessionRules });
  let count = 0;
  const once = judgeLookalikesOnce(policy, effects, sessionRules, (some) => {
    count = some.length;
    return judgeAll(some);
  });
  return { once, each: judgeAll(effects), count };
}

test.each([
  ['cat pages/*', 'q.pem', '', 'secrets.keys'],
  ['cat pages/*', 'token.json', '', 'secrets.credentials'],
  ['cat pages/*', 'q.md -> /home/dev/.ssh/id_rsa', '', 'secrets.keys'],
  ['sed -i s/a/b/ pages/*', 'q.md -> /etc/hosts', '', 'files.outside'],
  ['sed -i s/a/b/ pages/*', 'q.md', 'action: deny, write: pages/q.md', 'own'],
  ['cat pages/*', 'q.md', 'action: deny, read: "pages/[q]*"', 'own'],
  ['cat pages/*', 'q.md', 'action: ask-remote, read: "pages/**", except: { read: "p*.md" }', 'own'],
])('%s is stopped by %s among hundreds of files', (command, name, rule, id) => {
  const policy = `extends: afk:recommended\n${rule && rules(`id: own, ${rule}`)}`;
  const { findings, rules: deciding, verdict } = judged(policy, command, { files: diskWith(name) });
  expect(deciding).toEqual([id]);
  const stopped = findings.filter((finding) => finding.verdict === verdict);
  expect(new Set(stopped.map(({ effect }) => effect.path))).toEqual(new Set([`${ROOT}/pages/${name.split(' ')[0]}`]));
  expect(findings.length).toBeGreaterThan(PAGES.length);
});

test('under the presets, only a few files of a folder are judged', () => {
  const { once, each, count } = bothWays(policyOf('extends: afk:recommended'), 'sed -i s/a/b/ pages/*', diskWith());
  expect(count).toBeLessThan(20);
  expect(once).toEqual(each);
});

test('judging lookalikes once changes nothing', () => {
  const names = ['p17.md', 'P17.md', 'q.md', 'zz', 'é.txt', 'a.b.sql'];
  const globs = ['*.md', 'p1*', 'p?', '??', '*', '**', '[pq]2*', '*.SQL', '*7.md', 'pages', 'pa*/**', 'page*/?1*'];
  const pattern = fc
    .tuple(fc.constantFrom('', './', 'pages/', '**/', `${ROOT}/pages/`), fc.constantFrom(...names, ...globs))
    .map((parts) => JSON.stringify(parts.join('')));
  const rule = fc
    .tuple(
      fc.constantFrom('allow', 'deny', 'ask-remote'),
      fc.constantFrom('read', 'write', 'delete', 'commit'),
      pattern,
      fc.option(pattern),
    )
    .map(([action, kind, path, except]) =>
      [`action: ${action}`, `${kind}: ${path}`, ...(except ? [`except: { ${kind}: ${except} }`] : [])].join(', '),
    );
  // So many rules under one key make the index split it.
  const crowd = Array.from({ length: 40 }, (_, n) => `action: deny, read: "**/*${n}9.md", commit: "**/*${n}9.md"`);
  const files = diskOf(...new Set([...PAGES.slice(0, 40), ...names].map((name) => `${ROOT}/pages/${name}`)));
  fc.assert(
    fc.property(
      fc.array(rule, { minLength: 1, maxLength: 3 }),
      fc.constantFrom(
        'cat pages/*',
        'sed -i s/a/b/ pages/*',
        'rm pages/*.md',
        'cp pages/* pages/out/',
        'git add pages/*',
        'git add --all pages/*',
      ),
      fc.constantFrom('linux', 'darwin'),
      fc.constantFrom('written', 'crowded', 'session'),
      (bodies, command, platform, place) => {
        const written = policyOf(rules(...bodies, ...(place === 'crowded' ? crowd : [])), { platform });
        fc.pre(written.problems.length === 0);
        const { once, each } =
          place === 'session'
            ? bothWays(policyOf('', { platform }), command, files, written.rules)
            : bothWays(written, command, files);
        const summary = ({ findings, ...rest }) =>
          JSON.stringify([rest, findings.map(({ effect, ...finding }) => [effect.kind, effect.path, finding])]);
        expect(summary(once)).toBe(summary(each));
      },
    ),
    { seed: 18, numRuns: 450 },
  );
});
