# The linters, test runners and builders of the common languages, as far as they write or run something.

# System

ss:
  options: { write: [-D --diag] }

journalctl pkg-config:
  options: { write: [--cursor-file, --log-file] }

dig:
  options: { read: [-f] }

# Python

build:
  options: { write: [-o --outdir, --report] }
  operands: project
  builds: true

sphinx-build:
  options: { text: [-b --builder, -M, -D, -A, -j --jobs, -t], write: [-d --doctree-dir, -w --warning-file], project: [-c --conf-dir] }
  operands: [project, write, read]
  builds: true

compileall py_compile doctest:
  operands: project
  builds: true

bandit pip-audit pip-licenses:
  options: { write: [-o --output --output-file, --cache-dir] }

pip-compile pip-sync:
  options: { text: [-i --index-url, -f --find-links], write: [-o --output-file, --cache-dir] }
  builds: true

maturin:
  options: { write: [-o --out, --target-dir], project: [-m --manifest-path] }
  builds: true
  commands: {}

uvicorn gunicorn:
  options:
    write: [-p --pid, --access-logfile, --error-logfile --log-file, --uds]
    project: [-c --config, --app-dir, --chdir]
  builds: true

# These hand out every file below their folder.
http.server:
  options: { text: [-b --bind, -p --protocol], folder: [-d --directory] }
  operands: [text, read]
  otherwise: .
  recursive: true
  # It serves hidden files too, and to the whole network unless it is bound to this machine.
  shows: [.env]
  forms: [{ when: [-b=127.0.0.1, -b=localhost, "-b=::1"], shows: [] }]

serve http-server live-server:
  options: { text: [-l --listen, -p, -c --config] }
  operands: read
  recursive: true

# Node

sass:
  options: { text: [-I --load-path, -s --style] }
  operands: [read, write]

parcel rspack rsbuild unbuild:
  options: { write: [--dist-dir, --cache-dir, -o --output-path], project: [--config] }
  builds: true

madge depcruise jscpd license-checker:
  options: { write: [--image, -f --output-to, -o --output, --out] }

knip lint-staged graphql-codegen karma jasmine tap uvu:
  options: { project: [--config, --require], folder: [--cwd --directory] }
  builds: true

# Go

golangci-lint:
  options: { write: [--output.text.path, --output.json.path, --output.html.path, --output.checkstyle.path, --output.junit-xml.path, --output.sarif.path] }
  operands: project
  builds: true

gotestsum ginkgo:
  options:
    write: [--junitfile, --jsonfile, --output-dir, --junit-report, --json-report]
    shell: [--post-run-command]
    alter-flag: [--raw-command]
  builds: true

mockgen mockery stringer gosec swag:
  style: words
  options: { write: [-destination, -o -output, -out] }
  builds: true

air templ:
  style: words
  options: { shell: [-cmd, -build.cmd, -build.bin, -build.full_bin, -build.pre_cmd, -build.post_cmd], project: [-c, -path] }
  builds: true

golint ineffassign gocognit modernize fieldalignment nilaway unparam goconst:
  style: words
  options: { write: [-cpuprofile, -memprofile, -trace] }
  operands: project
  builds: true

gopls:
  style: words
  operands: read
  forms: [{ when: [-w, -write], edits: true }]

# Rust

rustdoc wasm-pack trunk:
  options: { write: [-o --output, -d --out-dir --dist] }
  builds: true

# Formatters that rewrite files unless they are told to check

scalafmt csharpier phpcbf php-cs-fixer pint:
  options: { text: [-c --config, --standard] }
  operands: edit
  forms: [{ when: [--check, --test, --dry-run], operands: read }]

sqlfluff taplo:
  options: { text: [-d --dialect, --config, -r --rules] }
  commands:
    fix format fmt: { operands: edit, forms: [{ when: [--check], operands: read }] }

mdformat:
  options: { text: [--wrap, --end-of-line, --exclude] }
  operands: edit
  forms: [{ when: [--check], operands: read }]

# Linters that rewrite files when they are told to

jsonlint js-yaml:
  operands: read
  forms: [{ when: [-i, --in-place], edits: true }]

ktlint google-java-format swiftlint erb_lint ansible-lint:
  options: { text: [-c --config], write: [--output, --sarif-file] }
  operands: read
  forms: [{ when: [-F, --format, -i, -r, --replace, --fix, -a, --autocorrect], edits: true }]

codespell typos:
  options: { text: [-S --skip, -L --ignore-words-list, --exclude] }
  operands: read
  forms: [{ when: [-w, --write-changes], edits: true }]

clang-tidy:
  style: words
  options: { text: [-p], write: [-export-fixes], alter: [-load] }
  operands: read
  forms: [{ when: [-fix, --fix, -fix-errors, --fix-errors], edits: true }]

# Linters and test runners that write a report

brakeman cucumber yard cppcheck:
  options: { write: [-o --output --out --output-dir, --output-file] }

detekt:
  options: { named-write: [-r --report] }

phpunit pest phpcs psalm:
  options: { write: [--log-junit, --coverage-html, --coverage-clover, --coverage-xml, --report-file], project: [--bootstrap] }
  builds: true

tflint tfsec checkov terraform-docs cfn-lint:
  options: { write: [--out, --output-file, --output-file-path], project: [--chdir], alter: [--external-checks-git] }
  builds: true

# Builds

ctest:
  options:
    text: [-D --dashboard, -T --test-action, -R, -E, -L, -C]
    write: [-O --output-log, --output-junit]
    project: [--test-dir]
    alter: [-S --script, -SP --script-new-process, --test-command, --build-makeprogram]
  builds: true

meson:
  options: { folder: [-C], alter: [--wrapper] }
  commands:
    setup: { options: { text: [--prefix, -D, --buildtype] }, operands: project, builds: true }
    compile test: { builds: true }

protoc:
  options:
    write:
      - -o --descriptor_set_out
      - --cpp_out --csharp_out --java_out --kotlin_out --objc_out --php_out --python_out --pyi_out --ruby_out --rust_out
      - --go_out --go-grpc_out --grpc_out --grpc_python_out --js_out --ts_out
    project: [--plugin]
  builds: true

buf:
  options: { write: [-o --output] }
  commands:
    format: { operands: read, forms: [{ when: [-w, --write], edits: true }] }
    generate: { builds: true }

mkdocs mdbook jekyll hugo:
  options: { delete: [-d --site-dir --dest-dir --destination], project: [-f --config-file, --source] }
  builds: true
  commands:
    build serve server: {}

pre-commit lefthook:
  commands:
    run: { options: { project: [-c --config] }, builds: true }

# More linters, test runners and generators

autopep8 yapf autoflake docformatter djlint golines:
  operands: read
  forms: [{ when: [-i, --in-place, --reformat, -w], edits: true }]

? >-
  pydocstyle radon pyrefly deptry interrogate lint-imports behave sphinx-apidoc pdoc semgrep trivy zizmor gocyclo bats
  shellspec ceedling ts-prune type-coverage html-validate htmlhint spectral redocly openapi-typescript orval tsc-alias
  cucumber-js ultracite eleventy wasm-opt wasm-bindgen cbindgen nix-fast-build
: options: { write: [-o --output --out --outfile --output-file --output-dir --out-dir --outDir, --sarif-output, --json-output] }
  operands: project
  builds: true

vue-cli-service craco react-router electron-vite hardhat cross:
  options: { write: [--dest, --outDir, --target-dir] }
  builds: true
  commands: {}

prek:
  commands:
    run: { options: { project: [-c --config] }, builds: true }
