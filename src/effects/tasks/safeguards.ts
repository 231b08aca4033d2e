import type { Implication, RunEffect } from '../../core/effect.ts';
import type { Arguments } from '../programs/arguments.ts';
import type { Site } from '../trace.ts';

const HOOKS_OFF =
  /^(?:(?:HUSKY|LEFTHOOK|HK)=(?:0|false)$|(?:HUSKY_SKIP_HOOKS|OVERCOMMIT_DISABLE|SKIP_SIMPLE_GIT_HOOKS)=(?!0$|$)|(?:SKIP|LEFTHOOK_EXCLUDE|HK_SKIP_\w+|PREK_SKIP)=.)/;
const RUNS_HOOKS = /^(?:commit|push|merge|pull|rebase|am|cherry-pick|revert)$/;

/** `prod` or `production` as a word of a name or a path, unless the name is of a sample. */
const PRODUCTION = /(?<![a-z]|non-|pre-)prod(?:uction)?(?![a-z]|.*\b(?:example|sample|template)\b)/i;
const SETTINGS_OPTION =
  /^(?:-e|--?(?:env(?:ironment)?|env-?file(?:-if-exists)?|envfile|dotenv(?:-path|-filename)?|settings|ds|stage|profile|mode|config|spring\.profiles\.active|Dspring[\w.-]*\.profiles[\w.]*)|dotenv_config_path)$/;
const SETTINGS_VARIABLE =
  /(?:^|_)(?:ENV|ENVIRONMENT|ENV_FILE|STAGE|PROFILE|PROFILES_ACTIVE|SETTINGS|SETTINGS_MODULE|CONFIG|CONFIG_(?:PATH|FILE))$/;
const CLOUD_KEY =
  /^(?:AWS_(?:SECRET_ACCESS_KEY|SESSION_TOKEN)|(?:AZURE|ARM)_CLIENT_SECRET|GOOGLE_(?:CREDENTIALS|OAUTH_ACCESS_TOKEN)|CLOUDFLARE_API_(?:TOKEN|KEY)|(?:DIGITALOCEAN(?:_ACCESS)?|HCLOUD)_TOKEN)$/;
/** The keys that tests make up for an emulator are short, or say what they are. */
const REAL_KEY = /^(?!.*(?:example|test|dummy|fake-|local|minio))[^\0]{30,}$/is;
const LOADS_SETTINGS = /^(?:dotenvx?|env-cmd|node|tsx|ts-node|deno|bun|uv|python[\d.]*|django-admin)$/;

/** Building for production touches nothing that runs there. */
const BUILDS =
  /(?:^|[^a-z])(?:build|compile|precompile|collectstatic|bundle(?! exec)|assemble|package|dist|lint|typecheck|generate|export|analy[sz]e|preview|install|ci|webpack|rollup|esbuild|rspack|tsup|tsc|babel|parcel|postcss|tailwindcss|hugo|jekyll)(?![a-z])/i;
const TESTS = /(?:^|[^a-z])(?:tests?|e2e|jest|vitest|mocha|pytest|rspec|playwright|cypress|seed)(?![a-z])/i;
/** A script for a one-off job, where `NODE_ENV` mostly chooses the database. */
const CHORE = /[ /](?:scripts?|tools|tasks|db)\/\S+\.[cm]?[jt]s\b/;

/** What a command's options and variables imply: that git skips its hooks, or that production settings are used. */
export function safeguardsOff(run: RunEffect, { usage }: Arguments, site: Site): Implication[] {
  if (run.program === 'git') return hooksOff(run);
  const mayLoadSettings = usage.builds || run.name.includes('/') || LOADS_SETTINGS.test(run.program);
  return mayLoadSettings ? productionSettings(run, site) : [];
}

/** A variable such as `HUSKY=0` does what `--no-verify` does. */
function hooksOff({ operands: [command = ''], environment }: RunEffect): Implication[] {
  const skips =
    RUNS_HOOKS.test(command) && Object.entries(environment).some((variable) => HOOKS_OFF.test(variable.join('=')));
  return skips ? [{ kind: 'command', words: ['git', command, '--no-verify'] }] : [];
}

/** The options that choose a program's settings, with their values. */
function settingsOptions({ program, args }: RunEffect): [option: string, value: string][] {
  const isLoader = /dotenv|env-cmd/.test(program);
  return args.flatMap((arg, at): [string, string][] => {
    const [, option = '', value = args[at + 1] ?? ''] = /^([^=]*)(?:=(.*))?$/s.exec(arg) ?? [];
    // To an interpreter or a test runner, `-e` gives code or a test's name.
    const namesSettings =
      option === '-e' ? isLoader || /^(?:rails|dotnet)$/.test(program) : SETTINGS_OPTION.test(option);
    return (namesSettings || (isLoader && /^-[fc]$/.test(option))) && !/\s/.test(value) ? [[option, value]] : [];
  });
}

function productionSettings(run: RunEffect, site: Site): Implication[] {
  const { program, args, operands, environment } = run;
  const command = [program, ...operands, ...args.filter((arg) => arg === '--test')].join(' ');
  const context = [
    ...(site.chain?.slice(1) ?? []).map((link) => link.replace(/^package\.json|.*\/package\.json/, '')),
    command,
  ];
  const isTest = TESTS.test(command);
  if (!isTest && context.some((text) => BUILDS.test(text))) return [];
  // `NODE_ENV` and `--mode` mostly choose optimised code, which a project's own tasks may well test or serve.
  const counts = (key: string): boolean =>
    !/^(?:(?:NODE|BABEL)_ENV|--mode|--profile)$/.test(key) ||
    (!site.chain && (isTest || CHORE.test(command) || key === '--profile') && program !== 'cargo');
  const isRecorded = (setting: string): boolean =>
    site.chain !== undefined &&
    site.trace.effects.some(
      (effect) =>
        effect.kind === 'run' &&
        effect.implied?.kind === 'production' &&
        effect.implied.setting === setting &&
        effect.part === site.chain?.[0],
    );
  const variables = Object.entries(environment).filter(([key]) => SETTINGS_VARIABLE.test(key));
  const settings = [...settingsOptions(run), ...variables]
    .filter(([key, value]) => PRODUCTION.test(value) && counts(key))
    .map((pair) => pair.join('='));
  // A key is named without its value, which is a secret.
  const keys = Object.keys(environment).filter(
    (name) => CLOUD_KEY.test(name) && REAL_KEY.test(environment[name] ?? ''),
  );
  return [...settings, ...keys.slice(0, 1)].flatMap((setting) =>
    isRecorded(setting) ? [] : { kind: 'production', setting },
  );
}
