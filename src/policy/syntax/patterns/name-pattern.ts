import { domainToASCII } from 'node:url';
import { PatternError } from '../diagnostic.ts';
import { expandBraces } from './braces.ts';
import { splitAtCommas } from './spellings.ts';

/** More could make picomatch backtrack for seconds. */
const MOST_WILDCARDS = 3;

/** For tools, hosts and branches. */
export function parseNamePattern(pattern: string): string[] {
  if (/\s/.test(pattern)) throw new PatternError('a name has no spaces', 'for several, write a list: `[a, b]`');
  if (pattern.startsWith('!'))
    throw new PatternError('only `when` takes a `!`', 'match `*`, and put this under `except`');
  if (/[()|]/.test(pattern)) {
    throw new PatternError(
      '`(`, `)` and `|` have no meaning here',
      "write a list; Claude Code's syntax goes under `match`",
    );
  }
  return splitAtCommas(pattern.replace(/\*+/g, '*'))
    .flatMap(expandBraces)
    .map((name) => {
      if (name.split('*').length > MOST_WILDCARDS + 1) {
        throw new PatternError(`a name takes at most ${MOST_WILDCARDS} wildcards`);
      }
      return name;
    });
}

/** Each name keeps the `!` that negates the pattern. */
export function parseBranchPattern(pattern: string): string[] {
  // No branch has a `^` in its name, so this is a regular expression's.
  const unanchored = pattern.replace(/^\^(.+?)\$?$/, (_, name: string) => name.replaceAll('.*', '*'));
  const [, not = '', names = ''] = /^(!?)\s*(?:refs\/heads\/)?(.*)$/s.exec(unanchored) ?? [];
  if (!names) throw new PatternError('this names no branch', 'write it like `"!main"`');
  return parseNamePattern(names).map((name) => (name.startsWith('!') ? name : not + name));
}

export function parseToolPattern(pattern: string): string[] {
  if (pattern.includes('.*')) {
    throw new PatternError(
      'a tool name is not a regular expression',
      `did you mean \`${pattern.replaceAll('.*', '*')}\`?`,
    );
  }
  // As in Claude Code, a server's name alone stands for all its tools.
  const isServer = (name: string): boolean => /^mcp__(?!.*__)[^*]+$/.test(name);
  return parseNamePattern(pattern.toLowerCase()).map((name) => (isServer(name) ? `${name}__*` : name));
}

export function parseDomainPattern(pattern: string): string[] {
  // IPv6 addresses are the only hosts with colons, and their brackets are not a character class.
  if (/^\[?[\da-f]*:[\da-f]*:[\da-f:.]*\]?$/i.test(pattern)) {
    const address = pattern.toLowerCase().replace(/[[\]]/g, '');
    return [address, `\\[${address}\\]`];
  }
  if (/[/:]/.test(pattern)) {
    const host = pattern.replace(/^\w+:\/\/|^domain:/, '').split(/[/:]/)[0];
    throw new PatternError('a domain has no scheme, port or path', `did you mean \`${host}\`?`);
  }
  return parseNamePattern(pattern.toLowerCase().replace(/\.$/, '').replace(/^\./, '*.')).map((host) =>
    /[^ -~]/.test(host) ? domainToASCII(host) || host : host,
  );
}
