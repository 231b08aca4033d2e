import { UNKNOWN } from '../../core/effect.ts';
import { wordSet } from '../../text/word-set.ts';
import type { CodeReading } from './reading.ts';

const QUERY =
  /^(?:select|with|show|explain|describe|desc|values|table|pragma\s+(?:table_\w+|index_\w+|foreign_key_\w+|\w+_check|database_list|(?:user_version|journal_mode|foreign_keys)\s*$))\b/;
const CLIENT_COMMAND =
  /^[ \t]*(?:\\(?:d\w*|l|x|conninfo|timing|pset|q)\+?|\.(?:tables|schema|headers?|mode|indexes|indices|databases|width|quit))(?:[ \t][^\\\n`;]*)?;?$/gm;
const CHANGES =
  /\b(?:insert|update|delete|drop|alter|create|truncate|grant|revoke|merge|into|copy|call|attach|vacuum|lock)\b|\\|^\s*\./m;

/** Any other function may be one that changes something, such as `setval` or `pg_terminate_backend`. */
const BEFORE_BRACKET = wordSet(
  'select from where and or not in exists as on using join over filter by values any all when then else having union',
  'explain count sum avg min max round abs floor ceil length lower upper trim substr substring left right concat replace',
  'coalesce nullif ifnull cast now date time datetime strftime date_trunc extract to_char age distinct version typeof',
  'string_agg array_agg group_concat json_agg json_extract jsonb_pretty row_number rank lag lead current_database',
  'database pg_size_pretty pg_database_size pg_total_relation_size pg_relation_size table_info index_list foreign_key_list',
);

export function readSql(text: string): CodeReading {
  // Dialects disagree on backslashes in strings and on what a comment can hide.
  if (text.includes(UNKNOWN) || /\\'|\/\*|\$\w*\$|#/.test(text)) return { nature: 'unclear' };
  const sql = text
    .toLowerCase()
    .replace(CLIENT_COMMAND, ';')
    .replace(/'[^']*'|"[^"]*"|-- .*/g, (token) => (token[0] === '-' ? '' : ' x '));
  const statements = sql
    .split(';')
    .map((statement) => statement.trim())
    .filter(Boolean);
  const calls = [...sql.matchAll(/\b(\w+)\s*\(/g)].map(([, name = '']) => name);
  const plain =
    statements.every((statement) => QUERY.test(statement) && !CHANGES.test(statement.replace(/^show create\b/, ''))) &&
    calls.every((name) => BEFORE_BRACKET.has(name));
  return { nature: plain ? 'plain' : 'unclear' };
}
