nix:
  options:
    command: [-c --command]
    text: [--extra-experimental-features, --experimental-features, --system, -j --max-jobs, --apply]
    pair: [--arg, --argstr]
    project: [-f --file]
    write: [-o --out-link, --write-to, --profile]
    alter: [--expr, --option, --store, --builders, --substituters, --extra-substituters, --override-input]
    alter-flag: [--accept-flake-config]
  commands:
    develop: { wrapper: true, operands: project }
    build fmt: { operands: project, builds: true }
    run: { operands: [task, subtask], builds: true }
    flake: { commands: { check lock: { operands: project, builds: true } } }

nix-shell:
  wrapper: true
  options: { shell: [--run, --command], text: [-A --attr], alter: [-E --expr, -I], flag: [-p --packages] }
  operands: project

nix-build nix-instantiate:
  options: { text: [-A --attr], pair: [--arg, --argstr], write: [-o --out-link, --add-root], alter: [--option, --store, --builders] }
  operands: project
  builds: true

nixos-rebuild darwin-rebuild home-manager:
  options: { text: [--flake], alter: [--target-host, --build-host] }
  commands: {}

nixfmt nixpkgs-fmt alejandra treefmt:
  operands: edit
  builds: true
  forms: [{ when: [-c, --check], operands: read }]

statix deadnix:
  operands: project
  builds: true

devenv:
  commands:
    shell: { wrapper: true, operands: command }
