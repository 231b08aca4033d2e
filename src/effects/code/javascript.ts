import { UNKNOWN } from '../../core/effect.ts';
import { wordSet } from '../../text/word-set.ts';
import { isLocalJavaScript, packageOrPath } from './local-code.ts';
import {
  type CodeReading,
  constantOf,
  filesNamed,
  isLocalUrl,
  type MaskedCode,
  mayActOnLoad,
  possiblePaths,
  settingsRead,
  unescaped,
  withListsInLoops,
} from './reading.ts';

/** A slash starts a pattern only where an operand is expected. */
const LITERAL =
  /\/\/.*|\/\*[\s\S]*?\*\/|(["'`])((?:\\[\s\S]|(?!\1)[^\\])*)\1|(?<=(?:[(,=:!&|?;{]|=>|\breturn)[ \t]{0,40})\/(?:\\.|\[[^\]\n]{0,80}\]|[^/\\\n])+\/[a-z]*/g;

const MODULES = wordSet(
  'fs path os util url crypto assert readline yaml js-yaml semver zlib querystring buffer perf_hooks',
);

const ACTING = wordSet(
  'child_process http https net dgram vm worker_threads dotenv exec execSync execFile execFileSync spawn spawnSync fetch',
  'WebSocket eval Function constructor globalThis rm rmSync rmdir rmdirSync unlink unlinkSync rename renameSync chmod',
  'chmodSync kill chdir binding dlopen Reflect Bun Deno $',
);

const INSPECTING = wordSet(
  'log error dir table keys stringify require resolve import then catch if for while typeof function return',
  'join slice includes startsWith endsWith toLowerCase toUpperCase split toString',
);

const COMPUTING = wordSet(
  'warn info parse entries values fromEntries assign from isArray map filter reduce forEach find findIndex some every',
  'flat flatMap sort reverse splice concat push pop shift indexOf lastIndexOf at trim trimEnd',
  'trimStart replace replaceAll match matchAll test padStart padEnd repeat',
  'substring charAt charCodeAt localeCompare toFixed toISOString toLocaleString getTime now String Number',
  'Boolean Array Set Map Date RegExp URL Error parseInt parseFloat isNaN floor ceil round min max abs pow sqrt random',
  'has get set add on write exit cwd readFileSync writeFileSync appendFileSync existsSync readdirSync statSync',
  'isDirectory isFile basename dirname extname relative inspect randomUUID randomBytes createHash update digest load',
  'encodeURIComponent decodeURIComponent btoa atob platform arch cpus switch of in async hasOwnProperty setEncoding satisfies',
  'unshift fill findLast findLastIndex toSorted toReversed reduceRight substr search codePointAt fromCharCode',
  'fromCodePoint normalize byteLength isInteger isFinite trunc sign log2 log10 hypot sin cos atan2 toPrecision BigInt',
  'toLocaleDateString toLocaleTimeString getFullYear getMonth getDate getDay getHours getMinutes hasOwn structuredClone',
  'URLSearchParams encodeURI decodeURI lstatSync mkdirSync json text',
  'readUInt8 readUInt16BE readUInt16LE readUInt32BE readUInt32LE readInt32BE readInt32LE subarray equals',
  'gzipSync gunzipSync brotliCompressSync brotliDecompressSync deflateSync inflateSync createHmac isAbsolute',
  'NumberFormat DateTimeFormat format getSeconds exp setTimeout raw',
  'formatToParts resolvedOptions UTC getUTCFullYear getUTCMonth getUTCDate getUTCDay getUTCHours getUTCMinutes',
  'getTimezoneOffset Promise all finally TextEncoder TextDecoder encode decode Uint8Array alloc memoryUsage tmpdir',
);

function mask(source: string): MaskedCode {
  const strings: string[] = [];
  const code = source.replace(LITERAL, (token, quote: string | undefined, text = '', at: number) => {
    if (!quote) return /^\/[/*]/.test(token) ? ' ' : '0';
    // A template after a name is a call of that name.
    const isTagged = quote === '`' && /[\w$)\]]\s*$/.test(source.slice(Math.max(0, at - 40), at));
    if (isTagged && !text.includes('${')) return `("${strings.push(unescaped(text)) - 1}")`;
    if (quote !== '`' || !text.includes('${')) return `"${strings.push(unescaped(text)) - 1}"`;
    // What a template holds between braces is code.
    const inner = (text.match(/\$\{(?:[^{}]|\{[^{}]*\})*\}|\$\{/g) ?? []).map((piece: string) =>
      piece.slice(1) === '{' ? '`' : piece.slice(1),
    );
    return `([${inner.join(' ').replace(/'[^'{}()]*'|"[^"{}()]*"/g, '0')}])`;
  });
  return { code, strings };
}

/** A function that is made as a statement of its own is never called. Making it checks the syntax of its text. */
const SYNTAX_CHECK = /(?<=(?:^|[;{])\s{0,40})new Function(?=\((?:[^()]|\([^()]{0,200}\)){0,200}\)\s*(?:[;}]|$))/g;

/**
 * Rewrites a pattern's methods, a loop with its body in view, a syntax check and a GET from this machine, so that only
 * other uses of those names count.
 */
function withoutIdioms({ code: given, strings }: MaskedCode): MaskedCode & { fetches: string[] } {
  const fetches: string[] = [];
  const patterns = new Set(given.match(/(?<=\bconst )\w+(?= ?= ?(?:0[;\n]|new RegExp\())/g)).add('0');
  const code = withListsInLoops(given)
    .replace(SYNTAX_CHECK, 'String')
    .replace(/(?<![\w.$])path\.join\(((?:"\d+", ?)+"\d+")\)/g, (_, parts: string) => {
      const texts = (parts.match(/\d+/g) ?? []).map((index) => strings[Number(index)]);
      return `"${strings.push(texts.filter(Boolean).join('/')) - 1}"`;
    })
    .replace(/(?<![\w.$])(\w+)\.exec\(/g, (call, owner: string) => (patterns.has(owner) ? `${owner}.match(` : call))
    .replace(/(?<![\w.$])0\.test\(|\.(?:filter|map|forEach)\((?=\(?[\w, ]*\)? ?=>)/g, '.then(')
    .replace(/(?<![\w.$])fetch\("(\d+)"\)/g, (call, index: string) => {
      const url = strings[Number(index)];
      if (!isLocalUrl(url)) return call;
      fetches.push(url);
      return 'String()';
    });
  return { code, strings, fetches };
}

/** Plain code calls only what is listed here or defined in it. With any other module, it may only look at things. */
export function readJavaScript(source: string): CodeReading {
  const masked = withoutIdioms(mask(source));
  const { code, strings, fetches } = masked;
  const variables = [...code.matchAll(/\benv\b(?:\.(\w+)|\["(\d+)"\])?/g)]
    .filter(() => /\bprocess\b/.test(code))
    .map(([, name, index]) => name ?? strings[Number(index)] ?? '');
  const modules = [...code.matchAll(/\b(?:require|import)\s*\(([^()]*)\)?|\b(?:from|import)\s*("\d+")/g)]
    .map(([, argument, named]) => constantOf(argument ?? named ?? '', masked)?.replace(/^node:/, '') ?? UNKNOWN)
    .map((module) => (module.includes('/node_modules/') ? packageOrPath(module) : module));
  const names = new Set([...(code.match(/[A-Za-z_$][\w$]*/g) ?? []), ...modules]);
  if ([...names].some((name) => ACTING.has(name))) return { nature: 'acts', variables };
  const argumentsOf = (call: RegExp): string[] =>
    [...code.matchAll(call)].map(([, first = '']) => first).filter((first) => first.trim() !== '0');
  const reads = [
    ...modules.filter((module) => /^[./]/.test(module)),
    ...filesNamed(argumentsOf(/\breadFileSync\b(?:\s*\(([^,()]*)[,)])?/g), masked),
  ];
  const writes = filesNamed(argumentsOf(/\b(?:writeFile|appendFile|mkdir)Sync\b(?:\s*\(([^,()]*)[,)])?/g), masked);
  const definitions = code.matchAll(/\bfunction\s+(\w+)|\b(\w+)\s*=\s*(?:async\s*)?(?:\([^()]{0,200}\)|\w+)\s*=>/g);
  const defined = new Set([...definitions].map(([, declared, assigned]) => declared ?? assigned));
  const familiar = modules.every((module) => MODULES.has(module) || module.endsWith('.json'));
  if (!familiar) variables.push(...settingsRead(code, modules));
  const isCallable = (name: string): boolean => INSPECTING.has(name) || (familiar && COMPUTING.has(name));
  const calls = [...code.matchAll(/(\.\s*)?\b([A-Za-z_]\w*)\s*\(|[\]"]\s*\(|\?\.\(|\w\)\(/g)];
  const isLegible =
    !/[^\t\n\r -~]|['`\\]|\b(?:fs|process)\s*\[|"\)\s*\["/.test(code) &&
    !modules.some((module) => module.includes(UNKNOWN) || mayActOnLoad(module)) &&
    !writes.some((path) => path.includes(UNKNOWN));
  const plain = isLegible && calls.every(([, dot, name = '(']) => isCallable(name) || (!dot && defined.has(name)));
  const others = calls.map(([, , name = '(']) => name).filter((name) => !INSPECTING.has(name) && !COMPUTING.has(name));
  const staysLocal =
    !plain &&
    isLegible &&
    isLocalJavaScript(
      masked,
      modules.filter((module) => !MODULES.has(module)),
      others,
    );
  if (staysLocal || reads.some((path) => path.includes(UNKNOWN))) reads.push(...possiblePaths(masked));
  return {
    nature: plain ? 'plain' : 'unclear',
    ...(staysLocal && { staysLocal }),
    variables,
    fetches,
    reads,
    writes: writes.filter((path) => !path.includes(UNKNOWN)),
  };
}
