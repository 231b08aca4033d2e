import { hash } from 'node:crypto';

/** The digest in hex, or its first `digits`. Loading `node:crypto` is too slow for the path of a plain call. */
export function sha256(content: string | Uint8Array, digits?: number): string {
  return hash('sha256', content).slice(0, digits);
}
