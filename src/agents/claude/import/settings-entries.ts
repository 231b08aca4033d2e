import { basename, dirname, resolve } from 'node:path';
import type { Places } from '../../../decide/policy.ts';
import { canonicalPath } from '../../../effects/paths.ts';
import { exactPath } from '../../../policy/learn/path-grant.ts';
import { folderInProject, type Project } from '../../../policy/project.ts';
import { readPolicyText } from '../../../policy/syntax/policy-text.ts';
import { isObject } from '../../../text/json.ts';
import { UserError } from '../../../user-error.ts';
import { type ClaudePermission, claudePermissions, PERMISSION_LISTS } from '../permissions/layer.ts';
import { parseSettings } from '../settings.ts';
import { claudeFolder } from '../settings-files.ts';

/** One of Claude Code's permission rules, and where its paths start. */
export interface PlacedPermission extends ClaudePermission {
  file: string;
  /** Below the project's root. */
  folder: string;
  /** What a leading `/` stands for, where that is not `folder`. */
  slash?: string;
}

/** Refuses a file that it cannot read whole, since a deny could be lost with the rest. */
export function entriesOf(name: string, project: Project, places: Places): PlacedPermission[] {
  const file = resolve(name);
  const text = readPolicyText(file) ?? { message: 'there is no such file' };
  if (typeof text !== 'string') throw new UserError(`cannot read \`${name}\`: ${text.message}`);
  const { permissions } = parseSettings(text, name);
  const found = claudePermissions(text);
  const lists: unknown = permissions ?? {};
  if (!isObject(lists)) throw new UserError(`\`permissions\` in \`${name}\` is not an object`);
  for (const [list, action] of Object.entries(PERMISSION_LISTS)) {
    const read = found.flatMap((each) => (each.action === action ? each.text : []));
    if (JSON.stringify(lists[list] ?? []) !== JSON.stringify(read)) {
      throw new UserError(`\`permissions.${list}\` in \`${name}\` is not one list of strings`);
    }
  }

  const dir = dirname(file);
  const isUsers = dir === claudeFolder(project);
  const folder = !isUsers && basename(dir) === '.claude' ? (folderInProject(dirname(dir), project.root) ?? '') : '';
  const slash = isUsers ? exactPath(canonicalPath(dir, '/', places.platform), places) : undefined;
  return found.map((permission) => ({ ...permission, file, folder, slash }));
}
