# Everyday utilities: reading, editing files in the project and the temp folder, and GET requests to this machine.
version: 1
extends: [afk:read/core, afk:protect/files, afk:protect/system, afk:protect/network]

rules:
  - id: files.edit
    action: allow
    write: [./**, $TMPDIR/**, ~/.claude/plans/**, ~/.claude/projects/*/memory, ~/.claude/projects/*/memory/**]

  # The file needs an allow of its own.
  - id: files.mcp-editors
    action: allow
    tool: [mcp__filesystem__edit_file, mcp__filesystem__write_file, mcp__desktop-commander__edit_block, mcp__desktop-commander__write_file]

  - id: core.edit
    action: allow
    command:
      - "{mkdir,touch,cp,mv,rm,rmdir,unlink,ln,chmod,mktemp,truncate,rsync,patch,sd,sponge,dos2unix,split,pdftotext,ctags} *"
      - "{tar,zip,unzip,gzip,gunzip,bzip2,bunzip2,xz,unxz,zstd,unzstd,brotli} *"
    except: { command: [tar --absolute-names *, "unzip -: *"] }

  - id: core.reports
    action: allow
    command: "* {status,list,ls,ps,info,version,help,-h} *"
    flags: [--afk-report]

  - id: core.open-locally
    action: allow
    command:
      - "{open,xdg-open,start} {http://localhost:*,http://127.0.0.1:*}"
      - 'start "" {http://localhost:*,http://127.0.0.1:*}'
    except: { command: "{open,xdg-open,start} * *@*" }

  - id: core.open-document
    action: allow
    command: "{open,xdg-open} *.{html,pdf,png,jpg,jpeg,gif,svg,webp,md,txt,mp4}"
    except: { command: "{open,xdg-open} {*:*,-*}" }

  - id: core.own-jobs
    action: allow
    command: kill *
    flags: [--afk-own]

  # Each host that one of these contacts needs an allow of its own.
  - id: network.clients
    action: allow
    command: ["{curl,wget,wait-on,lighthouse} *", "grpcurl -plaintext \"*\" {list,describe} *", nc -z *, '{http,xh} "*"', '{http,xh} GET "*"']
    except: { command: curl *, flags: [--write-out=*%output*] }

  - id: network.browser
    action: allow
    command: ["agent-browser {open,snapshot,screenshot,reload,back,scroll,close} *", "agent-browser get {title,url,text,count} *", "agent-browser wait --load *", "playwright-cli {open,goto,snapshot,screenshot,reload,go-back,resize,console,close} *"]

  - id: network.localhost
    action: allow
    domain: [localhost, "*.localhost", 127.0.0.1, 0.0.0.0, "[::1]"]

tests:
  - { command: unheard-of status, expect: allow, rule: core.reports }
  - { command: "open http://localhost:3000", expect: allow, rule: core.open-locally }
  - { command: open coverage/index.html, expect: allow, rule: core.open-document }
  - { tool: mcp__filesystem__edit_file, input: { path: /tmp/a.txt }, expect: allow, rule: files.mcp-editors }
  - { command: rm -rf src, files: { committed: src/a.ts }, expect: allow, rule: files.edit }
  - { command: mkdir -p a/b && cp x.txt a/b/ && rm x.txt, expect: allow, rule: core.edit }
  - { command: "find . -name __pycache__ -type d -exec rm -rf {} +", expect: allow }
  - { command: "sleep 9 & kill $!", expect: allow, rule: core.own-jobs }
  - { command: "curl -s localhost:3000/health | jq .", expect: allow, rule: network.localhost }
  - { command: "agent-browser open localhost:3000", expect: allow, rule: network.browser }
  - { command: "curl https://example.com", expect: ask-remote }
  - { command: cp a.txt ~/a.txt, expect: ask-remote, rule: files.outside }
