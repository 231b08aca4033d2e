import { readFileSync } from 'node:fs';
import {
  applyEdits,
  getNodeValue,
  modify,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import { withoutByteOrderMark } from '../text/decode-text.ts';
import { didYouMean } from '../text/did-you-mean.ts';
import { messageOf, UserError } from '../user-error.ts';
import { type Config, DEFAULTS, FOREIGN_KEYS, KEYS } from './config-keys.ts';
import { errorCode, statePath } from './files.ts';
import { withLock } from './lock.ts';

export type { Config };

export function configPath(home: string): string {
  return statePath(home, 'config.json');
}

/** A missing file gives the defaults. No error quotes a value, since one of them is the token. */
export function readConfig(home: string): Config {
  return readConfigAt(configPath(home));
}

export function readConfigAt(path: string): Config {
  return parseConfig(splitMark(readText(path)).text, path);
}

/** Sets keys to values as the file spells them, or removes those given as undefined. Comments and layout stay. */
export async function updateConfig(home: string, changes: { [Key in keyof Config]?: unknown }): Promise<void> {
  const { saveFile } = await import('./save-file.ts');
  const path = configPath(home);
  await withLock(`${path}.lock`, () => saveFile(path, edited(path, changes), { mode: 0o600 }));
}

function edited(path: string, changes: object): string {
  const { mark, text: before } = splitMark(readText(path));
  let text = before.trim() ? before : '{\n  "version": 1\n}\n';
  // An edit to text that does not parse could land anywhere.
  propertiesOf(text, path);
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const formattingOptions = { insertSpaces: !indent.includes('\t'), tabSize: indent.length };
  for (const [key, value] of Object.entries(changes)) {
    text = applyEdits(text, modify(text, [key], value, { formattingOptions }));
  }
  parseConfig(text, path);
  return mark + text;
}

function readText(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch (error) {
    const code = errorCode(error);
    if (code === 'ENOENT') return '';
    throw new UserError(`cannot read ${path}: ${code}`);
  }
}

function splitMark(content: string): { mark: string; text: string } {
  const text = withoutByteOrderMark(content);
  return { mark: text === content ? '' : '\uFEFF', text };
}

function place(text: string, path: string, offset: number): string {
  return `${path}:${text.slice(0, offset).split('\n').length}`;
}

function propertiesOf(text: string, path: string): Node[] {
  if (text.includes('\0')) throw new UserError(`${path} is not UTF-8 text`, 'save it again as UTF-8');
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (first) {
    const cause = printParseErrorCode(first.error).replace(/\B[A-Z]/g, ' $&');
    throw new UserError(`${place(text, path, first.offset)}: not valid JSON (${cause.toLowerCase()})`);
  }
  if (root && root.type !== 'object') throw new UserError(`${path} must hold one JSON object`);
  return root?.children ?? [];
}

function parseConfig(text: string, path: string): Config {
  const config = { ...DEFAULTS };
  const seen = new Set<string>();
  for (const { offset, children: [name, node] = [] } of propertiesOf(text, path)) {
    const key: string = name?.value;
    const refusal = (message: string, help?: string): UserError =>
      new UserError(`${place(text, path, offset)}: ${message}`, help);
    if (!Object.hasOwn(KEYS, key)) throw refusal(`unknown key \`${key}\``, adviceOn(key));
    if (seen.has(key)) throw refusal(`\`${key}\` is set twice`);
    seen.add(key);
    const written = node && getNodeValue(node);
    if (written === null || written === '') continue;
    const kind = KEYS[key as keyof Config];
    const value = kind.read(written);
    if (value === undefined) throw refusal(`\`${key}\` must be ${kind.expected}`);
    Object.assign(config, { [key]: value });
  }
  return config;
}

function adviceOn(key: string): string {
  if (Object.hasOwn(FOREIGN_KEYS, key)) return FOREIGN_KEYS[key] ?? '';
  const known = Object.keys(KEYS);
  const close =
    didYouMean(key, known) ??
    didYouMean(
      `telegram_${key}`,
      known.filter((name) => name.endsWith(key)),
    );
  return close ? `did you mean \`${close}\`?` : `the keys are ${known.join(', ')}`;
}

/** For processes that have to carry on when config.json is broken. */
export function configOrDefaults(home: string): { config: Config; problem?: string } {
  try {
    return { config: readConfig(home) };
  } catch (error) {
    return { config: DEFAULTS, problem: messageOf(error) };
  }
}

/** Whether there is a way to reach the phone. A token in the environment counts once pairing has stored its hash. */
export function hasChannel(config: Config): boolean {
  return config.telegram_bot_token !== undefined || config.telegram_token_sha256 !== undefined;
}
