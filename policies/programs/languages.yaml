# Compilers, build tools and task runners.

make gmake ninja:
  options:
    text: [-I, -o, -W]
    optional: [-j --jobs, -l]
    task: [-f --file --makefile]
    folder: [-C --directory]
    shell: [-E --eval]
    alter: [SHELL=]
  operands: task
  otherwise: .
  builds: true
  commands: {}

just task mage invoke inv poe mill lein sbt sbtn:
  options:
    pair: [--set]
    text: [--show]
    # Each of these is a file to one runner and a plain flag to another.
    task: [-f --justfile, -t --taskfile]
    folder: [-d --working-directory --dir]
    project: [--search-root, --root]
    write: [--tempdir]
    alter: [--shell, --chooser, -c --command, -e --execute]
  global: { alter-flag: [-g --global --global-justfile] }
  operands: task
  builds: true
  commands: {}

rake:
  options:
    task: [-f --rakefile]
    project: [-r --require, -R --rakelibdir]
    folder: [-C --directory]
    alter: [-e --execute, -E --execute-continue, -p --execute-print]
    alter-flag: [-g --system]
  operands: task
  builds: true
  commands: {}

ant:
  style: words
  options: { task: [-f -file -buildfile], write: [-l -logfile], project: [-lib] }
  operands: task
  builds: true
  commands: {}

mix:
  operands: task
  builds: true
  commands: { test ecto.gen.migration: {}, format: { operands: project }, new phx.new: { operands: write } }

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
  options: { write: [--output_base, --output_user_root, --script_path, --profile, --disk_cache], alter: [--run_under, --bazelrc] }
  commands:
    run: { operands: [task, subtask], builds: true }

go:
  style: words
  options:
    text: [-run, -bench, -skip, -tags, -count, -timeout, -p, -parallel, -mod, -f, -coverpkg, -benchtime]
    write: [-o, -coverprofile, -cpuprofile, -memprofile, -blockprofile, -mutexprofile, -trace, -outputdir, -output, -pkgdir]
    project: [-modfile, -overlay]
    folder: [-C]
    program: [-exec, -toolexec, -vettool]
    nested: [-ldflags, -gcflags, -asmflags, -gccgoflags]
  nested:
    text: [-X]
    write: [-o, -tmpdir, -cpuprofile, -memprofile, -Map, -asmhdr, -linkobj]
    alter: [-extld, -extar, -wrapper, -fplugin]
  commands:
    build test vet fmt fix generate clean get: { operands: project, builds: true }
    run: { operands: task, builds: true }
    mod work: { commands: { tidy vendor init use edit sync: { builds: true } } }
    tool: { tools: true, operands: [task, subtask] }

gofmt gofumpt goimports shfmt:
  style: words
  options: { text: [-r, -local, -i], write: [-cpuprofile] }
  operands: read
  forms: [{ when: [-w, --write], edits: true }]

rustfmt clang-format swiftformat:
  operands: edit
  forms: [{ when: [--check, --dry-run], operands: read }]

cargo:
  global: { flag: ["+*"], folder: [-C] }
  options:
    text: [-p --package, -F --features, --target, --profile, --test, --example, --bin, -j --jobs, -Z, --color]
    project: [--manifest-path, --makefile]
    write: [--target-dir, --artifact-dir --out-dir, --lockfile-path, --output-path, --output-dir, --archive-file]
    alter: [--config]
  aliases: { b: build, c: check, t: test, r: run, d: doc, rm: remove }
  commands:
    build check test bench clippy fix doc remove fetch package generate-lockfile: { builds: true }
    nextest expand udeps llvm-cov tarpaulin miri hack insta: { builds: true }
    fmt machete: { operands: project, builds: true }
    clean: { options: { delete: [--target-dir] }, builds: true }
    run xtask make: { operands: task, builds: true, options: { task: [--bin, --example, -p --package] } }
    new init: { operands: write, builds: true }
    sqlx: { operands: task }
    sort mutants bloat semver-checks tauri: { builds: true }

rustup:
  commands:
    run: { wrapper: true, operands: [text, command] }

? >-
  cc c++ gcc g++ clang clang++ rustc kotlinc swiftc gfortran nvcc emcc em++ as ld nasm ocamlc ocamlopt erlc iverilog
  arm-none-eabi-gcc arm-none-eabi-g++ avr-gcc aarch64-linux-gnu-gcc riscv64-unknown-elf-gcc x86_64-w64-mingw32-gcc
: style: words
  options:
    write:
      - -o --output -o*
      - -d
      - --out-dir
      - -MF -MF*
      - -MJ
      - -Map
      - -dumpdir
      - -dumpbase
      - -aux-info
      - -serialize-diagnostics
      - -emit-module-path
      - -emit-objc-header-path
      - -module-cache-path
      - -index-store-path
    named-write: [--emit]
    nested: [-Wl*, -Wa*, -Wp*, -Xlinker, -Xassembler, -Xpreprocessor, -Xclang, -C --codegen -C*, -f*]
    alter: [-wrapper, -specs, -B*, --ld-path, -load-plugin-executable, -load-plugin-library, -pp, -ppx]
  nested:
    write: [-o --output, -Map -map, --out-implib, --dependency-file, -MD, -MMD, -MF, -a -al -alh -adhln, incremental=, profile-generate=, profile-dir=, time-trace=]
    alter: [-plugin, -load, plugin=, pass-plugin=, linker=]
  builds: true

javac:
  style: words
  options: { write: [-d, -s, -h] }
  builds: true

cmake:
  options:
    text: [-G, --preset, --config, --toolchain, --install-prefix]
    nested: [-D]
    project: [-S, -C, --build]
    write: [-B, --graphviz, --trace-redirect, --profiling-output]
    task: [-t --target]
  nested:
    write: [CMAKE_RUNTIME_OUTPUT_DIRECTORY=, CMAKE_LIBRARY_OUTPUT_DIRECTORY=, CMAKE_ARCHIVE_OUTPUT_DIRECTORY=, FETCHCONTENT_BASE_DIR=]
    project: [CMAKE_PROJECT_INCLUDE=]
  operands: project
  builds: true

mvn mvnw mvnd:
  options:
    text: [-pl --projects, -s --settings, -T --threads, -rf]
    nested: [-D --define]
    project: [-f --file]
    write: [-l --log-file]
    task: [-P --activate-profiles]
    # It only fills the local repository, so it is not a task to ask about.
    flag: [install, -fae, -ff, -fn, -llr]
  nested: { write: [outputFile=, outputDirectory=, mdep.outputFile=, output=, maven.repo.local=] }
  operands: task
  builds: true

gradle gradlew:
  options:
    text: [--tests, -x --exclude-task, -D, -P, --console, --configuration, --dependency]
    task: [--args]
    folder: [-p --project-dir]
    project: [-b --build-file, -c --settings-file, --include-build]
    write: [-g --gradle-user-home, --project-cache-dir]
    alter: [-I --init-script, --gradle-distribution-url]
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
  forms: [{ when: [-e, -c], operands: read }, { when: [-i], edits: true }]

php:
  wrapper: true
  options: { text: [-d, -c, -S], project: [-t], code: [-r] }
  operands: script
  stdin: code
  forms: [{ when: [-r, -l], operands: read }]

lua luajit Rscript elixir:
  wrapper: true
  options: { code: [-e --eval], command: [-S] }
  operands: script
  stdin: code
  forms: [{ when: [-e], operands: read }]

julia:
  wrapper: true
  options: { code: [-e --eval, -E --print], text: [-t --threads, -p --procs], project: [-L --load], alter: [--machine-file] }
  operands: script
  stdin: code
  forms: [{ when: [-e, -E], operands: read }]

bundle bundler:
  commands:
    exec: { wrapper: true, operands: command }
    install lock: { builds: true, options: { text: [-j --jobs], write: [--path, --lockfile], project: [--gemfile] } }

rails artisan:
  options: { task: [-e --environment --env] }
  operands: task
  builds: true
  commands:
    test t generate g routes make:migration make:seeder: {}
    # These empty caches that the next request fills again.
    config:clear route:clear view:clear event:clear optimize:clear: {}
    # These only report.
    db:migrate:status db:version migrate:status: {}

rspec:
  options: { text: [-e --example], write: [-o --out, --deprecation-out], project: [-r --require] }
  operands: project
  builds: true

rubocop standardrb:
  options: { text: [-c --config, -f --format, --only, --except], write: [-o --out, --cache-root], project: [-r --require] }
  operands: read
  builds: true
  forms: [{ when: [-a, -A, -x, --autocorrect, --autocorrect-all, --auto-correct, --auto-correct-all, --fix-layout, --fix], edits: true }]

composer:
  options: { folder: [-d --working-dir] }
  operands: [task, subtask]
  commands:
    run run-script: { operands: [task, subtask], builds: true }
    install: { builds: true }
    # Any other word is a script of the project, or one of these.
    validate dump-autoload show info outdated audit why require remove update global config search: {}
    exec: { wrapper: true, operands: command }

dotnet:
  tools: true
  options:
    text: [-c --configuration, -f --framework, -r --runtime, --filter, -v --verbosity, -l --logger]
    task: [--project]
    write: [-o --output, --artifacts-path, --results-directory, --packages, --diag, --report]
  commands:
    build test restore pack: { operands: project, builds: true, options: { alter: [--source, --configfile] } }
    format clean new msbuild sln: { operands: project, builds: true }
    run: { operands: task, builds: true }
    publish watch: { builds: true }
    ef: { options: { text: [-p --project, -s --startup-project] }, commands: {} }
    nuget: { commands: {} }
    tool: { commands: { run: { wrapper: true, operands: command } } }

gem:
  commands:
    build: { options: { write: [-o --output], folder: [-C] }, builds: true }

apt apt-get dnf yum zypper apk brew snap systemctl:
  commands: {}
