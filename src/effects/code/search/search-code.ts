import { UNKNOWN } from '../../../core/effect.ts';
import { shellQuote } from '../../../text/shell-quote.ts';
import { isTemporary } from '../../is-temporary.ts';
import type { Body, InnerStep, Invocation } from '../../programs/inner-step.ts';
import type { Role } from '../../programs/program.ts';
import { chainTo } from '../../tasks/body-files.ts';
import type { Site } from '../../trace.ts';
import { readCode } from '../inline-code.ts';
import {
  bindingOf,
  type CodeSource,
  expressionAt,
  MOST_STEPS,
  placeholdersOf,
  readSource,
  splitAt,
  valueAt,
} from './source.ts';

interface Code {
  text: string;
  language: string;
  path: string;
  args: string[];
  links: string[];
  newLines: ReadonlySet<number>;
  /** The same call writes it, which makes it inline code. */
  isWritten?: boolean;
}

/** One call in the code. `name` is the whole dotted name, and `receiver` all that stands before its last part. */
interface CodeCall {
  name: string;
  receiver: string;
  args: string[];
  at: number;
  source: CodeSource;
}

/** A name with its arguments in brackets, or without them as Ruby allows, or with a template as zx takes one. */
const CALL = /(?<![\w$])([\w$]+[!?]?)(?:(\()|[ \t]+(?=["\w@])|(?=")|(?<=\.\w+!?)(?=[ \t]*$))/gm;

const STARTS =
  /^(?:subprocess\.\w+|sp\.(?:run|call)|os\.(?:system|popen)|Open3\.\w+|IO\.popen|(?:Kernel\.)?system|sh|\$|(?:.*\.)?(?:check_call|check_output|Popen|execSync|execFile(?:Sync)?|spawn(?:Sync)?|execa\w*|execAsync|create_subprocess_\w+)|(?:(?:cp|child_?[pP]rocess|shell|require\(.*\))\.)?exec)$/;
const DELETES_TREE =
  /(?:^|\.)(?:rmtree|rm_rf|rm_r|remove_dir|remove_entry(?:_secure)?|rimraf(?:Sync|\.sync)?|emptyDir(?:Sync)?|removeSync)$|^fse?\.remove$/;
const DELETES =
  /(?:^|\.)(?:unlink(?:Sync)?|rm(?:Sync|_f)?|rmdirSync)$|^(?:os\.remove|File\.delete|Deno\.remove|fs\w*(?:\.promises)?\.rmdir)$/;
const WRITES =
  /(?:^|\.)(?:(?:write|append|output)File(?:Sync)?|createWriteStream|writeTextFile|to_csv|to_json)$|^(?:File|IO|Bun)\.write$/;
const COPIES =
  /^(?:shutil\.(?:copy\w*|move)|os\.(?:rename|replace)|FileUtils\.(?:cp\w*|mv))$|(?:^|\.)(?:copyFile|cp|rename)Sync$|^fs\w*\.(?:copyFile|cp|rename)$/;
const PRINTS =
  /^(?:p?print|puts|pp?|console\.\w+|(?:log|logger|logging)\.\w+|(?:sys|process)\.std(?:out|err)\.write|pprint\.pprint)$/;
const QUERIES = /(?:^|\.)(?:execute\w*|exec\w*|query\w*|raw|run|prepare|text|sql|unsafe|\$(?:execute|query)Raw\w*)$/;
const WIPES = /\.(?:drop_all|drop_?[dD]atabase|drop_collection|dropCollection|flush_?(?:all|db|All|Db)|dropSchema)$/;
const DELETES_ROWS =
  /\.(?:deleteMany|delete_many|destroy_all|delete_all|drop_table|dropTable\w*)$|\b(?:objects|query)\b.*\.delete$|^(?:knex|db)\(.*\)\.(?:del|delete|truncate)$|^db\b.*\.drop$/s;
const HTTP_DELETE = /^(?:requests|httpx|axios|got|ky|HTTParty|Faraday|RestClient)\.delete$/;
const SERVER = /\.listen\(|createServer\(|\b(?:Flask|FastAPI)\(|\b(?:Bun|Deno)\.serve\(|@\w+\.(?:route|delete)\(/;

/** Searches the new lines of a file for what is plainly harmful. */
export function codeBody(code: Code, { environment }: Invocation, site: Site): Body {
  const { text, language, path, links, newLines, isWritten } = code;
  const { trace, cwd } = site;
  const read = readCode((language === 'ruby' ? 'code' : language) as Role, text);
  // The programs that a file starts are left to the search below.
  const reading = read?.command ? { ...read, nature: 'acts' as const } : read;
  const isPlain = reading?.nature === 'plain';
  const steps: InnerStep[] = isWritten && reading ? [{ kind: 'code', code: reading }] : [];
  const source = readSource(language === 'code' ? '' : text, language, {
    path,
    args: code.args,
    home: trace.world.home,
  });
  const lines = text.split('\n');
  for (const [call, end] of callsIn(source, language)) {
    const [first, last] = [source.lineAt(call.at), source.lineAt(end)];
    const found = harmOf(call, environment);
    if (found.length === 0 || !isNew(call, first, last, newLines)) continue;
    const chain = chainTo([...links.slice(0, -1), `${links.at(-1)}:${first + 1}`], site);
    const at = { chain, cwd, part: lines[first]?.trim().slice(0, 300), body: 'searched', cause: undefined } as const;
    steps.push(...found.map((step) => ({ ...step, at: { ...at, ...step.at } })));
  }
  // No rule can name a file in the temp folder, so this stands in for it.
  const standsIn = isTemporary(path, trace.world) && language !== 'code' && !(isWritten && isPlain);
  if (standsIn) steps.push({ kind: 'implied', implied: { kind: 'command', words: ['run-script', language] } });
  return { steps, isWholeProgram: standsIn || (isWritten && isPlain), bodyRead: isPlain, searchedCode: !isPlain };
}

/** A committed call is new when a new line sets a name that it is given. */
function isNew(
  { args, receiver, at, source }: CodeCall,
  first: number,
  last: number,
  newLines: ReadonlySet<number>,
): boolean {
  for (let line = first; line <= last; line++) if (newLines.has(line)) return true;
  return ([receiver, ...args].join().match(/[A-Za-z_$][\w$]*/g) ?? []).some((name) => {
    const binding = bindingOf(name, at, source);
    return binding !== undefined && newLines.has(source.lineAt(binding.at));
  });
}

function* callsIn(source: CodeSource, language: string): Generator<[call: CodeCall, end: number]> {
  const { code } = source;
  for (const { 0: found, 1: last = '', 2: bracket, index } of code.matchAll(CALL)) {
    const start = index + found.length;
    if (!bracket && language !== 'ruby' && code[start] !== '"') continue;
    const inner = expressionAt(code, start, bracket ? '' : '\n;');
    const receiver = receiverBefore(code, index);
    if (/\b(?:def|function) $/.test(code.slice(Math.max(0, index - 9), index))) continue;
    const name = receiver ? `${receiver}.${last}` : last;
    yield [{ name, receiver, args: splitAt(inner, ','), at: index, source }, start + inner.length];
  }
}

function receiverBefore(code: string, index: number): string {
  if (code[index - 1] !== '.') return '';
  let at = index - 1;
  for (let depth = 0; at > Math.max(0, index - 300); at--) {
    const character = code.charAt(at - 1);
    if (')]'.includes(character)) depth++;
    else if ('(['.includes(character) ? --depth < 0 : depth === 0 && !/[\w$.:@]/.test(character)) break;
  }
  return code.slice(at, index - 1);
}

function harmOf(call: CodeCall, environment: ReadonlyMap<string, string>): InnerStep[] {
  const { name, receiver, args, at, source } = call;
  const value = (expression = ''): string => valueAt(expression, at, source);
  const shell = (text: string): InnerStep[] => [{ kind: 'shell', text, dialect: 'bash', environment }];
  const write = (path: string, replaces = !/appendFile/.test(name)): InnerStep[] =>
    path[0] === UNKNOWN ? [] : [{ kind: 'write', path, ...(replaces && { replaces }) }];
  const isImported = /^(?:run|call)$/.test(name) && /^from subprocess import/m.test(source.code);
  if (STARTS.test(name) || isImported) return shell(commandOf(call));
  if (DELETES_TREE.test(name) || DELETES.test(name)) {
    const isMethod = receiver !== '' && !args.some((arg) => !/^\w+ ?=/.test(arg));
    const isTree = DELETES_TREE.test(name) || /\brecursive\b/.test(args.slice(1).join());
    const target = isMethod ? receiver : (args[0] ?? '');
    return (itemsOf(target, call, true) ?? [target]).map(value).flatMap((path): InnerStep[] => {
      if (path[0] === UNKNOWN) return [];
      // The shell's reader expands a glob, and knows that emptying a folder is deleting it.
      const pattern = path
        .split('*')
        .map((piece) => piece && shellQuote(piece))
        .join('*');
      return path.includes('*')
        ? shell(`rm ${isTree ? '-r ' : ''}-- ${pattern}`)
        : [{ kind: 'delete', path, recursive: isTree }];
    });
  }
  const mode = /^(?:File\.)?open$/.test(name) ? value(args[1]?.replace(/^mode ?=/, '')) : '';
  if (/^[wxa]|\+/.test(mode)) return write(value(args[0]), mode[0] !== 'a');
  if (/\.write_(?:text|bytes)$/.test(name)) return write(value(receiver));
  if (WRITES.test(name)) return args[0] ? write(value(args[0])) : [];
  if (COPIES.test(name)) return write(value(args[1]));
  if (PRINTS.test(name)) return args.flatMap((arg) => shownBy(arg, at, source, 0));
  const opened = openedBy(`${name}(${args.join()})`, at, source);
  // Loading a file is not showing it, so only a written rule has a say.
  if (opened) return [{ kind: 'read', path: opened, at: { body: 'committed' } }];
  return (
    dataLossOf(call, value) ??
    (isHttpDelete(call, value)
      ? shell(`curl -X DELETE ${shellQuote(value(args.find((arg) => value(arg) !== 'DELETE')))}`)
      : [])
  );
}

/** The elements of a list, written out or held by a name. With `looped`, those that a loop's variable takes. */
function itemsOf(expression: string, call: CodeCall, looped = false): string[] | undefined {
  const binding = bindingOf(expression, call.at, call.source);
  if (looped) return binding?.loops ? itemsOf(binding.expression, call) : undefined;
  const inner = /^[[(](.*)[\])]$/s.exec(binding?.expression ?? expression)?.[1];
  return inner === undefined ? undefined : splitAt(inner, ',').filter(Boolean);
}

function commandOf(call: CodeCall): string {
  const value = (expression: string): string =>
    valueAt(expression.replace(/^shlex\.split|\.split\(\)$/g, ''), call.at, call.source);
  const given = call.args.filter((arg) => !/^\w+ ?[=:]|^\{|=>|^function/.test(arg));
  const [first = ''] = given;
  if (given.length === 1 && !itemsOf(first, call)) return value(first);
  const words = given.flatMap((arg) => itemsOf(arg, call) ?? arg).map(value);
  return /^\S+\s/.test(words[0] ?? '') ? (words[0] ?? '') : words.map(shellQuote).join(' ');
}

function openedBy(expression: string, at: number, source: CodeSource): string | undefined {
  const start = /^(?:await )?(?:open|(?:[\w.]+\.)?(?:readFile(?:Sync)?|dotenv_values)|File\.(?:read\w*|open))\(/.exec(
    expression,
  )?.[0];
  const named = start
    ? expressionAt(expression, start.length, ',')
    : /^(.*)\.read_(?:text|bytes)\(/s.exec(expression)?.[1];
  const path = named === undefined ? UNKNOWN : named === '' ? '.env' : valueAt(named, at, source);
  return path.includes(UNKNOWN) ? undefined : path;
}

/** The variables and files whose whole value an expression shows. A length, a test or a slice shows none. */
function shownBy(given: string, at: number, source: CodeSource, depth: number): InnerStep[] {
  if (depth > 6 || ++source.steps > MOST_STEPS) return [];
  const expression = given.trim();
  const inside = (parts: string[], from = at): InnerStep[] =>
    parts.flatMap((part) => shownBy(part, from, source, depth + 1));
  const terms = splitAt(expression, '+');
  const wrapped = /^(?:str|dict|repr|sorted|String|json\.dumps|JSON\.stringify|Object\.entries)\((.*)\)$/s.exec(
    expression,
  )?.[1];
  const index = /^"(\d+)"$/.exec(expression)?.[1];
  if (terms.length > 1) return inside(terms);
  if (wrapped !== undefined) return inside(splitAt(wrapped, ',').slice(0, 1));
  if (index !== undefined) return inside(placeholdersOf(Number(index), source));
  const whole = expression.replace(
    /(?:\.(?:read|readlines|strip|trim|toString|splitlines|items|to_h|inspect)(?:\(\))?)+$/,
    '',
  );
  const variable =
    /^(?:os\.environ|os\.getenv|process\.env|ENV)(?:\.(?:get|fetch))?(?:\.(\w+)|[[(]"(\d+)"[^\])]*[\])])?$/.exec(whole);
  if (variable)
    return [
      {
        kind: 'implied',
        implied: { kind: 'variable', name: variable[1] ?? source.strings[Number(variable[2])]?.text ?? '' },
      },
    ];
  const path = whole.endsWith(')') ? openedBy(whole, at, source) : undefined;
  if (path) return [{ kind: 'read', path }];
  const binding = bindingOf(whole, at, source);
  return binding ? inside([binding.expression], binding.at) : [];
}

/** A server's handlers delete only when they are asked to, and a database in memory holds nothing to lose. */
function dataLossOf({ name, args, source }: CodeCall, value: (expression?: string) => string): InnerStep[] | undefined {
  const sql = QUERIES.test(name) ? value(args[0]) : '';
  const wipe =
    /(?:^|;)\s*((?:drop\s+(?:table|database|schema)|truncate|alter\s+table\s+\S+\s+drop)\s[^;]*|delete\s+from\s+[^\s;]+\s*(?=;|$))/i.exec(
      sql,
    )?.[1];
  const rows = /(?:^|;)\s*(delete\s+from\s[^;]*)/i.exec(sql)?.[1];
  const isForcedSync = /\.sync$/.test(name) && /force: ?true/.test(args.join());
  const byName = (pattern: RegExp): string | undefined =>
    pattern.test(name) ? name.replace(/"\d+"/g, '…') : undefined;
  const always = wipe ?? byName(WIPES) ?? (isForcedSync ? name : undefined);
  const statement = always ?? rows ?? byName(DELETES_ROWS);
  if (
    !statement ||
    (!always && SERVER.test(source.code)) ||
    source.strings.some(({ text }) => text.includes(':memory:'))
  )
    return undefined;
  return [
    { kind: 'implied', implied: { kind: 'data-loss', statement: statement.replace(/\s+/g, ' ').trim().slice(0, 200) } },
  ];
}

function isHttpDelete({ name, args, source }: CodeCall, value: (expression?: string) => string): boolean {
  const method = /\bmethod ?[=:] ?("\d+")/.exec(args.join())?.[1] ?? (/\.request$/.test(name) ? args[0] : undefined);
  const isRequest = /(?:fetch|axios|[rR]equest)$/.test(name) && method !== undefined && /^delete$/i.test(value(method));
  const isDelete =
    HTTP_DELETE.test(name) ||
    /^Net::HTTP::Delete\.new$/.test(name) ||
    (/\.delete$/.test(name) && /^https?:/.test(value(args[0])));
  return (isRequest || isDelete) && !SERVER.test(source.code);
}
