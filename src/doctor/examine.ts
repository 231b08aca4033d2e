import { statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { titlesOf } from '../agents/agent.ts';
import { findInstalls, settingsInForce } from '../agents/claude/install/install.ts';
import { hideSecrets } from '../agents/claude/permissions/hide-secrets.ts';
import { shellCall } from '../agents/claude/tools.ts';
import type { Integration } from '../agents/integration.ts';
import type { AgentName } from '../agents/names.ts';
import { INTEGRATIONS, installsAt, ungovernedAgents } from '../agents/registry.ts';
import { whyOutOfReach } from '../channels/telegram/settings.ts';
import { callDaemon } from '../daemon/client.ts';
import type { DaemonStatus } from '../daemon/protocol.ts';
import { decide } from '../decide/decide.ts';
import type { Policy } from '../decide/policy.ts';
import { livePolicy } from '../policy/cache/live-policy.ts';
import { loadLayers } from '../policy/load.ts';
import { projectOf } from '../policy/project.ts';
import { configPath, hasChannel, readConfig } from '../state/config.ts';
import { statePath } from '../state/files.ts';
import { isTracked } from '../state/keep-out-of-git.ts';
import { shellQuote } from '../text/shell-quote.ts';
import { plural } from '../text/visible.ts';
import { checkExport } from './check-export.ts';
import { type Diagnosis, type Examined, ok, problem, problemFrom, type Topic, warning } from './diagnosis.ts';

const GROUP_AND_OTHERS = 0o077;

/** Who else can get at the secrets. */
export function checkFiles(examined: Examined): Diagnosis[] {
  const withSecret = findInstalls(examined).flatMap(({ path, options }) => (options.resident ? path : []));
  // Windows has access lists in place of these modes, and afk does not read them.
  const hasModes = process.platform !== 'win32';
  const guarded = hasModes ? [statePath(examined.home), configPath(examined.home), ...withSecret] : [];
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
function overlaps(policy: Policy, examined: Examined): Diagnosis[] {
  const index: Policy['index'] = {
    get: (key) => policy.index.get(key)?.filter(({ rule }) => rule.label.layer !== 'claude'),
  };
  return settingsInForce(examined).flatMap(({ path, settings }) =>
    [settings.permissions?.ask].flat().flatMap((rule) => {
      const command = /^Bash\((.+?)(?:[: ]?\*)?\)$/.exec(String(rule))?.[1];
      if (!command) return [];
      const decision = decide({ ...policy, index }, shellCall(command), { cwd: examined.startDir });
      if (decision.verdict !== 'allow') return [];
      const message = `the ask rule \`${hideSecrets(String(rule))}\` in \`${path}\` prompts for what \`${decision.rules[0]}\` allows`;
      return warning('policy', message, 'remove the ask rule, if the policy is meant to decide');
    }),
  );
}

export async function checkPolicy(examined: Examined): Promise<Diagnosis[]> {
  const policy = await livePolicy(examined);
  const { problems, waiting } = policy;
  const findings = [
    ...problems.map((cause) => problem('policy', cause, 'mend the file; until then every risky call asks')),
    ...(waiting > 0 ? [warning('policy', `${plural(waiting, 'rule')} not yet trusted`, 'run `afk trust`')] : []),
    ...overlaps(policy, examined),
  ];
  return findings.length > 0 ? findings : [ok('policy', 'it loads, and nothing waits for trust')];
}

const CONNECTS_WITHIN = 10_000;

/** Starts the daemon if need be: that it can start is part of the check. */
async function settledStatus(home: string): Promise<DaemonStatus> {
  for (const end = Date.now() + CONNECTS_WITHIN; ; await sleep(50)) {
    const status = await callDaemon(home, { op: 'status' }, { start: true });
    if (status.channel?.detail !== 'connecting' || Date.now() > end) return status;
  }
}

export async function checkDaemon({ home }: Examined): Promise<Diagnosis[]> {
  const { pid, problems } = await callDaemon(home, { op: 'status' }, { start: true });
  const restart = 'mend the cause, then run `afk daemon stop`';
  return problems.length > 0
    ? problems.map((cause) => problem('daemon', cause, restart))
    : [ok('daemon', `pid ${pid}`)];
}

export async function checkTelegram(examined: Examined): Promise<Diagnosis[]> {
  const { home } = examined;
  if (!hasChannel(readConfig(home))) {
    return [warning('telegram', 'not set up, so questions wait in `afk pending`', 'run `afk setup`')];
  }
  const { channel } = await settledStatus(home);
  if (!channel) return [problem('telegram', 'the daemon has no token', 'set `TELEGRAM_BOT_TOKEN`, or run `afk setup`')];
  if (channel.detail === 'connecting')
    return [problem('telegram', 'it does not answer', 'check the network and proxy')];
  if (!channel.ok) return [problem('telegram', channel.detail, 'mend that, then run `afk telegram test`')];
  return [ok('telegram', channel.detail), ...unreachableApprovers(examined)];
}

function unreachableApprovers(examined: Examined): Diagnosis[] {
  const { telegram_chat_id: chat = 0 } = readConfig(examined.home);
  return loadLayers(projectOf(examined)).rules.flatMap(({ label, approvers }) => {
    const why = approvers && whyOutOfReach(approvers, chat);
    if (!why) return [];
    const message = `the approvers of the rule \`${label.id}\` cannot answer, so its calls are denied: ${why}`;
    return problem('telegram', message, 'pair a group that they are in, with `afk setup --group`');
  });
}

/** Those that have afk's hooks. With none, the doctor says what Claude Code lacks. */
function agentsToCheck(examined: Examined): AgentName[] {
  const agents = new Set(installsAt(examined).map(({ agent }) => agent));
  return agents.size > 0 ? [...agents] : ['claude'];
}

async function checkAgents(topic: keyof Integration['checks'], examined: Examined): Promise<Diagnosis[]> {
  const findings: Diagnosis[] = [];
  for (const agent of agentsToCheck(examined)) {
    findings.push(...(await findingsOf(topic, () => INTEGRATIONS[agent].checks[topic](examined))));
  }
  return findings;
}

async function checkHooks(examined: Examined): Promise<Diagnosis[]> {
  const checked = agentsToCheck(examined);
  const unchecked = ungovernedAgents(examined)
    .filter((agent) => !checked.includes(agent))
    .map((agent) =>
      warning(
        'hooks',
        `${titlesOf(agent).product} has none, so its calls are not checked`,
        `run \`afk install --agent ${agent}\``,
      ),
    );
  return [...(await checkAgents('hooks', examined)), ...unchecked];
}

const CHECKS: Record<Topic, (examined: Examined) => Diagnosis[] | Promise<Diagnosis[]>> = {
  client: (examined) => checkAgents('client', examined),
  settings: (examined) => checkAgents('settings', examined),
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

export async function examine(examined: Examined): Promise<Diagnosis[]> {
  const findings: Diagnosis[] = [];
  for (const topic of Object.keys(CHECKS) as Topic[])
    findings.push(...(await findingsOf(topic, () => CHECKS[topic](examined))));
  return findings;
}
