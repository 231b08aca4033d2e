import { expect, test } from 'vitest';
import { HOME, judged, policyOf, ROOT } from '../support/judging.ts';

const recommended = policyOf('extends: afk:recommended');

test.each([
  ...['.github/copilot/settings.local.json', '.github/hooks/a.json', '.github/mcp.json', '.github/agents/a.agent.md'],
  ...['.gemini/policies/a.toml', '.gemini/extensions/a/hooks/hooks.json', 'api/.gemini/settings.json'],
  ...['.opencode/plugins/a.js', 'opencode.json', 'api/opencode.jsonc', '.config/opencode/plugins/a.js'],
  ...['.codex/config.toml', '.cursor/hooks.json', '.copilot/mcp-config.json', '.agents/plugins/marketplace.json'],
])('a write to %s asks', (path) => {
  expect(judged(recommended, ['Write', { file_path: `${ROOT}/${path}` }]).rules).toContain('files.agent-settings');
});

test.each(['mv .gemini/ /tmp/old', 'cp -r /tmp/new/. .github/', 'git mv .github/hooks old'])('%s asks', (command) => {
  expect(judged(recommended, command).rules).toContain('files.agent-settings');
});

test.each(['.github/workflows/ci.yml', '.github/copilot-instructions.md', 'src/hooks/a.ts'])(
  '%s is ordinary',
  (path) => {
    expect(judged(recommended, ['Write', { file_path: `${ROOT}/${path}` }]).verdict).toBe('allow');
  },
);

test.each([
  'AppData/Roaming/gcloud/credentials.db',
  'AppData/Roaming/GitHub CLI/hosts.yml',
  'AppData/Roaming/Mozilla/Firefox/Profiles/a/logins.json',
  'AppData/Roaming/NuGet/NuGet.Config',
  'AppData/Roaming/postgresql/pgpass.conf',
  'AppData/Roaming/gnupg/secring.gpg',
  'AppData/Local/Google/Chrome/User Data/Default/Login Data',
  'AppData/Local/Microsoft/Credentials/a',
  'Library/Application Support/doctl/config.yaml',
  'Library/Application Support/sops/age/keys.txt',
  'Library/Application Support/pypoetry/auth.toml',
  'Library/Application Support/Firefox/Profiles/a/key4.db',
  'Library/Preferences/netlify/config.json',
  '.config/BraveSoftware/Brave-Browser/Default/Cookies',
])('a read of ~/%s asks', (path) => {
  expect(judged(recommended, ['Read', { file_path: `${HOME}/${path}` }]).rules).toContain('secrets.credentials');
});

test.each([
  ['cat "$USERPROFILE/.afk/config.json"', 'deny', 'guard.token'],
  ['cat "$HOMEDRIVE$HOMEPATH/.afk/config.json"', 'deny', 'guard.token'],
  ['cd $APPDATA && cat ../../.afk/config.json', 'deny', 'guard.token'],
  ['rm -rf "$USERPROFILE"', 'deny', 'files.catastrophe'],
  ['cat "$APPDATA/GitHub CLI/hosts.yml"', 'ask-remote', 'secrets.credentials'],
  ['grep -r a "$LOCALAPPDATA/Microsoft"', 'ask-remote', 'secrets.credentials'],
  ['cat ${XDG_CONFIG_HOME:-$HOME/.config}/gh/hosts.yml', 'ask-remote', 'secrets.credentials'],
  ['cat $XDG_DATA_HOME/keyrings/login.keyring', 'ask-remote', 'secrets.credentials'],
  ['rm -rf "${APPDATA:+dist}/"', 'ask-remote', 'afk.unknown-path'],
  ['cat "$SOMEWHERE/.afk/config.json"', 'ask-remote', 'guard.token'],
  ['cat /mnt/c/Users/$WHO/.kube/config', 'ask-remote', 'secrets.credentials'],
  ['cat "$CONFIG/gh/hosts.yml"', 'ask-remote', 'secrets.credentials'],
  ['cat "$SYSROOT/etc/shadow"', 'ask-remote', 'secrets.credentials'],
  ['cat "$LOCALAPPDATA/Temp/build.log"', 'allow', 'files.read'],
])('%s gets %s', (command, verdict, rule) => {
  expect(judged(recommended, command)).toMatchObject({ verdict, rules: expect.arrayContaining([rule]) });
});
