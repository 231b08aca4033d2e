import { posix } from 'node:path';
import { UNKNOWN } from '../../core/effect.ts';
import { recordFile, recordRedirect } from '../file-effects.ts';
import type { Site } from '../trace.ts';
import { resolveTyped, slashed } from './locate.ts';
import type { ShellState } from './shell-state.ts';
import {
  asText,
  blocksIn,
  type Item,
  type Items,
  isExact,
  oneOf,
  someNumber,
  someOf,
  textValue,
  unknown,
} from './value.ts';

/** The pattern is made on first use, since most commands name no type or member. */
function namePattern(names: string): Pick<RegExp, 'test'> {
  let pattern: RegExp | undefined;
  return {
    test(name) {
      pattern ??= new RegExp(`^(?:${names.trim().split(/\s+/).join('|')})$`, 'i');
      return pattern.test(name);
    },
  };
}

/** Types whose objects and static members only compute. */
const PLAIN_TYPE = namePattern(`
  string char bool(?:ean)? s?byte u?int(?:16|32|64)? u?long u?short float single double decimal bigint void object array
  switch hashtable ordered ps(?:custom)?object ref xml regex math random guid version semver uri datetime(?:offset)? timespan
  timezoneinfo dayofweek enum convert bitconverter stringcompar(?:er|ison) stringsplitoptions consolecolor (?:net\\.)?ipaddress
  (?:globalization\\.)?cultureinfo globalization\\.\\w+ text\\.\\w*encoding text\\.stringbuilder text\\.(?:regularexpressions|json)\\.[\\w.]+
  collections\\.[\\w.]+ linq\\.enumerable diagnostics\\.stopwatch io\\.(?:path|memorystream|fileinfo|directoryinfo|driveinfo|searchoption)
  security\\.cryptography\\.(?:sha\\d+|md5) security\\.principal\\.windows(?:identity|principal|builtinrole)
  runtime\\.interopservices\\.runtimeinformation (?:net\\.web|web\\.http)utility net\\.securityprotocoltype \\w*exception
  management\\.automation\\.(?:psparser|errorrecord|language\\.(?:parser|token|parseerror|\\w*ast)) (?:validate|allow|supports)\\w+`);

/** Methods that change nothing, on any type that has one of that name. */
const READING_METHOD = namePattern(`
  to(?:string|lower\\w*|upper\\w*|chararray|array|list|\\w+time\\w*|\\w+string) trim(?:start|end)? pad(?:left|right) substring split
  replace (?:starts|ends)with contains\\w* (?:last)?indexof\\w* equals compareto normalize is(?:match|inrole) match(?:es)? nextmatch
  get(?:type|enumerator|hashcode|bytes|bytecount|string|chars|value|values|attribute|elementsbytagname|property|\\w*names?)
  add(?:years|months|days|hours|minutes|seconds|milliseconds) subtract where foreach find(?:all|index)? clone next peek item
  select(?:nodes|singlenode) computehash readtoend readline waitforexit dispose close addticks result refresh read seek flush
  get(?:responsestream|entry|pixel|range) hasattribute is(?:sub|super)setof setequals`);

/** Methods that change a list, a table or a builder, and nothing else. */
const CHANGING_METHOD = namePattern(
  `add(?:range)? append(?:line|format)? insert(?:range)? remove(?:at|range)? clear sort reverse push pop (?:en|de)queue
  (?:union|intersect|except)with`,
);

/** Static members that read the file which they are given first. A reader may be given a stream instead. */
const FILE_READER = namePattern(`
  io\\.streamreader::new drawing\\.(?:image::fromfile|bitmap::(?:new|fromfile)) io\\.compression\\.zipfile::openread
  diagnostics\\.fileversioninfo::getversioninfo reflection\\.assemblyname::getassemblyname`);

const PLAIN_STATIC = namePattern(`
  environment::getfolderpath console::write(?:line)? threading\\.thread::sleep net\\.dns::gethostname gc::collect
  io\\.ports\\.serialport::getportnames`);

const NUMBER_PROPERTY = namePattern(
  'count length id ticks year month day hour minute second linenumber exitcode total\\w+s',
);

export function isPlainType(name: string): boolean {
  return PLAIN_TYPE.test(name.replace(/(?:`\d)?\[.*/, ''));
}

/** `ForEach-Object Name` calls a method of that name, if there is one. */
export function isPlainMember(name: string): boolean {
  return (
    READING_METHOD.test(name) ||
    NUMBER_PROPERTY.test(name) ||
    /^(?:\w*(?:name|path|time|version)|line|value|key|extension|groups|source)$/i.test(name)
  );
}

export function propertyOf(target: Items, given: string): Items {
  const name = given.toLowerCase();
  if (name === 'id' && target.length === 1 && target[0]?.isStarted) return target;
  if (NUMBER_PROPERTY.test(name) && !target[0]?.table) return someNumber();
  return target.flatMap((item): Item[] => {
    if (item.table) return item.table.get(name) ?? tableProperty(item.table, name);
    if (name === 'path' && !item.listed && /^(?:\/|[a-z]:)/i.test(item.text)) return [{ text: item.text }];
    if (item.listed !== 'file') return unknown();
    if (/^(?:fullname|(?:ps|provider)?path)$/.test(name)) return [{ ...item, listed: 'path' }];
    if (!isExact(item)) return unknown();
    const { base, name: stem, ext, dir } = posix.parse(item.text);
    const text = new Map(Object.entries({ name: base, basename: stem, extension: ext, directoryname: dir })).get(name);
    return text === undefined ? unknown() : [{ text, listed: 'path' }];
  });
}

/** The keys are held in lower case, so each is only a text that the real key may be. */
function tableProperty(table: Map<string, Items>, name: string): Items {
  if (name === 'keys') return oneOf([...table.keys()].map((text) => ({ text })));
  return name === 'values' ? oneOf([...table.values()].flat()) : unknown();
}

/** The object is no longer what afk knew it to be, under any of the variables that hold it. */
export function forget(value: Items): void {
  for (const item of value) {
    item.table?.clear();
    item.table?.set(UNKNOWN, unknown());
  }
  value.splice(0, value.length, ...unknown());
}

interface MethodCall {
  name: string;
  args: Items[];
  source: string;
}

export function callMethod(shell: ShellState, target: Items, { name, args, source }: MethodCall): Items {
  const blocks = blocksIn(args.flat());
  const [own] = blocksIn(target);
  if (own && target.length === 1 && name === 'invoke')
    return shell.call(
      own,
      unknown(),
      args.map((value) => ({ value })),
    );
  if (target.length === 1 && target[0]?.isStopwatch) return [];
  if (name === 'kill' && target.length === 1 && target[0]?.isStarted) {
    shell.runProgram(source, { words: ['kill', '%1'], globbed: new Map() });
    return [];
  }
  // An entry of an archive opens with no argument. A file's object needs a mode, which may empty it.
  if (name === 'open' && args.length === 0) return unknown();
  if (/^\[(?:system\.)?console\]::(?:out|error)\.write(?:line)?\(/i.test(source) && /^write/.test(name)) return [];
  const isIterating = name === 'where' || name === 'foreach';
  const output = blocks.flatMap((block) => shell.callEach(block, isIterating ? target : unknown()));
  if (CHANGING_METHOD.test(name)) {
    forget(target);
    return unknown();
  }
  const replacesFile = name === 'replace' && target.some(({ listed }) => listed === 'file');
  const callsByName = name === 'foreach' && blocks.length === 0 && !isPlainMember(asText(args[0] ?? []));
  if (!READING_METHOD.test(name) || replacesFile || callsByName) return unknownMember(shell, source);
  if (isIterating) return name === 'where' ? someOf(target) : output;
  const [first, second] = args.map((arg) => asText(arg));
  if (name === 'tostring' && (first === undefined || (isExact({ text: first }) && /^[\w-]*$/.test(first)))) {
    return target.map((item) => (item.listed ? { ...item, listed: 'path' } : { text: item.text }));
  }
  return target.map((item) => {
    const { text, listed } = item;
    if (name === 'trim' && first === undefined) return { ...item, text: text.trim() };
    if (!isExact(item) || `${first}${second}`.includes(UNKNOWN)) return { text: UNKNOWN };
    if (name === 'tolower') return { text: text.toLowerCase(), listed };
    if (name === 'toupper') return { text: text.toUpperCase(), listed };
    // A listed path has other slashes here than on Windows.
    const isPlain =
      name === 'replace' && first && args.length === 2 && text.length < 1000 && !(listed && /[\\/]/.test(first));
    return isPlain && (second ?? '').length < 100
      ? { text: text.replaceAll(first, () => second ?? ''), listed }
      : { text: UNKNOWN };
  });
}

export function staticProperty(type: string, name: string): Items {
  if (type === 'io.path' && name === 'directoryseparatorchar') return textValue('/');
  return /^datetime/.test(type) && /now$|^today$/.test(name) ? someNumber() : unknown();
}

export function callStatic(shell: ShellState, type: string, { name, args, source }: MethodCall): Items {
  for (const block of blocksIn(args.flat())) shell.callEach(block, unknown());
  const [first = '', second = ''] = args.map((arg) => asText(arg));
  const member = `${type}::${name}`;
  if (/^io\.(?:file|directory)$/.test(type) || name === 'parsefile')
    return callFileMethod(shell, { name, args, source });
  if (FILE_READER.test(member)) return callFileMethod(shell, { name: 'openread', args, source });
  if (member === 'io.path::combine') {
    return textValue(
      args
        .flat()
        .reduce((path, { text }) => (/^(?:[\\/\0]|[a-z]:)/i.test(text) || !path ? text : `${path}/${text}`), ''),
    );
  }
  if (member === 'io.path::join') return textValue(args.map((arg) => asText(arg)).join('/'));
  if (member === 'io.path::getfullpath' && args.length === 1) return fullPath(shell, first, source);
  if (/^io\.path::get(?:directory|file)name$/.test(member) && args[0]?.every(isExact)) {
    const part = name === 'getfilename' ? posix.basename : posix.dirname;
    // .NET differs from `posix` on a bare name and on a closing slash.
    return /[\\/][^\\/]+$/.test(first) ? textValue(part(first.replaceAll('\\', '/'))) : unknown();
  }
  if (member === 'io.path::gettemppath') return textValue(`${asText(shell.get('env:temp'))}/`);
  if (member === 'io.path::gettempfilename') return textValue(`${asText(shell.get('env:temp'))}/tmp0.tmp`);
  if (member === 'guid::newguid' || member === 'io.path::getrandomfilename') return someNumber();
  if (/^environment::getenvironmentvariables?$/.test(member)) {
    shell.showsVariable(name.endsWith('s') ? '' : first, source);
    return name.endsWith('s') || (second && !/^path$/i.test(first))
      ? unknown()
      : shell.get(`env:${first.toLowerCase()}`);
  }
  if (member === 'environment::setenvironmentvariable' && !first.includes(UNKNOWN)) {
    if (args.length === 2 || /^process$/i.test(asText(args[2] ?? [])))
      shell.set(`env:${first.toLowerCase()}`, textValue(second));
    else shell.runProgram(source, { words: ['setx', first, second], globbed: new Map() });
    return [];
  }
  if (type === 'array') for (const arg of args) if (!/indexof|exists|find/.test(name)) forget(arg);
  if (isPlainType(type) || PLAIN_STATIC.test(member)) return converted(type, unknown());
  return unknownMember(shell, source);
}

/** Where .NET may look for a path. It starts from where the process began, whatever `Set-Location` has done since. */
function netSites(shell: ShellState, source: string): Site[] {
  return shell
    .sites(source)
    .flatMap((here) => [...new Set([here.cwd, shell.startFolder])].map((cwd) => ({ ...here, cwd })));
}

function fullPath(shell: ShellState, path: string, source: string): Items {
  if (path.includes(UNKNOWN)) return textValue(path);
  const paths = netSites(shell, source).map((site) => resolveTyped(path, site));
  const items = [...new Set(paths)].map((each) => ({ text: shell.spelled(each) }));
  return items.length === 1 ? items : oneOf(items);
}

/** What a cast to a plain type, or its constructor, gives. */
export function converted(type: string, value: Items): Items {
  if (/^io\.(?:file|directory)info/.test(type)) return value.map((item) => ({ ...item, listed: 'file' }));
  if (type === 'diagnostics.stopwatch') return [{ text: UNKNOWN, isStopwatch: true }];
  if (type === 'void') return [];
  if (type === 'string') return textValue(asText(value));
  if (/^(?:u?int\d*|long|double|math)$/.test(type)) return someNumber();
  return /^(?:string\[\]|object|array|hashtable|ordered|ps\w*object)/.test(type) ? value : unknown();
}

function callFileMethod(shell: ShellState, { name, args, source }: MethodCall): Items {
  if (/^(?:exists|get\w+)$/.test(name)) return unknown();
  const writes = /^(?:write|append)all(?:text|lines|bytes)$/.test(name);
  const reads = /^(?:read(?:all(?:text|lines|bytes)|lines)|openread|opentext|parsefile)$/.test(name);
  if (!writes && !reads && !/^(?:delete|createdirectory|copy|move)$/.test(name)) return unknownMember(shell, source);
  for (const site of netSites(shell, source)) {
    const paths = (index: number): string[] => (args[index] ?? []).map(({ text }) => slashed(text, site));
    const run = (...words: string[]): unknown => shell.runCmdlet({ words, globbed: new Map() }, site);
    for (const path of paths(0)) {
      const text = name.endsWith('bytes') ? UNKNOWN : asText(args[1] ?? [], '\n');
      if (reads) recordFile('read', path, false, site);
      else if (writes) recordRedirect({ ...site, source, kind: 'write', path, text, appends: name[0] === 'a' }, site);
      else if (name === 'delete') run('rm', ...(args.length > 1 ? ['-r'] : []), path);
      else if (name === 'createdirectory') run('mkdir', path);
      else run(name === 'copy' ? 'cp' : 'mv', path, ...paths(1));
    }
  }
  return unknown();
}

export function unknownMember(shell: ShellState, source: string): Items {
  return shell.opaque(source, 'it uses a part of .NET that afk does not know');
}
