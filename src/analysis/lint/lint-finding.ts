import type { RuleLabel } from '../../core/verdict.ts';

export interface LintFinding {
  code:
    | 'shadowed'
    | 'misses'
    | 'duplicate'
    | 'expired'
    | 'runs-anything'
    | 'timeout-allows'
    | 'unknown-tool'
    | 'bad-override';
  rule: RuleLabel;
  message: string;
  /** A call that shows it. */
  witness?: string;
  /** The other rule that has a part in it. */
  other?: RuleLabel;
  help: string;
}
