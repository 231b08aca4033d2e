import { expect, test } from 'vitest';
import { judged, policyOf } from '../support/judging.ts';
import { sandbox } from '../support/test-sandbox.ts';

// Git itself is the reference: it says which branches a push to a folder beside the repository would change.

const SETTINGS = {
  'no settings': [],
  'an upstream of another name': ['push.default upstream', 'branch.topic.merge refs/heads/main'],
  'push.default matching': ['push.default matching'],
  'push.default current': ['push.default current', 'branch.topic.merge refs/heads/main'],
  'a push mapping': ['remote.origin.push refs/heads/topic:refs/heads/release'],
  'a mirror': ['remote.origin.mirror true'],
};

const ARGUMENTS = [
  [],
  ['origin'],
  ['origin', 'HEAD'],
  ['origin', 'topic'],
  ['origin', 'topic:main'],
  ['origin', '+HEAD:refs/heads/main'],
  ['origin', 'topic', 'main'],
  ['origin', ':'],
  ['origin', ':release'],
  ['origin', '--delete', 'release'],
  ['origin', 'refs/heads/*:refs/heads/*'],
  ['--all'],
];

test.each(Object.entries(SETTINGS))('with %s, afk names every branch that git would push to', (_, settings) => {
  const box = sandbox();
  box.git('init', '--quiet', '--bare', '../remote.git');
  box.git('remote', 'add', 'origin', '../remote.git');
  box.git('commit', '--quiet', '--allow-empty', '-m', 'start');
  box.git('branch', 'release');
  box.git('switch', '--quiet', '-c', 'topic');
  box.git('push', '--quiet', '--all', '--set-upstream', 'origin');
  for (const setting of settings) box.git('config', ...setting.split(' '));
  const policy = policyOf('version: 1', { root: box.project, home: box.home, platform: process.platform });

  const pushedBy = (args: string[]): string[] => {
    try {
      const report = box.git('push', '--dry-run', '--porcelain', ...args);
      return Array.from(report.matchAll(/:refs\/heads\/(\S+)\t/g), ([, branch]) => branch);
    } catch {
      return [];
    }
  };
  const pushes = ARGUMENTS.map((args) => ({ args, branches: pushedBy(args) })).filter(({ branches }) => branches[0]);
  expect(pushes.length).toBeGreaterThan(1);
  for (const { args, branches } of pushes) {
    const { findings } = judged(policy, `git push ${args.map((arg) => `'${arg}'`).join(' ')}`);
    const seen = findings.flatMap(({ effect }) => effect.push?.branches ?? []);
    expect(seen, args.join(' ')).toEqual(expect.arrayContaining(branches));
  }
});
