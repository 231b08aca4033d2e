python py pypy:
  wrapper: true
  options:
    text: [-W, -X]
    python: [-c]
    module: [-m]
  operands: script
  stdin: python
  forms: [{ when: [-c], operands: read }]

pip:
  style: gnu
  options: &pip
    flag: [-U --upgrade, --pre, --user, --break-system-packages]
    text: [-e --editable, -i --index-url, --extra-index-url, -f --find-links, --no-binary, --only-binary, --group, --extra]
    project: [-p --python]
    read: [-r --requirement --requirements, -c --constraint]
    write: [-t --target, --prefix, --root, -o --output-file, --src, --report, --log --log-file, --cache-dir]
  commands: { install: { builds: true } }

uv:
  options:
    flag: [-U --upgrade]
    text: [-p --python, -w --with, --extra, --group, --package, --env-file, -P --upgrade-package, --only-group, --no-group, --with-editable]
    read: [--with-requirements]
    write: [--cache-dir]
    project: [--project]
    alter: [--index, --default-index, -i --index-url, --extra-index-url, -f --find-links, --config-file]
    folder: [--directory]
  commands:
    run:
      wrapper: true
      tools: true
      options: { module: [-m --module] }
      builds: true
      operands: command
    sync lock: { builds: true, options: { project: [--script] } }
    build: { options: { write: [-o --out-dir] }, operands: project, builds: true }
    export: { options: { write: [-o --output-file] }, builds: true }
    format: { operands: edit, builds: true }
    init: { options: { text: [--name, --description, --vcs, --build-backend], flag: [--package] }, operands: write, builds: true }
    venv:
      operands: write
      builds: true
      forms: [{ when: [-c, --clear], operands: delete, recursive: true }]
    pip: { options: *pip, commands: { install sync: { builds: true } } }
    tool:
      commands:
        run: { wrapper: true, operands: package, options: { alter: [--from] } }

uvx:
  wrapper: true
  options: { text: [-p --python], alter: [--from, --with] }
  operands: package

pipx:
  commands:
    run: { wrapper: true, operands: package, options: { alter: [--spec] } }

conda mamba micromamba:
  options: { text: [-n --name, -p --prefix] }
  commands:
    run: { wrapper: true, operands: command }

poetry pipenv rye:
  options: { text: [--with, --without, --only, -E --extras], folder: [-C --directory], project: [-P --project --pyproject] }
  commands:
    run: { wrapper: true, tools: true, operands: command }
    install sync lock: { builds: true, options: { alter: [--pypi-mirror, -i --index] } }
    build: { builds: true, options: { write: [-o --output --out] } }

# What these run is a script of the project, or else a program.
hatch pdm:
  options: { project: [--project] }
  commands:
    build: { options: { write: [-d --dest], text: [-t --target] }, operands: write, builds: true }
    install sync lock test fmt: { builds: true }
    run: { tools: true, operands: [task, subtask], builds: true, commands: { test build: {} } }

coverage:
  options: { write: [-o, -d --directory, --data-file] }
  commands:
    run: { wrapper: true, options: { module: [-m], text: [--source, --rcfile, --omit, --include] }, operands: script }

pytest py.test:
  options:
    text: [-k, -m, -p, -n, -W, --ignore, --ignore-glob, --deselect]
    project: [-c --config-file, --rootdir]
    write: [--junitxml --junit-xml, --log-file, --html, --report-log, --json-report-file, --alluredir, --debug]
    named-write: [--cov-report]
    delete: [--basetemp]
    alter: [--pastebin, --tx]
    nested: [-o --override-ini]
  nested:
    write: [cache_dir=, log_file=, --junitxml --junit-xml, --log-file, --html, --report-log]
    delete: [--basetemp]
    alter: [--pastebin, --tx]
  operands: project
  builds: true

unittest:
  options: { text: [-k, -p], project: [-s --start-directory, -t --top-level-directory] }
  operands: project
  builds: true

mypy pyright pylint flake8:
  options:
    text: [-m, -p, -c]
    write:
      - --junit-xml
      - --output-file
      - --output
      - --cache-dir
      - --html-report --xslt-html-report
      - --txt-report --xslt-txt-report
      - --xml-report --cobertura-xml-report
      - --any-exprs-report --linecount-report --linecoverage-report --lineprecision-report
    alter: [--init-hook]
    alter-flag: [--install-types]
  builds: true

ruff black isort:
  options: { text: [--config, --select, --ignore, -l --line-length, --exclude], write: [-o --output-file, --cache-dir] }
  operands: edit
  builds: true
  forms: &checking [{ when: [--check, --diff, --check-only], operands: read }]
  commands:
    format: { operands: edit, forms: *checking }
    check: { operands: read, forms: [{ when: [--fix, --fix-only, --add-noqa], edits: true }] }

tox nox:
  options:
    task: [-e, -s --session --sessions]
    project: [-c --conf, --root, --noxfile]
    write: [--workdir, --envdir, --result-json, --report]
    alter: [--override, --force-dep]
  builds: true
  commands:
    exec e: { operands: command }
    devenv d: { operands: write }

pyinstaller PyInstaller:
  style: gnu
  options:
    text: [-n --name, --hidden-import, --exclude-module, --collect-all, --collect-data, --collect-submodules, --log-level]
    read: [-i --icon, --version-file]
    write: [--specpath]
    delete: [--distpath, --workpath]
    project: [--additional-hooks-dir, --runtime-hook]
    alter: [--upx-dir]
  operands: project
  builds: true

venv virtualenv:
  options: { text: [-p --python, --prompt], write: [--app-data] }
  operands: write
  forms: [{ when: [--clear], operands: delete, recursive: true }]

json.tool:
  options: { text: [--indent] }
  operands: [read, write]

cProfile pdb trace:
  wrapper: true
  options: { text: [-s], write: [-o], module: [-m], code: [-c] }
  operands: script

timeit:
  options: { text: [-n, -r], python: [-s] }
  operands: python

manage.py django-admin django:
  options: { text: [--settings], code: [-c --command], project: [--pythonpath], write: [-o --output] }
  operands: [task, subtask]
  builds: true
  commands:
    makemigrations showmigrations sqlmigrate squashmigrations optimizemigration sqlsequencereset: {}
    collectstatic: { options: { flag: [-c --clear] }, style: gnu }
    startapp: { operands: [text, write] }
    spectacular graphql_schema: { options: { write: [--file, --out] } }

alembic flask twine:
  options: { text: [-c --config, -n --name, -x, -A --app, -m --message], write: [--version-path] }
  commands: {}
