import { isDeepStrictEqual } from 'node:util';
import { findInstalls, type Install } from '../claude/install.ts';
import { isPinStale, pinPath } from '../claude/pin.ts';
import { wiring } from '../claude/wiring.ts';
import { readResident, residentEndpoint } from '../daemon/resident-endpoint.ts';
import { findRepository } from '../effects/repository.ts';
import { type Finding, ok, type Patient, problem, warning } from './finding.ts';
import { probe } from './probe.ts';

function reinstall({ scope, options }: Install): string {
  if (scope === 'plugin') return 'put afk on PATH, or run `afk install` in place of the plugin';
  if (scope === 'managed') return 'ask your administrator to copy the hooks that `afk install` writes';
  const flags = (['resident', 'optional'] as const).flatMap((flag) => (options[flag] ? ` --${flag}` : []));
  return `run \`afk install --scope ${scope}${flags.join('')}\``;
}

/** Only what this afk would write itself is tried, because a cloned repository can put any command or URL there. */
async function checkInstall(install: Install, patient: Patient): Promise<Finding> {
  const { scope, path, hooks, options } = install;
  const name = `the ${scope} hook in \`${path}\``;
  const resident = options.resident && readResident(patient.home) && (await residentEndpoint(patient.home));
  const expected = wiring({ ...options, resident });
  const gate = hooks.PreToolUse?.[0]?.hooks[0];
  if (!gate || !isDeepStrictEqual(hooks, expected)) {
    return problem('hooks', `${name} was edited, or written by another afk, and was not tried`, reinstall(install));
  }
  const fault = await probe(gate, patient);
  if (!fault) return ok('hooks', `${name} answers`);
  const fix = scope === 'project' ? 'put afk on PATH, or run `afk install` as well' : reinstall(install);
  return problem('hooks', `${name} fails: ${fault}`, fix);
}

function notInstalled({ home, dir }: Patient): Finding {
  const root = findRepository(dir)?.root;
  return root && findInstalls(home, root).length > 0
    ? problem('hooks', `Claude Code loads them only in sessions started in \`${root}\``, 'run `afk install` as well')
    : problem('hooks', 'they are not installed, so no call is checked', 'run `afk install`');
}

export async function checkHooks(patient: Patient): Promise<Finding[]> {
  const { home, dir } = patient;
  const installs = findInstalls(home, dir);
  const [first] = installs;
  if (!first) return [notInstalled(patient)];
  const findings: Finding[] = [];
  for (const install of installs) findings.push(await checkInstall(install, patient));
  if (isPinStale(home)) {
    const message = `\`${pinPath(home)}\` names another Node or copy of afk than this one`;
    findings.push(warning('hooks', message, 'run `afk on` or `afk install` to make the hooks use this one'));
  }
  // Claude Code runs identical handlers once.
  if (installs.some(({ hooks }) => !isDeepStrictEqual(hooks, first.hooks))) {
    const message = `afk runs twice for each call, which only costs time (${installs.map(({ scope }) => scope).join(', ')})`;
    findings.push(
      warning('hooks', message, 'keep one: `afk uninstall --scope <scope>` or `claude plugin uninstall afk`'),
    );
  }
  return findings;
}
