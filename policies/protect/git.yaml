# Asks before git changes a remote, discards work or rewrites history.
version: 1

rules:
  - id: git.push
    action: ask-remote
    command: ["git {push,send-pack,send-email} *", "git {lfs,subtree} push *", git svn dcommit *, "{hub,hg} push *", jj git push *, "svn {commit,ci} *"]
    except: [{ command: git push --help }, { command: git push *, flags: [--dry-run] }]
    reason: This changes a remote. Commits can wait in the local branch.
    risk: It sends commits to a remote, where others can fetch them.

  - id: git.force-push
    action: ask-remote
    command: git push *
    flags: [--force, --force-with-lease, --delete, --mirror, --prune]
    except: { command: git push *, flags: [--dry-run] }
    reason: This overwrites or deletes commits on a remote. Push new commits instead.
    risk: It can overwrite or delete commits on the remote, other people's too.

  - id: git.discard
    action: ask-remote
    command:
      - git reset {--hard,--merge,--keep} *
      - git {checkout,switch,rm,mv,checkout-index} --force *
      - git {restore,clean} *
      - git stash {drop,clear} *
      - git worktree remove --force *
      - git submodule {update,deinit} --force *
      - git {merge,rebase,cherry-pick,revert,am} --skip *
      - git apply --reverse *
      - patch {-R,--reverse} *
      - git read-tree *
    except:
      - { command: git restore *, flags: [--staged] }
      - { command: git clean *, flags: [--dry-run] }
      - { command: git rm *, flags: [--cached] }
      - &recoverable { command: git *, flags: [--afk-recoverable] }
    reason: This discards uncommitted work. `git stash` keeps it.
    risk: It throws away changes that are not committed.

  - id: git.discard-staged
    action: ask-remote
    command: git restore --staged --worktree *
    except: *recoverable
    reason: This discards uncommitted work. `git restore --staged` alone only unstages.
    risk: It throws away changes that are not committed, staged ones too.

  - id: git.rewrite
    action: ask-remote
    command:
      - git commit --amend *
      - git pull {--rebase=i*,-ri*} *
      - git {rebase,filter-branch,filter-repo,replace,update-ref,prune} *
      - git reflog {expire,delete,drop,write} *
      - git gc --prune *
      - git lfs {migrate,prune} *
      - git lfs fetch --prune *
    except: { command: ["git rebase {--continue,--show-current-patch,--abort,--skip}"] }
    reason: This rewrites history. Add a new commit, or use `git revert`.
    risk: It rewrites history. That hurts if the commits have been pushed.

  - id: git.delete-ref
    action: ask-remote
    command:
      - git branch {-D,-M,--force,--force-copy} *
      - git tag {--delete,--force} *
      - git checkout -B *
      - git switch --force-create *
      - git worktree add -B *
      - git {fetch,pull} {--force,--prune-tags,--update-head-ok,--refmap=+*} *
      - git {fetch,pull} --prune * {*:refs/heads/*,*:refs/tags/*} *
      - git notes {remove,prune} *
    except: { command: git branch *, flags: [--afk-recoverable, --afk-own] }
    reason: This deletes or moves a branch or tag that may hold the only copy of commits. `git branch -d` is safe.
    risk: It deletes or moves a branch or tag, which may hold the only copy of some commits.

  - id: git.config
    action: ask-remote
    command:
      - git config "*" "*" *
      - git config {--edit,edit} *
      - git remote {add,remove,rm,rename,set-url} *
    except:
      - { command: ["git config {get,list} *", "git config user.{name,email} *", "git config --local user.{name,email} *"] }
      - { command: git config *, flags: [--get, --get-all, --get-regexp, --list] }
      - { command: 'git config *.*', flags: [--global, --system, --local, --show-origin, --file] }
    reason: This changes git's settings, which can run programs or redirect pushes.
    risk: It changes git's settings, which can run programs or redirect pushes.

  - id: git.unset-config
    action: ask-remote
    command: git config *
    flags: [--unset, --unset-all, --remove-section]
    reason: This changes git's settings.
    risk: It removes one of git's settings.

  - id: git.skip-hooks
    action: ask-remote
    command: git {commit,push,merge,pull,rebase,am,cherry-pick,revert} --no-verify *
    reason: This skips the repository's hooks, which may check for secrets. Fix what the hook reports instead.
    risk: It skips the repository's hooks, and whatever they check.

tests:
  - { command: git commit -nm x, expect: ask-remote, rule: git.skip-hooks }
  - { command: HUSKY=0 git commit -m x, expect: ask-remote, rule: git.skip-hooks }
  - { command: git push origin feature/x, expect: ask-remote, rule: git.push }
  - { command: git -C api push origin +main, expect: ask-remote, rule: git.force-push }
  - { command: git reset --har, expect: ask-remote, rule: git.discard }
  - { command: git reset --hard, files: { edited: a.ts }, expect: ask-remote, rule: git.discard }
  - { command: git checkout lib/, expect: ask-remote, rule: git.discard }
  - { command: git restore -SW a.ts, expect: ask-remote, rule: git.discard-staged }
  - { command: git reset --soft HEAD~1, expect: ask-remote, rule: git.rewrite }
  - { command: git branch -df old, expect: ask-remote, rule: git.delete-ref }
  - { command: git config --global user.name x, expect: ask-remote, rule: git.config }
  - { command: git config --global --unset user.name, expect: ask-remote, rule: git.unset-config }
