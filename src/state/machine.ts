import { hostname } from 'node:os';
import { basename } from 'node:path';
import type { Config } from './config-keys.ts';

/** Whose machine this is, for a team that shares a chat or an audit trail: `ann@laptop`. */
export function machineName(home: string, { machine_name }: Config): string {
  return machine_name ?? `${basename(home)}@${hostname().split('.')[0]}`;
}
