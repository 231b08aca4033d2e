# Allows the gh and glab commands that only look.
version: 1
extends: [afk:read/files, afk:protect/gh]

rules:
  - id: gh.read
    action: allow
    command:
      - gh {pr,issue,run,workflow,release,repo,gist,project,ruleset} {list,view} *
      - gh pr {diff,checks,status} *
      - gh {issue,auth} status *
      - gh run watch *
      - gh repo set-default --view
      - gh config list
      - gh attestation verify *
      - gh {label,cache,secret,variable,extension,org,alias,codespace} list *
      - gh project {item-list,field-list} *
      - gh {api,search,status,help,version,--version,--help} *
      - glab {mr,issue,ci,release,repo} {list,view,diff,status,trace} *
      - glab api *
      - glab auth status
      - gh {pr,issue,run,workflow,release,repo} --help
      - gh {pr,issue,run,workflow,release,repo} "*" --help

tests:
  - { command: gh pr view 7 --json title, expect: allow, rule: gh.read }
  - { command: gh api -X GET search/issues -f q=bug, expect: allow, rule: gh.read }
  - { command: "gh api graphql -f query='{ viewer { login } }' -F n=1", expect: allow, rule: gh.read }
