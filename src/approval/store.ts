import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { scrub } from '../secrets/scrub.ts';
import { readState, statePath, writeState } from '../state/files.ts';
import type { Entry } from './entry.ts';
import type { Request } from './request.ts';

/** Enough to draw a finished card again. */
const STORED_CHARACTERS = 4000;

function folderOf(home: string): string {
  return statePath(home, 'run', 'requests');
}

/** A copy that is small and holds no secret. It shares no string with the original, which can then be freed. */
export function abridged(request: Request, characters = STORED_CHARACTERS): Request {
  const short = <T>(value: T): T => scrub(value, characters).value;
  const texts = (): object => {
    switch (request.kind) {
      case 'call': {
        const call = { tool: request.call.tool, input: short(request.call.input) };
        return { call, asks: short(request.asks.slice(0, 20)), learning: short(request.learning) };
      }
      case 'question':
        return { questions: short(request.questions) };
      case 'plan':
        return { plan: short(request.plan) };
      case 'follow-up':
        return { message: short(request.message) };
    }
  };
  return structuredClone({ ...request, ...texts() });
}

export function saveEntry(home: string, entry: Entry): void {
  const stored = { ...entry, request: abridged(entry.request), outcome: scrub(entry.outcome, STORED_CHARACTERS).value };
  writeState(join(folderOf(home), `${entry.request.id}.json`), stored);
}

export function removeEntry(home: string, { request }: Entry): void {
  rmSync(join(folderOf(home), `${request.id}.json`), { force: true });
}

/** Oldest first. What cannot be read is dropped: its hook, if it still waits, asks afresh. */
export function loadEntries(home: string): Entry[] {
  const folder = folderOf(home);
  const entries = (existsSync(folder) ? readdirSync(folder) : []).flatMap((name) => {
    const entry = readState<Entry>(join(folder, name));
    if (entry?.terms && entry.request?.origin && name === `${entry.request.id}.json`) return [entry];
    rmSync(join(folder, name), { force: true, recursive: true });
    return [];
  });
  return entries.sort((a, b) => a.request.createdAt - b.request.createdAt);
}
