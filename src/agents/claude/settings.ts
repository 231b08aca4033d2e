import { isUtf8 } from 'node:buffer';
import { existsSync, readFileSync } from 'node:fs';
import { type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { isObject } from '../../text/json.ts';
import { UserError } from '../../user-error.ts';
import { type Handler, type Hooks, isOwnHandler } from './install/wiring.ts';

/** The part of Claude Code's settings that afk looks at. Only the outline of `hooks` has been checked. */
export interface Settings {
  hooks?: Hooks;
  disableAllHooks?: boolean;
  allowManagedHooksOnly?: boolean;
  permissions?: { defaultMode?: string; ask?: unknown };
  enabledPlugins?: Record<string, unknown>;
}

interface SettingsText {
  /** Exactly as stored, with any byte order mark. Absent when there is no file. */
  text?: string;
  settings: Settings;
}

function unusable(source: string, cause: string): UserError {
  return new UserError(`\`${source}\` ${cause}`, 'Claude Code cannot use it either: mend it and try again');
}

function syntaxFault(json: string): string | undefined {
  const errors: ParseError[] = [];
  parseTree(json, errors, { disallowComments: true });
  const [first] = errors;
  if (!first) return undefined;
  const before = json.slice(0, first.offset);
  const isTrailingComma = before.trimEnd().endsWith(',') && /[\]}]/.test(json.charAt(first.offset));
  const words = printParseErrorCode(first.error).replace(/\B[A-Z]/g, ' $&');
  const cause = isTrailingComma ? 'trailing comma' : words.toLowerCase();
  return `${cause} at line ${(isTrailingComma ? before.trimEnd() : before).split('\n').length}`;
}

/** Reads settings as Claude Code does: strict JSON, with a byte order mark or nothing at all allowed. */
export function parseSettings(text: string, source: string): Settings {
  if (text.trim() === '') return {};
  const json = text.replace(/^\ufeff/, '');
  const fault = syntaxFault(json);
  if (fault) throw unusable(source, `is not valid JSON: ${fault}`);
  const settings: unknown = JSON.parse(json);
  if (!isObject(settings)) throw unusable(source, 'does not hold a JSON object');
  const { hooks = {} } = settings;
  if (!isObject(hooks)) throw unusable(source, 'has a `hooks` that is not an object');
  const odd = Object.keys(hooks).find((event) => !Array.isArray(hooks[event]));
  if (odd !== undefined) throw unusable(source, `has a \`hooks.${odd}\` that is not a list`);
  return settings;
}

export function readSettings(path: string): SettingsText {
  if (!existsSync(path)) return { settings: {} };
  const bytes = readFileSync(path);
  if (!isUtf8(bytes)) throw new UserError(`\`${path}\` is not UTF-8 text`, 'save it as UTF-8 and try again');
  const text = bytes.toString();
  return { text, settings: parseSettings(text, path) };
}

/** afk's own entries, in the shape that `wiring` gives. */
export function ownHooks({ hooks = {} }: Settings): Hooks {
  const own: Hooks = {};
  for (const [event, groups] of Object.entries(hooks)) {
    for (const group of groups) {
      const handlers: Handler[] = Array.isArray(group?.hooks) ? group.hooks.filter(isOwnHandler) : [];
      if (handlers.length > 0) own[event] = [...(own[event] ?? []), { ...group, hooks: handlers }];
    }
  }
  return own;
}
