# Compilers, build tools and task runners.

make gmake ninja:
  options:
    text: [-I, -o, -W]
    optional: [-j --jobs, -l]
    task: [-f --file --makefile]
    folder: [-C --directory]
    shell: [--eval]
  operands: task
  otherwise: .
  builds: true
  commands: {}

just task mage invoke inv poe ant mill lein sbt rake:
  options:
    pair: [--set]
    text: [--show]
    # Each of these is a file to one runner and a plain flag to another.
    task: [-f --justfile, -t --taskfile]
    folder: [-d --working-directory --dir]
    alter: [--shell, -c --command, -e --execute]
  operands: task
  builds: true
  commands: {}

mix:
  operands: task
  builds: true
  commands: { test format ecto.gen.migration: {} }

mise:
  options: { text: [-E --env, -j --jobs], folder: [-C --cd] }
  aliases: { r: run, x: exec, i: install, u: use }
  operands: task
  commands:
    run: { operands: task, builds: true }
    exec: { wrapper: true, options: { shell: [-c --command], command: [--] }, operands: text }
    tasks: { commands: { run: { operands: task, builds: true } } }
    install use: {}

bazel bazelisk:
  commands:
    run: { operands: [task, subtask], builds: true }

go:
  style: words
  options:
    text: [-run, -bench, -skip, -tags, -count, -timeout, -ldflags, -gcflags, -p, -parallel, -mod, -f, -coverpkg, -benchtime]
    write: [-o, -coverprofile, -cpuprofile, -memprofile, -trace]
    folder: [-C]
    program: [-exec, -toolexec, -vettool]
  commands:
    build test vet fmt fix generate clean get: { builds: true }
    run: { operands: task, builds: true }
    mod work: { commands: { tidy vendor init: { builds: true } } }
    tool: { tools: true, operands: [task, subtask] }

gofmt gofumpt goimports shfmt:
  style: words
  options: { text: [-r, -local, -i] }
  operands: read
  forms: [{ when: [-w], edits: true }]

rustfmt clang-format swiftformat:
  operands: edit
  forms: [{ when: [--check, --dry-run], operands: read }]

cargo:
  global: { flag: ["+*"], folder: [-C] }
  options:
    text: [-p --package, -F --features, --target, --profile, --test, --example, --bin, -j --jobs, -Z, --color]
    project: [--manifest-path]
    write: [--target-dir]
    alter: [--config]
  aliases: { b: build, c: check, t: test, r: run, d: doc, rm: remove }
  commands:
    build check test bench clippy fmt fix doc clean remove: { builds: true }
    run xtask make: { operands: task, builds: true, options: { task: [--bin, --example, -p --package] } }
    new init: { operands: write, builds: true }
    sqlx: { operands: task }

rustup:
  commands:
    run: { wrapper: true, operands: [text, command] }

cc c++ gcc g++ clang clang++ rustc javac kotlinc:
  style: words
  options: { write: [-o, -d, --out-dir], alter: [-wrapper] }
  builds: true

cmake:
  options: { text: [-S, -D, -G, --preset, --config, --build], write: [-B], task: [-t --target] }
  builds: true

mvn mvnw mvnd:
  options:
    text: [-pl --projects, -f --file, -s --settings, -T --threads, -D --define, -rf]
    task: [-P --activate-profiles]
    # It only fills the local repository, so it is not a task to ask about.
    flag: [install]
  operands: task
  builds: true

gradle gradlew:
  options:
    text: [--tests, -x --exclude-task, -D, -P, --console, --configuration, --dependency]
    task: [--args]
    folder: [-p --project-dir]
    alter: [-I --init-script]
  operands: task
  builds: true
  commands: {}

java:
  wrapper: true
  style: words
  options: { text: [-cp -classpath --class-path, -p --module-path], script: [-jar] }
  operands: script

ruby:
  wrapper: true
  options: { text: [-I, -r], code: [-e], folder: [-C], optional: [-i, -W], command: [-S] }
  operands: script
  stdin: code
  forms: [{ when: [-e, -c], operands: read }]

php:
  wrapper: true
  options: { text: [-d, -c, -S, -t], code: [-r] }
  operands: script
  stdin: code
  forms: [{ when: [-r, -l], operands: read }]

lua Rscript julia elixir:
  wrapper: true
  options: { code: [-e --eval] }
  operands: script
  stdin: code

bundle bundler:
  commands:
    exec: { wrapper: true, operands: command }
    install lock: { builds: true, options: { text: [-j --jobs], write: [--path] } }

rails artisan:
  options: { task: [-e --environment --env] }
  operands: task
  builds: true
  commands:
    test t generate g routes make:migration: {}
    # These only report.
    db:migrate:status db:version migrate:status: {}

rspec rubocop standardrb:
  options: { write: [-o --out] }
  builds: true

composer:
  options: { folder: [-d --working-dir] }
  commands:
    run run-script: { operands: [task, subtask], builds: true }
    install: { builds: true }
    exec: { wrapper: true, operands: command }

dotnet:
  tools: true
  options: { text: [-c --configuration, -f --framework, -r --runtime, --filter, -v --verbosity, -l --logger], task: [--project], write: [-o --output] }
  commands:
    build test restore format clean pack new: { builds: true }
    run: { operands: task, builds: true }
    publish watch: { builds: true }
    ef: { options: { text: [-p --project, -s --startup-project] }, commands: {} }
    nuget: { commands: {} }
    tool: { commands: { run: { wrapper: true, operands: command } } }

apt apt-get dnf yum zypper apk brew snap gem systemctl:
  commands: {}
