import { posix } from 'node:path';
import { shellQuote } from '../claude/shell-quote.ts';
import type { CommandMatcher, Matcher, PathMatcher, ToolMatcher, Wildcard } from '../decide/rule.ts';
import type { ToolCall } from '../effects/effect.ts';
import { regexSamples } from './regex-samples.ts';
import { sampleInput, toolNamed } from './tools.ts';

/** Stands for a wildcard. No real rule names it, so what matches it there matches anything there. */
export const ANY = 'example';

export function bash(command: string): ToolCall {
  return { tool: 'Bash', input: { command } };
}

/** Calls that a matcher is meant for, the plainest first. Together they fill its wildcards in each way that differs. */
export function witnessesOf(matcher: Matcher): ToolCall[] {
  switch (matcher.kind) {
    case 'command':
      return commandLines(matcher).map(bash);
    case 'regex':
      return regexSamples(matcher.source).map(bash);
    case 'path':
      return pathsOf(matcher).flatMap((path) => fileCalls(matcher, path));
    case 'domain':
      return [{ tool: 'WebFetch', input: { url: `https://${fillName(matcher.host)}/` } }];
    case 'tool':
      return toolCalls(matcher);
  }
}

function fill(pattern: Wildcard): string {
  return typeof pattern === 'string' ? pattern : pattern.join(ANY);
}

/** For globs: paths, tools, hosts and branches. */
export function fillName(glob: string): string {
  return glob.replace(/\\(.)|\[([^\]])[^\]]*\]|\*+|\?/g, (found, escaped, first) => {
    return escaped ?? (found[0] === '*' ? ANY : /^[^!^]$/.test(first ?? '') ? first : 'x');
  });
}

function shellWord(word: string): string {
  return /^[\w@%+=:,./~-]+$/.test(word) ? word : shellQuote(word);
}

function commandLines({ program, words, flags = [[]] }: CommandMatcher): string[] {
  const fillings: [inWord: string, anyWords: string[]][] = [
    ['', [ANY]],
    [ANY, []],
    [ANY, [`${ANY}2`, `--${ANY}`, `${ANY}3`]],
  ];
  const lines = fillings.flatMap(([inWord, anyWords]) => {
    const filled = (word: Wildcard): string =>
      [word]
        .flat()
        .join(inWord)
        .replace(/^$|[/=:]$/, (end) => (typeof word === 'string' ? end : end + ANY));
    const line = [filled(program), ...words.flatMap((word) => (word === null ? anyWords : filled(word)))];
    return flags.map((flag) => [...line, ...(flag.length > 0 ? [filled(flag)] : [])].map(shellWord).join(' '));
  });
  return [...new Set(lines)];
}

function pathsOf({ anchor, prefix, glob = '', below }: PathMatcher): string[] {
  const starts = { root: ['.'], home: ['~'], temp: ['/tmp'], absolute: ['/'], anywhere: ['.', ANY, `/${ANY}`] }[anchor];
  const depths = glob.includes('**') ? [ANY, `${ANY}/${ANY}`, ...(glob.includes('**/') ? ['.'] : [])] : [''];
  const paths = starts.flatMap((start) =>
    depths.map((depth) => posix.join(start, prefix, fillName(glob.replace(/(?<=^|\/)\*\*(?=\/|$)/g, depth)))),
  );
  return [...new Set([...paths, ...(below ? paths.map((path) => `${path}/${ANY}`) : [])])];
}

function fileCalls({ access, recursive }: PathMatcher, path: string): ToolCall[] {
  const word = shellWord(path.replace(/^-/, './-'));
  if (access === 'read')
    return [recursive ? bash(`grep -r ${ANY} ${word}`) : { tool: 'Read', input: { file_path: path } }];
  return [
    ...(access === 'write' && !recursive ? [{ tool: 'Write', input: { file_path: path } }] : []),
    ...(recursive === true ? [] : [bash(`rm ${word}`)]),
    ...(recursive === false ? [] : [bash(`rm -r ${word}`)]),
  ];
}

function toolCalls({ name, input = {} }: ToolMatcher): ToolCall[] {
  const tool = toolNamed(name) ?? fillName(name);
  const fields = Object.entries(input);
  return Array.from({ length: Math.max(1, ...fields.map(([, values]) => values.length)) }, (_, index) => {
    const given = fields.map(([field, values]) => [field, fill(values[index % values.length] ?? '')]);
    return { tool, input: { ...sampleInput(tool), ...Object.fromEntries(given) } };
  });
}
