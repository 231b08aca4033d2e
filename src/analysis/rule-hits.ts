import { learnedRules } from '../approval/learning/learned-rules.ts';
import { localPolicyOf } from '../approval/learning/policy-editing.ts';
import type { SourceRule } from '../policy/compile-rule.ts';
import type { Project } from '../policy/project.ts';
import { readAudit } from '../state/audit-reader.ts';

export interface UsedRule extends SourceRule {
  /** The calls that it had a part in deciding, as far back as the audit log goes. */
  hits: number;
  lastHit?: string;
}

export async function learnedWithHits(project: Project): Promise<UsedRule[]> {
  const { file } = localPolicyOf(project);
  const byId = new Map(
    learnedRules(project).map((source): [string, UsedRule] => [source.rule.label.id, { ...source, hits: 0 }]),
  );
  for await (const { rules, time } of byId.size > 0 ? readAudit(project.home) : []) {
    for (const id of new Set(rules.flatMap((rule) => (rule.file === file ? rule.id : [])))) {
      const used = byId.get(id);
      if (used) Object.assign(used, { hits: used.hits + 1, lastHit: time });
    }
  }
  return [...byId.values()];
}
