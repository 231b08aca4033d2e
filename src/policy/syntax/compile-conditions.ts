import type { Condition, Matcher } from '../../decide/rule.ts';
import { eachPattern } from './compile-matchers.ts';
import { type Fault, type KeyPath, PatternError } from './diagnostic.ts';
import { expandBraces } from './patterns/braces.ts';
import { parseBranchPattern } from './patterns/name-pattern.ts';
import { splitAtCommas } from './patterns/spellings.ts';
import type { RuleSpec } from './schema.ts';

/** What programs take for "on" in a variable such as `CI`. */
const TRUE = ['true', 'True', 'TRUE', '1'];

/** `whenTrue` are the patterns that `true` stands for, and that `false` negates. */
function parseValuePattern(pattern: string, whenTrue?: string[]): string[] {
  const [, not = '', text = ''] = /^(!?)\s*(.*)$/s.exec(pattern) ?? [];
  if (!text) throw new PatternError('this names no value', 'write it like `"!prod"`');
  if (/^\^|^\.\*|^[\w*-]+\|[\w*|-]+$/.test(text)) {
    throw new PatternError('this is not read as a regular expression', 'use `*` for any characters, and a list');
  }
  if (whenTrue && /^(?:true|false)$/.test(text)) {
    return whenTrue.map((each) => ((text === 'false') === (not === '') ? `!${each}` : each));
  }
  return (text.includes(', ') ? splitAtCommas(text) : [text]).flatMap(expandBraces).map((each) => not + each);
}

/** A rule's `when`, as alternatives. */
export function compileConditions(
  when: NonNullable<RuleSpec['when']>,
  matchers: Matcher[],
  report: (fault: Fault) => void,
): Condition[] {
  return [when].flat().map((spec, index) => {
    const at: KeyPath = Array.isArray(when) ? ['when', index] : ['when'];
    const values = (patterns: string[], path: KeyPath, whenTrue?: string[]): string[] =>
      eachPattern(patterns, [...at, ...path], report, (pattern) => parseValuePattern(pattern, whenTrue));
    if (spec.kube_context && matchers.some(({ kind }) => kind !== 'command' && kind !== 'regex')) {
      const message = 'only a command has a kube context, and this rule matches something else';
      report({ code: 'bad-rule', path: [...at, 'kube_context'], atKey: true, message, help: 'split the rule in two' });
    }
    const variables = Object.entries(spec.env ?? {}).map(([name, patterns]) => {
      if (!/^[A-Za-z_]\w*$/.test(name)) {
        const [message, help] = [`\`${name}\` is not a variable's name`, 'write it like `env: { AWS_PROFILE: prod }`'];
        report({ code: 'bad-rule', path: [...at, 'env', name], atKey: true, message, help });
      }
      return [name, values(patterns, ['env', name], TRUE)];
    });
    return {
      branch: spec.branch && eachPattern(spec.branch, [...at, 'branch'], report, parseBranchPattern),
      permissionMode: spec.permission_mode,
      env: spec.env && Object.fromEntries(variables),
      kubeContext: spec.kube_context && values(spec.kube_context, ['kube_context']),
      agent: spec.agent,
      subagent: spec.subagent && values(spec.subagent, ['subagent'], ['*']),
    };
  });
}
