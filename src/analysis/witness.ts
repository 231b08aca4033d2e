import { posix } from 'node:path';
import { callOf, FETCH_TOOL, fileCall, sampleCall, shellCall, toolNamed } from '../agents/claude/tools.ts';
import type { Call } from '../core/action.ts';
import { SECRET } from '../decide/match/content.ts';
import { DEFAULT_BRANCH } from '../decide/match/push.ts';
import type { CommandMatcher, Matcher, PathMatcher, ToolMatcher, Wildcard } from '../decide/rule.ts';
import { shellQuote } from '../text/shell-quote.ts';
import { regexSamples } from './regex-samples.ts';

/** Stands for a wildcard. No real rule names it, so what matches it there matches anything there. */
export const ANY = 'example';

/** Calls that a matcher is meant for, the plainest first. Together they fill its wildcards in each way that differs. */
export function witnessesOf(matcher: Matcher): Call[] {
  switch (matcher.kind) {
    case 'command':
      return commandLines(matcher).map((line) => shellCall(line));
    case 'regex':
      return regexSamples(matcher.source).map((line) => shellCall(line));
    case 'push':
      return matcher.branches.map((branch) => {
        return shellCall(`git push origin ${shellWord(branch === DEFAULT_BRANCH ? 'main' : fillName(branch))}`);
      });
    case 'path':
      return pathsOf(matcher).flatMap((path) => fileCalls(matcher, path));
    case 'domain':
      return [sampleCall(FETCH_TOOL, { url: `https://${fillName(matcher.host)}/` })];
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

export function shellWord(word: string): string {
  return /^[\w@%+=:,./~-]+$/.test(word) ? word : shellQuote(word);
}

export function commandLines({ program, words, flags = [[]] }: CommandMatcher): string[] {
  const fillings: [inWord: string, anyWords: string[]][] = [
    ['', [ANY]],
    [ANY, []],
    [ANY, [`${ANY}2`, `--${ANY}`, `${ANY}3`]],
  ];
  const lines = fillings.flatMap(([inWord, anyWords]) => {
    const filled = (word: Wildcard): string =>
      typeof word === 'string' ? word : word.join(inWord).replace(/^$|[/=:]$/, (end) => end + ANY);
    const line = [filled(program), ...words.flatMap((word) => (word === null ? anyWords : filled(word)))];
    return flags.map((flag) => [...line, ...(flag.length > 0 ? [filled(flag)] : [])].map(shellWord).join(' '));
  });
  return [...new Set(lines)];
}

export function pathsOf({ anchor, prefix, glob = '', below }: PathMatcher): string[] {
  const starts = { root: ['.'], home: ['~'], temp: ['/tmp'], absolute: ['/'], anywhere: ['.', ANY, `/${ANY}`] }[anchor];
  const depths = glob.includes('**') ? [ANY, `${ANY}/${ANY}`, ...(glob.includes('**/') ? ['.'] : [])] : [''];
  const paths = starts.flatMap((start) =>
    depths.map((depth) => posix.join(start, prefix, fillName(glob.replace(/(?<=^|\/)\*\*(?=\/|$)/g, depth)))),
  );
  return [...new Set([...paths, ...(below ? paths.map((path) => `${path}/${ANY}`) : [])])];
}

/** No file is on the disk, so the call first writes the text that it goes on to print or stage. */
function contentCalls({ access, content = [] }: PathMatcher, word: string): Call[] {
  const madeUpToken = ['ghp', 'k3Zq8Lm1Xv7T'.repeat(3)].join('_');
  const then = { read: ` && cat ${word}`, commit: ` && git add ${word}`, write: '', delete: '' }[access];
  const texts = content.flatMap((pattern) => (pattern === SECRET ? madeUpToken : regexSamples(pattern)));
  return texts.map((text) => shellCall(`echo ${shellQuote(text)} > ${word}${then}`));
}

function fileCalls(matcher: PathMatcher, path: string): Call[] {
  const { access, recursive } = matcher;
  const word = shellWord(path.replace(/^-/, './-'));
  if (matcher.content) return contentCalls(matcher, word);
  if (access === 'commit') return [shellCall(`git add ${word}`)];
  if (access === 'read') return [recursive ? shellCall(`grep -r ${ANY} ${word}`) : fileCall('read', path)];
  return [
    ...(access === 'write' && !recursive ? [fileCall('write', path)] : []),
    ...(recursive === true ? [] : [shellCall(`rm ${word}`)]),
    ...(recursive === false ? [] : [shellCall(`rm -r ${word}`)]),
  ];
}

function toolCalls({ name, input = {}, exactInput, readOnly }: ToolMatcher): Call[] {
  const named = name.replace(/^mcp__\*$/, readOnly ? 'mcp__*__*' : '$&');
  const tool = toolNamed(name) ?? fillName(readOnly ? named.replace(/__\*$/, '__get_*') : name);
  if (exactInput) return [callOf({ tool, input: exactInput })];
  const fields = Object.entries(input);
  return Array.from({ length: Math.max(1, ...fields.map(([, values]) => values.length)) }, (_, index) => {
    const given = fields.map(([field, values]) => [field, fill(values[index % values.length] ?? '')]);
    return sampleCall(tool, Object.fromEntries(given));
  });
}
