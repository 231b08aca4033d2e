import { type Dirent, lstatSync, readdirSync, type Stats } from 'node:fs';
import { orNothing } from '../../text/or-nothing.ts';
import { remembered, rememberedFor } from '../../text/remembered.ts';
import { nativePath } from '../paths.ts';
import type { World } from '../world.ts';

const lookUpIn = rememberedFor(({ platform }: World) =>
  remembered((path: string) => orNothing(() => lstatSync(nativePath(path, platform), { throwIfNoEntry: false }))),
);

/**
 * What is at a path, without following a link. Undefined if nothing is, or if it is out of this user's reach. A world
 * serves one call, which looks at each path once.
 */
export function entryAt(path: string, world: World): Stats | undefined {
  return lookUpIn(world)(path);
}

/** Throws if the folder cannot be listed. */
export function entriesIn(folder: string, { platform }: World): Dirent[] {
  return readdirSync(nativePath(folder, platform), { withFileTypes: true });
}

/** Sockets, pipes and devices hold nothing that could be lost. */
export function holdsData(entry: Dirent | Stats): boolean {
  return entry.isFile() || entry.isSymbolicLink();
}
