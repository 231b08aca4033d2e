# Building, testing and linting in C, C++, Swift, Dart, Zig, PHP, Elixir, Erlang, Haskell, OCaml, R, Julia, Lua and more.
# `afk:native` and `afk:mobile` add the tools around the first five.
version: 1
extends: [afk:read/toolchains, afk:tasks]

rules:
  - id: other-languages.tools
    action: allow
    command:
      - "{cc,c++,gcc,g++,clang,clang++,clang-format,clang-tidy,cppcheck,cmake,ctest} *"
      - meson {setup,compile,test} *
      - "{swift,zig,cabal,stack,dune} {build,test,run,fmt,format} *"
      - "{swiftlint,swiftformat,xcodebuild,hlint} *"
      - composer {install,validate,dump-autoload,run,run-script,test,lint,audit} *
      - "{phpunit,pest,phpstan,psalm,phpcs,phpcbf,php-cs-fixer,pint} *"
      - php -l *
      - mix *
      - pod install *
      - simctl list *
      - "{dart,flutter} {test,analyze,format,build,run,doctor,clean} *"
      - "{dart,flutter} pub {get,outdated,deps} *"
    except:
      command:
        - cmake {-E,-P} *
        - mix {run,eval,cmd,hex.*,archive.*,deps.update,deps.unlock,igniter.*} *
        - mix do * {run,eval,cmd,hex.*,archive.*,deps.update} *

  - id: other-languages.php
    action: allow
    command:
      - composer {*:*,test*,lint*,check*,analy*,format,fix*,cs*,phpstan,psalm,phpunit,phpcs,pint,stan,types,dev,build,why*,dumpautoload,diagnose,licenses} *
      - "{rector,ecs,twig-cs-fixer,behat,codecept,paratest,infection,phpspec,phpmd,deptrac,parallel-lint} *"
      - php {-m,--ini}
      - php -S {localhost:*,127.0.0.1:*} *

  - id: other-languages.functional
    action: allow
    command:
      - rebar3 {compile,eunit,ct,dialyzer,xref,cover,fmt,lint,edoc,ex_doc,clean,get-deps,tree,proper,escriptize} *
      - gleam {build,test,check,format,run,clean} *
      - gleam deps {download,list} *
      - "{cabal,stack} {bench,haddock,clean,check,path,list,info,ls,outdated,sdist,exec} *"
      - dune {runtest,exec,clean,promote,describe} *
      - opam {list,show,info,lint,env,var,search} *
      - "{erlc,ghc,hpack,ormolu,fourmolu,stylish-haskell,cabal-fmt,ocamlc,ocamlopt,ocamlformat,elm-test,elm-format} *"
      - elm make *
    except: { command: [ghc -e *, ghc --interactive *, "{cabal,stack,dune} exec * {sh,bash,*/bin/*} *"] }

  - id: other-languages.more
    action: allow
    command:
      - R CMD {check,build,Rd2pdf,config} *
      - "{busted,luacheck,selene,stylua,prove,bats,shellspec,zizmor} *"
      - semgrep {scan,--config,--config=*} *
      - trivy {fs,config} *
      - luac -p *
      - perl -c *
      - luarocks {list,show,search,lint,test,path} *
      - "{nim,nimble,crystal,shards,dub,odin} {c,check,build,test,spec} *"
      - forge {build,test,fmt,coverage,snapshot,clean,inspect} *
      - "{godot,godot4} --headless *"
    except: { command: ["{busted,prove} -e *", "{godot,godot4} --export-* *", forge --ffi *, "trivy * {/*,..*} *"] }

  - id: other-languages.inline-code
    action: allow
    command: "{Rscript,R,julia,php,lua,luajit,elixir} *"
    flags: [--afk-local]

  # `anchor test` is left out: it deploys to whichever cluster the project names.
  - id: other-languages.proofs-and-contracts
    action: allow
    command:
      - "{anchor,nargo,scarb,lake,colcon} {build,check,compile,fmt,clean} *"
      - "{nargo,scarb,lake,colcon} test *"
      - "{sui,aptos} move {build,compile,test} *"
      - "{lean,coqc} *"
      - solana {address,balance}
      - solana config get

tests:
  - { command: "anchor build", expect: allow, rule: other-languages.proofs-and-contracts }
  - { command: cmake --build build && ctest --test-dir build, expect: allow, rule: other-languages.tools }
  - { command: composer phpstan, expect: allow, rule: other-languages.php }
  - { command: opam exec -- dune runtest, expect: allow, rule: other-languages.functional }
  - { command: R CMD check --as-cran ., expect: allow, rule: other-languages.more }
  - { command: "Rscript -e 'devtools::test()'", expect: allow, rule: other-languages.inline-code }
  - { command: mix ecto.drop, expect: ask-remote, rule: tasks.destructive }
