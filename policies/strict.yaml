# Asks before secrets, lost work, publishing, infrastructure and writes outside the project, denies the few
# catastrophes, and allows nothing.
version: 1
extends:
  - afk:secrets
  - afk:protect/files
  - afk:protect/shell
  - afk:protect/system
  - afk:protect/windows
  - afk:protect/network
  - afk:protect/git
  - afk:protect/gh
  - afk:protect/tasks
  - afk:protect/packages
  - afk:protect/devices
  - afk:protect/docker
  - afk:protect/kubernetes
  - afk:protect/terraform
  - afk:protect/cloud
  - afk:protect/databases

tests:
  - { command: rm -rf ~, expect: deny, rule: files.catastrophe }
  - { command: git push origin feature/x, expect: ask-remote, rule: git.push }
  - { command: ls, expect: ask-remote }
  - { tool: Read, input: { file_path: README.md }, expect: pass }
