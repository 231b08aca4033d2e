# `afk:baseline`, plus edits in the project and the temp folder, local git, and each ecosystem's tests, builds,
# linters and task runners. MCP tools that only read, web searches and documentation are allowed too.
version: 1
extends:
  - afk:baseline
  - afk:core
  - afk:windows
  - afk:git
  - afk:gh
  - afk:tasks
  - afk:node
  - afk:python
  - afk:go
  - afk:rust
  - afk:jvm
  - afk:ruby
  - afk:dotnet
  - afk:other-languages
  - afk:native
  - afk:mobile
  - afk:nix
  - afk:documents
  - afk:data
  - afk:docker
  - afk:kubernetes
  - afk:terraform
  - afk:cloud
  - afk:databases
  - afk:mcp
  - afk:web

tests:
  - { command: cd api && npm test 2>&1 | tail -20, expect: allow }
  - { command: rm -rf .next && npm run build, expect: allow }
  - { tool: Write, input: { file_path: src/a.ts }, expect: allow }
  - { command: cd web && npm publish, expect: ask-remote, rule: packages.publish }
  - { command: cd ~/other && npm test, expect: ask-remote, rule: files.outside }
