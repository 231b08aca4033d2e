# Everyday utilities: reading, editing files in the project and the temp folder, and GET requests to this machine.
version: 1
extends: [afk:read/core, afk:protect/files, afk:protect/system, afk:protect/network]

rules:
  - id: files.edit
    action: allow
    write: [./**, $TMPDIR/**, ~/.claude/plans/**, ~/.claude/projects/*/memory/**]

  - id: core.edit
    action: allow
    command:
      - "{mkdir,touch,cp,mv,rm,rmdir,unlink,ln,chmod,mktemp,truncate,rsync,patch,sd,sponge,dos2unix,split,pdftotext,ctags} *"
      - "{tar,zip,unzip,gzip,gunzip,bzip2,bunzip2,xz,zstd} *"
    except: { command: [tar --absolute-names *, "unzip -: *"] }

  - id: core.reports
    action: allow
    command: "* {status,list} *"
    flags: [--afk-report]

  - id: core.open-locally
    action: allow
    command: "{open,xdg-open} {http://localhost:*,http://127.0.0.1:*}"
    except: { command: "{open,xdg-open} *@*" }

  - id: core.own-jobs
    action: allow
    command: kill *
    flags: [--afk-own]

  # Each host that one of these contacts needs an allow of its own.
  - id: network.clients
    action: allow
    command: ["{curl,wget,wait-on,lighthouse} *", "grpcurl -plaintext \"*\" {list,describe} *", nc -z *, '{http,xh} "*"', '{http,xh} GET "*"']
    except: { command: curl *, flags: [--write-out=*%output*] }

  - id: network.localhost
    action: allow
    domain: [localhost, "*.localhost", 127.0.0.1, 0.0.0.0, "[::1]"]

tests:
  - { command: unheard-of status, expect: allow, rule: core.reports }
  - { command: "open http://localhost:3000", expect: allow, rule: core.open-locally }
  - { command: rm -rf src, files: { committed: src/a.ts }, expect: allow, rule: files.edit }
  - { command: mkdir -p a/b && cp x.txt a/b/ && rm x.txt, expect: allow, rule: core.edit }
  - { command: "find . -name __pycache__ -type d -exec rm -rf {} +", expect: allow }
  - { command: "sleep 9 & kill $!", expect: allow, rule: core.own-jobs }
  - { command: "curl -s localhost:3000/health | jq .", expect: allow, rule: network.localhost }
  - { command: "curl https://example.com", expect: ask-remote }
  - { command: cp a.txt ~/a.txt, expect: ask-remote, rule: files.outside }
