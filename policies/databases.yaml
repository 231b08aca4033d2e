# Databases: plain local queries are allowed, and writes and migrations ask.
version: 1
extends: [afk:read/databases]

tests:
  - { command: "psql shop -c '\\dt'", expect: allow, rule: databases.query }
  - { command: dropdb shop, expect: ask-remote, rule: databases.write }
