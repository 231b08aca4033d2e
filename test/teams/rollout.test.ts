import { copyFileSync, existsSync, mkdirSync, readFileSync, statSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { installHooks, uninstallHooks } from '../../src/agents/claude/install/install.ts';
import { installResident } from '../../src/agents/claude/install/resident.ts';
import { exportAudit } from '../../src/otlp/export-audit.ts';
import { DENIED, logCall } from '../analysis/audit-lines.ts';
import { fakeOtlp } from '../support/fake-otlp.ts';
import { rules } from '../support/judging.ts';
import { blocksOf, follow } from '../support/manual.ts';
import { bash, HEADLESS, Session } from '../support/session.ts';
import { sandbox } from '../support/test-sandbox.ts';

const [rollout, cookbook] = readFileSync('docs/teams.md', 'utf8').split('## Ten rules');

test('a lead follows docs/teams.md: one policy, two projects, a change, and a week read back', async () => {
  const [[base, addition], [add, update, readBack]] = [blocksOf(rollout, 'yaml'), blocksOf(rollout, 'console')];
  const lead = sandbox();
  for (const name of ['policy', 'blog']) lead.git('init', '--quiet', lead.path(`~/${name}`));
  const publish = (text) => {
    lead.write('~/policy/afk.policy.yaml', text);
    lead.git('-C', '../policy', 'add', '.');
    lead.git('-C', '../policy', 'commit', '--quiet', '--message=Change');
  };
  publish(base);
  await Promise.all(['~/shop', '~/blog'].map((project) => follow(add, lead, project)));
  publish(base + addition);
  await Promise.all(['~/shop', '~/blog'].map((project) => follow(update, lead, project)));

  mkdirSync(lead.path('~/logs'));
  for (const [name, project, command] of [
    ['ann', 'shop', 'npm install'],
    ['bob', 'blog', 'npm test'],
  ]) {
    const box = sandbox();
    const cwd = box.path(`~/work/${project}`);
    lead.git('-C', lead.path(`~/${project}`), 'commit', '--quiet', '--all', '--message=Update');
    box.git('clone', '--quiet', lead.path(`~/${project}`), cwd);
    await box.afk(['trust', '--yes'], { cwd });
    const session = new Session(box, { ...HEADLESS, CLAUDE_PROJECT_DIR: cwd });
    expect((await session.gate(bash(command, { cwd }))).verdict).toBe('allow');
    expect((await session.gate(bash('git push origin HEAD:main', { cwd }))).verdict).toBe('deny');
    copyFileSync(box.path('~/.afk/audit.jsonl'), lead.path(`~/logs/${name}.jsonl`));
  }
  await follow(readBack, lead, '~/shop');
}, 120_000);

test('the ten rules of docs/teams.md pass the tests of examples/team, and lint finds nothing', async () => {
  const example = parse(readFileSync('examples/team/afk.policy.yaml', 'utf8'));
  const blocks = blocksOf(cookbook, 'yaml');
  expect(blocks).toHaveLength(10);
  expect(parse(blocks.join(''))).toEqual(example.rules);
  const box = sandbox({ 'afk.policy.yaml': { ...example, rules: parse(blocks.join('')) } });
  expect(await box.afk(['policy', 'test', '--coverage'])).toMatchObject({ code: 0, stderr: '' });
  expect((await box.afk(['policy', 'lint'])).stdout).toBe('0 findings\n');
}, 120_000);

test('in a new HOME the model is told that rules wait, and the recipe for CI ends that', async () => {
  const box = sandbox({ 'afk.policy.yaml': rules('action: allow, command: make lint') });
  const job = async () => {
    const session = new Session(box, { ...HEADLESS, CI: 'true' });
    const { output } = await session.send('SessionStart', { source: 'startup' });
    return [output.hookSpecificOutput, (await session.gate(bash('make lint'))).verdict];
  };
  const note = { hookEventName: 'SessionStart', additionalContext: expect.stringContaining('afk trust --yes') };
  expect(await job()).toEqual([note, 'none']);
  for (const line of blocksOf(rollout, 'sh')[0].trim().split('\n')) await box.afk(line.split(' ').slice(1));
  expect(await job()).toEqual([undefined, 'allow']);
  expect(box.read('~/.claude/settings.json')).toContain('afk hook');
});

test("log, replay, diff and suggest read a collector's file, with paths from another machine", async () => {
  const receiver = await fakeOtlp();
  const ann = sandbox({ '~/.afk/config.json': { ...receiver.config, machine_name: 'ann@laptop' } });
  for (const name of ['a', 'b', 'c']) logCall(ann, `shopctl sync ${name}.csv`);
  logCall(ann, `touch ${ann.project}/db/1.sql`, {}, DENIED);
  logCall(ann, 'ship', { env: { STAGE: 'live' } });
  await exportAudit(ann.home, ann.path('~/managed'));
  const policy = rules(
    'id: db, action: deny, write: ./db/**',
    'id: live, action: deny, command: ship, when: { env: { STAGE: live } }',
  );
  const { body } = receiver.requests[0];
  const box = sandbox({
    'afk.policy.yaml': policy,
    'old.yaml': 'version: 1',
    'trail.json': `\uFEFF${body}\r\n${body}\r\n{"torn`,
  });
  const json = async (...args) => JSON.parse((await box.afk(['policy', ...args, '--json'])).stdout);

  const { stdout, stderr } = await box.afk(['log', 'trail.json', '--project']);
  expect(stderr).toBe('Skipped 1 line that could not be read.\n');
  expect(stdout.match(/ann@laptop/g)).toHaveLength(5);
  expect(stdout).toMatch(/db\/1\.sql.*denied by Ann/);
  expect(await json('replay', 'trail.json')).toMatchObject({ calls: 5, verdicts: { deny: 2 } });
  expect((await json('suggest', 'trail.json')).suggestions).toMatchObject([{ saves: 3 }]);
  const { calls } = await json('diff', 'old.yaml', 'afk.policy.yaml', '--audit', 'trail.json');
  expect(calls.filter(({ count }) => count > 0)).toHaveLength(2);
  expect((await box.afk(['log', 'old.yaml'])).stderr).toContain('holds no audit lines');
});

test('managed hooks are readable by all, name no path of the installer, and come out cleanly', async () => {
  const box = sandbox();
  const target = { home: box.home, startDir: box.project, scope: 'managed', managedDir: box.path('~/etc') } as const;
  const umask = process.umask(0o077);
  onTestFinished(() => void process.umask(umask));
  const { path } = installHooks(target);
  expect(path).toBe(box.path('~/etc/managed-settings.json'));
  expect(readFileSync(path, 'utf8')).toContain('afk hook');
  if (process.platform !== 'win32') {
    expect([path, target.managedDir].map((each) => statSync(each).mode & 0o777)).toEqual([0o644, 0o755]);
  }
  expect([installHooks(target).changed, box.exists('~/.afk/hook.sh')]).toEqual([false, false]);
  await expect(installResident(target)).rejects.toThrow('every user reads managed settings');
  uninstallHooks(target);
  expect(existsSync(path)).toBe(false);
});
