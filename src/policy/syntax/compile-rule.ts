import { basename } from 'node:path';
import type { Layer } from '../../core/verdict.ts';
import type { Matcher, Rule } from '../../decide/rule.ts';
import { type Compilation, compileMatchers, eachPattern } from './compile-matchers.ts';
import type { Fault, KeyPath } from './diagnostic.ts';
import { parseBranchPattern } from './patterns/name-pattern.ts';
import type { Defaults, RuleSpec } from './schema.ts';

/** Where a policy's text stands. */
export interface Placement {
  /** An absolute path, or a preset's name. */
  file: string;
  layer: Layer;
  /** Where its relative paths start, below the project's root. */
  folder: string;
  preset?: boolean;
  /** What a leading `/` means in Claude Code's syntax, if not `folder`. */
  slash?: string;
}

/** A rule together with the way it was written. */
export interface SourceRule {
  rule: Rule;
  spec: RuleSpec;
}

export interface RuleSite extends Placement {
  line: number;
  defaults?: Defaults;
  budget?: Compilation['budget'];
  /** Paths in faults start at the rule. */
  report(fault: Fault): void;
}

const FAMILY: Record<Matcher['kind'], string> = {
  command: 'commands',
  regex: 'commands',
  path: 'paths',
  domain: 'domains',
  tool: 'tools',
};

export function compileRule(spec: RuleSpec, site: RuleSite): Rule {
  const { file, layer, line, folder, slash, preset = false, defaults, budget, report } = site;
  const { id = `${basename(file)}:${line}`, action, reason, risk, when, approvers, overrides, notify } = spec;
  const restricts = action !== 'allow';
  const compilation: Compilation = { folder, slash, budget, restricts, loosePaths: restricts, report };

  const rule: Rule = {
    label: { id, action, layer, file, line, preset, ...(reason && { reason }), ...(risk && { risk }) },
    matchers: compileMatchers(spec, [], compilation),
    ...(approvers && { approvers }),
    ...(overrides && { overrides }),
    ...(notify && { notify }),
  };
  if (spec.except) {
    rule.except = spec.except.flatMap((except, index) => {
      const path = spec.except?.length === 1 ? ['except'] : ['except', index];
      const matchers = compileMatchers(except, path, { ...compilation, restricts: !restricts, loosePaths: true });
      checkExcept(matchers, rule.matchers, path, report);
      return matchers;
    });
  }
  if (when) {
    const branch = when.branch && eachPattern(when.branch, ['when', 'branch'], report, parseBranchPattern);
    rule.when = { branch, permissionMode: when.permission_mode };
  }
  if (action === 'ask-remote') {
    const milliseconds = spec.timeout ?? defaults?.timeout;
    const onTimeout = spec.on_timeout ?? defaults?.on_timeout;
    rule.timeout = { ...(milliseconds && { milliseconds }), ...(onTimeout && { action: onTimeout }) };
  }
  checkModifiers(spec, report);
  return rule;
}

/** An `except` works on one effect at a time, so a path cannot be excepted from a command. */
function checkExcept(excepted: Matcher[], matchers: Matcher[], path: KeyPath, report: RuleSite['report']): void {
  const families = new Set(matchers.map(({ kind }) => FAMILY[kind]));
  const stray = excepted.find(({ kind }) => !families.has(FAMILY[kind]));
  if (!stray || families.size === 0) return;
  report({
    code: 'bad-rule',
    path,
    message: `\`except\` names ${FAMILY[stray.kind]}, but the rule matches only ${[...families].join(' and ')}`,
    help: `an exception applies to the same effect as its rule; give the ${FAMILY[stray.kind]} a rule of their own`,
  });
}

function checkModifiers(spec: RuleSpec, report: RuleSite['report']): void {
  const fault = (key: string, message: string, help: string): void =>
    report({ code: 'bad-rule', path: [key], atKey: true, message, help });
  if (spec.approvers && spec.action !== 'ask-remote') {
    fault('approvers', `a rule with \`action: ${spec.action}\` asks nobody`, 'use `action: ask-remote`');
  }
  if (spec.approvers && spec.on_timeout === 'ask') {
    fault('on_timeout', 'the terminal cannot answer for `approvers`', 'use `deny` or `wait`');
  }
}
