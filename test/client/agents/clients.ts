import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import type { AgentName } from '../../../src/agents/agent.ts';
import { listHooks } from '../../../src/agents/codex/integration.ts';
import { packageRoot } from '../../../src/installation.ts';
import { bash } from '../scripted-model.ts';
import type { Workstation } from '../workstation.ts';
import type { ModelCall } from './other-models.ts';

export type Mode = 'headless' | 'terminal';

/**
 * How to drive one real client. Each runs in a mode in which it would prompt, if afk can answer that prompt,
 * so that an allowed call shows afk's grant.
 */
export interface Client {
  /** As cards name it. */
  title: string;
  args: Record<Mode, string[]>;
  /** Points it at the scripted model. With `patches`, it gets a model that edits by patch. */
  setUp(box: Workstation, options: { mode: Mode; patches?: boolean }): void;
  /** What a user does after `afk install`. */
  trust?(box: Workstation): Promise<void>;
  shell(command: string): ModelCall;
  write(path: string, content: string): ModelCall;
  patch?(text: string): ModelCall;
  /** What its terminal UI shows while a call waits at the desk, and whether that is a prompt of its own. */
  atDesk: { shows: string; prompts: boolean };
  /** A file, and what it holds, that keeps afk's hooks from running; and what the doctor then says. */
  offSwitch: [string, string | object, string];
}

const wrapped = (body: string) => `*** Begin Patch\n${body}\n*** End Patch\n`;

export const CLIENTS: Record<AgentName, Client> = {
  claude: {
    title: 'Claude',
    args: { headless: ['-p', 'go'], terminal: ['--permission-mode', 'default', 'go'] },
    setUp() {},
    shell: bash,
    write: (file_path, content) => ({ tool: 'Write', input: { file_path, content } }),
    atDesk: { shows: 'Do you want to proceed?', prompts: true },
    offSwitch: ['.claude/settings.local.json', { disableAllHooks: true }, 'disableAllHooks'],
  },

  codex: {
    title: 'Codex',
    args: {
      headless: ['exec', '--sandbox', 'workspace-write', 'go'],
      terminal: ['--sandbox', 'workspace-write', 'go'],
    },
    setUp(box) {
      box.env.MOCK_KEY = 'dummy';
      box.write(
        '~/.codex/config.toml',
        `model = "gpt-5.5"
model_provider = "mock"
check_for_update_on_startup = false
model_providers.mock = { name = "mock", base_url = "${box.model.url}/v1", env_key = "MOCK_KEY", wire_api = "responses" }
analytics.enabled = false
notice.model_migrations = { "gpt-5.5" = "gpt-6-sol" }
features = { plugins = false, daemon_auto_start = false }
[projects."${box.project}"]
trust_level = "trusted"
`,
      );
    },
    async trust(box) {
      for (const { key, currentHash } of await listHooks({ home: box.home, startDir: box.project, env: box.env })) {
        appendFileSync(box.path('~/.codex/config.toml'), `[hooks.state."${key}"]\ntrusted_hash = "${currentHash}"\n`);
      }
    },
    shell: (cmd) => ({ tool: 'exec_command', input: { cmd } }),
    write: (path, content) => ({ tool: 'apply_patch', input: wrapped(`*** Add File: ${path}\n+${content}`) }),
    patch: (text) => ({ tool: 'apply_patch', input: wrapped(text) }),
    atDesk: { shows: 'afk approve', prompts: false },
    offSwitch: ['.codex/config.toml', '[features]\nhooks = false\n', 'switched off'],
  },

  gemini: {
    title: 'Gemini',
    args: { headless: ['--yolo', '-p', 'go'], terminal: ['--yolo', '-i', 'go'] },
    setUp(box) {
      Object.assign(box.env, { GEMINI_API_KEY: 'dummy', GOOGLE_GEMINI_BASE_URL: box.model.url });
      box.write('~/.gemini/settings.json', {
        security: { auth: { selectedType: 'gemini-api-key' } },
        model: { name: 'gemini-2.5-pro' },
        privacy: { usageStatisticsEnabled: false },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        advanced: { autoConfigureMemory: false },
      });
      box.write('~/.gemini/trustedFolders.json', { [box.project]: 'TRUST_FOLDER' });
    },
    shell: (command) => ({ tool: 'run_shell_command', input: { command, description: 'Run a command' } }),
    write: (file_path, content) => ({ tool: 'write_file', input: { file_path, content } }),
    atDesk: { shows: 'Allow once', prompts: true },
    offSwitch: ['~/.gemini/trustedFolders.json', {}, 'does not trust this folder'],
  },

  copilot: {
    title: 'Copilot',
    args: { headless: ['-p', 'go'], terminal: ['-i', 'go'] },
    setUp(box, { patches }) {
      Object.assign(box.env, {
        COPILOT_OFFLINE: 'true',
        COPILOT_AUTO_UPDATE: 'false',
        COPILOT_PROVIDER_BASE_URL: `${box.model.url}/v1`,
        COPILOT_PROVIDER_API_KEY: 'dummy',
        COPILOT_MODEL: patches ? 'gpt-5.4' : 'claude-sonnet-4.5',
        // It unpacks itself there, once.
        XDG_CACHE_HOME: join(packageRoot, '.cache', 'copilot-unpacked'),
      });
      box.write('~/.copilot/config.json', { trustedFolders: [box.project] });
    },
    shell: (command) => ({ tool: 'bash', input: { command, description: 'Run a command' } }),
    write: (path, file_text) => ({ tool: 'create', input: { path, file_text } }),
    patch: (text) => ({ tool: 'apply_patch', input: wrapped(text) }),
    atDesk: { shows: 'Do you want', prompts: true },
    offSwitch: ['.github/copilot/settings.json', { disableAllHooks: true }, 'disableAllHooks'],
  },

  opencode: {
    title: 'OpenCode',
    args: { headless: ['run', 'go'], terminal: ['--prompt', 'go'] },
    setUp(box, { mode, patches }) {
      const model = patches ? 'gpt-5.4' : 'scripted';
      for (const what of ['MODELS_FETCH', 'AUTOUPDATE', 'DEFAULT_PLUGINS', 'LSP_DOWNLOAD'])
        box.env[`OPENCODE_DISABLE_${what}`] = '1';
      box.env.npm_config_offline = 'true';
      const options = { baseURL: `${box.model.url}/v1`, apiKey: 'dummy' };
      box.write('~/.config/opencode/opencode.json', {
        model: `mock/${model}`,
        share: 'disabled',
        enabled_providers: ['mock'],
        provider: { mock: { npm: '@ai-sdk/openai-compatible', options, models: { [model]: { tool_call: true } } } },
        // `opencode run` refuses its prompts before a plugin can answer them.
        permission: mode === 'terminal' ? { bash: 'ask' } : {},
      });
    },
    shell: (command) => ({ tool: 'bash', input: { command } }),
    write: (filePath, content) => ({ tool: 'write', input: { filePath, content } }),
    patch: (text) => ({ tool: 'apply_patch', input: { patchText: wrapped(text) } }),
    atDesk: { shows: 'This call waits for you', prompts: false },
    offSwitch: ['.opencode/plugins/afk.js', 'exec afk hook (', 'was edited'],
  },
};
