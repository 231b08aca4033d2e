import { checkClient, checkSettings } from './check-client.ts';
import { checkDaemon, checkTelegram } from './check-daemon.ts';
import { checkFiles } from './check-files.ts';
import { checkHooks } from './check-hooks.ts';
import { checkPolicy } from './check-policy.ts';
import { type Finding, type Patient, problemFrom, type Topic } from './finding.ts';

const CHECKS: Record<Topic, (patient: Patient) => Finding[] | Promise<Finding[]>> = {
  client: checkClient,
  settings: checkSettings,
  files: checkFiles,
  hooks: checkHooks,
  policy: checkPolicy,
  daemon: checkDaemon,
  telegram: checkTelegram,
};

/** A check that fails becomes a finding, and the others still run. */
export async function examine(patient: Patient): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const topic of Object.keys(CHECKS) as Topic[]) {
    try {
      findings.push(...(await CHECKS[topic](patient)));
    } catch (error) {
      findings.push(problemFrom(topic, error, 'mend that, and run `afk doctor` again'));
    }
  }
  return findings;
}
