import { basename } from 'node:path';
import { goneNote } from '../../decide/explain.ts';
import type { PolicyFile } from '../syntax/policy-file.ts';

/** What still holds of a file's earlier content: all that stops a call, and nothing that lets one through. */
export function keptFile(file: PolicyFile, goneFrom: string): PolicyFile {
  const note = goneNote('This rule', basename(goneFrom));
  const rules = file.rules.flatMap(({ spec, rule: { overrides: _overrides, timeout: _timeout, ...rule } }) => {
    const { reason, risk } = rule.label;
    const label = { ...rule.label, reason: [reason, note].filter(Boolean).join(' '), risk: risk && `${risk} ${note}` };
    return label.action === 'allow' ? [] : { spec, rule: { ...rule, label } };
  });
  const { unmatched } = file.defaults;
  return { ...file, kept: true, rules, defaults: unmatched === 'pass' ? {} : { unmatched }, tests: [] };
}
