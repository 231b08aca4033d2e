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
  'lateral limit offset between like ilike is case except intersect array row group within varchar numeric decimal',
  'stddev variance percentile_cont percentile_disc dense_rank ntile first_value last_value bool_and bool_or total',
  'greatest least mod power sqrt trunc ceiling random iif if printf format instr position strpos hex quote initcap',
  'ltrim rtrim lpad rpad char_length octet_length split_part concat_ws regexp_replace regexp_match regexp_matches',
  'julianday unixepoch date_part date_format datediff to_date to_timestamp year month day generate_series unnest',
  'array_length array_to_string cardinality string_to_array json_each json_type json_valid json_object json_group_array',
  'json_array_length jsonb_array_length jsonb_typeof jsonb_agg jsonb_each jsonb_object_keys jsonb_array_elements',
  'jsonb_array_elements_text json_build_object jsonb_build_object to_json to_jsonb row_to_json current_schema',
  'to_regclass format_type pg_typeof obj_description col_description pg_table_size pg_indexes_size pg_get_expr',
  'pg_get_indexdef pg_get_constraintdef pg_get_functiondef pg_get_viewdef pg_get_triggerdef has_table_privilege',
  'table_xinfo index_info pragma_table_info sqlite_version',
);

/** A column that holds secrets, unless the query only tests or measures it. */
const SECRET_COLUMN =
  /(?<!(?:length|count)\(["\w.]{0,64})(?:passw(?:or)?d|secret|(?:api|private|secret)_?key|(?:access|refresh|auth|session)_?token)\b(?!"?\s+is\b)/;

function printsSecrets(text: string): boolean {
  const selections = text
    .toLowerCase()
    .split(/\bselect\b/)
    .slice(1);
  return selections.some((rest) => SECRET_COLUMN.test(rest.split(/\bfrom\b/, 1)[0] ?? ''));
}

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
    calls.every((name) => BEFORE_BRACKET.has(name)) &&
    !printsSecrets(text);
  // DuckDB takes a file's name for a table.
  const reads = Array.from(
    text.matchAll(/\b(?:from|join)\s+(['"])([^'"]*\.(?:[ct]sv|\w*json\w?|parquet))\1/gi),
    (found) => found[2] ?? '',
  );
  return { nature: plain ? 'plain' : 'unclear', reads };
}
