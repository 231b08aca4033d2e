import { chmodSync } from 'node:fs';
import { expect, onTestFinished } from 'vitest';
import { readAudit } from '../../src/state/audit/reader.ts';
import type { AuditRecord } from '../../src/state/audit/record.ts';
import { FakeTelegram } from '../support/fake-telegram.ts';
import { ScriptedModel, type Step } from './scripted-model.ts';
import { Workstation } from './workstation.ts';

type Files = Record<string, string | object>;

/** The text of the terminal UI's permission dialog. */
export const DIALOG = 'Do you want to proceed?';

export const POLICY = `version: 1
extends: [afk:baseline]
rules:
  - id: scratch
    action: allow
    command: touch allowed*
  - id: keep-out
    action: deny
    command: touch denied*
    reason: Use the staging folder.
  - id: careful
    action: ask-remote
    command: touch asked*
`;

/** A workstation that is cleared away when the current test ends. */
export async function workstation(script: Step[] = [], files?: Files): Promise<Workstation> {
  const model = await ScriptedModel.start();
  model.script = script;
  const box = new Workstation(model, files);
  onTestFinished(() => box.remove());
  return box;
}

/** Runs afk commands that must succeed. */
export async function afk(box: Workstation, ...commands: string[]): Promise<void> {
  for (const command of commands) expect(await box.afk(command.split(' ')), command).toMatchObject({ code: 0 });
}

/** Pairs the workstation with a phone. */
export async function pair(box: Workstation): Promise<FakeTelegram> {
  const phone = await FakeTelegram.start();
  onTestFinished(() => phone.stop());
  chmodSync(box.write('~/.afk/config.json', phone.config), 0o600);
  return phone;
}

/** A project with a trusted policy and the hooks installed, whose developer has walked away. */
export async function away(script: Step[], { policy = POLICY, install = 'install --scope project' } = {}) {
  const box = await workstation(script, { 'afk.policy.yaml': policy });
  const phone = await pair(box);
  await afk(box, install, 'trust --yes', 'on');
  return { box, phone, model: box.model };
}

export async function auditOf(box: Workstation): Promise<AuditRecord[]> {
  const records = [];
  for await (const record of readAudit(box.home)) records.push(record);
  return records;
}
