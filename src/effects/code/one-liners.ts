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

const ACTING =
  /\b(?:system|exec|spawn|popen|shell_exec|passthru|eval|unlink|rm_rf?|FileUtils|Open3|HTTP|ENV|getenv)\b|`|%x/;

/** Ruby, PHP and the like are never shown to be plain. */
export function readOtherCode(code: string): CodeReading {
  if (ACTING.test(code)) return { nature: 'acts' };
  const reads = localCodeReads(code);
  return { nature: 'unclear', staysLocal: reads !== undefined, reads };
}
