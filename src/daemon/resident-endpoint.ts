import { randomBytes, randomInt } from 'node:crypto';
import { rmSync } from 'node:fs';
import { createServer } from 'node:net';
import type { ResidentEndpoint } from '../agents/claude/install/wiring.ts';
import { readState, statePath, writeState } from '../state/files.ts';
import { withLock } from '../state/lock.ts';
import { UserError } from '../user-error.ts';
import { callDaemon } from './client.ts';

export interface Resident {
  port: number;
  secret: string;
}

export const LOOPBACK = '127.0.0.1';
export const RESIDENT_PATH = '/afk';

/** The headers that stand in for a command hook's environment. */
export const VARIABLE_HEADERS = {
  CLAUDE_CODE_ENTRYPOINT: 'x-afk-entrypoint',
  CLAUDE_CODE_SESSION_ATTENDED: 'x-afk-attended',
  AFK_RUN: 'x-afk-run',
};

function residentFile(home: string): string {
  return statePath(home, 'resident.json');
}

/** Undefined unless the resident hook is installed. */
export function readResident(home: string): Resident | undefined {
  return readState<Resident>(residentFile(home));
}

export function forgetResident(home: string): void {
  rmSync(residentFile(home), { force: true });
}

/** Below the range that systems hand to outgoing connections, so that it is still free after a restart. */
async function freePort(): Promise<number> {
  for (let attempt = 0; attempt < 50; attempt++) {
    const port = randomInt(20_000, 32_000);
    const free = await new Promise<boolean>((settle) => {
      const probe = createServer().on('error', () => settle(false));
      probe.listen(port, LOOPBACK, () => probe.close(() => settle(true)));
    });
    if (free) return port;
  }
  throw new UserError(`cannot listen on ${LOOPBACK}`, 'install without `--resident`', 1);
}

/** The `http` hook's settings. The port and secret are made once; the daemon is listening when this returns. */
export async function residentEndpoint(home: string): Promise<ResidentEndpoint> {
  const { port, secret } = await withLock(statePath(home, 'resident.lock'), async () => {
    const resident = readResident(home) ?? { port: await freePort(), secret: randomBytes(32).toString('hex') };
    writeState(residentFile(home), resident);
    return resident;
  });
  const { residentPort } = await callDaemon(home, { op: 'status' }, { start: true });
  if (residentPort !== port) {
    throw new UserError(
      `the daemon cannot listen on port ${port}`,
      `remove \`${residentFile(home)}\` to pick another`,
      1,
    );
  }
  const variables = Object.entries(VARIABLE_HEADERS).map(([variable, header]) => [header, `$${variable}`]);
  return {
    url: `http://${LOOPBACK}:${port}${RESIDENT_PATH}`,
    headers: { authorization: `Bearer ${secret}`, ...Object.fromEntries(variables) },
    allowedEnvVars: Object.keys(VARIABLE_HEADERS),
  };
}
