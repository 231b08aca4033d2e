# Cloud command-line tools: looking and making local files are allowed, and anything else asks.
version: 1
extends: [afk:read/cloud]

rules:
  - id: cloud.local-files
    action: allow
    command:
      - supabase migration new *
      - supabase gen types *
      # With options, these can reach the linked project or drop the local data.
      - supabase {init,stop}
      - supabase db {lint,diff}
      - convex codegen *
      - sam validate *
    except: { command: supabase --db-url * }

tests:
  - { command: supabase migration new add_orders, expect: allow, rule: cloud.local-files }
  - { command: aws s3 ls, expect: allow, rule: cloud.read }
  - { command: "aws s3 sync dist s3://site", expect: ask-remote, rule: cloud.change }
