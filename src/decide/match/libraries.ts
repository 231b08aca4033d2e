import type * as minimatch from 'minimatch';
import type picomatch from 'picomatch';
import type * as re2js from 're2js';

interface Libraries {
  minimatch: typeof minimatch;
  picomatch: typeof picomatch;
  re2js: typeof re2js;
}

/** Filled in by the bundler, which gives each of these libraries a bundle of its own. */
declare const AFK_REQUIRE_BUNDLE: ((file: string) => unknown) | undefined;

/** Loads a matching library when a pattern first needs it. Most calls need none, and each would slow them all. */
export function library<Name extends keyof Libraries>(name: Name): Libraries[Name] {
  const bundle = `./${name}.cjs`;
  if (typeof AFK_REQUIRE_BUNDLE !== 'undefined') return AFK_REQUIRE_BUNDLE(bundle) as Libraries[Name];
  return process.getBuiltinModule('node:module').createRequire(import.meta.filename)(name);
}
