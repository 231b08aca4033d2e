import type { ToolCall } from '../core/action.ts';
import { wordSet } from '../text/word-set.ts';
import { readSql } from './code/sql.ts';

/** What the name and the arguments of an MCP call give away. Its server may do otherwise. */
export interface McpReading {
  readOnly: boolean;
  paths: { kind: 'read' | 'write' | 'delete'; path: string; recursive: boolean }[];
  /** `ownService` marks an address of the very product that the server is for. */
  urls: { url: string; ownService: boolean }[];
}

/** Whatever follows one of these is what it reads. */
const READS = wordSet(
  'get read fetch describe show find retrieve lookup inspect explain compare count browse grep glob ls cat peek',
  'analyze analyse validate lint whoami ping discover explore',
);

/** These read too, but can also be the thing that another word acts on: `list_issues`, but `share_list`. */
const READS_OR_NAMES = wordSet('list search query view preview diff blame');

/** A name that has no verb reads if it ends in one of these: `git_status`, `conversations_history`. */
const REPORTS = wordSet(
  'status info information details history logs stats statistics summary overview schema metadata docs documentation',
  'help health version diagnostics definition references hover symbols tree usage metrics replies exists outline',
);

/** Names of well-known tools that the words alone do not settle. */
const KNOWN_READS =
  /(?:^| )(?:git log|resolve library(?: id| uri)?|sequential ?thinking|think|ask question|health ?check)$|^(?:browser|playwright|puppeteer|page|take)(?: take)? (?:snapshot|screenshot|navigate(?: back| forward)?|console messages|network requests|wait for|resize)$|^(?:navigate page|screenshot)$/;

/** These change something wherever they stand in a name. */
const CHANGES = wordSet(
  'create delete remove update upsert insert write put add append prepend pop edit modify replace rename move destroy',
  'drop truncate purge wipe erase clear reset revoke rotate kill terminate send submit publish upload download save',
  'apply approve reject mark enable disable execute exec eval evaluate invoke install uninstall restart reboot cancel',
  'generate regenerate manage mutate assign unassign subscribe unsubscribe pay buy sell consume dequeue acquire toggle',
  'flush prune empty dismiss resolve click fill overwrite ack acknowledge rm del dispose expire invalidate reindex',
);

/** These change something as verbs, and are harmless as what is read: `merge_branch`, but `get_merge_status`. */
const CHANGES_OR_NAMES = wordSet(
  'set run post push pull merge commit deploy release build start stop close open archive restore share sync import',
  'export copy clone fork transfer trigger dispatch call comment reply invite grant lock star pin follow link attach',
  'detach patch change switch checkout check refresh rebuild retry rerun revert rollback migrate schedule book order',
  'charge refund sign login logout register join leave accept decline complete finish reorder sort duplicate new make',
  'record log report store index claim block ban mute hide trash forward scale pause resume process fix format do',
  'perform use request configure setup init convert increment take capture redeem issue like vote tag label email message',
);

/** In these pairs, the words that could be verbs name a thing. */
const THINGS =
  /\b(?:(?:pull|merge) requests?|(?:workflow|pipeline|check|test) runs?|issue(?= (?:read|get|list|search|view|details)\b))/g;

const SECRET =
  /\b(?:secrets?|passwords?|passwd|passphrase|credentials?|creds|(?<!design )tokens?(?! (?:price|usage|count|balance|info))|(?:api|access|private|ssh|signing|service|account|encryption|publishable|anon) ?keys?|env|dotenv|environment var\w*|config vars|cookies?|connection (?:string|uri|url)|kubeconfig|keychain|clipboard|otp|totp|mnemonic|seed phrase|ssm|decrypt\w*)\b/;
const SECRET_STORE = /secret|passw|bitwarden|lastpass|keepass|keychain|doppler|infisical|^(?!.*obsidian).*vault/i;

const WRITING_STATEMENT =
  /(?:^|[;(])\s*(?:insert\s+(?:or\s+\w+\s+)?into|update\s+\S+\s+set|delete\s+from|(?:drop|alter|create|truncate)\s+(?:table|database|schema|index|view|user|role)|mutation\b[^{]{0,200}\{)/i;
const QUERY_THAT_CHANGES =
  /\b(?:insert|update|delete|drop|alter|create|truncate|grant|revoke|merge|replace|remove|set|call|exec|copy|mutation|flush|del|kill|shutdown|vacuum|load|put)/i;
const STATEMENT_START =
  /^\W*(?:select|with|show|explain|pragma|begin|do|use|attach|refresh|reindex|lock|rename|optimize|comment|analyze|cluster|system)\b/i;

const PATH_FIELD =
  /\b(?:(?:file)?paths?|files?|filenames?|file name|dir|directory|folder|root|cwd|source|destination)$/;
const OUTPUT_FIELD = /^(?:out|output|save|dest|destination|download)\b/;
const URL_FIELD = /\b(?:urls?|uris?|links?|href|endpoint)$/;

/** `getPullRequest`, `get-pull-request` and `API.get_pull_request` as lower-case words. */
function spaced(name: string): string {
  const parted = name.replace(/([a-z\d])([A-Z])/g, '$1 $2').replace(/([A-Z])([A-Z][a-z]{2})/g, '$1 $2');
  return parted
    .toLowerCase()
    .replace(/[^a-z\d]+/g, ' ')
    .trim();
}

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

function mayBeVerb(word: string): boolean {
  return [word, word.replace(/^(?:un|re)/, '')].some((each) => CHANGES.has(each) || CHANGES_OR_NAMES.has(each));
}

function nameOnlyReads(name: string): boolean {
  if (KNOWN_READS.test(name) && !name.split(' ').some((word) => word !== 'resolve' && CHANGES.has(word))) return true;
  const words = name
    .replace(THINGS, 'thing')
    .replace(/^check (?=.*(?:status|health|exists)$)/, '')
    .split(' ');
  if (words.some((word) => CHANGES.has(word))) return false;
  const reads = (word = ''): boolean => READS.has(word) || READS_OR_NAMES.has(word);
  // After `and`, only another read or a plural is harmless: `get_issue_and_comments`, but not `find_and_tag`.
  const joinsAction = (word: string, index: number): boolean =>
    ['and', 'or', 'then'].includes(word) && !reads(words[index + 1]) && !/[^s]s$/.test(words[index + 1] ?? '');
  if (words.some(joinsAction)) return false;
  const at = words.findIndex(reads);
  const last = words.at(-1) ?? '';
  if (at < 0) return REPORTS.has(last) && !words.some(mayBeVerb);
  if (words.slice(0, at).some(mayBeVerb)) return false;
  return READS.has(words[at] ?? '') ? last !== 'set' : !mayBeVerb(last) || ['issue', 'message', 'email'].includes(last);
}

/** Whether an argument makes a tool with a reading name do more: `method: DELETE`, a script, or SQL that writes. */
function argumentActs([field, text]: [string, string], isQueryTool: boolean): boolean {
  if (/^(?:(?:http )?method|action|operation(?: type)?|op|verb)$/.test(field)) return !nameOnlyReads(spaced(text));
  if (/^(?:command|cmd|script|javascript|js|function)$/.test(field) || (isQueryTool && field === 'code')) return true;
  if (/^(?:kind|resource(?: type)?)$/.test(field)) return /^secrets?$/i.test(text);
  if (/\b(?:sql|statements?)$/.test(field)) return readSql(text).nature !== 'plain';
  if (!/\b(?:query|queries|q|cypher|graphql)$/.test(field)) return false;
  if (!isQueryTool) return WRITING_STATEMENT.test(text);
  return STATEMENT_START.test(text) ? readSql(text).nature !== 'plain' : QUERY_THAT_CHANGES.test(text);
}

function onlyReads(server: string, name: string, input: object, texts: [string, string][]): boolean {
  if (SECRET.test(name) || SECRET_STORE.test(server) || /\b(?:vault|1password|bitwarden) (?:get|read)/.test(name))
    return false;
  const isQueryTool = /\b(?:query|sql|cypher|graphql)\b/.test(name) && !/\b(?:docs|documentation)\b/.test(name);
  // `execute_sql` does what its statement does.
  const runsQuery =
    /^(?:\w+ )?(?:execute|exec|run) (?:\w+ )?(?:sql|query)$|^sql$/.test(name) &&
    (/^exec(?:ute)? /.test(name) || !CHANGES.has(name.split(' ')[0] ?? '')) &&
    texts.some(([field, text]) => /\b(?:sql|query|statement)$/.test(field) && STATEMENT_START.test(text));
  if (!runsQuery && !nameOnlyReads(name)) return false;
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
    return [
      {
        kind: deletes || (field === 'source' && /\b(?:move|rename)\b/.test(name)) ? 'delete' : 'write',
        path,
        recursive: false,
      },
    ];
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

export function readMcpCall(server: string, tool: string, input: ToolCall['input']): McpReading {
  const name = spaced(tool);
  const texts = textsOf(input);
  const readOnly = onlyReads(server, name, input, texts);
  return { readOnly, paths: pathsOf(name, readOnly, texts), urls: urlsOf(server, name, texts) };
}
