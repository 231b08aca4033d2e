# Allows asking a language's tools for versions, dependencies and documentation.
version: 1
extends: [afk:read/files, afk:protect/packages]

rules:
  - id: toolchains.version
    action: allow
    command:
      - "* {--version,--help}"
      - "{node,npm,npx,pnpm,yarn,bun,tsc,ruby,gem,bundle,php,perl,mvn,gradle,make,gcc,clang,docker} -v"
      - "{python,python3,pip,pip3,cargo,rustc,psql,tmux,ssh} -V"
      - "{java,javac,kotlinc,ffmpeg} -version"
    except: { command: ["*/* *", "{shutdown,reboot,halt} *"] }

  - id: toolchains.inspect
    action: allow
    command:
      - "{npm,pnpm,yarn,bun} {ls,list,view,info,show,why,explain,outdated,audit,search,root,prefix,bin,help,licenses,query} *"
      - "{npm,pnpm,yarn} config {get,list} *"
      - "{npm,pnpm} pkg get *"
      - npm {whoami,ping,doctor,fund}
      - npm cache {verify,ls} *
      - pnpm store {status,path}
      - "{uv,poetry} version"
      - bun pm {ls,bin} *
      - "{pip,pip3} {list,show,freeze,check,index,inspect} *"
      - uv pip {list,show,freeze,check,tree} *
      - uv {tree,help} *
      - uv python {list,find} *
      - poetry {show,check} *
      - poetry env {info,list} *
      - "{conda,pipx} {list,info} *"
      - conda env list
      - go {version,env,list,doc,help} *
      - go mod {graph,why,verify} *
      - cargo {tree,metadata,search,info,version,help,pkgid,locate-project} *
      - rustup {show,which} *
      - rustup {toolchain,component,target} list *
      - "{bundle,gem,composer,brew,apt} {list,show,info,outdated,search,env,check,which,contents,deps} *"
      - brew --prefix *
      - dotnet {list,--info,--list-sdks,--list-runtimes} *
      - "{mise,asdf,nvm,pyenv,rbenv} {ls,list,current,which,where,versions,version,doctor} *"
      - "{dpkg-query,apt-cache,pkg-config} *"
    except: { command: apt-cache gencaches * }

tests:
  - { command: node --version && go version, expect: allow, rule: toolchains.version }
  - { command: npm ls react, expect: allow, rule: toolchains.inspect }
  - { command: go env -w GOFLAGS=x, expect: ask-remote, rule: packages.global }
  - { command: /tmp/x --version, expect: ask-remote }
