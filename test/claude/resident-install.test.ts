import { describe, expect, test } from 'vitest';
import { stubClient } from '../support/stub-client.ts';
import { sandbox } from '../support/test-sandbox.ts';

describe.skipIf(process.platform === 'win32')('afk install --resident', () => {
  test.each([
    ['2.1.294', 'user', 'needs Claude Code 2.1.295 or later, and this is 2.1.294'],
    ['2.1.99', 'user', 'this is 2.1.99'],
    ['unknown', 'user', 'no `claude` on PATH'],
    ['2.1.358', 'project', 'project settings are committed'],
  ])('is refused with Claude Code %s in %s scope', async (version, scope, cause) => {
    const box = sandbox();
    stubClient(box, version);
    const { code, stderr } = await box.afk(['install', '--resident', '--scope', scope]);
    expect([code, stderr]).toEqual([2, expect.stringContaining(cause)]);
    expect([box.exists('~/.claude'), box.exists('.claude')]).toEqual([false, false]);
  });

  test('keeps its secret until the last install has gone', async () => {
    const box = sandbox();
    stubClient(box, '2.2.0');
    for (const scope of ['user', 'local']) await box.afk(['install', '--resident', '--scope', scope]);
    await box.afk(['uninstall', '--scope', 'user']);
    expect(box.read('.claude/settings.local.json')).toContain(JSON.parse(box.read('~/.afk/resident.json')).secret);
    await box.afk(['uninstall', '--scope', 'local']);
    expect(box.exists('~/.afk/resident.json')).toBe(false);
  });
});
