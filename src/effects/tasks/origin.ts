import { remembered } from '../../text/remembered.ts';
import type { Site } from '../trace.ts';

/** Where a piece of text comes from that a task or a script runs. */
export interface BodyOrigin {
  /** The links that lead to it. */
  chain: readonly string[];
  /** Set if the chain ends in a file, whose lines are then numbered. */
  numbered?: boolean;
  /** The lines that are not committed, counted from 0. */
  newLines: ReadonlySet<number>;
  /** The words that the call hands in and the committed text does not hold. */
  given: ReadonlySet<string>;
  /** Those, and the words that it hands in as positional parameters. They count for a command that uses one. */
  givenAsParameters: ReadonlySet<string>;
  /** The bodies that are running, this one included. */
  running: readonly string[];
}

/** The part of a site that says where in a body it is. */
export type BodyPlace = Pick<Site, 'chain' | 'body' | 'given' | 'running'>;

/** Gives the place of any stretch of `text`. A stretch that occurs on a new line is new, wherever else it occurs. */
export function placesIn(text: string, origin: BodyOrigin): (source: string) => BodyPlace {
  const { chain, numbered, newLines, running } = origin;
  const lineAt = lineFinder(text);
  const isNew = (at: number, source: string): boolean => {
    for (let line = lineAt(at + source.length - 1); line >= lineAt(at); line--) if (newLines.has(line)) return true;
    return false;
  };
  return remembered((source: string): BodyPlace => {
    let [found, isCommitted] = [-1, true];
    for (let at = text.indexOf(source); at >= 0 && source !== ''; at = text.indexOf(source, at + source.length)) {
      const isComment = /^\s*#/.test(text.slice(text.lastIndexOf('\n', at) + 1, at + 1));
      if (isComment && source !== text) continue;
      isCommitted = !isNew(at, source);
      if (found < 0 || !isCommitted) found = at;
      if (!isCommitted || newLines.size === 0) break;
    }
    if (found < 0) isCommitted = newLines.size === 0;
    const links = numbered && found >= 0 ? [...chain.slice(0, -1), `${chain.at(-1)}:${lineAt(found) + 1}`] : chain;
    const given = /[$%]\{?[@*1-9]|[$@]args/.test(source) ? origin.givenAsParameters : origin.given;
    return { chain: links, body: isCommitted ? 'committed' : undefined, given, running };
  });
}

/** Gives the line, counted from 0, of an offset in `text`. */
export function lineFinder(text: string): (offset: number) => number {
  const ends: number[] = [];
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) ends.push(at);
  return (offset) => {
    let [low, high] = [0, ends.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((ends[middle] ?? 0) < offset) low = middle + 1;
      else high = middle;
    }
    return low;
  };
}

/** Committed text does not vouch for a program that the call hands to it, nor for what it does with such an argument. */
export function withGivenWords(words: string[], site: Site): Site {
  const { body, given } = site;
  if (body !== 'committed' || !given?.size) return site;
  if (given.has(words[0] ?? '')) return { ...site, body: undefined };
  return words.some((word) => given.has(word)) ? { ...site, body: 'searched' } : site;
}
