# Lets an agent push a branch that is not the default one, and open and comment on a pull request. No other preset
# extends it.
version: 1
extends: [afk:git, afk:gh]

rules:
  - id: pull-requests.push
    action: allow
    push: "*"
    # The long-lived branches that teams deploy from stay out, like the default one.
    except: { push: [HEAD, main, master, trunk, develop, staging, production, gh-pages, release/*] }

  - id: pull-requests.open
    action: allow
    command: ["gh pr {create,new,comment} *", "glab mr {create,note} *"]
    except:
      # Another repository, a comment that is taken back, or a merge that follows by itself.
      - { command: "{gh,glab} *", flags: [--repo, --hostname, --delete-last, --auto-merge, --push, --create-source-branch] }
      - { command: "gh pr comment http*/pull/* *" }
    overrides: [gh.change]

tests:
  - { command: git push -u origin HEAD, branch: fix/cart, expect: allow, rule: pull-requests.push }
  - { command: git push, branch: main, expect: ask-remote, rule: git.push }
  - { command: "git push origin fix/cart:main", expect: ask-remote, rule: git.push }
  - { command: git push --force origin fix/cart, expect: ask-remote, rule: git.force-push }
  - { command: gh pr create --title 'Fix the cart' --body 'Closes 7', expect: allow, rule: pull-requests.open }
  - { command: "gh pr create --title Fix --body 'See https://example.com/7'", expect: allow, rule: pull-requests.open }
  - { command: gh pr comment 12 --body 'Tests pass', expect: allow, rule: pull-requests.open }
  - { command: gh pr comment https://github.com/other/repo/pull/1 --body Hi, expect: ask-remote, rule: gh.change }
  - { command: gh pr create --repo other/repo --fill, expect: ask-remote, rule: gh.change }
  - { command: gh pr merge 12, expect: ask-remote, rule: gh.change }
