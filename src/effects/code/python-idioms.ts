import { UNKNOWN } from '../../core/effect.ts';
import { constantOf, filesNamed, isLocalUrl, type MaskedCode, withListsInLoops } from './reading.ts';
import { readSql } from './sql.ts';

const NAMED_ATTRIBUTE = /(?<![\w.])getattr\(([\w.]+), ?"(\d+)"(?:, ?(?:None|True|False|\d+|"\d+"|\[\]|\{\}))?\)/g;

/** What only looks, in modules that can also act. */
const LOOKING_CALL =
  /(?<![\w.])(?:shutil\.(?:which|disk_usage)|importlib\.util\.find_spec|socket\.gethostname|multiprocessing\.cpu_count|asyncio\.(?:run|gather|sleep)|py_compile\.compile(?=\([^,()*]+(?:, ?doraise=True)?\)))\(/g;

/** These open a file as `open` does. */
const OPENER = /(?<![\w.])(?:(?:gzip|bz2|lzma|io)\.open|zipfile\.ZipFile)\(/g;

const SQLITE = /(?<![\w.])sqlite3\.connect(?=\((?:"\d+"|\w+)\))/g;
const CHANGES_WITHOUT_SQL = /\b(?:backup|blobopen|deserialize|\w*load_extension)\b/;

const GET = /(?<![\w.])(?:(?:requests|httpx)\.get|urllib\.request\.urlopen)\("(\d+)"(?:, ?timeout=[\d.]+)?\)/g;

/** A response leads back to its connection, which can send anything. */
const CONNECTION = /\.(?:connection|raw|fp|request|extensions|stream)\b/;

const ACTING_MODULE =
  /^(?:shutil|importlib(?:\.util)?|socket|multiprocessing|asyncio|py_compile|requests|httpx|urllib\.request|aiohttp|paramiko|boto3|psycopg2|pymongo|pymysql|redis|dotenv|subprocess|gzip|bz2|lzma|zipfile|sqlite3)$/;

/** Ways to reach a module without its name. */
const REFLECTION = /\b(?:modules|vars|locals|__dict__|f_globals|f_locals|getmembers|attrgetter)\b/;

/** Queries that only read a SQLite file become a read of that file. */
function withoutQueries(code: string, strings: string[]): string {
  const opened = code.replace(SQLITE, 'open');
  if (opened === code || CHANGES_WITHOUT_SQL.test(code)) return code;
  const onlyReads = (index: string): boolean => {
    const query = strings[Number(index)] ?? '';
    return /^\s*(?:select|with|pragma)\b[^\0]*$/i.test(query) && readSql(query).nature === 'plain';
  };
  return opened
    .replace(/\.execute\(\s*"(\d+)"(?=\s*[,)])/g, (call, index: string) => (onlyReads(index) ? '.get(0' : call))
    .replace(/\.(?:cursor|fetchall|fetchone|fetchmany)\(/g, '.get(')
    .replace(/\bsqlite3\.Row\b/g, 'None');
}

/** Removing a temporary folder loses nothing if the code made it, and its name can stand for no other. */
function withoutOwnFolders(code: string, strings: string[]): string {
  const folder = '/tmp/tmp.XXXXXX';
  const named = code.replace(/(?<![\w.])tempfile\.mkdtemp\(\)/g, `"${strings.length}"`);
  const masked = { code: named, strings: [...strings, folder] };
  return code.replace(/(?<![\w.])shutil\.rmtree\((\w+)(?:, ?ignore_errors=True)?\)/g, (call, name: string) =>
    constantOf(name, masked) === folder ? 'str()' : call,
  );
}

const JOINED =
  /(?<=[=(,\n] ?)(?:(?:(?:pathlib\.)?Path\(("\d+")\)|(\w+)) ?\/ ?"(\d+)"(?= ?[/,;)\n]|$)|os\.path\.join\(("\d+"|\w+), ?"(\d+)"\))/g;
const MOST_JOINS = 40;

/** A path that is put together from known parts becomes one string, which is added to `strings`. */
function withJoinedPaths(given: string, strings: string[]): string {
  let [code, before, left] = [given, '', MOST_JOINS];
  while (code !== before) {
    before = code;
    code = code
      .replace(JOINED, (whole, literal, name, part, first, second) => {
        const start = left-- > 0 ? constantOf(literal ?? name ?? first, { code: before, strings }) : undefined;
        const end = strings[Number(part ?? second)] ?? UNKNOWN;
        // An absolute end replaces the start.
        if (!start || !/^[\w.[(@][^:]*$/.test(end) || end.includes(UNKNOWN)) return whole;
        const joined = `"${strings.push(`${start}/${end}`) - 1}"`;
        return first ? joined : `Path(${joined})`;
      })
      .replace(/(?<=[=(,\n] ?)\((Path\("\d+"\))\)/g, '$1');
  }
  return code;
}

const IMPORT_BY_NAME = /(?<![\w.])(?:importlib\.import_module|__import__)\(("\d+"|\w+)\)/g;

/** An import by a name that is known counts as the statement. */
function withPlainImports(code: string, strings: string[]): string {
  const names = Array.from(code.matchAll(IMPORT_BY_NAME), ([, name = '']) => name);
  const modules = names.length <= 8 ? filesNamed(names, { code, strings }) : [UNKNOWN];
  if (!modules.every((module) => /^\w[\w.]*$/.test(module))) return code;
  // `__import__('os.path')` gives `os`.
  const loaded = modules.flatMap((module) => [module, module.replace(/\..*/, '')]);
  return code.replace(IMPORT_BY_NAME, 'str()') + loaded.map((module) => `\nimport ${module} as _`).join('');
}

/** These only say what becomes of the output. Another keyword may change the program, its folder or its input. */
const OUTPUT_KEYWORD =
  '(?:text|capture_output|check|universal_newlines|timeout|encoding|errors|stdout|stderr)=(?:True|False|\\d+|"\\d+"|subprocess\\.(?:PIPE|DEVNULL|STDOUT))';
const START = new RegExp(
  `(?<![\\w.])subprocess\\.(?:run|check_output|check_call)\\(\\s*\\[((?:"\\d+",\\s*)*"\\d+")[\\s,]*\\](?:,\\s*${OUTPUT_KEYWORD})*[\\s,]*\\)`,
);

/** Takes out the first start of a program whose words are all known. What another would find after it is not followed. */
function withoutCommand(code: string, strings: string[]): { rest: string; command?: string[] } {
  const [call, list = ''] = code.includes('subprocess') ? (START.exec(code) ?? []) : [];
  const command = (list.match(/\d+/g) ?? []).map((index) => strings[Number(index)] ?? UNKNOWN);
  // Code that sets a variable or writes a file may change what the program does.
  const prepares = /\b(?:environb?|putenv|write\w*|dump|file ?=)/.test(code);
  if (!call || prepares || command.some((word) => word.includes(UNKNOWN))) return { rest: code };
  return { rest: code.replace(call, 'str()').replaceAll('subprocess.CalledProcessError', 'Exception'), command };
}

/** Rewrites harmless uses of names that could act, so that only their other uses count against the code. */
export function withoutIdioms({
  code: given,
  strings,
}: MaskedCode): MaskedCode & { fetches: string[]; command?: string[] } {
  const fetches: string[] = [];
  const named = given.replace(NAMED_ATTRIBUTE, (call, owner: string, index: string) => {
    const attribute = strings[Number(index)] ?? '';
    return /^[A-Za-z_]\w*$/.test(attribute) ? `${owner}.${attribute}` : call;
  });
  if (REFLECTION.test(named)) return { code: named, strings, fetches };

  const spelledOut = withPlainImports(withJoinedPaths(withListsInLoops(named), strings), strings);
  const { rest, command } = withoutCommand(spelledOut, strings);
  const code = withoutQueries(withoutOwnFolders(rest, strings), strings)
    // Making a file's folder reaches no further than writing the file.
    .replace(/\.parent\.mkdir\(/g, '.mkdir(')
    .replace(OPENER, 'open(')
    .replace(/(?<![\w.])\w+\.__version__\b/g, 'None')
    .replace(/(?<![\w.])py_compile\.PyCompileError\b/g, 'Exception')
    .replace(LOOKING_CALL, 'str(')
    .replace(GET, (call, index: string) => {
      const url = strings[Number(index)];
      if (!isLocalUrl(url) || CONNECTION.test(named.replaceAll('urllib.request', ''))) return call;
      fetches.push(url);
      return 'str()';
    });
  const importLine = /(?<=(?:^|[;\n]) ?import )[\w., ]+(?=[;\n]|$)/g;
  const used = new Set(code.replace(importLine, '').match(/\w+/g));
  const isIdle = (module: string): boolean => ACTING_MODULE.test(module) && !used.has(module.split('.')[0] ?? '');
  const withoutIdle = (list: string): string =>
    list
      .split(',')
      .map((item) => (isIdle(item.trim()) ? 'sys' : item))
      .join();
  return { code: code.replace(importLine, withoutIdle), strings, fetches, command };
}
