import type { Workspace } from '../../core/session.ts';
import { shortPath } from '../../decide/explain.ts';
import type { Rule } from '../../decide/rule.ts';
import { shorten } from '../../text/visible.ts';
import { UserError } from '../../user-error.ts';
import { loadLayers } from '../load.ts';
import { type Project, projectOf } from '../project.ts';
import { nameOfTest } from '../run-tests.ts';
import type { RuleSpec } from '../syntax/schema.ts';
import { ruleFingerprint } from '../trust/loosenings.ts';
import { changeTrust } from '../trust/store.ts';
import { testsGuarding } from './broken-tests.ts';
import { belongsTo, nameOfGrants, removeLearned, saveLearned } from './learned-rules.ts';
import type { LearningScope } from './offer.ts';
import { parseSound, withPolicyLock } from './policy-editing.ts';
import { listYaml, ruleEntry, ruleTime } from './rule-yaml.ts';

const LONGEST_NOTED_CALL = 500;
const HOUR = 3_600_000;

export interface Lesson {
  /** The rules as they were offered, so that what is saved is what the person saw. */
  yaml: string;
  scope: LearningScope;
  /** When the rules end, in epoch milliseconds. The scope `hour` sets it. */
  until?: number;
  /** Who chose them, and the redacted call that asked. Both are noted in the rule. */
  by: string;
  call: string;
}

export interface Learned {
  /** The rules of one Allow All have ids that start with this one. */
  id: string;
  yaml: string;
  /** Empty unless the scope is `session`. */
  sessionRules: Rule[];
}

/** Allow All. Saves and trusts the rules, unless the scope is `session`. Throws a UserError that says why it cannot. */
export function learn(workspace: Workspace, { yaml, scope, until, by, call }: Lesson): Promise<Learned> {
  const project = projectOf(workspace);
  return withPolicyLock(project.home, async () => {
    const offered = parseSound(`rules:\n${yaml}`, { file: 'afk', layer: 'session', folder: '' }).rules;
    const policy = loadLayers(project);
    const broken = testsGuarding(policy, project)(offered.map(({ rule }) => rule));
    if (broken) {
      const place = `${shortPath(broken.file, policy)}:${broken.test.line}`;
      throw new UserError(`the rule would break the test \`${nameOfTest(broken.test)}\` at ${place}`);
    }
    const grants = offered.map(({ spec: { action: _action, reason: _reason, ...grant } }) => grant);
    if (scope === 'session') {
      const id = `session-${nameOfGrants(grants)}`;
      return {
        id,
        yaml,
        sessionRules: offered.map(({ rule }) => ({ ...rule, label: { ...rule.label, id, line: 0 } })),
      };
    }
    const note = { by, call: shorten(call.trim(), LONGEST_NOTED_CALL) || undefined };
    const end = scope === 'hour' ? Date.now() + HOUR : until;
    const term = end && { expires: ruleTime(end) };
    await forget(project, ({ expires }) => expires !== undefined && Date.parse(expires) <= Date.now());
    const saved = await saveLearned(
      project,
      grants.map((grant) => ({ ...grant, ...term })),
      note,
    );
    return {
      id: saved[0]?.rule.label.id ?? '',
      yaml: listYaml(saved.map(({ spec }) => ruleEntry({ ...spec, learned: undefined }))),
      sessionRules: [],
    };
  });
}

/** Removes learned rules, and the trust that they were given. Returns whether there were any. */
async function forget(project: Project, isRemoved: (spec: RuleSpec) => boolean): Promise<boolean> {
  const removed = removeLearned(project, isRemoved);
  if (removed.length === 0) return false;
  await changeTrust(project, (fingerprints) => {
    for (const source of removed) fingerprints.delete(ruleFingerprint(source, ''));
  });
  return true;
}

export function unlearn(workspace: Workspace, id: string): Promise<void> {
  const project = projectOf(workspace);
  return withPolicyLock(project.home, async () => {
    if (!(await forget(project, (spec) => belongsTo(spec, id)))) {
      throw new UserError(`there is no learned rule \`${id}\``, '`afk policy learned` lists them');
    }
  });
}
