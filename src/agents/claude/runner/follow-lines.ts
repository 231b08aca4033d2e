import { closeSync, existsSync, openSync } from 'node:fs';
import { fieldsIn } from '../../../text/json.ts';
import { eachLine } from '../../history/transcript-lines.ts';

/** Follows a JSON Lines file, which need not exist yet: each call gives the entries completed since the last one. */
export function followLines<Entry>(path: string, start = 0): () => Entry[] {
  return () => {
    if (!existsSync(path)) return [];
    const entries: Entry[] = [];
    const file = openSync(path, 'r');
    try {
      start = eachLine(file, { start }, (line) => {
        const fields = fieldsIn(line?.toString() ?? '');
        if (Object.keys(fields).length > 0) entries.push(fields as Entry);
      });
    } finally {
      closeSync(file);
    }
    return entries;
  };
}
