import { UNKNOWN } from '../../core/effect.ts';
import { INHERITED_PATH } from '../bash/parameters.ts';
import { resolvePath } from '../file-effects.ts';
import type { Site } from '../trace.ts';
import { pathInProject } from '../world.ts';
import { isToolFolder } from './program-name.ts';

/** Variables that make a program load other code, start other programs or work on something else. */
const CHANGES_WHAT_RUNS = [
  /^(?:PATH|CDPATH|HOME|SHELL|ENV|BASH_ENV|BASH_FUNC_.*|ZDOTDIR|GLOBIGNORE|PROMPT_COMMAND|PS4|SHELLOPTS|XDG_CONFIG_HOME)$/,
  /^(?:LD_(?:PRELOAD|AUDIT|LIBRARY_PATH)|DYLD_\w+|\w*(?:PAGER|EDITOR|BROWSER|ASKPASS)|VISUAL|LESS(?:OPEN|CLOSE))$/,
  /^(?:GIT_(?:SSH\w*|EXTERNAL_DIFF|EXEC_PATH|PROXY_COMMAND|CONFIG\w*|DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|TEMPLATE_DIR))$/,
  /^(?:NODE_(?:OPTIONS|PATH)|NPM_CONFIG_(?:SCRIPT_SHELL|NODE_OPTIONS|REGISTRY|PREFIX|GLOBAL|USERCONFIG)|BUN_OPTIONS)$/,
  /^(?:PYTHON(?:PATH|HOME|STARTUP|BREAKPOINT)|(?:PIP|UV)_(?:\w*INDEX\w*|TARGET|PREFIX)|PERL5(?:OPT|LIB|DB)|RUBY(?:OPT|LIB))$/,
  /^(?:(?:_JAVA|JAVA_TOOL|JDK_JAVA)_OPTIONS|GOFLAGS|RUSTC(?:_\w*WRAPPER)?|CARGO_\w+_(?:RUNNER|LINKER|WRAPPER)|CC|CXX)$/,
  /^(?:UV_(?:SYSTEM_PYTHON|CONFIG_FILE)|PIP_(?:USER|ROOT|CONFIG_FILE)|(?:PIP|UV)_(?:FIND_LINKS|BREAK_SYSTEM_PACKAGES))$/,
  /^(?:MAKEFLAGS|MAKEFILES|TAR_OPTIONS|RIPGREP_CONFIG_PATH|CURL_HOME|WGETRC|(?:HTTPS?|ALL)_PROXY|DOCKER_(?:HOST|CONTEXT))$/,
  /^(?:\w*(?:DATABASE|DATASOURCE|DB|REDIS|MONGO\w*|POSTGRES)_(?:URL|URI|HOST)|CONNECTIONSTRINGS__\w+|PG(?:HOST|SERVICE)|MYSQL_HOST)$/,
  /^(?:(?:RAILS|RACK|APP|MIX|DJANGO|FLASK|DEPLOY|ASPNETCORE)_ENV(?:IRONMENT)?|STAGE|ENVIRONMENT|AFK_\w+)$/,
];

/** Values that are common in everyday commands and change nothing that matters. */
const HARMLESS = [
  /^\w*(?:PAGER|EDITOR|BROWSER|VISUAL|ASKPASS)=(?:cat|true|false|:|less|none|echo|(?:\/usr)?\/bin\/(?:cat|true)|)$/,
  /^NODE_OPTIONS=(?: ?--(?:max[-_][\w-]+=\d+|experimental-(?!loader)[\w-]+|no-[\w-]+|trace-[\w-]+|enable-source-maps|openssl-legacy-provider))*$/,
  /^GOFLAGS=(?: ?-(?:mod|tags|count|buildvcs|race|v|trimpath|p)(?:=[\w,]+)?(?= |$))*$/,
  /^(?:CC|CXX)=(?:gcc|g\+\+|clang(?:\+\+)?|cc|c\+\+)(?:-\d+)?$/,
  /^MAKEFLAGS=-j\d*$/,
  /^RUBYOPT=-W[\w:-]*$/,
  /^(?:_JAVA|JAVA_TOOL|JDK_JAVA)_OPTIONS=(?: ?-Xm[sx]\d+\w)*$/,
  /^GIT_CONFIG_(?:NOSYSTEM=\w+|(?:GLOBAL|SYSTEM)=\/dev\/null)$/,
  /^\w+_PROXY=$/i,
  /^(?:\w+_(?:URL|URI|HOST)|PGHOST)=(?:jdbc:)?(?:(?:sqlite\w*|file|h2:mem):.*|(?:[\w+]+:\/\/(?:[^@/]*@)?)?(?:localhost|127\.0\.0\.1)(?:[:/][^@]*)?|)$/,
  /^ConnectionStrings__\w+=(?:.*;)? ?(?:Server|Host|Data Source)=(?:localhost|127\.0\.0\.1|\(local(?:db)?\)|\.|[^;]+\.db)(?:[;,:\\]|$)/i,
  /^(?:\w+_ENV\w*|ENV|STAGE|ENVIRONMENT)=(?:test(?:ing)?|dev(?:elopment)?|local|ci)$/i,
];

/** The assignments after which a command is no longer the one that a rule allowed. */
export function alteringAssignments(environment: ReadonlyMap<string, string>, site: Site): string[] {
  const { cwd, trace } = site;
  const holdsTools = (entry: string): boolean =>
    entry === INHERITED_PATH || isToolFolder(resolvePath(entry, cwd, trace), trace.world);
  // An unknown entry is taken for what the variable held before.
  const holdsLibraries = (entry: string): boolean =>
    entry === UNKNOWN || (/^\/.*\/lib(?:64)?$/.test(entry) && holdsTools(entry.replace(/lib(?:64)?$/, 'bin')));
  const found: string[] = [];
  for (const [name, value] of environment) {
    // Lower-case names are the line's own variables, except those that npm and curl read.
    if (name !== name.toUpperCase() && !/^npm_config_|_proxy$|^ConnectionStrings__/.test(name)) continue;
    if (!CHANGES_WHAT_RUNS.some((pattern) => pattern.test(name.toUpperCase()))) continue;
    if (HARMLESS.some((pattern) => pattern.test(`${name}=${value}`))) continue;
    if (/^(?:PYTHONPATH|NODE_PATH|RUBYLIB|PERL5LIB)$/.test(name) && staysInProject(value, site)) continue;
    if (name.endsWith('_LIBRARY_PATH') && value !== UNKNOWN && value.split(':').every(holdsLibraries)) continue;
    if (name === 'PATH' && value.split(':').every(holdsTools)) continue;
    found.push(`${name}=${value}`);
  }
  return found;
}

/** A search path of the project's own folders, perhaps beside what it held before. */
function staysInProject(searchPath: string, { cwd, trace }: Site): boolean {
  // A drive letter's colon parts nothing.
  const entries = searchPath.split(trace.world.platform === 'win32' ? /;|(?<!(?:^|[:;])[a-z]):/i : ':');
  return entries.every((entry) => {
    if (entry.includes(UNKNOWN)) return entries.length > 1 && !/^[/~]|\.\./.test(entry);
    if (/^[\w.-][\w./-]*$|^$/.test(entry) && !entry.includes('..')) return true;
    return entry[0] !== '~' && pathInProject(resolvePath(entry, cwd, trace), trace.world) !== undefined;
  });
}

const HARMLESS_SETTING =
  /^(?:(?:user|color|advice|log|status|grep|column|i18n|gc|pull|rerere|safe)\.[\w.]+(?:=.*)?|(?:(?:commit|tag)\.gpgsign|init\.defaultbranch|core\.(?:quotepath|autocrlf|filemode|abbrev|whitespace|longpaths)|diff\.(?:renames|renamelimit|noprefix|mnemonicprefix|algorithm|context)|merge\.(?:conflictstyle|ff))=.*|(?:core\.(?:pager|editor)|sequence\.editor|pager\.\w+)=(?:cat|true|false|:|))$/is;

/** Whether `git -c` with this setting still runs only git. */
export function isHarmlessSetting(setting: string): boolean {
  return HARMLESS_SETTING.test(setting);
}
