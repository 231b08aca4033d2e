# Data pipelines, notebooks and configuration management.

dbt:
  options:
    text: [-s --select, -m --models, --exclude, -t --target, --vars, --profiles-dir, --profile]
    folder: [--project-dir]
    write: [--target-path, --log-path]
  commands:
    deps clean compile parse docs: { builds: true }

jupyter:
  options: { text: [--to], write: [--output, --output-dir] }
  commands:
    nbconvert execute: { operands: read, builds: true, forms: [{ when: [--inplace, --clear-output], edits: true }] }
    labextension: { commands: { build: { operands: project, builds: true } } }

jupytext nbstripout:
  options: { text: [--to, --from, --set-formats], write: [-o --output], shell: [--pipe, --check] }
  operands: edit

dvc:
  commands: {}

ansible ansible-playbook ansible-inventory:
  options: { text: [-i --inventory, -l --limit, -t --tags, -e --extra-vars, -m --module-name, -a --args], write: [--output] }

ansible-galaxy:
  options: { read: [-r --role-file --requirements-file], write: [-p --roles-path --collections-path, --output-path, --init-path] }
  commands: {}
