import { readFileSync, readlinkSync } from 'node:fs';
import { errorCode } from './files.ts';

/** A pid means something only where it was given out, and a container can share HOME with its host. */
export interface ProcessId {
  pid: number;
  /** The pid namespace and boot on Linux, and the system and host elsewhere. It is fit for a file name. */
  namespace: string;
}

let ownNamespace: string | undefined;

function readNamespace(): string {
  try {
    // Every machine's first namespace has the same number, so the boot tells them apart.
    const boot = readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').slice(0, 13);
    return `${readlinkSync('/proc/self/ns/pid')}${boot}`.replace(/\W/g, '');
  } catch {
    return `${process.platform}${process.getBuiltinModule('node:os').hostname()}`.replace(/\W/g, '').slice(0, 64);
  }
}

/** Names a process that this one can see. */
export function processId(pid: number): ProcessId {
  ownNamespace ??= readNamespace();
  return { pid, namespace: ownNamespace };
}

/** For a pid that is known to be of this namespace. */
export function isAlive(pid: number): boolean {
  try {
    return pid > 0 && process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === 'EPERM';
  }
}

/** Undefined for a process of another namespace, where only the age of what it left can tell. */
export function isRunning({ pid, namespace }: ProcessId): boolean | undefined {
  return namespace === processId(pid).namespace ? isAlive(pid) : undefined;
}
