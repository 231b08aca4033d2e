import { join } from 'node:path';
import { expect, it } from 'vitest';
import { type ModeSetting, modeOf, setMode } from '../../src/state/modes.ts';
import { sandbox } from '../support/test-sandbox.ts';

const project = join('/', 'shop');
const place = { sessionId: 's', startDir: join(project, 'api') };

it.each<[string, ModeSetting[], string]>([
  ['is off at first', [], 'off'],
  ['follows the project', [{ mode: 'on', project }], 'on'],
  ['ignores a project with a like name', [{ mode: 'on', project: `${project}-api` }], 'off'],
  ['ignores another session', [{ mode: 'on', session: 't' }], 'off'],
  ['lets a session opt out', [{ mode: 'on' }, { mode: 'off', session: 's' }], 'off'],
  ["lets `afk off` end a session's own mode", [{ mode: 'on', session: 's' }, { mode: 'off' }], 'off'],
  [
    'lets a project replace the mode of its sessions',
    [
      { mode: 'on', session: 's' },
      { mode: 'readonly', project },
    ],
    'readonly',
  ],
])('%s', async (_, settings, expected) => {
  const { home } = sandbox();
  for (const { mode, ...scope } of settings) await setMode(home, mode, scope);
  expect(modeOf(home, place)).toBe(expected);
});
