import { type Diagnosis, type Examined, ok, problem, problemFrom, warning } from '../../../doctor/diagnosis.ts';
import { BLOCKS_ON_FAILURE, clientVersion, findInstalls, isOlder, settingsInForce } from '../install/install.ts';
import { readSettings } from '../settings.ts';
import { settingsFiles } from '../settings-files.ts';

export function checkClient(examined: Examined): Diagnosis[] {
  const version = clientVersion();
  if (!version) return [warning('client', 'there is no `claude` on PATH', 'install Claude Code, or add it to PATH')];
  if (!isOlder(version, BLOCKS_ON_FAILURE)) return [ok('client', `Claude Code ${version}`)];
  const update = `run \`claude update\` to get ${BLOCKS_ON_FAILURE} or later`;
  return findInstalls(examined).some(({ options }) => options.resident)
    ? [problem('client', `Claude Code ${version} lets every call through while the daemon is down`, update)]
    : [warning('client', `Claude Code ${version} lets a call through if its hook is killed`, update)];
}

/** What would keep Claude Code from running the hooks. */
export function checkSettings(examined: Examined): Diagnosis[] {
  const findings: Diagnosis[] = [];
  for (const { path } of settingsFiles(examined)) {
    try {
      readSettings(path);
    } catch (error) {
      findings.push(problemFrom('settings', error, 'make the file readable'));
    }
  }
  const inForce = settingsInForce(examined);
  const isManaged = findInstalls(examined).some(({ scope }) => scope === 'managed');
  const switchOff = inForce.findLast(({ settings }) => settings.disableAllHooks !== undefined);
  if (switchOff?.settings.disableAllHooks && (!isManaged || switchOff.scope === 'managed')) {
    const message = `\`disableAllHooks\` in \`${switchOff.path}\` turns off afk's hooks`;
    findings.push(problem('settings', message, 'remove that key'));
  }
  const managedOnly = inForce.find(({ scope, settings }) => scope === 'managed' && settings.allowManagedHooksOnly);
  if (managedOnly && !isManaged) {
    const message = `\`allowManagedHooksOnly\` in \`${managedOnly.path}\` turns off afk's hooks`;
    findings.push(problem('settings', message, "ask your administrator to copy afk's hooks into that file"));
  }
  return findings.length > 0 ? findings : [ok('settings', 'they parse, and hooks are enabled')];
}
