import { findNodeAtLocation, parseTree } from 'jsonc-parser';
import type { RuleAction } from '../../../core/verdict.ts';
import { matcherBudget } from '../../../policy/syntax/compile-matchers.ts';
import { compileRule, type Placement } from '../../../policy/syntax/compile-rule.ts';
import { emptyPolicyFile, type PolicyFile } from '../../../policy/syntax/policy-file.ts';
import { hideSecrets } from './hide-secrets.ts';

export const PERMISSION_LISTS: Record<string, RuleAction> = { deny: 'deny', ask: 'ask-remote', allow: 'allow' };

export interface ClaudePermission {
  action: RuleAction;
  text: string;
  line: number;
}

/** The entries of `permissions` in a settings file. It reads what it can of a damaged one, so that no deny is lost. */
export function claudePermissions(settings: string): ClaudePermission[] {
  const root = parseTree(settings, [], { allowTrailingComma: true });
  return Object.entries(PERMISSION_LISTS).flatMap(([list, action]) => {
    const entries = (root && findNodeAtLocation(root, ['permissions', list])?.children) ?? [];
    let [line, counted] = [1, 0];
    return entries.flatMap(({ value, offset }) => {
      line += settings.slice(counted, offset).split('\n').length - 1;
      counted = offset;
      return typeof value === 'string' ? { action, text: value, line } : [];
    });
  });
}

/** An entry that afk cannot read is left out. Claude Code still applies it, over any allow of afk's. */
export function claudeLayerFile(settings: string, placement: Placement): PolicyFile {
  const file = emptyPolicyFile(placement);
  const budget = matcherBudget();
  for (const { action, text, line } of claudePermissions(settings)) {
    let readable = true;
    // The id is logged and shown. Trust is given to `match`, which stays as it was written.
    const spec = { id: hideSecrets(text), action, match: [text], reason: undefined };
    const rule = compileRule(spec, { ...placement, line, budget, report: () => (readable = false) });
    if (readable) file.rules.push({ spec, rule: action === 'allow' ? { ...rule, leavesToAgent: true } : rule });
  }
  return file;
}
