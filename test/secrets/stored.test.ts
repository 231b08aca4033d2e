import { expect, test } from 'vitest';
import { claudeLayerFile } from '../../src/agents/claude/permissions/layer.ts';
import { Approvals } from '../../src/approval/approvals.ts';
import { Inbox } from '../../src/approval/inbox.ts';
import { describeRestriction, restrictionsOf } from '../../src/policy/layers/restrictions.ts';
import { redactCommand } from '../../src/secrets/redact.ts';
import { sandbox } from '../support/test-sandbox.ts';

const SECRET = 'Zq81xWv7Lp30';
const COMMAND = `redis-cli -a ${SECRET} flushall`;

test('a secret that 0.1.0 left in the audit log is hidden when the log is shown', async () => {
  const box = sandbox();
  const time = new Date().toISOString();
  const call = {
    ...{ type: 'call', session: 's', project: box.project, startDir: box.project, cwd: box.project, tool: 'Bash' },
    ...{ input: { command: COMMAND }, verdict: 'deny', handling: 'deny', reason: `\`${COMMAND}\`: no` },
    rules: [{ id: `Bash(${COMMAND})`, file: 'settings.json', line: 1 }],
  };
  const summary = `denied by Ann, who says: never use ${SECRET}`;
  const answer = { type: 'answer', result: 'denied', how: 'deny', waitedMs: 1, summary, learned: COMMAND };
  const lines = [call, answer].map((line) => `${JSON.stringify({ version: 1, id: 'a', time, ...line })}\n`);
  box.write('~/.afk/audit.jsonl', lines.join(''));

  const runs = await Promise.all(
    [[], ['--json'], ['--summary'], ['--summary', '--json']].map((options) => box.afk(['log', ...options])),
  );
  const onPhone = await new Inbox(new Approvals(box.home, () => {}), () => {}).recentLog(5);
  for (const text of [...runs.map(({ stdout }) => stdout), onPhone.join()]) {
    expect(text).toContain('redis-cli -a [redacted] flushall');
    expect(text).not.toContain(SECRET);
  }
});

test('a permission that is gone from the settings is described without its secret', () => {
  const settings = JSON.stringify({ permissions: { deny: [`Bash(${COMMAND})`] } });
  const file = claudeLayerFile(settings, {
    file: '/p/.claude/settings.json',
    layer: 'claude',
    folder: '',
    preset: false,
  });
  expect(restrictionsOf([{ files: [file], foreign: true }], '').map(describeRestriction)).toEqual([
    'deny match: Bash(redis-cli -a [redacted] flushall)',
  ]);
});

test.each([`gh api -X PUT x -f encrypted_value=${SECRET}`, `curl x -d '{"encrypted_value": "${SECRET}"}'`])(
  'a sealed value is hidden in %s',
  (command) => expect(redactCommand(command)).toBe(command.replace(SECRET, '[redacted]')),
);
