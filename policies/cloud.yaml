# Cloud command-line tools: looking and making local files are allowed, and anything else asks.
version: 1
extends: [afk:read/cloud]

rules:
  - id: cloud.local-files
    action: allow
    command: [supabase migration new *, convex codegen *, supabase gen types *, sam validate *]
    except: { command: supabase --db-url * }

tests:
  - { command: supabase migration new add_orders, expect: allow, rule: cloud.local-files }
  - { command: aws s3 ls, expect: allow, rule: cloud.read }
  - { command: "aws s3 sync dist s3://site", expect: ask-remote, rule: cloud.change }
