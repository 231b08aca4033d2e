# Allows asking a language's tools for versions, dependencies and documentation.
version: 1
extends: [afk:read/files, afk:protect/packages]

rules:
  - id: toolchains.help
    action: allow
    command:
      - '"*" {--version,--help}'
      # These are known to print their help whatever the subcommand.
      - "{docker,kubectl,helm,terraform,cargo,uv,pip,npm,dotnet,gcloud,az,flutter,dbt,nix,brew,claude} * --help"
      - "{vercel,wrangler,supabase,firebase,fly,prisma,railway,netlify,heroku,doctl,eas} * --help"
    flags: [--afk-help]
    except:
      command: &does-more
        - "{shutdown,reboot,halt,poweroff} *"
        # What follows an image or a package is passed on to it.
        - '{docker,podman} * {run,exec,create} "*" * --help'
        - nix run "*" * --help
        - "{railway,netlify,heroku,doctl,eas} * {run,local,exec,shell,ssh,dev,env:exec} \"*\" * --help"
    overrides:
      - cloud.change
      - terraform.apply
      - kubernetes.change
      - docker.remove
      - docker.push
      - devices.flash
      - secrets.commands
      - databases.write
      - databases.migrate
      - network.upload
      - network.remote-shell
      - packages.add
      - packages.global
      - packages.publish

  - id: toolchains.subcommand-help
    action: allow
    command: "* --help"
    flags: [--afk-help]
    except: { command: *does-more }

  - id: toolchains.version
    action: allow
    command:
      - "{node,npm,npx,pnpm,yarn,bun,tsc,ruby,gem,bundle,php,perl,mvn,gradle,make,gcc,clang,docker} -v"
      - "{python,python3,pip,pip3,cargo,rustc,psql,tmux,ssh} -V"
      - "{java,javac,kotlinc,kotlin,scala,ffmpeg,ffprobe,magick,xcodebuild,ocaml,nim} -version"
      - "{lua,luajit,elixir,julia,dart,composer,g++,deno,nginx,pandoc} -v"
      - "{hugo,gleam,swiftlint,golangci-lint,pulumi,kustomize,kind,minikube,conda,bazel} version"

  - id: toolchains.inspect
    action: allow
    command:
      - "{npm,pnpm,yarn,bun} {ls,list,view,info,show,why,explain,outdated,audit,search,root,prefix,bin,help,licenses,query} *"
      - "{npm,pnpm,yarn} config {get,list,ls} *"
      - py {-0,-0p,--list,--list-paths}
      - pip debug *
      - "{npm,pnpm} pkg get *"
      - npm {whoami,ping,doctor,fund}
      - npm cache {verify,ls} *
      - pnpm store {status,path}
      - "{uv,poetry} version"
      - bun pm {ls,bin} *
      - "{pip,pip3} {list,show,freeze,check,index,inspect} *"
      - uv pip {list,show,freeze,check,tree,index} *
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
      - dotnet package {search,list} *
      - dotnet {workload,nuget} list *
      - dotnet nuget locals "*" {-l,--list}
      - dotnet dev-certs https {-c,--check}
      - mix hex.{info,search,outdated,audit} *
      - java -XshowSettings* -version
      - java_home *
      - "{npm,pnpm} version"
      - uv tool list *
      - "{uv,pip,pip3} cache {dir,info,list} *"
      - "{pipdeptree,site}"
      - go mod edit -json
      - cargo --list
      - brew {doctor,config,leaves}
      - brew services list
      - snap {list,info} *
      - rpm -qa
      - dpkg {-l,-L,-s,-S,--print-architecture} *
      - ollama show *
      - pm2 {ls,list,logs,status} *
      - claude plugin {list,validate} *
      - direnv {status,version}
      - "{bd,br} {ready,list,show,stats,blocked,search,count,stale,prime} *"
      - code --list-extensions
      - conda search *
      - act {-l,--list}
      - task-master {list,show,next,complexity-report} *
      - openspec {list,show,validate,status,instructions} *
      - dotnet {list,--info,--list-sdks,--list-runtimes} *
      - "{mise,asdf,nvm,pyenv,rbenv} {ls,list,current,which,where,versions,version,doctor} *"
      - "{dpkg-query,apt-cache,pkg-config} *"
    except: { command: apt-cache gencaches * }

tests:
  - { command: unheard-of sync --help, expect: allow, rule: toolchains.subcommand-help }
  - { command: node --version && go version, expect: allow, rule: toolchains.help }
  - { command: java -version, expect: allow, rule: toolchains.version }
  - { command: npm ls react, expect: allow, rule: toolchains.inspect }
  - { command: go env -w GOFLAGS=x, expect: ask-remote, rule: packages.global }
  - { command: /tmp/x --version, expect: ask-remote }
