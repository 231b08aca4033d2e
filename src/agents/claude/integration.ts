import type { Integration } from '../integration.ts';
import { checkHooks, checkSettings, checkVersion } from './doctor.ts';
import { claudeHistory } from './history.ts';
import { findInstalls, installHooks, uninstallHooks } from './install/install.ts';
import { forgetResidentIfUnused, installResident } from './install/resident.ts';
import { claudeFolder, SETTINGS_SCOPES, type SettingsScope } from './settings-files.ts';

const REACH: Record<SettingsScope, string> = {
  user: 'They apply to all your projects.',
  project:
    'Commit that file. Claude Code reads it only in sessions started in its folder; `afk install` covers the rest.',
  managed:
    "They apply to every user of this machine, whatever a project's settings say. afk has to be on each one's PATH.",
  local: 'They apply to you alone, anywhere in this repository.',
};

export const claudeIntegration: Integration = {
  scopes: SETTINGS_SCOPES,
  folder: claudeFolder,
  async install(place, { optional, resident }) {
    const edit = resident ? await installResident(place) : installHooks({ ...place, optional });
    forgetResidentIfUnused(place.home);
    return edit;
  },
  advice: (scope) => [REACH[scope]],
  uninstall(place) {
    const edit = uninstallHooks(place);
    forgetResidentIfUnused(place.home);
    return edit;
  },
  installs: findInstalls,
  checks: { client: checkVersion, settings: checkSettings, hooks: checkHooks },
  history: claudeHistory,
};
