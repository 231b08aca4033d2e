import { UNKNOWN } from '../../core/effect.ts';
import { localCodeReads } from './local-code.ts';
import type { CodeReading } from './reading.ts';

/** A jq or yq filter can do nothing but show the environment. */
export function readJq(filter: string): CodeReading {
  const uses = filter.matchAll(/(?:\$ENV|(?<![\w.$"-])(?:str)?env)\b(?![\w"-]|\s*:)(?:[.(](\w+))?/g);
  return { nature: 'plain', variables: [...uses].map(([, name = '']) => name) };
}

/** A field of `gh api graphql`. Only `query` holds code. */
export function readGraphql(field: string): CodeReading | undefined {
  if (!field.startsWith('query=')) return undefined;
  return { nature: /^query=\s*(?:query\b|\{)/.test(field) && !/\bmutation\b/.test(field) ? 'plain' : 'unclear' };
}

const PERL_MATCH =
  /\bs([/|#!,])(?:\\.|(?!\1)[^\\])*\1(?:\\.|(?!\1)[^\\])*\1[gimsxr]*(?!\w)|\bs\{[^{}]*\}\{[^{}]*\}[gimsxr]*(?!\w)|\/(?:\\.|[^/\\])*\/[gimsx]*/gs;

/** Only the sed-like use of Perl is understood: substitutions, matches and `print`. */
export function readPerl(code: string): CodeReading {
  const interpolatesCode = /[@$]\{\s*[^\w\s]|\(\?\??\{|\$ENV/.test(code);
  const rest = code.replace(PERL_MATCH, ' ').replace(/"(?:\\.|[^"\\])*"/g, ' ');
  if (/\b(?:system|exec|unlink|rmtree|qx|open|eval|kill|rename|ENV)\b|`/.test(rest)) return { nature: 'acts' };
  const words = rest.replace(/\b(?:print|if|unless|while|and|or|next|chomp)\b|\$[\d_.&]/g, '');
  const plain = !interpolatesCode && !code.startsWith(UNKNOWN) && /^[\s\d;.,=<>!&|~()]*$/.test(words);
  return { nature: plain ? 'plain' : 'unclear' };
}

const PATCHED =
  /^--- ([^\t\r\n]+).*\r?\n\+\+\+ ([^\t\r\n]+)|^diff --git ("?a\/.+?) ("?b\/.+)|^(?:rename|copy) to (.+)/gm;

/** The files that a unified diff changes, each without its first `strip` folders. */
export function readPatch(diff: string, strip: number): string[] {
  return [...diff.matchAll(PATCHED)].flatMap(([, before, after, gitBefore, gitAfter, renamed]) => {
    const named = [before ?? gitBefore, after ?? gitAfter].flatMap((path) =>
      path && path !== '/dev/null' ? path : [],
    );
    const stripped = named.map((path) => path.split('/').slice(strip).join('/') || path);
    // git quotes a name with unusual characters, and escapes them.
    return (renamed ? [renamed] : stripped).map((path) => path.replace(/^"|"$/g, '').replace(/\\.*/, UNKNOWN));
  });
}

const ACTING =
  /\b(?:system|exec|spawn|popen|shell_exec|passthru|eval|unlink|rm_rf?|FileUtils|Open3|HTTP|ENV|getenv)\b|`|%x/;

/** Ruby, PHP and the like are never shown to be plain. */
export function readOtherCode(code: string): CodeReading {
  if (ACTING.test(code)) return { nature: 'acts' };
  const reads = localCodeReads(code);
  return { nature: 'unclear', staysLocal: reads !== undefined, reads };
}
