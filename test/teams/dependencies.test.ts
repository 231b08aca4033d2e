import { expect, test } from 'vitest';
import { judged, policyOf, rules } from '../support/judging.ts';
import { sandbox } from '../support/test-sandbox.ts';

const FILES = {
  'package.json': '\uFEFF{\r\n "scripts": {},\r\n "dependencies": { "zod": "4" }\r\n}',
  'pyproject.toml': '[project]\ndependencies = ["httpx>=1"]\n[dependency-groups]\ndev = ["pytest"]\n',
  'Cargo.toml': '[package]\nname = "a"\n[dependencies]\nserde = { version = "1", features = ["derive"] }\n',
  'requirements.txt': 'httpx==1\n',
  'go.mod': 'module a\nrequire (\n\tgolang.org/x/net v0.1.0\n)\n',
  Gemfile: "gem 'rails'\n",
};
const edit = (file_path, old_string, new_string) => ['Edit', { file_path, old_string, new_string }];

test.each([
  ['npm i -D left-pad@1 @scope/b', ['left-pad', '@scope/b']],
  ['python -m pip install six==1', ['six']],
  ['uv add six && cargo add rand', ['six', 'rand']],
  ['npm pkg set devDependencies.left-pad=1', ['left-pad']],
  ['echo six > requirements.txt', ['six']],
  ['echo six >> requirements.txt', ['\0']],
  ["sed -i 's/zod/joi/' package.json", ['\0']],
  [edit('package.json', '"zod": "4"', '"zod": "4", "joi": "1"'), ['joi']],
  [edit('package.json', '"4"', '"npm:other@1"'), ['zod@npm:other@1']],
  [edit('pyproject.toml', '"pytest"', '"pytest", "ruff~=1"'), ['ruff']],
  [edit('Cargo.toml', '[dependencies]', '[dependencies]\nrand = "1"'), ['rand']],
  [edit('go.mod', ')', '\tgolang.org/x/text v0.2.0\n)'), ['golang.org/x/text']],
  [edit('Gemfile', "'rails'", '\'rails\'\ngem "pg"'), ['pg']],
  [['Write', { file_path: 'api/package.json', content: '{"dependencies": {"joi": "1"}}' }], ['joi']],
  ['npm install && pip install -r requirements.txt && pip install -e . && uv sync', []],
  [edit('package.json', '"scripts": {}', '"scripts": { "test": "vitest" }'), []],
  [edit('package.json', '"4"', '"5"'), []],
  [edit('pyproject.toml', '>=1', '>=2'), []],
  [edit('Cargo.toml', '"derive"', '"derive", "rc"'), []],
])('%j adds %j', (call, names) => {
  const box = sandbox(FILES);
  const policy = policyOf(rules('id: look, action: ask, command: add-dependency *'), {
    root: box.project,
    home: box.home,
  });
  const asked = judged(policy, call).findings.filter(({ effect }) => effect.implied?.kind === 'dependency');
  expect(asked.map(({ effect }) => effect.implied.name)).toEqual(names);
});
