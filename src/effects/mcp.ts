import type { Replacement, ToolCall } from '../core/action.ts';
import { UNKNOWN } from '../core/effect.ts';
import { optionalText } from '../text/json.ts';
import { readSql } from './code/sql.ts';
import { mayBeVerb, nameOnlyReads, spaced, surelyChanges } from './name-words.ts';

/** What the name and the arguments of an MCP call give away. Its server may do otherwise. */
export interface McpReading {
  readOnly: boolean;
  /** A path with `edits` is surely on this machine. */
  paths: {
    kind: 'read' | 'write' | 'delete';
    path: string;
    recursive: boolean;
    edits?: Replacement[];
    replaces?: true;
  }[];
  /** `ownService` marks an address of the very product that the server is for. */
  urls: { url: string; ownService: boolean }[];
}

const SECRET =
  /\b(?:secrets?|passwords?|passwd|passphrase|credentials?|creds|(?<!design )tokens?(?! (?:price|usage|count|balance|info))|(?:api|access|private|ssh|signing|service|account|encryption|publishable|anon|role|master|admin|root|deploy|license|licence|auth|app|application|storage|subscription|stream|recovery|webhook|gpg|pgp) ?keys?|env|dotenv|environment var\w*|config vars|cookies?|connection (?:string|uri|url)|kubeconfig|keychain|clipboard|otp|totp|mnemonic|seed phrase|ssm|decrypt\w*)\b/;
const SECRET_STORE = /secret|passw|bitwarden|lastpass|keepass|keychain|doppler|infisical|^(?!.*obsidian).*vault/i;

const WRITING_STATEMENT =
  /(?:^|[;(])\s*(?:insert\s+(?:or\s+\w+\s+)?into|update\s+\S+\s+set|delete\s+from|(?:drop|alter|create|truncate)\s+(?:table|database|schema|index|view|user|role)|mutation\b[^{]{0,200}\{)/i;
const QUERY_THAT_CHANGES =
  /\b(?:insert|update|delete|drop|alter|create|truncate|grant|revoke|merge|replace|remove|set|call|exec|copy|mutation|flush|del|kill|shutdown|vacuum|load|put)/i;
const STATEMENT_START =
  /^(?:\s*-- .*\n)*\W*(?:select|with|show|explain|pragma|begin|do|use|attach|refresh|reindex|lock|rename|optimize|comment|analyze|cluster|system)\b/i;

const ACTION_FIELD = /^(?:(?:http )?method|action|operation(?: type)?|op|verb)$/;
const PATH_FIELD =
  /\b(?:(?:file)?paths?|files?|filenames?|file name|dir|directory|folder|root|cwd|source|destination)$/;
const OUTPUT_FIELD = /^(?:out|output|save|dest|destination|download)\b/;
const URL_FIELD = /\b(?:urls?|uris?|links?|href|endpoint)$/;

/** Every string in the input, however deep, under the words of the nearest field's name. */
function textsOf(input: object): [field: string, text: string][] {
  const texts: [string, string][] = [];
  const nodes: [string, object][] = [['', input]];
  for (const [name, node] of nodes) {
    for (const [key, value] of Object.entries(node)) {
      const field = Array.isArray(node) ? name : spaced(key);
      if (typeof value === 'object' && value !== null) nodes.push([field, value]);
      else if (typeof value === 'string' && value !== '') texts.push([field, value]);
    }
  }
  return texts;
}

/** Whether an argument makes a tool with a reading name do more: `method: DELETE`, a script, or SQL that writes. */
function argumentActs([field, text]: [string, string], isQueryTool: boolean): boolean {
  if (ACTION_FIELD.test(field)) {
    const action = spaced(text);
    return SECRET.test(action) || !(nameOnlyReads(action) || /^(?:scroll(?: to)?|zoom|wait)$/.test(action));
  }
  if (/^(?:command|cmd|script|javascript|js|function)$/.test(field) || (isQueryTool && field === 'code')) return true;
  if (/^(?:kind|resource(?: type)?)$/.test(field)) return /^secrets?$/i.test(text);
  if (/\b(?:sql|statements?)$/.test(field)) return readSql(text).nature !== 'plain';
  if (!/\b(?:query|queries|q|cypher|graphql)$/.test(field)) return false;
  if (!isQueryTool) return WRITING_STATEMENT.test(text);
  return STATEMENT_START.test(text) ? readSql(text).nature !== 'plain' : QUERY_THAT_CHANGES.test(text);
}

function onlyReads(server: string, name: string, input: ToolCall['input'], texts: [string, string][]): boolean {
  if (SECRET.test(name) || SECRET_STORE.test(server) || /\b(?:vault|1password|bitwarden) (?:get|read)/.test(name))
    return false;
  const isQueryTool = /\b(?:query|sql|cypher|graphql)\b/.test(name) && !/\b(?:docs|documentation|rag)\b/.test(name);
  // `execute_sql` does what its statement does.
  const runsQuery =
    /^(?:\w+ )?(?:execute|exec|run) (?:\w+ )?(?:sql|query)$|^sql$/.test(name) &&
    (/^exec(?:ute)? /.test(name) || !surelyChanges(name.split(' ')[0] ?? '')) &&
    texts.some(([field, text]) => /\b(?:sql|query|statement)$/.test(field) && STATEMENT_START.test(text));
  // `manage_task` and `computer` do what their `action` says.
  const words = name.replace(/^manage /, '').split(' ');
  const dispatches = !words.some(mayBeVerb) && optionalText(input.action) !== undefined;
  const opensPage = name === 'navigate' && typeof input.url === 'string';
  if (!runsQuery && !dispatches && !opensPage && !nameOnlyReads(name)) return false;
  return !texts.some((text) => argumentActs(text, isQueryTool)) && !/"\$(?:out|merge)\\?"/.test(JSON.stringify(input));
}

function pathsOf(name: string, readOnly: boolean, texts: [string, string][]): McpReading['paths'] {
  const changesFiles =
    !readOnly && /\b(?:write|edit|create|append|save|replace|insert|move|rename|delete|remove)\b/.test(name);
  const deletes = changesFiles && /\b(?:delete|remove)\b.*\b(?:files?|directory|folder|path)$/.test(name);
  return texts.flatMap(([field, path]): McpReading['paths'] => {
    const isPath = PATH_FIELD.test(field) || (readOnly && /^~\/\S+$/.test(path));
    if (!isPath || /^[a-z][\w+.-]+:\/\/|[\n\0]/i.test(path) || path.length > 4096) return [];
    if (OUTPUT_FIELD.test(field) || /\b(?:screenshot|snapshot)$/.test(name))
      return [{ kind: 'write', path, recursive: false }];
    // A folder that a tool only works in is not what it changes.
    if (!changesFiles || /\b(?:root|cwd|(?:repo|project|workspace) (?:path|dir|directory))$/.test(field)) {
      return [{ kind: 'read', path, recursive: /\b(?:search|grep)\b/.test(name) }];
    }
    const isMoved = field === 'source' && /\b(?:move|rename)\b/.test(name);
    return [{ kind: deletes || isMoved ? 'delete' : 'write', path, recursive: false }];
  });
}

function urlsOf(server: string, name: string, texts: [string, string][]): McpReading['urls'] {
  const products = spaced(server)
    .split(' ')
    .filter((word) => !['mcp', 'server', 'plugin', 'claude', 'ai', 'fetch', 'web', 'browser'].includes(word));
  return texts.flatMap(([field, url]) => {
    const isWebAddress = /^(?:https?|wss?|file):\/\/\S+$/i.test(url);
    const counts = URL_FIELD.test(field)
      ? isWebAddress || /\burls?$/.test(field)
      : isWebAddress && /\bfetch\b/.test(name);
    const [, product = ''] = /^https:\/\/(?:[\w-]+\.)*([\w-]+)\.(?:com|io|so|app|net|dev)(?:[/?#]|$)/.exec(url) ?? [];
    return counts ? [{ url, ownService: products.includes(product) }] : [];
  });
}

/** The editors of the two usual servers for this machine's files. `afk:core` allows them wherever it allows an edit. */
const LOCAL_EDITORS = [
  'filesystem edit file',
  'filesystem write file',
  'desktop commander edit block',
  'desktop commander write file',
];

/** A relative path starts from a folder of the server's choosing. */
function localEdit(name: string, texts: [string, string][]): McpReading['paths'] {
  const under = (fields: RegExp): string[] => texts.flatMap(([field, text]) => (fields.test(field) ? text : []));
  const [named, olds] = [under(PATH_FIELD), under(/^old /)];
  const edits = under(/^new |^content$/).map((after, index) => ({ before: olds[index] ?? '', after }));
  return (named.length > 0 ? named : [UNKNOWN]).map((path) => ({
    kind: 'write',
    path: /^(?:[/~]|[a-z]:)/i.test(path) ? path : `${UNKNOWN}/${path}`,
    recursive: false,
    edits,
    ...(name.endsWith('write file') && { replaces: true }),
  }));
}

export function readMcpCall(server: string, tool: string, input: ToolCall['input']): McpReading {
  const name = spaced(tool);
  const texts = textsOf(input);
  const readOnly = onlyReads(server, name, input, texts);
  const paths = LOCAL_EDITORS.includes(`${spaced(server)} ${name}`)
    ? localEdit(name, texts)
    : pathsOf(name, readOnly, texts);
  return { readOnly, paths, urls: urlsOf(server, name, texts) };
}
