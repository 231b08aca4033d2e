import { posix } from 'node:path';
import { probe } from '../../../analysis/probe.ts';
import { witnessesOf } from '../../../analysis/witness.ts';
import type { RuleAction } from '../../../core/verdict.ts';
import type { Policy } from '../../../decide/policy.ts';
import type { Rule } from '../../../decide/rule.ts';
import { compileRule } from '../../../policy/syntax/compile-rule.ts';
import { PatternError } from '../../../policy/syntax/diagnostic.ts';
import { literalPath } from '../../../policy/syntax/patterns/path-pattern.ts';
import type { MatcherSpec } from '../../../policy/syntax/schema.ts';
import { HIDDEN } from '../../../secrets/redact.ts';
import { hideSecrets } from '../permissions/hide-secrets.ts';
import { translateClaudeRule } from '../permissions/rule-syntax.ts';
import type { PlacedPermission } from './settings-entries.ts';

const LONGEST_REUSABLE = 120;
const ASSIGNMENTS = /^(?:\w+=(?:"[^"]*"|'[^']*'|\S*)\s+)+/;

/** Claude Code saves whatever was approved with "don't ask again", pieces of a line included. */
const ONE_OFFS: [RegExp, string][] = [
  [
    /^(?:do|done|for|while|until|if|then|else|elif|fi|case|esac|EOF|[#{}()]|__NEW_LINE\w*)(?: |$)/,
    'a piece of a script',
  ],
  [/^\w+=\S*(?: \*)?$/, 'a piece of a script'],
  [/\n|^[^*]*(?: -a?m ["']|\b[\da-f]{12,}\b|^kill .*\d)[^*]*$/, 'a one-off'],
];

/** An entry in afk's own words. */
interface Translation {
  action: RuleAction;
  pieces: { spec: MatcherSpec; rule: Rule }[];
  /** Why it was left out, if there are no pieces, or how it had to change. */
  note?: string;
}

/** Secrets become stars. */
export function withoutSecrets(text: string): string {
  return hideSecrets(text).replaceAll(HIDDEN, '*');
}

/** A deny or an ask is never left out while there is a tool to hold it to. `policy` gives the places to try it in. */
export function translate(entry: PlacedPermission, policy: Policy): Translation {
  const { action } = entry;
  const text = withoutSecrets(entry.text);
  const leftOut = (note: string): Translation => ({ action, pieces: [], note });
  if (action === 'allow' && text !== entry.text) return leftOut('it holds a secret');
  try {
    const pieces = piecesOf({ ...entry, text }, policy);
    const [junk] = action === 'allow' ? pieces.flatMap(({ spec }) => whyJunk(spec) ?? []) : [];
    if (junk) return leftOut(junk);
    return { action, pieces, ...(text !== entry.text && { note: 'its secret is replaced by `*`' }) };
  } catch (error) {
    if (!(error instanceof PatternError)) throw error;
    if (action === 'allow') return leftOut(/\n|\$\(|[;&|]/.test(text) ? 'a one-off' : error.message);
    return nearestRestriction({ ...entry, text }, error.message, policy) ?? leftOut(error.message);
  }
}

function piecesOf({ text, action, folder, slash }: PlacedPermission, policy: Policy): Translation['pieces'] {
  const compile = (spec: MatcherSpec): Translation['pieces'][number] => {
    const report = ({ message }: { message: string }): never => {
      throw new PatternError(message);
    };
    const site = { file: '', layer: 'project', folder: '', line: 0, report } as const;
    return { spec, rule: compileRule({ ...spec, action, reason: undefined }, site) };
  };
  return translateClaudeRule(text, { restricts: action !== 'allow', slash }).map((translated) => {
    const piece = compile(fromRoot(translated, folder, action));
    const [command = ''] = piece.spec.command ?? [];
    if (!ASSIGNMENTS.test(command) || /^\S+ \*$/.test(command) || matchesItself(piece.rule, policy)) return piece;
    // afk looks through a variable that does not change what runs.
    return compile({ command: [command.replace(ASSIGNMENTS, '')] });
  });
}

function matchesItself(rule: Rule, policy: Policy): boolean {
  return rule.matchers.some((matcher) =>
    witnessesOf(matcher).some((call) => {
      const { decision, findings } = probe(policy, rule, matcher, call);
      return findings.length > 0 || decision.findings.some(({ effect }) => effect.altered);
    }),
  );
}

/** Relative paths in a subfolder's settings start at that folder. */
function fromRoot(spec: MatcherSpec, folder: string, action: RuleAction): MatcherSpec {
  const path = (pattern: string): string => {
    const isAnywhere = action !== 'allow' && (pattern.startsWith('**/') || !/\/./.test(pattern));
    if (isAnywhere || /^[/~$]/.test(pattern)) return pattern;
    return folder ? posix.join(literalPath(folder), pattern) : pattern.replace(/^\.\/(?=\w.*\/.)/, '');
  };
  const command = (pattern: string): string => (folder ? pattern.replace(/^\.\//, () => `./${folder}/`) : pattern);
  if (spec.input?.command)
    return { ...spec, input: { command: spec.input.command.map((text) => text.replace(/\*+/g, '*')) } };
  if (spec.read) return { read: spec.read.map(path) };
  if (spec.write) return { write: spec.write.map(path) };
  return spec.command ? { command: spec.command.map(command) } : spec;
}

function whyJunk({ command: [command] = [], tool, input }: MatcherSpec): string | undefined {
  if (input && tool?.includes('Bash')) return 'a one-off';
  if (tool?.some((name) => name.startsWith('mcp__*'))) return 'it allows nothing in Claude Code';
  if (command === undefined) return undefined;
  return command.length > LONGEST_REUSABLE ? 'a one-off' : ONE_OFFS.find(([shape]) => shape.test(command))?.[1];
}

function nearestRestriction(entry: PlacedPermission, cause: string, policy: Policy): Translation | undefined {
  const [, tool, host] = /^\s*([\w-]+)\s*\((?:(?:domain:|url:)?(?:\w+:\/\/)?([\w*.-]+))?/.exec(entry.text) ?? [];
  if (!tool) return undefined;
  const isDomain = tool === 'WebFetch' && host !== undefined && host.split('*').length <= 2;
  const action = isDomain ? entry.action : 'ask-remote';
  const pieces = piecesOf({ ...entry, action, text: isDomain ? `WebFetch(domain:${host})` : tool }, policy);
  return {
    action,
    pieces,
    note: `${cause}; ${isDomain ? `it now covers all of ${host}` : `every ${tool} call now asks`}`,
  };
}
