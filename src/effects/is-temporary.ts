import { pathBelow } from './paths.ts';
import { pathInProject, type World } from './world.ts';

const TEMP_FOLDER = /^(?:\/private)?\/(?:tmp|var\/tmp|var\/folders)\/|\/AppData\/Local\/Temp\//i;

/** Whether a path is in the temp folder, and not in a project or a HOME that lies there. */
export function isTemporary(path: string, world: World): boolean {
  const temp = pathInProject(path, world) === undefined && TEMP_FOLDER.exec(path);
  return Boolean(temp && (pathBelow(world.home, path) === undefined || temp.index >= world.home.length));
}
