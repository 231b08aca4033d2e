# Task runners and the project's own scripts. What a task or script contains is judged as well.
version: 1
extends: [afk:read/files, afk:protect/tasks, afk:protect/packages, afk:protect/databases, afk:protect/files]

rules:
  - id: tasks.runners
    action: allow
    command:
      - "{make,gmake,just,task,mage,invoke,inv,poe,moon,ninja} *"
      - mise {run,tasks,install} *
      - mise {test*,lint*,fmt*,build*,check*,dev} *
      - "{bazel,bazelisk} {build,test,run,query,cquery,coverage,info,clean} *"
      - "{pre-commit,lefthook} run *"
    except: { command: ["mise tasks {add,edit} *", "moon {upgrade,ext} *"] }

  - id: tasks.scripts
    action: allow
    command: [./* *, run-script *]
    except:
      # A file named after a common tool is more likely a trap than a script.
      - command: "./{git,ls,cat,cd,rm,sh,bash,env,npm,node,python,make,grep,echo} *"
      - command: manage.py *

  - id: tasks.project-tools
    action: allow
    command: project-tool *

  - id: tasks.project-programs
    action: allow
    command: '"*" *'
    flags: [--afk-project]

  # These keep their tasks in the project's files.
  - id: tasks.trackers
    action: allow
    command:
      - "{bd,br} {create,update,close,reopen,dep,label,comment,comments} *"
      - openspec archive *
      - openspec new change *
      - backlog task {list,view,create,edit} *
      - backlog task "*" --plain
      - task-master {set-status,add-subtask,add-dependency,validate-dependencies} *
    except: { command: ["{bd,br} {--db,--repo,--rig} *", "task-master {-f,--file} *"] }

  # A project's own management commands work on its database, whatever their names say.
  - id: tasks.django
    action: allow
    command:
      - ./{,*/}manage.py {test,check,runserver,runserver_plus,help,version,--help,--version,show_urls,spectacular,graphql_schema} *
      - ./{,*/}manage.py {makemigrations,showmigrations,sqlmigrate,squashmigrations,optimizemigration,inspectdb,sqlsequencereset} *
      - ./{,*/}manage.py {makemessages,compilemessages,collectstatic,findstatic,startapp} *
      - ./{,*/}manage.py "*" --help
      - ./{,*/}manage.py

  - id: tasks.environments
    action: allow
    command:
      - activate *
      - deactivate
      - "{conda,mamba,micromamba} {activate,deactivate} *"
      - "{nvm,fnm} use *"
      - "*/{.nvm/nvm.sh,.cargo/env,.sdkman/bin/sdkman-init.sh,.asdf/asdf.sh,etc/profile.d/conda.sh,esp-idf/export.sh}"
      - /*/.{zshrc,zprofile,bashrc,bash_profile,profile}

  - id: tasks.linters
    action: allow
    command:
      - "{shellcheck,shfmt,yamllint,actionlint,hadolint,markdownlint,markdownlint-cli2,codespell,typos,cspell,vale} *"
      - "{taplo,dprint,editorconfig-checker,sqlfluff,protoc} *"
      - "{mdformat,jsonlint,js-yaml} *"
      - pre-commit validate-{config,manifest} *
      - buf {lint,format,build,generate,breaking} *
      - "{mkdocs,mdbook,jekyll,hugo} {build,serve,server} *"
      - hugo
      - hugo {--minify,--gc,--buildDrafts,-D}
    except: { command: ["dprint {upgrade,add} *", "dprint config {add,update} *", vale sync *] }

tests:
  - { command: make -j4 -C api test, expect: allow, rule: tasks.runners }
  - { command: bash scripts/check.sh --fast, expect: allow, rule: tasks.scripts }
  - { command: python api/manage.py check, expect: allow, rule: tasks.django }
  - { command: python manage.py expire_trials, expect: ask-remote }
  - { command: source .venv/bin/activate, expect: allow, rule: tasks.environments }
  - { command: shellcheck run.sh, expect: allow, rule: tasks.linters }
  - { command: specrun --fast, files: { committed: { Makefile: "test:\n\tspecrun\n" } }, expect: allow, rule: tasks.project-tools }
  - { command: uv run shop report, files: { committed: { pyproject.toml: "[project.scripts]\nshop = 'shop:main'\n" } }, expect: allow, rule: tasks.project-programs }
  - { command: uv run shop deploy, files: { committed: { pyproject.toml: "[project.scripts]\nshop = 'shop:main'\n" } }, expect: ask-remote, rule: tasks.release }
  - { command: uv run shop report, files: { committed: { pyproject.toml: "[project.scripts]\n[tool.a]\nshop = 1\n" } }, expect: ask-remote }
  - { command: bd close shop-12, expect: allow, rule: tasks.trackers }
  - { command: bash /opt/x.sh, expect: ask-remote }
