import { readdirSync, readlinkSync, symlinkSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import type { AgentName } from '../../../src/agents/agent.ts';
import { until } from '../../support/sandbox.ts';
import { afk, pair } from '../harness.ts';
import { installClient } from '../install-client.ts';
import { ScriptedModel } from '../scripted-model.ts';
import type { Terminal } from '../terminal.ts';
import { Workstation } from '../workstation.ts';
import { CLIENTS, type Mode } from './clients.ts';
import { OtherModels } from './other-models.ts';

const POLICY = `version: 1
rules:
  - { id: scratch, action: allow, command: touch allowed* }
  - { id: notes, action: allow, write: notes/** }
  - { id: keep-out, action: deny, command: touch denied*, reason: Use the staging folder. }
  - { id: vault, action: deny, write: vault/**, reason: The vault is closed. }
  - { id: careful, action: ask-remote, command: touch asked* }
  - { id: hasty, action: ask-remote, command: touch late*, timeout: 1s, on_timeout: deny }
  - { id: patient, action: ask-remote, command: mkdir parked, timeout: 1s, on_timeout: park }
`;

/** The clients start slowly on a busy machine. */
export const PATIENCE = 150_000;

export interface StageOptions {
  away?: boolean;
  patches?: boolean;
  /** In place of the user's install for this agent. */
  install?: string;
  config?: object;
}

/** A client that is closed gently goes on writing, as do its last hooks, while its folder is being removed. */
function endProcessesIn(folder: string): void {
  for (const pid of readdirSync('/proc').filter((name) => /^\d+$/.test(name))) {
    try {
      if (readlinkSync(`/proc/${pid}/cwd`) === folder) process.kill(Number(pid), 'SIGKILL');
    } catch {
      // It has ended already.
    }
  }
}

export type Stage = Awaited<ReturnType<typeof stage>>;

/** A project with a policy, a phone, and one real client that has afk's hooks. */
export async function stage(agent: AgentName, mode: Mode, { away, patches, install, config }: StageOptions = {}) {
  if (Object.values(networkInterfaces()).some((addresses) => addresses?.some(({ internal }) => !internal))) {
    throw new Error('these tests need a network with only loopback: run them with `npm run test:agents`');
  }
  const client = CLIENTS[agent];
  const model = await (agent === 'claude' ? ScriptedModel : OtherModels).start();
  const box = new Workstation(model as ScriptedModel, { 'afk.policy.yaml': POLICY, 'notes/old.txt': 'old\n' });
  onTestFinished(() => {
    endProcessesIn(box.project);
    return box.remove();
  });
  if (agent !== 'claude') symlinkSync(installClient(agent), join(box.bin, agent));
  client.setUp(box, { mode, patches });
  const phone = await pair(box);
  box.write('~/.afk/config.json', { ...phone.config, ...config });
  await afk(box, install ?? `install --agent ${agent}`, 'trust --yes', ...(away ? ['on'] : []));
  await client.trust?.(box);

  let terminal: Terminal | undefined;
  let headless: ReturnType<Workstation['launch']> | undefined;

  /** Waits, and on giving up says what the client shows. */
  const expectSoon = <T>(probe: () => T | Promise<T>) =>
    until(probe, PATIENCE).catch((error) => {
      const shown = terminal?.screen.trimEnd() ?? JSON.stringify(headless?.output);
      throw new Error(`${error.message}\n${shown}\n${model.heard.slice(-1000)}`);
    });

  const exited = () => expectSoon(() => headless.child.exitCode !== null);

  return {
    agent,
    mode,
    client,
    box,
    phone,
    model,
    expectSoon,
    get terminal() {
      return terminal;
    },
    start(script: unknown[], flags: string[] = []) {
      model.script = [...script, 'The last word.'] as never;
      const args = [...client.args[mode], ...flags];
      if (mode === 'headless') headless = box.launch(agent, args);
      else {
        terminal = box.terminal('desk');
        terminal.tmux('new-session', '-d', '-x', '160', '-y', '60', '-c', box.project, agent, ...args);
      }
    },
    /** The model has reached the end of its script, and a headless client has exited. */
    async finished() {
      await expectSoon(() => model.script.length === 0);
      if (headless) await exited();
    },
    exited,
    card: (text: string) => expectSoon(() => phone.card(text, 500).catch(() => undefined)),
    /** Those of `files` that exist. */
    made: (...files: string[]) => files.filter((file) => box.exists(file)),
  };
}
