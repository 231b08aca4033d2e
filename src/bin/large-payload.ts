import { text } from 'node:stream/consumers';
import { homeFolder } from '../state/files.ts';
import { residentHook } from './hooks/resident.ts';

// Started by `handleApart` with HOME as its argument. The payload is on standard input, and the variables are a message.
const home = process.argv[2] ?? homeFolder();

const hangUp = new AbortController();
process.once('disconnect', () => hangUp.abort());
process.once('message', async (env: Record<string, string>) => {
  const reply = await residentHook(home)(await text(process.stdin), env, () => hangUp.signal);
  process.send?.(reply, () => process.exit(0));
});
