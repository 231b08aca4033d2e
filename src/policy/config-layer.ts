import type { Config } from '../state/config.ts';
import { messageOf } from '../user-error.ts';
import { compileRule } from './compile-rule.ts';
import { emptyPolicyFile, type PolicyFile } from './policy-file.ts';

/** The keys of config.json that belong to the user's layer, as a policy file. */
export function configLayerFile(config: Config, path: string): PolicyFile {
  const file = emptyPolicyFile({ file: path, layer: 'user', folder: '' });
  const complain = (key: string, message: string): number =>
    file.diagnostics.push({ code: 'bad-value', file: path, message: `\`${key}\`: ${message}` });
  const { timeout_seconds: seconds, timeout_action: action, auto_approve_tools: tool, intercept_matcher } = config;

  // Zero seconds means no timeout.
  file.defaults = seconds === 0 ? { on_timeout: 'wait' } : { timeout: seconds && seconds * 1000, on_timeout: action };
  if (tool?.length) {
    const spec = { id: 'auto_approve_tools', action: 'allow', tool, reason: undefined } as const;
    const rule = compileRule(spec, { ...file, line: 0, report: ({ message }) => complain(spec.id, message) });
    file.rules.push({ spec, rule: { ...rule, yields: true } });
  }
  try {
    new RegExp(intercept_matcher ?? '');
  } catch (error) {
    complain('intercept_matcher', messageOf(error));
  }
  return file;
}
