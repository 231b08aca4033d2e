import { remembered } from '../../text/remembered.ts';
import { wordSet } from '../../text/word-set.ts';
import { lastSegment } from '../paths.ts';

/** Only tools make these, so the name is evidence enough. */
const ALWAYS = wordSet(
  'node_modules bower_components .next .nuxt .svelte-kit .astro .angular .turbo .vite .parcel-cache .nyc_output .expo ' +
    '.docusaurus storybook-static playwright-report .eslintcache .DS_Store .dart_tool .godot __pycache__ .pytest_cache ' +
    '.mypy_cache .ruff_cache .hypothesis .tox .nox .venv .eggs .ipynb_checkpoints .gradle .terraform .coverage cdk.out ' +
    'CMakeFiles zig-out .zig-cache .serverless .rpt2_cache htmlcov DerivedData .stack-work dist-newstyle .elixir_ls',
);
const ALWAYS_ENDING = /\.(?:pyc|pyo|o|class|tsbuildinfo|egg-info)$/;

/** Package managers fill these. Some projects commit them or write their own files there, so git has to ignore them. */
const DEPENDENCIES = wordSet('deps vendor Pods jspm_packages elm-stuff .bundle .pnpm-store');

/** The same holds for these, which builds fill. */
const OUTPUT = wordSet(
  'dist build out target bin obj _build _site site coverage tmp .tmp temp .cache cache .build .output test-results ' +
    'TestResults lib es esm cjs umd types typings gen generated __generated__ Debug Release logs',
);
const OUTPUT_PATTERN =
  /\/(?:cmake-build|dist|build)[-_][^/.]*$|\.(?:log|test|prof|exe|so|dylib|dll|a|jar|whl)$|\/(?:public\/(?:assets|packs))$/;

/** No build makes these again, wherever they lie. */
const NEVER_BUILT =
  /(?:^|\/)\.env(?:\.[^/]*)?$|\.(?:db|sqlite3?|duckdb|dump|ipynb|csv|xlsx?|docx?|psd|tfstate|ckpt|pth?|safetensors|h5|gguf|tfevents\.[^/]*)$/i;

/** People also put their notes and results into these, so there only what looks compiled or cached is output. */
const SHARED_FOLDER = /(?:^|\/)(?:\.?te?mp|out)\//;
const COMPILED = /\/(?:cache|pids|sockets)\/|\.(?:[cm]?js|[cm]?ts|map|html|css|log|pid|lock|keep)$/;

/** What Python and its packages put at the top of an environment. People also keep their own scripts there. */
const ENVIRONMENT_PARTS = wordSet(
  'bin Scripts lib lib64 Lib Library include Include share etc man pyvenv.cfg CACHEDIR.TAG .gitignore .lock',
);

export function isEnvironmentPart(name: string): boolean {
  return ENVIRONMENT_PARTS.has(name);
}

export type OutputKind = 'certain' | 'dependencies' | 'likely';

/** What a path's own name says about it. Any kind but `certain` counts only if git ignores the path. */
export function outputKindOf(path: string): OutputKind | undefined {
  const name = lastSegment(path);
  if (ALWAYS.has(name) || ALWAYS_ENDING.test(name)) return 'certain';
  if (DEPENDENCIES.has(name)) return 'dependencies';
  return OUTPUT.has(name) || OUTPUT_PATTERN.test(path) ? 'likely' : undefined;
}

const kindOfFolder = remembered(outputKindAlong, 1000);

/** The strongest kind among a relative path and the folders above it. */
export function outputKindAlong(path: string): OutputKind | undefined {
  const slash = path.lastIndexOf('/');
  const kinds = [outputKindOf(`/${path}`), slash > 0 && kindOfFolder(path.slice(0, slash))];
  return (['certain', 'dependencies', 'likely'] as const).find((kind) => kinds.includes(kind));
}

export function isNeverBuilt(path: string): boolean {
  return NEVER_BUILT.test(path);
}

/** Whether a file in a folder of build output is something else. The path is relative. */
export function isHandmade(path: string): boolean {
  return isNeverBuilt(path) || (SHARED_FOLDER.test(path) && !COMPILED.test(path));
}
