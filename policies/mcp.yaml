# MCP: tools whose name and arguments only read. The files and hosts that they are given need their own allows.
version: 1
extends: [afk:read/files]

rules:
  - id: mcp.read
    action: allow
    tool: mcp__*
    read_only: true

tests:
  - { tool: mcp__github__list_issues, expect: allow, rule: mcp.read }
  - { tool: mcp__crm__get_or_create_user, expect: ask-remote }
  - { tool: mcp__files__read_file, input: { path: .env }, expect: ask-remote, rule: secrets.env-files }
