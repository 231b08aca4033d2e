import { readState, statePath, writeState } from '../files.ts';

/** How far the audit log has been exported to one endpoint. */
export interface Cursor {
  /** The stamp of the last rotated file that has been sent whole. */
  after: number;
  /** The bytes that have been sent of the next file, which may be the live one. */
  offset: number;
  /** How that file starts, which tells it from one that has taken its place. */
  head?: string;
  /** Why the latest attempt failed. */
  failure?: string;
}

/** By the config that names the endpoint: `user` or `managed`. */
type Cursors = Record<string, Cursor>;

/** The cursor of an endpoint that has been sent nothing. */
export const START_OF_LOG: Cursor = { after: 0, offset: 0 };

function cursorsFile(home: string): string {
  return statePath(home, 'otlp', 'cursors.json');
}

export function readCursors(home: string): Cursors {
  return readState<{ cursors: Cursors }>(cursorsFile(home))?.cursors ?? {};
}

export function writeCursors(home: string, cursors: Cursors): void {
  writeState(cursorsFile(home), { cursors });
}
