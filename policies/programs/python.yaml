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
  options: &pip
    flag: [-U --upgrade]
    text: [-e --editable, -i --index-url, --extra-index-url, --python, --no-binary, --only-binary, --group, --extra]
    read: [-r --requirement, -c --constraint]
    write: [-t --target, --prefix, --root, -o --output-file]
  commands: { install: { builds: true } }

uv:
  options:
    flag: [-U --upgrade]
    text: [-p --python, --with, --extra, --group, --package, --project, --env-file, -P --upgrade-package, --only-group, --no-group, --with-editable]
    read: [--with-requirements]
    alter: [--index, --default-index]
    folder: [--directory]
  commands:
    run:
      wrapper: true
      tools: true
      options: { module: [-m --module] }
      operands: command
    sync lock build: { builds: true }
    export: { options: { write: [-o --output-file] } }
    venv: { operands: write }
    pip: { options: *pip, commands: {} }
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
  options: { text: [--with, --without, --only, -E --extras], folder: [-C --directory] }
  commands:
    run: { wrapper: true, tools: true, operands: command }
    install sync lock build: { builds: true }

# What these run is a script of the project, or else a program.
hatch pdm:
  commands:
    run: { tools: true, operands: [task, subtask], builds: true, commands: { test build: {} } }

coverage:
  options: { write: [-o, -d --directory] }
  commands:
    run: { wrapper: true, options: { module: [-m], text: [--source, --rcfile, --omit, --include] }, operands: script }

pytest py.test unittest mypy pyright pylint flake8:
  options: { text: [-k, -m, -p, -c, -n, -W], write: [--junitxml --junit-xml], delete: [--basetemp] }
  builds: true

ruff black isort:
  options: { text: [--config, --select, --ignore, -l --line-length, --exclude], write: [-o --output-file] }
  operands: edit
  builds: true
  forms: &checking [{ when: [--check, --diff, --check-only], operands: read }]
  commands:
    format: { operands: edit, forms: *checking }
    check: { operands: read, forms: [{ when: [--fix, --fix-only, --add-noqa], edits: true }] }

tox nox:
  options: { task: [-e, -s --session] }
  builds: true

venv virtualenv:
  options: { text: [-p --python, --prompt] }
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
  options: { text: [--settings], code: [-c --command] }
  operands: [task, subtask]
  builds: true
  commands: { makemigrations showmigrations sqlmigrate: {} }

alembic flask twine:
  options: { text: [-c --config, -n --name, -x, -A --app, -m --message] }
  commands: {}
