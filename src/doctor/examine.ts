import { statSync } from 'node:fs';
import { type AgentName, type StartPlace, titlesOf } from '../agents/agent.ts';
import { findInstalls, settingsInForce } from '../agents/claude/install/install.ts';
import { hideSecrets } from '../agents/claude/permissions/hide-secrets.ts';
import { shellCall } from '../agents/claude/tools.ts';
import type { Integration } from '../agents/integration.ts';
import { INTEGRATIONS, installsAt, ungovernedAgents } from '../agents/registry.ts';
import { whyOutOfReach } from '../channels/telegram/settings.ts';
import { callDaemon } from '../daemon/client.ts';
import type { DaemonStatus } from '../daemon/protocol.ts';
import { decide } from '../decide/decide.ts';
import type { Policy } from '../decide/policy.ts';
import { endpointName, endpointsOf } from '../otlp/endpoints.ts';
import { livePolicy } from '../policy/cache/live-policy.ts';
import { loadLayers } from '../policy/load.ts';
import { projectOf } from '../policy/project.ts';
import { readCursors } from '../state/audit/cursors.ts';
import { configPath, hasChannel, readConfig } from '../state/config.ts';
import { statePath } from '../state/files.ts';
import { isTracked } from '../state/keep-out-of-git.ts';
import { pause } from '../state/pause.ts';
import { shellQuote } from '../text/shell-quote.ts';
import { plural } from '../text/visible.ts';
import { type Diagnosis, ok, problem, problemFrom, type Topic, warning } from './diagnosis.ts';

const GROUP_AND_OTHERS = 0o077;

/** Who else can get at the secrets. */
export function checkFiles(place: StartPlace): Diagnosis[] {
  const withSecret = findInstalls(place).flatMap(({ path, options }) => (options.resident ? path : []));
  // Windows has access lists in place of these modes, and afk does not read them.
  const hasModes = process.platform !== 'win32';
  const guarded = hasModes ? [statePath(place.home), configPath(place.home), ...withSecret] : [];
  const findings = [
    ...guarded
      .filter((path) => (statSync(path, { throwIfNoEntry: false })?.mode ?? 0) & GROUP_AND_OTHERS)
      .map((path) => problem('files', `\`${path}\` is open to other users`, `run \`chmod go= ${shellQuote(path)}\``)),
    ...withSecret.filter(isTracked).map((path) => {
      const fix = 'run `afk uninstall`, which retires the secret, and take the file out of git';
      return problem('files', `\`${path}\` holds the resident hook's secret, and git tracks it`, fix);
    }),
  ];
  const checked = hasModes
    ? 'only you can read the secrets'
    : 'git tracks no resident secret; who can read `~/.afk` is not checked on Windows';
  return findings.length > 0 ? findings : [ok('files', checked)];
}

/** Claude Code's own ask rules prompt whatever a hook says, so they undo a policy's allow. */
function overridingAskRules(policy: Policy, place: StartPlace): Diagnosis[] {
  const index: Policy['index'] = {
    get: (key) => policy.index.get(key)?.filter(({ rule }) => rule.label.layer !== 'claude'),
  };
  return settingsInForce(place).flatMap(({ path, settings }) =>
    [settings.permissions?.ask].flat().flatMap((rule) => {
      const command = /^Bash\((.+?)(?:[: ]?\*)?\)$/.exec(String(rule))?.[1];
      if (!command) return [];
      const decision = decide({ ...policy, index }, shellCall(command), { cwd: place.startDir });
      if (decision.verdict !== 'allow') return [];
      const message = `the ask rule \`${hideSecrets(String(rule))}\` in \`${path}\` prompts for what \`${decision.rules[0]}\` allows`;
      return warning('policy', message, 'remove the ask rule, if the policy is meant to decide');
    }),
  );
}

async function checkPolicy(place: StartPlace): Promise<Diagnosis[]> {
  const policy = await livePolicy(place);
  const { problems, waiting } = policy;
  const findings = [
    ...problems.map((cause) => problem('policy', cause, 'mend the file; until then every risky call asks')),
    ...(waiting > 0 ? [warning('policy', `${plural(waiting, 'rule')} not yet trusted`, 'run `afk trust`')] : []),
    ...overridingAskRules(policy, place),
  ];
  return findings.length > 0 ? findings : [ok('policy', 'it loads, and nothing waits for trust')];
}

/** Says nothing where the audit log is not exported. */
function checkExport({ home }: StartPlace): Diagnosis[] {
  const { endpoints, problems } = endpointsOf(home);
  const cursors = readCursors(home);
  return [
    ...problems.map((cause) => warning('export', `an endpoint may be missed: ${cause}`, 'mend that file')),
    ...endpoints.map((endpoint) => {
      const [name, failure] = [endpointName(endpoint), cursors[endpoint.source]?.failure];
      if (!failure) return ok('export', `the audit log goes to ${name}`);
      return warning('export', `the audit log waits for ${name}: ${failure}`, 'try again with `afk log --export`');
    }),
  ];
}

const CONNECTS_WITHIN = 10_000;

/** Starts the daemon if need be: that it can start is part of the check. */
async function settledStatus(home: string): Promise<DaemonStatus> {
  for (const end = Date.now() + CONNECTS_WITHIN; ; await pause(50)) {
    const status = await callDaemon(home, { op: 'status' }, { start: true });
    if (status.channel?.detail !== 'connecting' || Date.now() > end) return status;
  }
}

async function checkDaemon({ home }: StartPlace): Promise<Diagnosis[]> {
  const { pid, problems } = await callDaemon(home, { op: 'status' }, { start: true });
  const restart = 'mend the cause, then run `afk daemon stop`';
  return problems.length > 0
    ? problems.map((cause) => problem('daemon', cause, restart))
    : [ok('daemon', `pid ${pid}`)];
}

async function checkTelegram(place: StartPlace): Promise<Diagnosis[]> {
  const { home } = place;
  if (!hasChannel(readConfig(home))) {
    return [warning('telegram', 'not set up, so questions wait in `afk pending`', 'run `afk setup`')];
  }
  const { channel } = await settledStatus(home);
  if (!channel) return [problem('telegram', 'the daemon has no token', 'set `TELEGRAM_BOT_TOKEN`, or run `afk setup`')];
  if (channel.detail === 'connecting')
    return [problem('telegram', 'it does not answer', 'check the network and proxy')];
  if (!channel.ok) return [problem('telegram', channel.detail, 'mend that, then run `afk telegram test`')];
  return [ok('telegram', channel.detail), ...unreachableApprovers(place)];
}

function unreachableApprovers(place: StartPlace): Diagnosis[] {
  const { telegram_chat_id: chat = 0 } = readConfig(place.home);
  return loadLayers(projectOf(place)).rules.flatMap(({ label, approvers }) => {
    const why = approvers && whyOutOfReach(approvers, chat);
    if (!why) return [];
    const message = `the approvers of the rule \`${label.id}\` cannot answer, so its calls are denied: ${why}`;
    return problem('telegram', message, 'pair a group that they are in, with `afk setup --group`');
  });
}

/** Those that have afk's hooks. With none, the doctor says what Claude Code lacks. */
function agentsToCheck(place: StartPlace): AgentName[] {
  const agents = new Set(installsAt(place).map(({ agent }) => agent));
  return agents.size > 0 ? [...agents] : ['claude'];
}

async function checkAgents(topic: keyof Integration['checks'], place: StartPlace): Promise<Diagnosis[]> {
  const findings: Diagnosis[] = [];
  for (const agent of agentsToCheck(place)) {
    findings.push(...(await findingsOf(topic, () => INTEGRATIONS[agent].checks[topic](place))));
  }
  return findings;
}

async function checkHooks(place: StartPlace): Promise<Diagnosis[]> {
  const checked = agentsToCheck(place);
  const unchecked = ungovernedAgents(place)
    .filter((agent) => !checked.includes(agent))
    .map((agent) => {
      const message = `${titlesOf(agent).product} has none, so its calls are not checked`;
      return warning('hooks', message, `run \`afk install --agent ${agent}\``);
    });
  return [...(await checkAgents('hooks', place)), ...unchecked];
}

const CHECKS: Record<Topic, (place: StartPlace) => Diagnosis[] | Promise<Diagnosis[]>> = {
  client: (place) => checkAgents('client', place),
  settings: (place) => checkAgents('settings', place),
  files: checkFiles,
  hooks: checkHooks,
  policy: checkPolicy,
  export: checkExport,
  daemon: checkDaemon,
  telegram: checkTelegram,
};

/** A check that fails becomes a finding, and the others still run. */
async function findingsOf(topic: Topic, check: () => Diagnosis[] | Promise<Diagnosis[]>): Promise<Diagnosis[]> {
  try {
    return await check();
  } catch (error) {
    return [problemFrom(topic, error, 'mend that, and run `afk doctor` again')];
  }
}

export async function examine(place: StartPlace): Promise<Diagnosis[]> {
  const findings: Diagnosis[] = [];
  for (const topic of Object.keys(CHECKS) as Topic[])
    findings.push(...(await findingsOf(topic, () => CHECKS[topic](place))));
  return findings;
}
