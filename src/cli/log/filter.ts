import type { Verdict } from '../../decide/decision.ts';
import { matchesWildcard } from '../../decide/wildcard.ts';
import { folderInProject } from '../../policy/policy-tree.ts';
import type { CallLine } from '../../state/audit-record.ts';
import { projectHere } from '../policy-loading.ts';

export interface LogFilter {
  since?: number;
  until?: number;
  /** A folder, or `true` for the current one. */
  project?: string | true;
  session?: string;
  verdict?: Verdict;
  rule?: string;
}

export function logFilter({ since, until, project, session, verdict, rule }: LogFilter): (call: CallLine) => boolean {
  const root = project && projectHere(project === true ? undefined : project).root;
  const pattern = rule?.includes('*') ? rule.split('*') : rule;
  return (call) =>
    (since === undefined || Date.parse(call.time) >= since) &&
    (until === undefined || Date.parse(call.time) < until) &&
    (!verdict || call.verdict === verdict) &&
    (!session || call.session.startsWith(session)) &&
    (!pattern || call.rules.some(({ id }) => matchesWildcard(pattern, id))) &&
    (!root || folderInProject(call.project, root) !== undefined);
}
