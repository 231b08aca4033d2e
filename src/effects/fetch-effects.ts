import { type FetchEffect, UNKNOWN } from '../core/effect.ts';
import { record, type Site } from './trace.ts';

const SCHEME = /^[a-z][a-z\d+.-]*:\/\//i;

export function isThisMachine(host: string): boolean {
  return /^(?:(?:[^\0]*\.)?localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\])$/.test(host);
}

export function recordFetch(given: string, site: Site, marks?: Pick<FetchEffect, 'readOnly' | 'ownService'>): void {
  const url = SCHEME.test(given) || given[0] === UNKNOWN ? given : `http://${given.replace(/^:/, 'localhost:')}`;
  record({ kind: 'fetch', url, host: hostOf(url), ...marks }, site);
}

export function hostOf(url: string): string {
  const authority = url.replace(SCHEME, '').split(/[/?#]/, 1)[0] ?? '';
  // Clients disagree on what a backslash or a second `@` means, and curl expands braces.
  if (/[\\{\s]|@.*@/.test(authority)) return UNKNOWN;
  const name = authority.slice(authority.indexOf('@') + 1).replace(/:(?:\d*|\0)$/, '');
  // An unknown word may be the port. One that follows the port could be `@evil.example`.
  if (/:[\d\0]+$/.test(name)) return UNKNOWN;
  if (name.includes(UNKNOWN)) return name.toLowerCase();
  return URL.canParse(`http://${name}`) ? new URL(`http://${name}`).hostname.replace(/\.$/, '') : UNKNOWN;
}

/** The path of a `file:` URL. */
export function localFileOf(url: string): string | undefined {
  const path = /^file:(?:\/\/[^/]*)?(\/[^?#]*)/is.exec(url)?.[1];
  return path?.replace(/(?:%[\da-f]{2})+/gi, (bytes) => Buffer.from(bytes.replaceAll('%', ''), 'hex').toString());
}
