import { execFileSync } from 'node:child_process';
import { chmodSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { decide } from '../../src/index.ts';
import { executable } from '../../src/installation.ts';
import { loadLayers } from '../../src/policy/load.ts';
import { projectOf } from '../../src/policy/project.ts';
import { bash, readReply, Session } from '../support/session.ts';
import { sandbox } from '../support/test-sandbox.ts';

/** The files of a HOME that 0.1.0 was used in, with placeholders for the machine's paths. Never regenerate it. */
const WRITTEN: Record<string, string> = JSON.parse(readFileSync(new URL('home-0.1.0.json', import.meta.url), 'utf8'));

function upgraded() {
  const box = sandbox();
  const inJson = (path) => JSON.stringify(path).slice(1, -1);
  for (const [file, text] of Object.entries(WRITTEN)) {
    const filled = text
      .replaceAll('@HOME@/shop', inJson(box.project))
      .replaceAll('@AFK@', executable)
      .replaceAll('@NODE@', process.execPath);
    chmodSync(box.write(`~/${file}`, filled), 0o600);
  }
  return {
    box,
    load: (dir, options = {}) => loadLayers(projectOf({ home: box.home, startDir: box.path(dir) }), options),
  };
}

test('every fingerprint is the one that was stored, so nothing waits for trust', () => {
  const { load } = upgraded();
  const stored = JSON.parse(WRITTEN['.afk/trust.json']).repositories['@HOME@/shop'];
  const fingerprints = ['.', 'api'].flatMap((dir) =>
    load(dir, { isTrusted: () => false }).untrusted.map(({ fingerprint }) => fingerprint),
  );
  expect(new Set(fingerprints)).toEqual(new Set(stored));
  expect(load('.')).toMatchObject({ waiting: 0, problems: [] });
});

test('the rules of every layer decide as they did', () => {
  const policy = upgraded().load('.');
  const decided = (command) => {
    const { verdict, rules } = decide(policy, { tool: 'Bash', input: { command } });
    return `${verdict} ${rules}`;
  };
  const expected = {
    'wipe it': 'deny mine',
    'git push --force': 'deny no-force',
    'git push origin feature/a': 'allow feature',
    'shipit -e live status': 'allow status',
    'shipit deploy': 'ask-remote production',
    teamtool: 'allow shared',
    'shopctl sync': 'allow learned-shopctl-sync-a30e',
    'cat vault/a': expect.stringMatching(/^deny /),
    'npm test': expect.stringMatching(/^allow/),
  };
  expect(Object.fromEntries(Object.keys(expected).map((command) => [command, decided(command)]))).toEqual(expected);
  expect(policy.timeout).toEqual({ action: 'deny', milliseconds: 600_000 });
});

test('the log shows each call with its answer', async () => {
  const { stdout } = await upgraded().box.afk(['log', '--json']);
  const calls = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(calls.map(({ verdict, answer }) => answer?.result ?? verdict)).toEqual(['allowed', 'denied', 'deny', 'allow']);
});

test.skipIf(process.platform === 'win32').each(['~/.claude/settings.json', '.claude/settings.json'])(
  'the hook line in %s still reaches afk',
  (file) => {
    const { box } = upgraded();
    const [{ command }] = JSON.parse(box.read(file)).hooks.PreToolUse[0].hooks;
    const input = new Session(box).payload('PreToolUse', bash('wipe it'));
    const stdout = execFileSync('sh', ['-c', command], { input, env: box.env, cwd: box.project, encoding: 'utf8' });
    expect(readReply(stdout)).toMatchObject({ verdict: 'deny', reason: expect.stringContaining('wipe it') });
  },
);
