import { statSync } from 'node:fs';
import { findInstalls } from '../claude/install.ts';
import { isTracked } from '../claude/keep-out-of-git.ts';
import { shellQuote } from '../claude/shell-quote.ts';
import { configPath } from '../state/config.ts';
import { statePath } from '../state/locations.ts';
import { type Finding, ok, type Patient, problem } from './finding.ts';

const GROUP_AND_OTHERS = 0o077;

/** Who else can get at the secrets. */
export function checkFiles({ home, dir }: Patient): Finding[] {
  const withSecret = findInstalls(home, dir).flatMap(({ path, options }) => (options.resident ? path : []));
  // Windows has no such modes; there the profile folder is private.
  const guarded = process.platform === 'win32' ? [] : [statePath(home), configPath(home), ...withSecret];
  const findings = [
    ...guarded
      .filter((path) => (statSync(path, { throwIfNoEntry: false })?.mode ?? 0) & GROUP_AND_OTHERS)
      .map((path) => problem('files', `\`${path}\` is open to other users`, `run \`chmod go= ${shellQuote(path)}\``)),
    ...withSecret.filter(isTracked).map((path) => {
      const fix = 'run `afk uninstall`, which retires the secret, and take the file out of git';
      return problem('files', `\`${path}\` holds the resident hook's secret, and git tracks it`, fix);
    }),
  ];
  return findings.length > 0 ? findings : [ok('files', 'only you can read the secrets')];
}
