# Allows the git commands that only look.
version: 1
extends: [afk:read/files, afk:protect/git]

rules:
  - id: git.read
    action: allow
    command:
      - git {status,diff,log,show,blame,annotate,grep,shortlog,whatchanged,describe,cherry,range-diff,reflog,version,help} *
      - git {rev-parse,rev-list,merge-base,merge-tree,name-rev,show-ref,show-branch,for-each-ref,cat-file,var,fsck} *
      - git {ls-files,ls-tree,ls-remote,diff-tree,diff-index,diff-files,check-*,count-objects,verify-*,patch-id} *
      - git {branch,tag,remote,submodule,--version}
      - git remote {-v,--verbose,show,get-url} *
      - git {stash,worktree,notes,sparse-checkout} {list,show} *
      - git {submodule,lfs} {status,summary,ls-files} *
      - git lfs {env,version}
      - git notes
      - git bundle {verify,list-heads} *
      - "{hg,svn,jj} {status,st,log,diff,show,info,blame,annotate,cat} *"
      - git symbolic-ref "*"
      - git symbolic-ref {--short,-q,--quiet} "*"
      - git symbolic-ref {-q,--quiet} --short "*"
      - git config *
      - git "*" --help
      - git {clean,add,rm} --dry-run *
      - git clean -n *
      - git apply {--check,--stat} *
    except:
      command:
        - git config user.{name,email} "*" *
        - git config --local user.{name,email} "*" *
        - git {clean,add,rm} --no-dry-run *
        - git apply --apply *

  - id: git.list
    action: allow
    command: git {branch,tag} *
    flags: [--list, --all, --remotes, --verbose, --show-current, --contains, --merged, --no-merged, --points-at, --sort, --format]
    except: { command: git branch *, flags: [--delete, --move, --copy, --set-upstream-to] }

tests:
  - { command: git -C api --no-pager log -5, expect: allow, rule: git.read }
  - { command: git config --global user.name, expect: allow, rule: git.read }
  - { command: git branch -avv, expect: allow, rule: git.list }
  - { command: git branch topic, expect: ask-remote }
  - { command: git diff --output=a.diff, expect: ask-remote }
