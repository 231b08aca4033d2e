import { pathBelow } from '../paths.ts';

/** A conda installation or one of its environments. On Windows, Python is at the top of each. */
const CONDA = '(?:(?:mini|ana)conda3?|(?:mini|mamba)forge3?)(?:/base)?(?:/envs/[^/]+)?(?:/bin|/condabin|/Scripts)?';

const SYSTEM_FOLDERS = [
  '(?:/usr(?:/local)?|/opt/local|/snap|/mingw64|/ucrt64|/run/current-system/sw)?/s?bin',
  String.raw`(?:/opt/homebrew|/usr/local|/home/linuxbrew/\.linuxbrew)(?:/opt/[^/]+|/Cellar/[^/]+/[^/]+)?(?:/libexec)?/(?:s|gnu)?bin`,
  String.raw`(?:/usr/local/(?:go|cargo|cuda[\d.-]*|texlive/\d+)|/usr/lib/(?:jvm/[^/]+|go[\d.-]*|llvm-\d+|postgresql/\d+)|/opt/(?:conda|flutter))/bin(?:/\w+-\w+)?`,
  '/nix/(?:store/[^/]+|var/nix/profiles/default)/bin|/usr/(?:local/)?share/dotnet|/usr/libexec',
  String.raw`(?:/Applications/Xcode[^/]*\.app/Contents/Developer(?:/Toolchains/[^/]+)?|/Library/Developer/(?:CommandLineTools|Toolchains/[^/]+))/usr/bin`,
  String.raw`/Library/(?:TeX/texbin|Java/JavaVirtualMachines/[^/]+/Contents/Home/bin|Frameworks/\w+\.framework/(?:Versions/[^/]+|Resources)/bin)`,
  String.raw`/Applications/(?:Android Studio\.app/Contents/jbr/Contents/Home|Docker\.app/Contents/Resources|CMake\.app/Contents|Postgres\.app/Contents/Versions/[^/]+)/bin`,
  `(?:/opt(?:/homebrew/Caskroom/[^/]+)?|/usr/local|/[a-z](?:/programdata)?)/${CONDA}`,
  // Only an administrator can write below Program Files.
  String.raw`/[a-z]/(?:windows/system32(?:/windowspowershell/v1\.0)?|program files(?: \(x86\))?/.+|python\d+(?:/scripts)?|msys64/\w+/bin|(?:(?:src|tools)/)?(?:flutter|cmake)/bin|programdata/chocolatey/bin)`,
];

const HOME_FOLDERS = [
  String.raw`(?:go|\.local|\.cargo|\.bun|\.deno|\.volta|\.ghcup|\.cabal|\.juliaup|\.foundry|\.nix-profile|\.pub-cache|\.pixi|\.mint|\.luarocks|\.platformio/penv)/bin`,
  String.raw`(?:\.nvm/versions/node|\.(?:pyenv|rbenv|nodenv)/versions|\.rustup/toolchains|\.opam|sdk|(?:\.asdf/installs|\.local/share/mise/installs|\.sdkman/candidates)/[^/]+)/[^/]+/bin`,
  String.raw`(?:\.(?:pyenv|rbenv|nodenv|asdf)|\.local/share/mise|scoop)/shims|\.dotnet(?:/tools)?|(?:Library|\.local/share)/pnpm`,
  String.raw`(?:opt/|AppData/Local/)?${CONDA}|\.conda/envs/[^/]+(?:/bin|/Scripts)?`,
  String.raw`(?:\.virtualenvs|(?:\.cache|Library/Caches)/pypoetry/virtualenvs|\.local/share/(?:virtualenvs|uv/python)|\.jdks|\.gem/ruby)/[^/]+/bin`,
  'Library/Java/JavaVirtualMachines/[^/]+/Contents/Home/bin|AppData/Local/Microsoft/(?:WindowsApps|WinGet/(?:Links|Packages/.+))',
  '(?:(?:development|dev|sdk)/)?flutter/bin|fvm/(?:default|versions/[^/]+)/bin',
  '(?:Library/|AppData/Local/)?Android/Sdk/(?:platform-tools|emulator|build-tools/[^/]+|cmdline-tools/[^/]+/bin)',
  String.raw`Library/Python/[\d.]+/bin|AppData/Local/Programs/Python/[^/]+(?:/Scripts)?|AppData/Roaming/npm(?:/node_modules/[^/]+/bin)?`,
];

/** A worktree or a part of a monorepo often uses the Python environment of a folder beside it. Not a service's. */
const ENVIRONMENT = /^(?!\/(?:srv|opt|var|usr|etc)\/).*\/(?:\.?venv|\.?venvs\/[^/]+)\/(?:bin|Scripts)$/;

/** Each folder above matches this, which is much quicker to compile. */
const CUE = /bin|scripts|shims|conda|forge|dotnet|pnpm|android|appdata|libexec|^\/[a-z]\//i;

function isAnyOf(patterns: string[], folder: string): boolean {
  return patterns.some((pattern) => new RegExp(`^(?:${pattern})$`, 'i').test(folder));
}

/** Whether installers put programs in this folder, for all users or for the one with this HOME. */
export function isInstallerFolder(folder: string, home: string): boolean {
  if (!CUE.test(folder)) return false;
  if (ENVIRONMENT.test(folder)) return true;
  const inHome = pathBelow(home, folder);
  return inHome ? isAnyOf(HOME_FOLDERS, inHome) : isAnyOf(SYSTEM_FOLDERS, folder);
}
