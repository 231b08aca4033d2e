import { Script } from 'node:vm';
import { isDueToSave, readCodeCache } from './code-cache.ts';
import { readBriefly } from './read-briefly.ts';
import { saveCodeCacheAtExit } from './save-code-cache.ts';

interface Bundle {
  main(args: string[]): Promise<void>;
}

const loaded = new Map<string, object>();

/**
 * `require` for afk's bundles, with V8's compiled code kept between runs. Compiling is most of what a short process
 * does. A cache holds the functions that ran, so `use` keeps one for each way that a bundle is used.
 */
export function loadBundle(name: string, use = ''): Bundle {
  const filename = `${import.meta.dirname}/${name}.cjs`;
  // Bundles are ASCII, which is quickest to read as Latin-1.
  const source = readBriefly(
    filename,
    '(function (module, exports, require, __filename, __dirname) {',
    '\n})',
  ).toString('latin1');
  const cache = readCodeCache(name + use);
  const script = new Script(source, { filename, cachedData: cache?.code });
  if (!cache || script.cachedDataRejected) saveCodeCacheAtExit(name + use, script, 0);
  else if (isDueToSave(cache)) saveCodeCacheAtExit(name + use, script, cache.saves);

  const module = { exports: {} };
  script.runInThisContext()(module, module.exports, requireFromBundle, filename, import.meta.dirname);
  loaded.set(name, module.exports);
  return module.exports as Bundle;
}

function requireFromBundle(id: string): unknown {
  if (!id.startsWith('./')) return require(id);
  const name = id.slice('./'.length, -'.cjs'.length);
  return loaded.get(name) ?? loadBundle(name);
}
