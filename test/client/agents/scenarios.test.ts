import { rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { AGENT_NAMES, type AgentName } from '../../../src/agents/agent.ts';
import { giveOrder, postMessage } from '../../../src/state/mailbox.ts';
import { pending } from '../../support/session.ts';
import { afk, auditOf } from '../harness.ts';
import type { Mode } from './clients.ts';
import { type Stage, type StageOptions, stage } from './stage.ts';

interface Scenario extends StageOptions {
  name: string;
  modes: Mode[];
  /** Default: all five. */
  agents?: AgentName[];
  /** Where the client makes it impossible. */
  except?: `${AgentName} ${Mode}`;
  scope?: 'project';
  play(stage: Stage): Promise<void>;
}

const BOTH: Mode[] = ['headless', 'terminal'];

const verdictsOf = async ({ box }: Stage) =>
  (await auditOf(box)).map(({ client, tool, verdict, rules }) =>
    [client, tool, verdict, ...rules.map(({ id }) => id)].join(' '),
  );

const sessionOf = ({ box }: Stage): string => JSON.parse(box.read('~/.afk/audit.jsonl').split('\n')[0]).session;

async function doctor({ box }: Stage): Promise<string[]> {
  const { findings } = JSON.parse((await box.afk(['doctor', '--json'])).stdout);
  return findings.filter(({ level }) => level === 'problem').map(({ message }) => message);
}

const SCENARIOS: Scenario[] = [
  {
    name: 'an allowed call runs, a denied one does not, and an ask stays at the desk',
    modes: BOTH,
    async play(s) {
      const { shell, write, atDesk } = s.client;
      s.start([
        shell('touch allowed'),
        shell('touch denied'),
        write(s.box.path('vault/key'), 'x'),
        shell('touch asked'),
      ]);
      if (s.terminal) {
        await s.expectSoon(async () => (await verdictsOf(s)).length === 4 && s.terminal.screen.includes(atDesk.shows));
        await sleep(1000);
        expect(s.made('asked')).toEqual([]);
        if (atDesk.prompts) await s.terminal.press('Enter', atDesk.shows);
        else await afk(s.box, `approve ${(await s.expectSoon(async () => (await pending(s.box))[0])).id}`);
      }
      await s.finished();
      expect(s.made('allowed', 'denied', 'vault/key', 'asked')).toEqual(
        s.terminal ? ['allowed', 'asked'] : ['allowed'],
      );
      expect(s.model.heard).toMatch(/Use the staging folder.*The vault is closed/s);
      if (!s.terminal) expect(s.model.heard).toContain('the session has no terminal');
      const verdicts = ['Bash allow scratch', 'Bash deny keep-out', 'Write deny vault', 'Bash ask-remote careful'];
      expect(await verdictsOf(s)).toEqual(verdicts.map((verdict) => `${s.agent} ${verdict}`));
    },
  },
  {
    name: 'the phone approves, denies and allows all, a card times out, and a follow-up arrives',
    modes: BOTH,
    away: true,
    async play(s) {
      const { shell, title } = s.client;
      s.start(
        ['touch asked-1', 'touch asked-2', 'mkdir -p built', 'mkdir -p built', 'touch late'].map((each) => shell(each)),
      );
      const first = await s.card('touch asked-1');
      expect(first.text).toContain(`${title} wants to run a command`);
      s.phone.tap(first, 'Approve');
      s.phone.tap(await s.card('touch asked-2'), 'Deny');
      const third = await s.card('mkdir -p built');
      s.phone.tap(third, 'Allow All');
      await s.expectSoon(() => third.buttons.some(({ text }) => text === 'Back'));
      s.phone.tap(third, third.buttons[0].text);
      await s.finished();
      expect(s.made('asked-1', 'asked-2', 'built', 'late')).toEqual(['asked-1', 'built']);
      expect(s.box.read('afk.policy.local.yaml')).toContain('mkdir');
      expect((await auditOf(s.box)).map(({ verdict, answer }) => answer?.how ?? verdict)).toEqual([
        'approve',
        'deny',
        'allow-all',
        'allow',
        'timed-out',
      ]);
      if (!s.terminal) return;
      s.model.script = [shell('touch allowed-later')];
      s.phone.reply(await s.card(`${title} has finished`), 'now the docs');
      await s.expectSoon(() => s.box.exists('allowed-later'));
      expect(s.model.heard).toContain('now the docs');
    },
  },
  {
    name: 'a call parks, the next runs, and a late approval wakes the session and lets the call through',
    modes: BOTH,
    except: 'opencode headless',
    away: true,
    async play(s) {
      const { shell } = s.client;
      s.start([shell('mkdir parked'), shell('touch allowed'), 'It waits.', shell('mkdir parked')]);
      const card = await s.card('mkdir parked');
      await s.card(`${s.client.title} has finished`);
      expect(s.made('parked', 'allowed')).toEqual(['allowed']);
      s.phone.tap(card, 'Approve');
      await s.expectSoon(() => s.box.exists('parked'));
      expect(s.model.heard).toContain('approved your parked call');
    },
  },
  {
    name: 'a hook that is killed blocks the call',
    modes: ['headless'],
    async play(s) {
      s.box.write('~/.afk/hook.sh', "exec sh -c 'kill -9 $$'\n");
      // Left to themselves, these two would refuse the call anyway.
      s.start(
        [s.client.shell('touch allowed')],
        { claude: ['--allowedTools', 'Bash'], copilot: ['--allow-all-tools'] }[s.agent],
      );
      await s.finished();
      expect(s.made('allowed')).toEqual([]);
    },
  },
  {
    name: "a project's install governs, its transcripts replay, and the doctor finds an off switch",
    modes: ['headless'],
    scope: 'project',
    async play(s) {
      const { shell, write, offSwitch } = s.client;
      s.start([shell('touch allowed'), shell('touch denied'), write(s.box.path('notes/new.txt'), 'x')]);
      await s.finished();
      expect(s.made('allowed', 'denied', 'notes/new.txt')).toEqual(['allowed', 'notes/new.txt']);
      rmSync(s.box.path('~/.afk/audit.jsonl'));
      const replay = JSON.parse((await s.box.afk(['policy', 'replay', '--json'])).stdout);
      expect(replay).toMatchObject({ transcripts: 1, calls: 3, verdicts: { allow: 2, deny: 1 } });
      expect(await doctor(s)).toEqual([]);
      s.box.write(offSwitch[0], offSwitch[1]);
      expect(await doctor(s)).toEqual([expect.stringContaining(offSwitch[2])]);
    },
  },
  {
    name: 'a patch is judged file by file',
    modes: ['headless'],
    agents: ['codex', 'copilot', 'opencode'],
    patches: true,
    async play(s) {
      const add = (...paths: string[]) => s.client.patch(paths.map((path) => `*** Add File: ${path}\n+x`).join('\n'));
      const move = s.client.patch('*** Update File: notes/old.txt\n*** Move to: vault/old.txt\n@@\n-old\n+new');
      s.start([add('notes/a', 'vault/b'), move, add('notes/c', 'notes/d')]);
      await s.finished();
      expect(s.made('notes/a', 'vault/b', 'vault/old.txt', 'notes/c', 'notes/d')).toEqual(['notes/c', 'notes/d']);
      expect((await auditOf(s.box)).map(({ verdict }) => verdict)).toEqual(['deny', 'deny', 'allow']);
    },
  },
  {
    name: 'a message from the phone reaches the model with its next call',
    modes: ['headless'],
    agents: ['claude', 'codex', 'copilot', 'opencode'],
    async play(s) {
      const second = () => {
        postMessage(s.box.home, sessionOf(s), 'leave the docs alone');
        return s.client.shell('touch allowed-2');
      };
      s.start([s.client.shell('touch allowed-1'), second]);
      await s.finished();
      expect([s.made('allowed-2'), s.model.heard]).toEqual([
        ['allowed-2'],
        expect.stringContaining('leave the docs alone'),
      ]);
    },
  },
  {
    name: 'a stop from the phone lets no further call run',
    modes: ['headless'],
    away: true,
    async play(s) {
      const second = () => {
        giveOrder(s.box.home, sessionOf(s), 'stop');
        return s.client.shell('touch allowed-2');
      };
      s.start([s.client.shell('touch allowed-1'), second, s.client.shell('touch allowed-3')]);
      await s.exited();
      expect(s.made('allowed-1', 'allowed-2', 'allowed-3')).toEqual(['allowed-1']);
    },
  },
  {
    name: "an allow leaves the user's own deny rule in force",
    modes: ['headless'],
    agents: ['copilot'],
    async play(s) {
      s.start([s.client.shell('touch allowed')], ['--allow-all-tools', '--deny-tool=shell(touch)']);
      await s.finished();
      expect([s.made('allowed'), await verdictsOf(s)]).toEqual([[], ['copilot Bash allow scratch']]);
    },
  },
  {
    name: 'only a person takes a call out of the sandbox',
    modes: ['terminal'],
    agents: ['codex'],
    away: true,
    async play(s) {
      const escalated = (cmd: string) => ({
        tool: 'exec_command',
        input: { cmd, sandbox_permissions: 'require_escalated', justification: 'It must.' },
      });
      s.start([escalated('touch allowed-1'), escalated('touch allowed-2')]);
      const card = await s.card('touch allowed-1');
      expect(card.text).toContain('outside its sandbox');
      s.phone.tap(card, 'Deny');
      s.phone.tap(await s.card('touch allowed-2'), 'Approve');
      await s.finished();
      expect(s.made('allowed-1', 'allowed-2')).toEqual(['allowed-2']);
    },
  },
  {
    name: "in code mode, through its background server, a call's folder does not choose the policy",
    modes: ['terminal'],
    agents: ['codex'],
    async play(s) {
      const config = s.box
        .read('~/.codex/config.toml')
        .replace('daemon_auto_start = false', 'daemon_auto_start = true');
      s.box.write('~/.codex/config.toml', config.replace('model = "gpt-5.5"', 'model = "gpt-6.2-sol"'));
      const script = (cmd: string, workdir = '.') => ({
        tool: 'exec',
        input: `await tools.exec_command(${JSON.stringify({ cmd, workdir })})`,
      });
      s.start([script('touch allowed'), script('touch denied', s.box.temp), script('touch asked')]);
      await afk(s.box, `approve ${(await s.expectSoon(async () => (await pending(s.box))[0])).id}`);
      await s.finished();
      expect(s.made('allowed', `${s.box.temp}/denied`, 'asked')).toEqual(['allowed', 'asked']);
      expect(await verdictsOf(s)).toContain('codex Bash deny keep-out');
      // Its transcript holds only the calls that ran.
      const replay = JSON.parse((await s.box.afk(['policy', 'replay', '--json'])).stdout);
      expect(replay.verdicts).toMatchObject({ allow: 1, 'ask-remote': 1 });
    },
  },
  {
    name: 'the doctor finds hooks that Codex no longer trusts',
    modes: ['headless'],
    agents: ['codex'],
    async play(s) {
      s.box.write('~/.codex/config.toml', s.box.read('~/.codex/config.toml').replace(/\[hooks\.state.*/s, ''));
      expect(await doctor(s)).toEqual([expect.stringContaining('not trusted')]);
    },
  },
  {
    name: "the hooks in Claude Code's project settings judge its calls too",
    modes: ['headless'],
    agents: ['copilot'],
    install: 'install --scope project',
    away: true,
    async play(s) {
      const { shell, write } = s.client;
      s.start(
        [write(s.box.path('notes/new.txt'), 'x'), write(s.box.path('vault/key'), 'x'), shell('touch asked')],
        ['--allow-all-tools'],
      );
      const card = await s.card('touch asked');
      // Copilot CLI runs a call after 30 seconds, unless it takes the timeout from Claude Code's entry.
      await sleep(33_000);
      expect(s.made('asked')).toEqual([]);
      s.phone.tap(card, 'Approve');
      await s.finished();
      expect(s.made('notes/new.txt', 'vault/key', 'asked')).toEqual(['notes/new.txt', 'asked']);
      expect(await verdictsOf(s)).toEqual([
        'copilot Write allow notes',
        'copilot Write deny vault',
        'copilot Bash ask-remote careful',
      ]);
    },
  },
];

describe.each(AGENT_NAMES)('%s', (agent) => {
  for (const { name, modes, agents, except, scope, play, ...options } of SCENARIOS) {
    if (agents && !agents.includes(agent)) continue;
    const install = scope ? `install --agent ${agent} --scope ${scope}` : options.install;
    const possible = modes.filter((mode) => `${agent} ${mode}` !== except);
    test.each(possible)(`%s: ${name}`, async (mode) => play(await stage(agent, mode, { ...options, install })));
  }
});
