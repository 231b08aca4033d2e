# Allows reading any file that is not a secret.
version: 1
extends: [afk:secrets]

rules:
  - id: files.read
    action: allow
    read: /**

tests:
  - { tool: Grep, input: { pattern: TODO }, expect: allow, rule: files.read }
  - { tool: Read, input: { file_path: .env }, expect: ask-remote, rule: secrets.env-files }
