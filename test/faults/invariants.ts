import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { isAlive } from '../../src/state/process.ts';
import type { FakeTelegram } from '../support/fake-telegram.ts';
import { type Sandbox, until } from '../support/sandbox.ts';
import { audit, daemonPid, pending } from '../support/session.ts';

/** Put in commands, to show that it is stored and sent nowhere. */
export const SECRET = 'hunter2-hunter2';

export async function killDaemon(box: Sandbox): Promise<number> {
  const pid = await until(() => daemonPid(box));
  process.kill(pid, 'SIGKILL');
  await until(async () => !isAlive(pid) || (await daemonPid(box)) !== pid);
  return pid;
}

function filesUnder(folder: string): string[] {
  const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => join(folder, name));
  return paths.filter((path) => statSync(path, { throwIfNoEntry: false })?.isFile() && !path.endsWith('.tmp'));
}

/** `verdicts` is what each hook printed, by a word that only its command holds. */
export async function expectInvariants(box: Sandbox, phone: FakeTelegram, verdicts: Record<string, string>) {
  // Every request ended, and the log says how: in particular, nothing was allowed that the log does not account for.
  expect(await pending(box)).toEqual([]);
  const records = await audit(box);
  expect(records).toHaveLength(Object.keys(verdicts).length);
  for (const [word, verdict] of Object.entries(verdicts)) {
    const own = records.filter(({ input }) => String(input.command).includes(word));
    const result = { allow: 'allowed', deny: 'denied', none: 'terminal' }[verdict];
    expect(own, word).toMatchObject([{ answer: { result } }]);
    if (verdict === 'allow') expect(own[0]?.answer?.how).toMatch(/^(approve|allow-all|released|timed-out)$/);
  }

  // No line is torn.
  for (const line of box.read('~/.afk/audit.jsonl').trimEnd().split('\n')) expect(JSON.parse(line).version).toBe(1);
  expectNoLeak(box, phone);
}

/** No secret is stored or sent, and the token is only in the file that the user put it in. */
export function expectNoLeak(box: Sandbox, phone: FakeTelegram): void {
  const stored = filesUnder(box.home).filter((path) => !path.endsWith('config.json'));
  const texts = [...stored.map((path) => readFileSync(path, 'latin1')), JSON.stringify(phone.calls)];
  expect(texts.filter((text) => text.includes(SECRET) || text.includes(phone.token))).toEqual([]);
}
