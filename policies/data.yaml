# dbt, notebooks, DVC and Ansible: what checks or compiles without touching a warehouse or a host.
version: 1
extends: [afk:read/toolchains, afk:tasks, afk:protect/network]

rules:
  - id: data.tools
    action: allow
    command:
      - dbt {deps,parse,compile,ls,list,debug,clean,test} *
      - dbt {docs,source} {generate,serve,freshness} *
      - jupyter {nbconvert,execute} *
      - jupyter {kernelspec,labextension,nbextension} list
      - jupyter server extension list
      - jupyter labextension build *
      - "{jupytext,nbstripout,papermill} *"
      - marimo check *
      - dvc {status,diff,dag,list,ls,doctor} *
      - dvc {metrics,params,exp} {show,diff} *
    except: { command: ["papermill * *://* *", "nbstripout {--install,--uninstall} *", "dbt {--target=prod*,--no-clean-project-files-only} *"] }

  - id: data.ansible
    action: allow
    command:
      - ansible-playbook {--syntax-check,--list-tasks,--list-hosts,--list-tags} *
      - ansible-playbook * {--syntax-check,--list-tasks,--list-hosts,--list-tags} *
      - ansible-inventory * --graph *
      - ansible-doc *
      - ansible-galaxy {collection,role} {list,build,init} *
      - ansible-test {sanity,units} *
      - molecule {syntax,list} *
    # Host variables hold passwords.
    except: { command: ansible-inventory --vars * }

tests:
  - { command: dbt compile -s orders, expect: allow, rule: data.tools }
  - { command: ansible-playbook -i hosts site.yml --syntax-check, expect: allow, rule: data.ansible }
  - { command: dbt run --full-refresh, expect: ask-remote, rule: databases.migrate }
  - { command: ansible-playbook site.yml --check, expect: ask-remote, rule: network.remote-shell }
