import { PatternError } from '../../../policy/syntax/diagnostic.ts';
import { CompoundPatternError, parseCommandPattern } from '../../../policy/syntax/patterns/command-pattern.ts';
import type { MatcherSpec } from '../../../policy/syntax/schema.ts';

const SHELL_TOOLS = ['Bash', 'Monitor'];
const EDIT_TOOLS = ['Edit', 'Write', 'MultiEdit', 'NotebookEdit'];
const READ_TOOLS = ['Read', 'Grep', 'Glob', 'LS', 'NotebookRead'];

/** The input field that the text in parentheses stands for. */
const SPECIFIED_FIELD = new Map([
  ['Agent', 'subagent_type'],
  ['Skill', 'skill'],
  ['SlashCommand', 'command'],
  ['WebSearch', 'query'],
]);

interface ClaudeRuleOptions {
  /** It is a deny or an ask. */
  restricts: boolean;
  /** What a leading `/` stands for, as a path pattern: `.` in a project, Claude Code's own folder in user settings. */
  slash?: string;
}

/** A rule in Claude Code's syntax as afk's matchers, which are alternatives. Throws a PatternError. */
export function translateClaudeRule(rule: string, options: ClaudeRuleOptions): MatcherSpec[] {
  const [, name, given] = /^([\w*.-]+)\s*(?:\((.*)\))?$/s.exec(rule.trim()) ?? [];
  if (!name) {
    throw new PatternError(
      "this is not Claude Code's rule syntax",
      'write `Tool` or `Tool(text)`, like `Bash(npm test:*)`',
    );
  }
  const known = [...SHELL_TOOLS, ...EDIT_TOOLS, ...READ_TOOLS, ...SPECIFIED_FIELD.keys(), 'WebFetch', 'PowerShell'];
  const tool = name === 'Task' ? 'Agent' : (known.find((each) => each.toLowerCase() === name.toLowerCase()) ?? name);
  const specifier = given?.replace(/\\([()])/g, '$1').trim();

  if (!specifier || /^:?\*$/.test(specifier)) {
    return [{ tool: [SHELL_TOOLS, EDIT_TOOLS].find(([first]) => first === tool) ?? [tool] }];
  }
  if (SHELL_TOOLS.includes(tool)) return commandMatchers(specifier, options.restricts);
  if (tool === 'PowerShell') return powerShellMatchers(specifier, options.restricts);
  if (EDIT_TOOLS.includes(tool)) return [{ write: [pathOf(specifier, options)] }];
  if (READ_TOOLS.includes(tool)) return [{ read: [pathOf(specifier, options)] }];
  if (tool === 'WebFetch') {
    if (specifier.startsWith('domain:')) return [{ domain: [specifier.slice('domain:'.length).trim()] }];
    throw new PatternError('a WebFetch rule names a domain', 'write it like `WebFetch(domain:example.com)`');
  }
  const field = SPECIFIED_FIELD.get(tool);
  if (!field) throw new PatternError(`\`${tool}\` takes no text in parentheses`, 'use `tool` with `input`');
  const prefix = specifier.replace(/[: ]\*$/, '');
  return [
    { tool: [tool], input: { [field]: prefix === specifier ? [specifier] : [prefix, `${prefix} *`, `${prefix}:*`] } },
  ];
}

/** In PowerShell a backslash parts folders, and effects spell such a path with slashes. */
function powerShellMatchers(specifier: string, restricts: boolean): MatcherSpec[] {
  const slashed = specifier.replaceAll('\\', '/').replace(/^[&.] +/, '');
  const fromRoot = slashed.replace(/(?<![^\s'"])([a-z]):(?=\/)/gi, (_, drive) => `/${drive.toLowerCase()}`);
  const commands = [...new Set([slashed, fromRoot])].flatMap((text) =>
    commandMatchers(text, restricts, ['PowerShell']),
  );
  const lines = commandMatchers(specifier, restricts, ['PowerShell']).filter((matcher) => matcher.tool);
  return [...commands.filter((matcher) => !matcher.tool), ...lines];
}

function commandMatchers(specifier: string, restricts: boolean, tools = SHELL_TOOLS): MatcherSpec[] {
  // Claude Code's stars run over spaces, so a closing one takes the remaining words too.
  const text = specifier.replace(/\s*:\*$/, ' *');
  const pattern = /[^\s\\]\*$/.test(text) ? `${text} *` : text;
  const inLine = text.endsWith(' *') ? [`*${text}`, `*${text.slice(0, -2)}`] : [`*${text}*`];
  const wholeLine = { tool: tools, input: { command: restricts ? inLine : [text] } };
  try {
    parseCommandPattern(pattern, '');
  } catch (error) {
    // A star in an allowed line could stand for a further command.
    if (restricts || (error instanceof CompoundPatternError && !text.includes('*'))) return [wholeLine];
    throw error;
  }
  const spansWords = restricts && /\*\S/.test(text) && text.startsWith('*');
  return spansWords ? [{ command: [pattern] }, wholeLine] : [{ command: [pattern] }];
}

function pathOf(specifier: string, { restricts, slash = '.' }: ClaudeRuleOptions): string {
  const path = specifier.replace(/\/\*$/, '/**');
  if (path.startsWith('//')) return path.slice(1);
  if (path.startsWith('/')) return slash + path;
  return restricts || path.includes('/') || path.startsWith('~') ? path : `**/${path}`;
}
