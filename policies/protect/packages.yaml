# Asks before dependencies change, tools are installed or a package is published, in every ecosystem.
version: 1

rules:
  - id: packages.add
    action: ask-remote
    command:
      - "{npm,pnpm,yarn,bun} {install,add,uninstall,update,upgrade,upgrade-interactive,up,link,unlink,create} *"
      - "{npm,pnpm,yarn} audit {fix,--fix} *"
      - npm init "*" *
      - deno {add,install,remove} "*" *
      - "{pip,pip3} {install,uninstall,download} *"
      - uv pip {install,uninstall} *
      - "{uv,poetry,pdm,rye,pixi} {add,remove,update} *"
      - uv {lock,sync,run,export,tree} {--upgrade,--upgrade-package,--upgrade-group} *
      - uv run {--with,--with-editable=/*,--with-editable=*:*,--with-requirements=*://*} *
      - uv pip sync *://* *
      - pip-sync *://* *
      - pip-audit --fix *
      - poetry lock --regenerate *
      - pipenv {install,uninstall,update} *
      - go get *
      - git submodule add *
      - cargo {add,remove,update} *
      - cargo audit fix *
      - cargo hack {add,remove,update} *
      - bundle lock --update *
      - bundle {add,remove,update} *
      - dotnet {add,remove} * package *
      - dotnet package {add,remove} *
      - composer {require,remove,update} *
      - "{dart,flutter} pub {add,remove,upgrade} *"
      - "{expo,ng,astro,shadcn,nest,nx,lerna,rush,storybook,syncpack} {install,add,update,upgrade} *"
      - "{nuxt,nuxi} {module,upgrade,init} *"
      - "{storybook,nx} init *"
      - "{ng,nest,gatsby,rails} new *"
      - next upgrade *
      - "{terraform,tofu,terragrunt} {init,get} {-upgrade,--upgrade,-update} *"
      - "{pod,carthage,gleam,rebar3,west,shards,elm,forge} {update,upgrade,add,remove,unlock} *"
      - "{elm,forge,vcpkg} install \"*\" *"
      - swift package {update,add-dependency} *
      - zig fetch *
      - conan install {--requires,--tool-requires,--update} *
      - "{pio,platformio} {pkg,lib,platform} {install,uninstall,update} *"
      - nix flake update *
      - nix {flake,build} {--update-input,--recreate-lock-file} *
      - dbt deps {--upgrade,--add-package} *
      - "{Rscript,R,julia} * {*install.packages*,*::install*,*::pak*,*update.packages*,*Pkg.add*,*Pkg.update*,*Pkg.rm*} *"
      - eslint --init *
      - "{mvn,mvnw,mvnd} * {versions:use-*,versions:update-*,dependency:get,archetype:generate} *"
    except:
      # With no package named, these install what the project already lists.
      - command: ["{npm,pnpm,yarn,bun,pipenv} install", npm init -y, npm init --yes]
      - { command: "{npm,pnpm,yarn,bun,pipenv} install", flags: [-*] }
      - command: [rush install *, rush update, expo install --check]
      - command: ["{pip,pip3} install {.,.[*}", "uv pip install {.,.[*}"]
      - command: ["{pip,pip3} install", uv pip install]
        flags: [--requirement, --editable=., "--editable=.[*", --editable=./*]
    reason: This changes the project's dependencies or runs a package's install scripts. Installing from the lockfile needs no approval.
    risk: It changes the project's dependencies. A package can run code as it installs.

  - id: packages.edited-manifest
    action: ask-remote
    command: [add-package *]
    reason: This installs from a list of packages that the same command changes, so it may add a package.
    risk: It edits the list of packages and installs from it, so it may add one.

  - id: packages.global
    action: ask-remote
    command:
      - "{npm,pnpm,bun} {install,ci,rebuild,prune,dedupe,add,uninstall,update,link} {--global,--location} *"
      - "{npm,pnpm,yarn} {config,set} {set,delete,edit,registry} *"
      - "{npm,pnpm,yarn} {login,logout,adduser} *"
      - yarn {global,set} *
      - pnpm {self-update,setup,env} *
      - corepack {enable,disable,prepare,install,use} *
      - "{pip,pip3} install {--user,--break-system-packages,--index-url,--extra-index-url,--requirement=http*} *"
      - "{pip,pip3} install {--find-links=*://*,--constraint=*://*} *"
      - uv pip {install,sync,compile} {--index-url,--extra-index-url,--find-links=*://*,--requirement=*://*} *
      - "{pip-sync,pip-compile} {--user,--index-url,--extra-index-url,--find-links=*://*,--pip-args,--python-executable} *"
      - "{pipenv,bundle} {install,sync} --system *"
      - "{pdm,deno} {install,sync} {-g,--global} *"
      - "{turbo,nx,expo,astro} {login,logout,link,unlink,connect,register} *"
      - ng config {-g,--global} *
      - yarn policies *
      - "{pnpm,bun} {runtime,completions} *"
      - mix {local.*,escript.install} *
      - stack {build,test} --copy-bins *
      - cargo nextest self *
      - cargo hack {install,uninstall} *
      - gem check --doctor *
      - xcodebuild {-runFirstLaunch,-downloadPlatform,-downloadAllPlatforms,-downloadComponent,-importPlatform,-license} *
      - xcodebuild * install *
      - ktlint installGit* *
      - "{pip,pip3} config {set,unset} *"
      - uv pip {install,sync} {--system,--break-system-packages} *
      - uv {tool,python,self} {install,uninstall,upgrade,update} *
      - "{pipx,conda,mamba,micromamba,gem,cpan,cpanm,luarocks} {install,uninstall,remove,update,upgrade,inject,create} *"
      - "{go,cargo} {install,uninstall,binstall} *"
      - "{npm,yarn,pip,uv} cache {clean,purge} *"
      - conda env {create,remove,update} *
      - poetry self {add,remove,update} *
      - dotnet {new,nuget} {install,add} *
      - go env {-w,-u} *
      - go clean {-modcache,-i} *
      - rustup {install,update,default,self,uninstall} *
      - rustup {toolchain,component,target} {install,add,remove,uninstall} *
      - dotnet {tool,workload} {install,update,uninstall} *
      - composer global *
      - "{mise,asdf,nvm,fnm,volta,pyenv,rbenv,sdk} {use,install,uninstall,global,upgrade,plugin,plugins,trust} *"
      - "{apt,apt-get,dnf,yum,zypper,apk,snap,port,brew,choco,winget,scoop} {install,add,remove,del,purge,uninstall,reinstall,update,upgrade,autoremove} *"
      - brew {tap,link,unlink,cleanup,services,bundle} *
      - "{pacman,nix-env} *"
      - dpkg {-i,-r,-P} *
      - "{pre-commit,lefthook,husky,playwright} {install,install-deps,uninstall} *"
      - "{cmake,meson} {--install,install} *"
      - "{cabal,stack,dune,opam,nimble,ghcup,juliaup,tlmgr,pecl,cs,mint,fvm,quarto} {install,uninstall,remove,upgrade,update,pin,add} *"
      - opam {init,switch} *
      - R CMD {INSTALL,REMOVE} *
      - luarocks {make,build} *
      - "{dart,flutter} pub {global,cache} *"
      - flutter {upgrade,downgrade,channel,config} *
      - flutter doctor --android-licenses *
      - sdkmanager *
      - arduino-cli {core,lib} {install,uninstall,upgrade} *
      - ansible-galaxy * install *
      - conan {remove,remote} *
      - nix {profile,registry} {install,add,remove,upgrade,rollback,wipe-history} *
      - nix store {gc,delete} *
      - "{nix-collect-garbage,nix-channel} *"
      - "{clj,clojure} -Ttools *"
    except:
      command: [mise install, "{nvm,fnm} use *", brew services list, "sdkmanager {--list,--list_installed}", "opam switch {list,show}", opam switch]
    reason: This installs or changes a tool outside the project.
    risk: It installs or changes a tool for the whole machine.

  - id: packages.download-and-run
    action: ask-remote
    command:
      - "{npx,bunx} {--yes,--package} *"
      - create-* *
      - npm exec {--yes,--package} *
      - "{pnpm,yarn} dlx *"
      - "{pnpx,uvx} *"
      - pipx run *
      - uv tool run *
      - go run *@* *
      - "{mvn,mvnw,mvnd} * *.*:*:* *"
      - "{sbt,lein} new *"
      - golangci-lint custom *
      - nix {run,shell,develop} {*:*,nixpkgs*} *
      - nix build *:* *
      - "{nix-shell,nix-build} *://* *"
      - nix-shell --packages *
      - "{jbang,mint} run *"
      - composer create-project *
      - "{rails,rake} app:template *"
      - deno {test,bench} * {http:*,https:*,npm:*,jsr:*} *
    except:
      command:
        - ./* *
        - uvx {ruff,black,isort,mypy,pyright,ty,flake8} *
        - uv tool run {ruff,black,isort,mypy,pyright,ty,flake8} *
    reason: This downloads a package and runs it. Use a tool that the project already has.
    risk: It downloads a package and runs it at once.

  - id: packages.publish
    action: ask-remote
    command:
      - "{npm,pnpm,yarn,bun} {publish,unpublish,deprecate,dist-tag,owner,access,deploy} *"
      - "{npm,pnpm,yarn} version {major,minor,patch,pre*,*.*,--major,--minor,--patch} *"
      - yarn npm {publish,tag,login} *
      - "{lerna,changeset,jsr,deno,vsce,ovsx,uv,poetry,pdm,hatch,flit,rye,maturin,cargo} publish *"
      - "{lerna,changeset} version *"
      - "{semantic-release,release-it,np,standard-version,gh-pages,goreleaser,fastlane} *"
      - twine upload *
      - cargo {yank,owner,login,release} *
      - gem {push,yank,owner,signin} *
      - nuget {push,delete} *
      - dotnet nuget {push,delete} *
      - "{dart,flutter} pub publish *"
      - pod trunk *
      - "{cabal,stack,conan,luarocks} upload *"
      - "{gleam,rebar3,opam,dune-release,quarto,melos,nimble,elm,scala-cli} {publish,hex} *"
      - ansible-galaxy * {publish,import} *
      - "{pio,platformio} pkg {publish,unpublish} *"
      - "{altool,notarytool} *"
      - forge {create,script} *
      - cast {send,publish} *
      - cargo hack {publish,yank,owner} *
      - "{pnpm,yarn} {dist-tags,team} *"
      - yarn tag {add,remove,rm} *
      - rush version *
      - "{mvn,mvnw,mvnd} * scm:* *"
      - "{dotnet,msbuild} * {-,--,/}{p,property}:*{PublishProfile,DeployOnBuild}=* *"
      - xcodebuild {-exportArchive,-exportNotarizedApp,-allowProvisioningUpdates,-allowProvisioningDeviceRegistration} *
    except: { command: ["goreleaser {check,build} *"] }
    reason: This publishes a package, which cannot be taken back.
    risk: It publishes a package, which cannot be taken back.

tests:
  - { command: echo six >> requirements.txt && pip install -r requirements.txt, expect: ask-remote, rule: packages.edited-manifest }
  - { command: npm i -D left-pad, expect: ask-remote, rule: packages.add }
  - { command: yarn workspace api add zod, expect: ask-remote, rule: packages.add }
  - { command: python3 -m pip install -r requirements.txt requests, expect: ask-remote, rule: packages.add }
  - { command: npm install -g, expect: ask-remote, rule: packages.global }
  - { command: brew install jq, expect: ask-remote, rule: packages.global }
  - { command: npx -y cowsay hi, expect: ask-remote, rule: packages.download-and-run }
  - { command: pnpm --filter web publish, expect: ask-remote, rule: packages.publish }
