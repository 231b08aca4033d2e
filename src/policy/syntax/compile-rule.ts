import { basename } from 'node:path';
import type { Layer } from '../../core/verdict.ts';
import type { Matcher, Rule } from '../../decide/rule.ts';
import { compileConditions } from './compile-conditions.ts';
import { type Compilation, compileMatchers, eachPattern } from './compile-matchers.ts';
import type { Fault, KeyPath } from './diagnostic.ts';
import { parseCommandPattern } from './patterns/command-pattern.ts';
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
  push: 'commands',
  path: 'paths',
  domain: 'domains',
  tool: 'tools',
};

export function compileRule(spec: RuleSpec, site: RuleSite): Rule {
  const { file, layer, line, folder, slash, preset = false, defaults, budget, report } = site;
  const {
    id = `${basename(file)}:${line}`,
    action,
    reason,
    risk,
    when,
    approvers,
    overrides,
    notify,
    observe,
    expires,
  } = spec;
  const restricts = action !== 'allow';
  const compilation: Compilation = { folder, slash, budget, restricts, loosePaths: restricts, report };

  const rule: Rule = {
    label: { id, action, layer, file, line, preset, ...(reason && { reason }), ...(risk && { risk }) },
    matchers: compileMatchers(spec, [], compilation),
    ...(approvers && approversOf(approvers)),
    ...(overrides && { overrides }),
    ...(notify && { notify }),
  };
  if (spec.except) {
    rule.except = spec.except.flatMap(({ by, ...except }, index) => {
      const path = spec.except?.length === 1 ? ['except'] : ['except', index];
      if (by) {
        const commands = eachPattern(by, [...path, 'by'], report, (pattern) => parseCommandPattern(pattern, folder));
        rule.exceptBy = [...(rule.exceptBy ?? []), ...commands];
        checkBy(except, rule.matchers, [...path, 'by'], report);
        return [];
      }
      const matchers = compileMatchers(except, path, { ...compilation, restricts: !restricts, loosePaths: true });
      checkExcept(matchers, rule.matchers, path, report);
      return matchers;
    });
  }
  if (when) rule.when = compileConditions(when, rule.matchers, report);
  if (observe) rule.observe = observe === true || Date.parse(observe.until);
  if (expires) rule.expires = Date.parse(expires);
  // A rule that names the branches is written to replace the presets' question about every push.
  if (!restricts && rule.matchers.every(({ kind }) => kind === 'push'))
    rule.overrides = [...new Set([...(overrides ?? []), 'git.push'])];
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
    help:
      stray.kind === 'command' && families.has('paths')
        ? 'to leave alone what a command does to these paths, write `by` in place of `command`'
        : `an exception applies to the same effect as its rule; give the ${FAMILY[stray.kind]} a rule of their own`,
  });
}

function checkBy(others: object, matchers: Matcher[], path: KeyPath, report: RuleSite['report']): void {
  const fault = (message: string, help: string): void => report({ code: 'bad-rule', path, atKey: true, message, help });
  if (Object.keys(others).length > 0) fault('`by` takes no other key beside it', 'make `except` a list of two entries');
  if (matchers.some(({ kind }) => kind !== 'path')) {
    fault('`by` excepts what a command does to files, and the rule matches more than paths', 'split the rule in two');
  }
}

function approversOf(written: NonNullable<RuleSpec['approvers']>): Pick<Rule, 'approvers' | 'approverNames'> {
  const named = written.flatMap((each) => (typeof each === 'number' ? [] : Object.entries(each)));
  return {
    approvers: approverIds(written),
    ...(named.length > 0 && { approverNames: Object.fromEntries(named.map(([name, id]) => [id, name])) }),
  };
}

export function approverIds(written: NonNullable<RuleSpec['approvers']>): number[] {
  return written.flatMap((each) => (typeof each === 'number' ? each : Object.values(each)));
}

function checkModifiers(spec: RuleSpec, report: RuleSite['report']): void {
  const fault = (key: string, message: string, help: string): void =>
    report({ code: 'bad-rule', path: [key], atKey: true, message, help });
  if (spec.approvers && spec.action !== 'ask-remote') {
    fault('approvers', `a rule with \`action: ${spec.action}\` asks nobody`, 'use `action: ask-remote`');
  }
  if (spec.approvers && approverIds(spec.approvers).length === 0) {
    fault('approvers', '`approvers` names nobody', 'write it like `{ Ann: 111 }`');
  }
  if (spec.expires && typeof spec.observe === 'object' && Date.parse(spec.expires) <= Date.parse(spec.observe.until)) {
    fault('expires', 'the rule ends before it is enforced', 'use `observe: true`, or a later date');
  }
  if (spec.approvers && spec.on_timeout === 'ask') {
    fault('on_timeout', 'the terminal cannot answer for `approvers`', 'use `park`, `deny` or `wait`');
  }
}
