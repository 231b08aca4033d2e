import { onTestFinished } from 'vitest';
import { type Mode, setMode } from '../../src/state/modes.ts';
import { FakeTelegram } from './fake-telegram.ts';
import { HEADLESS, Session } from './session.ts';
import { sandbox } from './test-sandbox.ts';

const POLICY = `version: 1
rules:
  - { id: checks, action: allow, command: npm test * }
  - { id: no-force, action: deny, command: git push *, flags: [--force], reason: Use --force-with-lease. }
  - { id: publish, action: ask-remote, command: npm publish * }
  - { id: production, action: ask-remote, command: deploy *, approvers: [4242] }
  - { id: watched, action: allow, command: make watched, notify: true }
  - { id: soon-deny, action: ask-remote, command: soon deny, timeout: 1s, on_timeout: deny }
  - { id: soon-allow, action: ask-remote, command: soon allow, timeout: 2s, on_timeout: allow }
  - { id: soon-ask, action: ask-remote, command: soon ask, timeout: 1s, on_timeout: ask }
  - { id: soon-wait, action: ask-remote, command: soon wait, timeout: 1s, on_timeout: wait }
`;

/** A HOME with a user policy that has a rule of each kind, and a session of each kind. No Telegram. */
export async function gateway(mode: Mode = 'on', files: Record<string, string | object> = {}) {
  const box = sandbox({ '~/.afk/afk.policy.yaml': POLICY, ...files });
  await setMode(box.home, mode);
  return { box, terminal: new Session(box), headless: new Session(box, HEADLESS) };
}

export async function gatewayWithPhone(mode: Mode = 'on', config: object = {}, chat?: number) {
  const phone = await FakeTelegram.start(chat);
  onTestFinished(() => phone.stop());
  return { phone, ...(await gateway(mode, { '~/.afk/config.json': { ...phone.config, ...config } })) };
}
