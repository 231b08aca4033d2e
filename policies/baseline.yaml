# The protections of `afk:strict`, and an allow for whatever only reads. It stands in when you have no policy of your own.
version: 1
extends:
  - afk:strict
  - afk:read/core
  - afk:read/windows
  - afk:read/git
  - afk:read/gh
  - afk:read/toolchains
  - afk:read/docker
  - afk:read/kubernetes
  - afk:read/terraform
  - afk:read/cloud
  - afk:read/databases

tests:
  - { command: git log --oneline | head -5, expect: allow }
  - { tool: Read, input: { file_path: README.md }, expect: allow }
  - { tool: Write, input: { file_path: README.md }, expect: ask-remote }
  - { command: npm test, expect: ask-remote }
  - { command: git commit -m x, expect: ask-remote }
  - { command: sort -o a.txt a.txt, expect: ask-remote }
