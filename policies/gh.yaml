# GitHub and GitLab: looking, and fetching a pull request or an artifact.
version: 1
extends: [afk:read/gh, afk:protect/files]

rules:
  - id: gh.fetch
    action: allow
    command: [gh pr checkout *, "gh {run,release} download *", gh repo clone *, glab mr checkout *]
    # What follows `--` goes to git.
    except: { command: "gh repo clone * -- * {-c*,--config*,-u*,--upload-pack*,--template*,--separate-git-dir*} *" }

tests:
  - { command: gh pr checkout 7, expect: allow, rule: gh.fetch }
