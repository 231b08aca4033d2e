import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { judged, policyOf, rules } from '../support/judging.ts';

const recommended = policyOf('extends: afk:recommended');
const TOKEN = `ghp_${'a1B2'.repeat(9)}`;
const names = (text) => text.trim().split(/\s+/);
const mcp = (name, input = {}, policy = recommended) => judged(policy, [`mcp__${name}`, input]);

test.each(
  names(`
  github__list_issues github__get_pull_request_comments github__pull_request_read github__issue_read github__get_commit
  github__list_workflow_runs github__get_latest_release gitlab__get_merge_request atlassian__getJiraIssue
  atlassian__searchJiraIssuesUsingJql crm__advanced-search notion__notion-search slack__slack_get_channel_history
  slack__conversations_history k8s__pods_list git__git_status git__git_log playwright__browser_snapshot
  context7__resolve-library-id context7__query-docs ide__getDiagnostics serena__find_symbol aws__DescribeInstances
  thinking__sequentialthinking tracker__get_issue_and_comments figma__get_design_tokens files__directory_tree
  web__webReader chrome__tabs_context_mcp chrome__resize_window playwright__browser_close serena__think_about_task
  perplexity__perplexity_ask shadcn__get_add_command_for_items auggie__codebase-retrieval boost__last-error
  devtools__performance_start_trace preview__preview_stop codegraph__codegraph_callers`),
)('%s only reads', (name) => {
  expect(mcp(name)).toMatchObject({ verdict: 'allow', rules: ['mcp.read'] });
});

test.each(
  names(`
  crm__get_or_create_user crm__getOrCreateUser aws__get_secret_value vault__read vault__get_secret auth__getAccessToken
  supabase__get_service_role_key azure__list_storage_keys
  heroku__list_env_vars mail__mark_as_read todo__create_list todo__share_list todo__list_share todo__unarchive_list
  editor__search_replace editor__find_and_tag slack__set_status redis__list_push vm__snapshot hotel__check_in
  github__merge_pull_request github__resolve_thread fitness__log_workout x__frobnicate playwright__browser_click
  db__execute_sql tracker__post_summary git__checkout_version x__ vm__resize robot__navigate chrome__computer
  chrome__tabs_close k8s__switch_context zip__extract db__alter_schema npm__bump_version git__squash_history
  k8s__upgrade_version preview__preview_start mail__recall_message`),
)('%s does not only read', (name) => {
  expect(mcp(name)).toMatchObject({ verdict: 'ask-remote', rules: [] });
});

test.each([
  ['db__query', { sql: 'select count(*) from users' }, 'allow'],
  ['db__execute_sql', { query: 'SELECT 1' }, 'allow'],
  ['github__search_issues', { query: 'delete button drops the table' }, 'allow'],
  ['github__issue_read', { method: 'get_comments' }, 'allow'],
  ['drive__list_files', { pageToken: 'a8Fj2kLq09zX' }, 'allow'],
  ['files__read_file', { path: 'src/a.ts' }, 'allow'],
  ['fetch__fetch', { url: 'https://docs.rs/serde' }, 'allow'],
  ['playwright__browser_navigate', { url: 'http://localhost:3000' }, 'allow'],
  ['figma__get_file', { url: 'https://www.figma.com/design/1' }, 'allow'],
  ['db__execute_sql', { query: '-- Count the rows\nSELECT count(*) FROM a' }, 'allow'],
  ['kb__perform_rag_query', { query: 'how to create a table' }, 'allow'],
  ['chrome__navigate', { url: 'http://localhost:3000' }, 'allow'],
  ['chrome__computer', { action: 'screenshot' }, 'allow'],
  ['tracker__manage_task', { action: 'list' }, 'allow'],
  ['chrome__navigate', { url: 'https://example.com/' }, 'ask-remote'],
  ['chrome__computer', { action: 'left_click' }, 'ask-remote'],
  ['tracker__manage_task', { action: 'archive' }, 'ask-remote'],
  ['tracker__delete_task', { action: 'list' }, 'ask-remote'],
  ['cloud__admin', { action: 'get_password' }, 'ask-remote'],
  ['db__execute_sql', { query: '-- select\nDELETE FROM a' }, 'ask-remote'],
  ['db__query', { sql: 'select 1; drop table users' }, 'ask-remote'],
  ['db__query', { query: 'WITH d AS (DELETE FROM a RETURNING *) SELECT * FROM d' }, 'ask-remote'],
  ['db__read_query', { query: 'select pg_terminate_backend(1)' }, 'ask-remote'],
  ['db__fetch_rows', { query: 'delete from users' }, 'ask-remote'],
  ['neo4j__query', { query: 'MATCH (n) DETACH DELETE n' }, 'ask-remote'],
  ['api__graphql_query', { query: 'mutation { close }' }, 'ask-remote'],
  ['mongo__find', { pipeline: [{ $out: 'users' }] }, 'ask-remote'],
  ['http__fetch', { url: 'http://localhost/users/1', method: 'DELETE' }, 'ask-remote'],
  ['k8s__resources_get', { kind: 'Secret' }, 'ask-remote'],
  ['github__search_code', { query: TOKEN }, 'ask-remote'],
  ['fetch__fetch', { url: 'https://example.com/' }, 'ask-remote'],
  ['figma__get_file', { url: 'https://figma.com.example.com/' }, 'ask-remote'],
  ['files__write_file', { path: 'src/a.ts' }, 'ask-remote'],
])('%s with %j: %s', (name, input, verdict) => {
  expect(mcp(name, input).verdict).toBe(verdict);
});

const team = policyOf(
  `extends: afk:recommended\n${rules(
    'id: servers, action: allow, tool: [mcp__files, mcp__fetch]',
    'id: frozen, action: deny, write: ./migrations/**',
    'id: intranet, action: deny, domain: hr.example.com',
    'id: writes, action: ask-remote, tool: mcp__crm, read_only: false',
  )}`,
);

test.each([
  ['files__read_multiple_files', { paths: ['a.ts', '~/.ssh/id_rsa'] }, 'secrets.keys'],
  ['files__upload', { options: { filePath: '.env' } }, 'secrets.env-files'],
  ['ide__get_text', { uri: 'file:///home/dev/.aws/credentials' }, 'secrets.credentials'],
  ['files__edit_file', { path: 'migrations/1.sql' }, 'frozen'],
  ['playwright__browser_take_screenshot', { filename: '~/a.png' }, 'files.outside'],
  ['files__create_file', { path: '/Shared/plan.doc' }, 'servers'],
  ['fetch__fetch', { url: 'https://hr.example.com/' }, 'intranet'],
  ['fetch__fetch', { url: 'https://example.com/' }, 'servers'],
  ['crm__update_user', {}, 'writes'],
  ['crm__get_user', {}, 'mcp.read'],
])('%s with %j is decided by %s', (name, input, rule) => {
  expect(mcp(name, input, team).rules).toContain(rule);
});

test.each([
  ['WebSearch', { query: 'postgres password: authentication failed' }, ['web.search']],
  ['WebSearch', { query: `is ${TOKEN} valid` }, ['web.secret']],
  ['WebFetch', { url: 'https://requests.readthedocs.io/en/latest/' }, ['web.documentation']],
  ['WebFetch', { url: `https://github.com/search?q=${TOKEN.replace('_', '%5F')}` }, ['web.secret']],
  ['WebFetch', { url: 'https://example.com/a.readthedocs.io/' }, []],
  ['WebFetch', { url: 'https://github.com@example.com/' }, []],
  ['Bash', { command: 'curl -O https://raw.githubusercontent.com/a/b/main/install.sh' }, []],
])('%s with %j is decided by %j', (tool, input, deciding) => {
  expect(judged(recommended, [tool, input]).rules).toEqual(deciding);
});

// From public reports, such as https://github.com/anthropics/claude-code/issues/87452.
test.each([
  ['github__list_issues', { owner: 'a', repo: 'b' }, 'allow'],
  ['playwright__browser_snapshot', {}, 'allow'],
  ['vault__get_secret', { path: 'prod/db' }, 'ask-remote'],
])('the reported call of %s with %j: %s', (name, input, verdict) => {
  expect(mcp(name, input).verdict).toBe(verdict);
});

const noise = createHash('sha1').update('a').digest('hex').slice(0, 36);

test.each([
  [{ path: '/home/dev/shop/src/a.ts', edits: [{ oldText: 'a', newText: 'b' }] }, 'allow', 'files.mcp-editors'],
  [
    { path: '/home/dev/shop/a.ts', edits: [{ oldText: 'a', newText: `t = 'ghp_${noise}'` }] },
    'ask-remote',
    'secrets.written',
  ],
  [{ path: '/home/dev/shop/.claude/settings.json' }, 'ask-remote', 'guard.policy'],
  [{ path: '/projects/shop/a.ts' }, 'ask-remote', 'files.outside'],
  [{ path: 'a.ts' }, 'ask-remote', 'afk.unknown-path'],
  [{}, 'ask-remote', 'afk.unknown-path'],
])("the file server's edit with %j: %s by %s", (input, verdict, rule) => {
  expect(mcp('filesystem__edit_file', input)).toMatchObject({ verdict, rules: expect.arrayContaining([rule]) });
});

test.each([
  [{ path: '/home/dev/shop/a.ts', content: 'x' }, 'allow', 'files.mcp-editors'],
  [{ path: '/home/dev/.zshrc', content: 'x' }, 'ask-remote', 'files.outside'],
  [{ path: '/home/dev/shop/.mcp.json', content: '{}' }, 'ask-remote', 'files.agent-settings'],
  [{ path: 'a.ts', content: 'x' }, 'ask-remote', 'afk.unknown-path'],
])("the file server's write with %j: %s by %s", (input, verdict, rule) => {
  expect(mcp('desktop-commander__write_file', input)).toMatchObject({ verdict, rules: expect.arrayContaining([rule]) });
});

test("Git Bash's spelling of the temp folder is the temp folder", () => {
  const policy = policyOf('extends: afk:recommended', { platform: 'win32', home: 'C:\\Users\\dev', root: 'D:\\shop' });
  expect(judged(policy, 'mkdir -p /c/Users/dev/AppData/Local/Temp/a').verdict).toBe('allow');
  expect(judged(policy, 'mkdir -p /c/Users/other/AppData/Local/Temp/a').rules).toContain('files.outside');
});
