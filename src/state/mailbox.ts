import { existsSync, readdirSync, renameSync, rmdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { readState, writeState } from './files.ts';
import { sessionPath } from './sessions.ts';

// What a person has to tell a session that is not listening just now. The folder exists only while it holds a message
// or an order, so an empty mailbox costs each call one look.

function mailboxOf(home: string, sessionId: string): string {
  return sessionPath(home, sessionId, 'mailbox');
}

let posted = 0;

export function postMessage(home: string, sessionId: string, text: string): void {
  const name = `${Date.now()}-${String(posted++ % 1000).padStart(3, '0')}.json`;
  writeState(join(mailboxOf(home, sessionId), name), { text });
}

/** Oldest first. Each message is given out once, even to hooks that run at the same time. */
export function takeMessages(home: string, sessionId: string): string[] {
  const folder = mailboxOf(home, sessionId);
  if (!existsSync(folder)) return [];
  const texts: string[] = [];
  try {
    const names = readdirSync(folder).filter((each) => each.endsWith('.json'));
    for (const name of names.sort()) {
      const taken = join(folder, `${name}.taken`);
      renameSync(join(folder, name), taken);
      const text = readState<{ text: string }>(taken)?.text;
      if (text) texts.push(text);
      rmSync(taken);
    }
    rmdirSync(folder);
  } catch {
    // Another hook is taking the rest, or a new message has just arrived and stays for the next call.
  }
  return texts;
}

export function hasMail(home: string, sessionId: string): boolean {
  return existsSync(mailboxOf(home, sessionId));
}

/** Unlike a message, an order stands until it is lifted. */
type Order = 'pause' | 'stop';

export function giveOrder(home: string, sessionId: string, order: Order): void {
  writeState(join(mailboxOf(home, sessionId), order), {});
}

export function hasOrder(home: string, sessionId: string, order: Order): boolean {
  return existsSync(join(mailboxOf(home, sessionId), order));
}

export function liftOrder(home: string, sessionId: string, order: Order): void {
  try {
    rmSync(join(mailboxOf(home, sessionId), order));
    rmdirSync(mailboxOf(home, sessionId));
  } catch {
    // There was no such order, or the mailbox holds something else.
  }
}
