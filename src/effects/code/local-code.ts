import { UNKNOWN } from '../../core/effect.ts';
import { wordSet } from '../../text/word-set.ts';
import { type CodeReading, constantOf, type MaskedCode, mayActOnLoad, possiblePaths } from './reading.ts';

// Code that calls the project or a library cannot be shown to be plain. It is taken to stay local when none of its
// names speaks of a change, a service or a secret. That is as much as is known about a script in the project.

const CHANGES = wordSet(
  'delete del remove rm rmdir unlink drop destroy truncate purge wipe erase flush reset prune clear clean cleanup kill',
  'terminate stop restart shutdown send post put patch push publish deploy release upload download sync migrate upgrade',
  'downgrade seed insert upsert commit execute exec run main start launch serve spawn call invoke cmd command shell',
  'system popen install uninstall connect connection login request fetch submit notify email charge refund pay transfer',
  'order buy sell cancel revoke rotate save write dump export store persist copy cp move mv rename chmod touch mkdir',
  'makedirs symlink hardlink mail writer extract extractall sql db database session client engine cursor eval import set init setup backfill restore',
  'archive deactivate activate disable enable approve reject suspend expire grant invite enqueue ingest rollback',
  'flushall flushdb rpc bulk',
);

/** These count inside a longer word too, and wherever they stand: `dropdb`, `f = users.removeAll`. */
const SURE_CHANGE =
  /delete|remove(?!prefix|suffix)|wipe|purge|destroy|dropdb|dropall|sendmail|migrat|deploy|upload|truncate/i;

const SECRETS = wordSet(
  'secret secrets password passwd credential credentials keychain keyring env getenv environ dotenv apikey',
);

const ADDRESS = /^\w+:\/\//;

/** Whatever is given such a statement probably runs it. */
const WRITING_SQL =
  /^\s*(?:insert\s+into|update\s+\S+\s+set\s+\S+\s*=|delete\s+from|truncate\s+\w|(?:drop|alter|create)\s+(?:table|database|schema|index))/i;

/** Whether a string of the code leads to a service or a database. */
function namesService(text: string): boolean {
  return ADDRESS.test(text) || WRITING_SQL.test(text);
}

const DATABASES = new Set(['db', 'database']);

const SERVICES = wordSet(
  'urllib urllib3 http socketserver webbrowser imaplib xmlrpc websockets grpc sqlite3 sqlalchemy psycopg asyncpg duckdb',
  'django alembic celery kafka pika paho elasticsearch supabase firebase_admin google azure botocore docker kubernetes',
  'git github gitlab jira slack_sdk stripe twilio sendgrid openai anthropic huggingface_hub wandb fabric pexpect sh',
  'plumbum psutil signal multiprocessing runpy importlib pip ensurepip venv setuptools serial pyautogui selenium',
  'playwright winreg posix nt code pdb timeit cProfile marshal shelve dbm tarfile zipfile fileinput send2trash',
  'asyncio gzip bz2 lzma netrc telnetlib poplib mailbox compileall py_compile zipapp mmap fcntl ssl getpass spwd',
);

/** Packages for Node that only turn one value into another. */
const PURE_PACKAGES = wordSet(
  'zod ajv json5 dayjs date-fns marked markdown-it acorn @babel/parser picomatch minimatch micromatch moment',
  'luxon nanoid uuid bcrypt bcryptjs slugify papaparse ms toml smol-toml ini qs validator decimal.js',
  'lodash lodash-es ramda chroma-js culori colord tinycolor2 commander yargs-parser glob fast-glob postcss typescript',
  'gray-matter csv-parse fast-xml-parser xml2js jsonc-parser yup joi mathjs bn.js big.js bignumber.js bs58 katex clsx',
);

/** The writers of data libraries, whose first argument is the file. */
const WRITER =
  /\.(?:to_(?:csv|json|parquet|excel|html|markdown|feather|hdf|netcdf|latex|xml|stata|pickle|file)|(?:write|sink)_(?:csv|json|ndjson|parquet|excel|html|image)|savefig|savez?|savez_compressed|savetxt|imwrite|imsave|tofile)\s*\(([^,()]*)/g;

/** Calls that hold one of the words above and change nothing outside the process. */
const HARMLESS_CALL =
  /\.(?:(?:drop|rename)(?=\((?:columns|index|\[))|drop_duplicates|reset_index|set_\w+|(?:copy|eval)(?=\(\))|path\.insert|model_dump\w*)\s*\(|\b(?:set|(?:json|yaml)\.dump|write|TestClient|import|clean_(?:text|name|html)|create_app|test_client|extract_(?!all|to|archive|zip|tar|file)\w+)\s*\(/g;

/** The same, in the libraries for arrays, random numbers, plots, graphs and documents. Saving one is a call of its own. */
const IN_MEMORY_CALL =
  /(?<![\w.])(?:(?:np|numpy)\.(?:insert|copy|apply_along_axis)|sys\.std(?:out|err)\.flush|(?:m|match)\.start|SystemExit|(?:(?:np\.|numpy\.)?random\.seed|torch\.(?:cuda\.)?manual_seed(?:_all)?))\(|\.(?:add_(?:subplot|axes|patch|artist|trace|argument|edges?|nodes?|edges_from|nodes_from|paragraph|heading|run|picture|table|slide|shape|textbox)|update_(?:layout|traces|[xy]axes)|create_sheet|apply_chat_template)\(|\.copy\(deep=/g;

/** The same, in code that imports pandas. */
const FRAME_CALL = /\.(?:apply|applymap|drop)\((?!\s*\))/g;

function wordsOf(name: string): string[] {
  const parted = name.replace(/([a-z\d])([A-Z])/g, '$1_$2');
  return parted.toLowerCase().split(/[^a-z]+/);
}

function speaksOf(name: string, ...sets: ReadonlySet<string>[]): boolean {
  return wordsOf(name).some((word) => sets.some((set) => set.has(word)));
}

/** After a word such as `get`, these name what is read: `get_start_year`, `parse_order`. */
const NAMES_WHEN_READ =
  /(?<=^_?(?:get|is|has|count|compute|calculate|parse|format|normalize|validate|load|find)_(?:(?!and_|or_|then_)[a-z]+_){0,4})(?:start|stop|order|email|set|post|commit|release|command|call|main|run|export|import)(?=_|$)/g;

/** At the end of a class's name, these say what its objects are: `PurchaseOrder`, `KeyedArchive`. */
const NAMES_OF_THINGS = /(?<=^[A-Z][A-Za-z]{2,60})(?:Archive|Order|Post|Commit|Release|Invite|Set)$/;

function mayAct(name: string): boolean {
  return (
    speaksOf(name.replace(NAMES_WHEN_READ, '').replace(NAMES_OF_THINGS, ''), CHANGES, SECRETS) ||
    /^(?:create|update|mark|apply)|^add_|^(?:get|find|first)\w*(?:and|or)_?(?:create|update|replace)|^delay$/i.test(
      name,
    ) ||
    /(?:api|private|access)_?key|token$/i.test(name)
  );
}

/** The calls whose argument afk has recorded, or that only read it. */
const KNOWN_CALL =
  /(?:\b(?:read\w*|load\w*|imread|get|exists|glob|Path|open|makedirs)\(|\bopen\([^()]*, ?|path\.(?:insert\(\d, ?|append\())$/;

/** Any library call may write the file that it is given. These are the strings that go to no call that afk knows. */
function stringsHandedOn({ code, strings }: MaskedCode): { text: string; before: string }[] {
  return [...code.matchAll(/"(\d+)"/g)].flatMap(({ 1: number, index }) => {
    const before = code.slice(Math.max(0, index - 60), index);
    const isWritten = new RegExp(WRITER.source).test(`${/\.\w+\($/.exec(before)?.[0]}`);
    return KNOWN_CALL.test(before) || isWritten ? [] : { text: strings[Number(number)] ?? '', before };
  });
}

/** A variable that the code sets and does not import is judged by what it is set to, so its name may be `to_upload`. */
function withoutOwnVariables(code: string): string {
  const own = notImported(code.match(/(?<=(?:^|[;\n]) ?)\w+(?= ?=[^=])/g), code);
  return code.replace(/(?<!\.\s?)\b\w+\b(?!\s*\()/g, (name) => (own.has(name) ? '' : name));
}

/** Those of the names that the code does not import too. */
function notImported(names: string[] | null, code: string): Set<string> {
  const own = new Set(/\bimport ?[*(]/.test(code) ? [] : names);
  for (const name of (code.match(/\bimport [^;\n]*/g) ?? []).join().split(/\W+/)) own.delete(name);
  return own;
}

/** What the code gives another name. In `total = order.total`, `order` is left out if a call made it, which is judged. */
function aliasedIn(code: string): string[] {
  const made = notImported(code.match(/(?<=(?:^|[;\n]) ?)\w+(?= ?= ?[\w.]+\()/g), code);
  return Array.from(
    code.matchAll(/(\w+) as \w|[^=!<>]= ?([\w.]+)(?![\w.(])/g),
    ([, imported, assigned = '']) =>
      imported ?? assigned.replace(/^(\w+)\./, (whole, owner: string) => (made.has(owner) ? '' : whole)),
  );
}

/** A function that the code defines is judged by its body, so its name may be `main` or `run`. */
function withoutOwnFunctions(code: string): string {
  if (/\bimport ?[*(]/.test(code)) return code;
  const own = new Set(code.match(/(?<=(?:^|\n)(?:async )?def )\w+/g));
  for (const [name] of code.matchAll(/\b\w+\b(?!\()/g)) own.delete(name);
  return code.replace(/(?<!\.\s?)\b\w+(?=\()/g, (name) => (own.has(name) ? '' : name));
}

/** Any use of `os` but looking at files and variables, and logging to anywhere but the terminal. */
const USES_SYSTEM =
  /\bos\.(?!path\.|makedirs\(|sep\b|getcwd|listdir|walk|stat\b|scandir|cpu_count|access\(|[RWXF]_OK|name\b|linesep|getpid|readlink|environ|getenv)|(?:File|Socket|Datagram|SysLog|SMTP|HTTP|Log)Handler\b|\b(?:dict|file)Config\b|\bbasicConfig\((?!(?:level=[\w.]+)?\))/;

/** A whole settings object holds the project's secrets. */
const SHOWS_SETTINGS =
  /\b(?:print|vars|dict)\((?:settings|config)(?:\(\))?\)|\b(?:get|load)_?(?:config|settings)\w*\(\)\s*[,)]|\b(?:settings|config)\.(?:model_dump|dict)\b/i;

function reachesService(module: string): boolean {
  const isListed = SERVICES.has(module.split('.')[0] ?? '') && !['urllib.parse', 'importlib.metadata'].includes(module);
  return isListed || mayActOnLoad(module) || speaksOf(module, DATABASES);
}

/** The files of Python that stays local, besides those of `open` and `Path`. Undefined if it may not stay local. */
export function localPython(
  masked: MaskedCode,
  imports: string[],
): Pick<CodeReading, 'reads' | 'writes' | 'handedOn'> | undefined {
  const { code, strings } = masked;
  const handedOn = stringsHandedOn(masked);
  const opensToWrite = handedOn.some(
    ({ text, before }) => /^(?:[wx][bt+]?|r\+|a[b+])$/.test(text) && /(?:, ?|mode=)$/.test(before),
  );
  if (imports.some(reachesService) || strings.some(namesService) || opensToWrite) return undefined;
  if (SURE_CHANGE.test(withoutOwnVariables(code)) || USES_SYSTEM.test(code) || SHOWS_SETTINGS.test(code))
    return undefined;
  // An alias hides what a name says.
  const aliased = aliasedIn(code);

  const writes: string[] = [];
  const rest = code.replace(WRITER, (call, file: string) => {
    const printsText = call.startsWith('.to_') && /^\s*(?:$|(?!path|buf|excel)\w+\s*=)/.test(file);
    if (!printsText) writes.push(constantOf(file, masked) ?? UNKNOWN);
    return '(';
  });
  const unexplained = withoutOwnFunctions(imports.includes('pandas') ? rest.replace(FRAME_CALL, '(') : rest);
  const calls =
    unexplained
      .replace(HARMLESS_CALL, '(')
      .replace(IN_MEMORY_CALL, '(')
      .match(/[A-Za-z_]\w*(?=\s*\()/g) ?? [];
  const isOwn = (name: string): boolean => /^(?:(?:write|read)_(?:text|bytes)|makedirs|mkdir)$/.test(name);
  if (
    writes.some((path) => path.includes(UNKNOWN)) ||
    [...calls, ...aliased].some((name) => mayAct(name) && !isOwn(name))
  )
    return undefined;
  const paths = handedOn
    .map(({ text }) => text)
    .filter((text) => /^(?:~|\/\w|\.\.(?:[\\/]|$)|[A-Za-z]:[\\/])/.test(text));
  return { reads: [...possiblePaths(masked), ...paths], writes, handedOn: paths };
}

/** The name of a package that only computes, for a path that leads to it in `node_modules`. Any other path is kept. */
export function packageOrPath(path: string): string {
  const name = path.split('/node_modules/').at(-1) ?? '';
  return PURE_PACKAGES.has(name) ? name : path;
}

/** `modules` are those that afk does not know, and `calls` the names that are not known to only compute. */
export function isLocalJavaScript({ code, strings }: MaskedCode, modules: string[], calls: string[]): boolean {
  // No package can be named `@/`, which is the usual alias of a project's source folder.
  const isProjectCode = (module: string): boolean =>
    /^[.@]\//.test(module) && !module.includes('../') && !speaksOf(module, CHANGES, SECRETS);
  // Much of `fs` changes files under names that say nothing of it, such as `openSync` and `link`.
  const usesFiles = strings.some((text) => /^(?:node:)?fs\b/.test(text)) || /\bfs\b/.test(code);
  const aliased = code.match(/\w+(?= as \w| ?: ?\w+ ?[,}])/g) ?? [];
  return (
    modules.length > 0 &&
    !SURE_CHANGE.test(code) &&
    modules.every((module) => isProjectCode(module) || PURE_PACKAGES.has(module)) &&
    !strings.some(namesService) &&
    ![...calls, ...aliased].some(
      (name) =>
        name === '(' ||
        mayAct(name) ||
        /config|settings|^query$/i.test(name) ||
        (usesFiles && /Sync$|^(?:open|l?link|l?ch|l?utimes|mkd)/.test(name)),
    )
  );
}

const OTHER_LANGUAGES_CHANGES = wordSet(
  'add update create open fopen sink pipe pipeline pak develop dev socket http url curl io dir ggsave github usethis',
  'pdo mysqli phpinfo server environment',
);

/** Unknown text, a command, a method that changes its receiver, an address, a call by variable, or a path elsewhere. */
const HIDDEN_CALL = /[\0`]|\w!(?!=)|:\/\/|\bfile\s*=|\$\w+\s*\(|\.\.\/|["'][~/]/;

/** R, Julia, Ruby, PHP and Lua, whose strings and bare words can be calls too. Returns the paths that it may read. */
export function localCodeReads(code: string): string[] | undefined {
  // The usual way to run a package's tests and tools, and to install what its lockfile lists.
  const rest = code.replace(/\brenv::restore\b|\bimport (?=[A-Z])|\brun_examples\b|\bbundler\/setup\b/g, '');
  if (HIDDEN_CALL.test(rest) || speaksOf(rest, CHANGES, SECRETS, OTHER_LANGUAGES_CHANGES)) return undefined;
  const strings = [...code.matchAll(/["']([\w.~/*-]+)["']/g)].map(([, text = '']) => text);
  return possiblePaths({ code, strings });
}
