# Cloud command-line tools: looking is allowed, and anything else asks.
version: 1
extends: [afk:read/cloud]

tests:
  - { command: aws s3 ls, expect: allow, rule: cloud.read }
  - { command: "aws s3 sync dist s3://site", expect: ask-remote, rule: cloud.change }
