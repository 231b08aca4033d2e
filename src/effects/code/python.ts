import { UNKNOWN } from '../../core/effect.ts';
import { wordSet } from '../../text/word-set.ts';
import { localPython } from './local-code.ts';
import { withoutIdioms } from './python-idioms.ts';
import {
  type CodeReading,
  constantOf,
  filesNamed,
  type MaskedCode,
  mayActOnLoad,
  possiblePaths,
  settingsRead,
  unescaped,
} from './reading.ts';

const LITERAL = /#.*|(?<!\w)([rbuf]{1,2})?("""|'''|"|')((?:\\[\s\S]|(?!\2)[^\\])*)\2/gi;

const MODULES = wordSet(
  'json sys re math collections itertools functools datetime time string textwrap csv statistics random decimal',
  'fractions hashlib base64 binascii uuid pprint ast tomllib toml tomli yaml pathlib os os.path glob io difflib',
  'unicodedata struct typing dataclasses enum operator platform html urllib.parse xml.etree.ElementTree zoneinfo',
  'calendar inspect importlib.metadata copy heapq bisect fnmatch secrets traceback sysconfig',
  '__future__ html.parser shlex warnings keyword colorsys ipaddress',
);

const ACTING = wordSet(
  'subprocess shutil socket requests httpx aiohttp urlopen urlretrieve smtplib ftplib paramiko boto3 ctypes pty pickle',
  'system popen Popen unlink rmtree rmdir removedirs rename renames chmod chown kill killpg truncate symlink fork',
  'eval exec execv execvp execl spawnl __import__ import_module getattr setattr globals __builtins__ builtins',
  '__subclasses__ __globals__ breakpoint chdir psycopg2 pymongo pymysql redis keyring dotenv',
);

/** Calls whose names are too common to list. With one argument, `replace` moves a file. */
const ACTING_CALL =
  /\bos\s*\.\s*(?:remove|replace|open|write|link)\b|\bfrom os import|\bos as\b|\.replace\([^,()]*\)|\.(?:execute\w*|commit|delete|drop_all)\(/;

/** What the mask did not understand, and names that stand for something else than they say. */
const DISGUISE = /[^\n -~]|['\\](?!\n)|\bas (?:print|len|open)\b|\bopen\b(?!\s*\()(?!(?<=[(,]\s?open)=[^=])/;

const OPEN = /(\.\s*)?\bopen\s*\((?=((?:[^()]|\((?:[^()]|\([^()]*\))*\)){0,300})\)|)/g;
const PATH_BEFORE = /(?<![\w.]|\/\s?)(?:(?:pathlib\.)?Path\(("\d+"|\w+)\)|(\w+))$/;
const PATH_METHOD =
  /(?:(?<![\w.]|\/\s?)(?:(?:pathlib\.)?Path\(("\d+"|\w+)\)|(\w+)))?\.(read(?=_)|write(?=_)|mkdir)(?:_text|_bytes)?\b/g;

const INSPECTING = wordSet(
  'print len dir type repr str int float bool list dict set tuple sorted hasattr isinstance issubclass range enumerate',
  'signature getsource getfile version keys is_available device_count callable abs all any sum round zip exit',
  'items values startswith endswith lower upper strip split splitlines',
  'if elif in not and or for while return import except assert else is with',
);

const COMPUTING = wordSet(
  'bin bytes bytearray chr divmod filter format frozenset hash hex iter map max min next oct ord pow',
  'reversed slice open lambda yield Exception ValueError SystemExit load loads dump dumps safe_load',
  'safe_load_all safe_dump read readline readlines write writelines close flush read_text read_bytes write_text Path',
  'get append extend insert pop add update setdefault sort reverse copy count index find rfind rsplit',
  'lstrip rstrip join replace title capitalize encode decode ljust rjust',
  'center zfill partition rpartition removeprefix removesuffix isdigit isalpha isalnum isspace isupper islower compile',
  'match fullmatch search findall finditer sub subn escape group groups groupdict start end span Counter defaultdict',
  'OrderedDict deque namedtuple most_common chain groupby islice product combinations permutations reduce itemgetter',
  'now utcnow today date datetime timedelta fromtimestamp fromisoformat isoformat strftime strptime timestamp time sleep',
  'total_seconds perf_counter sqrt floor ceil log log2 log10 exp sin cos mean median stdev randint choice random seed',
  'Decimal md5 sha1 sha256 hexdigest digest b64encode b64decode urlsafe_b64decode urlsafe_b64encode uuid4 token_hex',
  'token_urlsafe pprint pformat dedent indent wrap parse walk literal_eval reader DictReader exists isfile isdir is_file',
  'is_dir basename dirname abspath relpath splitext getsize getcwd listdir glob rglob iterdir stat resolve relative_to',
  'StringIO unified_diff quote unquote urlparse parse_qs urlencode unescape getroot fromstring raw_decode JSONDecoder',
  'union intersection difference python_version machine getenv pack unpack print_exc',
  'json getcode casefold isdisjoint issubset issuperset discard popleft appendleft reconfigure makedirs',
  'mkdir writer DictWriter writerow writerows writeheader from_bytes to_bytes fromhex',
  'RuntimeError AssertionError KeyError TypeError FileNotFoundError ascii raise rindex expandtabs translate maketrans',
  'swapcase isascii isnumeric isidentifier as_posix is_absolute normpath normalize HTMLParser feed super __init__',
  'zip_longest accumulate deepcopy filterwarnings SequenceMatcher ratio get_close_matches findtext',
);

function mask(source: string): MaskedCode {
  const strings: string[] = [];
  const code = source.replace(LITERAL, (token, prefix = '', _quote, text = '') => {
    if (token[0] === '#') return '';
    if (!/f/i.test(prefix) || !text.includes('{'))
      return `"${strings.push(/r/i.test(prefix) ? text : unescaped(text)) - 1}"`;
    // What an f-string holds between its outermost braces is code.
    const inner = (text.match(/\{(?:[^{}]|\{[^{}]*\})*\}/g) ?? []).join(' ').replace(/'[^'{}()]*'|"[^"{}()]*"/g, '0');
    return `[${inner.replace(/['"]/g, ' ')}]`;
  });
  // Long runs of space would make the patterns below slow.
  return { code: code.replace(/\s+/g, (space) => (space.includes('\n') ? '\n' : ' ')), strings };
}

function importsOf(code: string): string[] {
  return [...code.matchAll(/\bfrom\s+([\w.]+)\s+import\b|\bimport\s+([\w., \t]+)/g)].flatMap(
    ([, from, list = '']) => from ?? list.split(',').map((item) => item.trim().split(/\s/)[0] ?? ''),
  );
}

/** Plain code calls only what is listed here or defined in it. With any other module, it may only look at things. */
export function readPython(source: string): CodeReading {
  const masked = withoutIdioms(mask(source));
  const { code, strings, fetches, command } = masked;
  // A data frame renames its columns, and a model has a mode named `eval`.
  const names = code.replace(/\.rename\((?:columns|index)=|\.eval\(\)/g, '(').match(/[A-Za-z_]\w*/g) ?? [];
  const variables = [...code.matchAll(/\b(?:environb?|getenv)\b(?:(?:\.get)?[[(]\s*"(\d+)")?/g)].map(
    ([, index]) => strings[Number(index)] ?? '',
  );
  if (/\bexpandvars\b/.test(code)) variables.push(...(strings.join().match(/(?<=\$\{?|%)\w+/g) ?? []));
  const acts = (name: string): boolean => ACTING.has(name) && !code.includes(`platform.${name}(`);
  if (ACTING_CALL.test(code) || [...new Set(names)].some(acts)) return { nature: 'acts', variables, command };
  const defined = new Set([...code.matchAll(/\b(?:def|class)\s+(\w+)/g)].map(([, name]) => name));
  // An import may replace what the code defined.
  const imported = code.match(/\bimport\b ?(?:\([^)]*|[^;\n]*)/g) ?? [];
  for (const name of imported.join().split(/\W+/)) defined.delete(name);
  const imports = importsOf(code);
  const familiar = imports.every((module) => MODULES.has(module));
  if (!familiar) variables.push(...settingsRead(code, imports));
  const isCallable = (name: string): boolean => INSPECTING.has(name) || (familiar && COMPUTING.has(name));
  const calls = [...code.matchAll(/(\.\s*)?\b([A-Za-z_]\w*)\s*\(|[)\]]\(/g)];
  const understood =
    (familiar || !(/\bkey\s*=|@/.test(code) || imports.some(mayActOnLoad))) &&
    !DISGUISE.test(code) &&
    calls.every(([, dot, name = '(']) => isCallable(name) || (!dot && defined.has(name)));
  const files = openedFiles(masked);
  const namesItsWrites = !files.writes.some((path) => path.includes(UNKNOWN));
  const local = !understood && namesItsWrites && !DISGUISE.test(code) ? localPython(masked, imports) : undefined;
  return {
    nature: understood && namesItsWrites ? 'plain' : 'unclear',
    ...(local && { staysLocal: true, handedOn: local.handedOn }),
    variables,
    fetches,
    command,
    reads: [...files.reads, ...(local?.reads ?? [])],
    writes: [...files.writes.filter((path) => !path.includes(UNKNOWN)), ...(local?.writes ?? [])],
  };
}

function openedFiles(masked: MaskedCode): { reads: string[]; writes: string[] } {
  const { code } = masked;
  const reads: string[] = [];
  const writes: string[] = [];
  for (const { 1: method, 2: args, index } of code.matchAll(OPEN)) {
    const [first = '', ...rest] = (args ?? '?,?').replace(/\([^()]*\)/g, '()').split(',');
    // `Image.open(file)` and its kin take the file first, where a path's own `open` takes the mode.
    if (method && rest.length === 0 && /Image$|fitz$|pdfplumber$/.test(code.slice(Math.max(0, index - 10), index)))
      continue;
    const modes = (method ? [first, ...rest] : rest).filter(
      (arg) => arg.trim() && !/^\s*(?:encoding|errors|newline)\s*=/.test(arg),
    );
    const reading =
      !first.includes('*') &&
      modes.every((mode) => /^r[bt]?$/.test(constantOf(mode.replace(/^\s*mode\s*=/, ''), masked) ?? ''));
    const [, literal, name] = (method && PATH_BEFORE.exec(code.slice(Math.max(0, index - 200), index))) || [];
    (reading ? reads : writes).push(method ? (literal ?? name ?? '') : first);
  }
  for (const [, literal, name, verb] of code.matchAll(PATH_METHOD)) {
    (verb === 'read' ? reads : writes).push(literal ?? name ?? '');
  }
  for (const [, folder = ''] of code.matchAll(/\bmakedirs\b(?:\(([^,()]*)[,)])?/g)) writes.push(folder);
  const read = filesNamed(reads, masked);
  const anyName = read.some((path) => path.includes(UNKNOWN)) ? possiblePaths(masked) : [];
  return { reads: [...read, ...anyName], writes: filesNamed(writes, masked) };
}
