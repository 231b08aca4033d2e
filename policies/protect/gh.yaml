# Asks before gh or glab changes anything on the server.
version: 1

rules:
  - id: gh.change
    action: ask-remote
    command:
      - gh pr {create,new,merge,close,reopen,edit,comment,review,ready,lock,unlock,update-branch,revert} *
      - gh pr checkout --force *
      - gh issue {create,new,close,reopen,edit,comment,delete,transfer,pin,unpin,lock,unlock,develop} *
      - gh repo {create,new,delete,fork,edit,rename,archive,unarchive,sync,deploy-key,autolink} *
      - gh {release,gist,label,project,codespace} {create,delete*,edit,upload,clone,close,item-add,item-create,item-edit,item-delete} *
      - gh run {rerun,cancel,delete} *
      - gh workflow {run,enable,disable} *
      - gh {secret,variable,cache,ssh-key,gpg-key,alias,config,extension} {set,add,delete,remove,install,upgrade} *
      - gh auth {login,logout,refresh,switch,setup-git} *
      - glab {mr,issue,release,repo,ci,variable} {create,merge,approve,close,update,note,delete,run,retry,cancel,set} *
    except: { command: 'gh "*" "*" --help' }
    reason: This changes something on the server, where others see it.
    risk: It changes something on the server, in your name, where others see it.

  - id: gh.api-write
    action: ask-remote
    command: "{gh,glab} api *"
    flags: [--method, --raw-field, --field, --input]
    except:
      - { command: "{gh,glab} api *", flags: [--method=GET, --method=get] }
      - { command: "{gh,glab} api graphql", flags: [--afk-plain] }
    reason: With fields or a method, `gh api` writes. To read with parameters, add `-X GET`.
    risk: It writes through the server's API, in your name.

tests:
  - { command: gh -R a/b pr merge 7 --squash, expect: ask-remote, rule: gh.change }
  - { command: gh api repos/a/b/issues -f title=x, expect: ask-remote, rule: gh.api-write }
  - { command: "gh api graphql -f query='mutation { x }'", expect: ask-remote, rule: gh.api-write }
