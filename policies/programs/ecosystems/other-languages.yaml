# PHP, Erlang, Haskell, OCaml, Scala, Clojure, R, Lua and others. The interpreters are in ../languages.yaml.

rector ecs twig-cs-fixer:
  options: { project: [-c --config] }
  operands: project
  builds: true

behat codecept paratest infection phpspec phpmd deptrac parallel-lint:
  options: { write: [-o --out --output, --log-junit, --coverage-html, --coverage-clover, --reportfile], project: [-c --config --configuration] }
  builds: true

rebar3 gleam:
  operands: task
  builds: true

cabal stack dune:
  options:
    write: [--builddir, --build-dir, --work-dir, -o --output-directory]
    project: [--root, --stack-yaml, --project-dir, --project-file]
    shell: [--exec]
  commands:
    build test bench haddock clean fmt runtest promote: { builds: true }
    run: { operands: task, builds: true }
    exec: { tools: true, operands: [task, subtask], builds: true }

ghc:
  style: words
  options: { write: [-o, -odir, -hidir, -outputdir, -dumpdir], code: [-e], alter: [-pgmF, -pgmc, -pgml, -pgmP] }
  builds: true

runghc runhaskell ocaml escript scala:
  wrapper: true
  options: { code: [-e] }
  operands: script
  stdin: code

ormolu fourmolu stylish-haskell cabal-fmt ocamlformat:
  options: { text: [-m --mode], write: [--output] }
  operands: read
  forms: [{ when: [-i, --inplace, --mode=inplace], edits: true }]

opam:
  options: { text: [--switch] }
  commands:
    exec: { wrapper: true, operands: command }

scala-cli:
  options: { write: [-o --output, -d], code: [-e --execute-script], alter: [--dep --dependency] }
  commands:
    compile test fmt doc package: { operands: project, builds: true }
    run: { operands: task, builds: true }

# An alias such as `-X:deploy` is a task.
clj clojure:
  style: words
  options: { task: [-M*, -X*, -T*, -A*, -m --main], code: [-e --eval], alter: [-Sdeps] }
  operands: task
  builds: true

bb:
  options: { code: [-e --eval], task: [-m --main, -x --exec, -f --file], alter: [-Sdeps] }
  operands: [task, subtask]
  stdin: code
  builds: true

cljfmt cljstyle shadow-cljs scalafix:
  operands: project
  builds: true

R:
  options: { code: [-e], code-file: [-f --file], write: [-o --output, -l --library] }
  stdin: code
  commands:
    CMD: { builds: true }

stylua:
  options: { text: [-f --config-path, -g --glob] }
  operands: edit
  forms: [{ when: [-c, --check], operands: read }]

busted luacheck selene luac prove:
  options: { project: [--helper, --config], code: [-e], alter: [--exec] }
  operands: project
  builds: true

nim nimble crystal shards elm elm-test elm-format dub odin forge:
  options: { write: [-o --out --output], project: [--root] }
  builds: true
  commands: {}

godot:
  options: { folder: [--path], project: [-s --script], write: [--log-file, --write-movie] }
  builds: true

# Proofs and smart contracts

anchor sui aptos nargo scarb lake colcon:
  options:
    project: [--path, --package-dir, --program-dir, --manifest-path, --base-paths, --paths, -d --dir]
    write: [--install-dir, --output-dir, --target-dir, --build-base, --install-base, --log-base, --idl, --idl-ts]
  builds: true

lean coqc:
  options: { write: [-o, -i, -c] }
  operands: project
  builds: true
