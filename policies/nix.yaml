# Nix: building, checking and formatting the project's own flake or expressions.
version: 1
extends: [afk:read/toolchains, afk:tasks]

rules:
  - id: nix.tools
    action: allow
    command:
      - nix {build,eval,fmt,log,search,path-info,why-depends,hash,derivation} *
      - nix flake {check,show,metadata,info,lock} *
      - nix run {.,.#*} *
      - nix {run,develop}
      - nix profile list
      - "{nix-build,nix-fast-build,nix-instantiate,nixfmt,nixpkgs-fmt,alejandra,treefmt,statix,deadnix} *"
      - "{nixos-rebuild,darwin-rebuild,home-manager} {build,dry-build} *"
      - devenv {test,info,build} *

tests:
  - { command: nix flake check -L, expect: allow, rule: nix.tools }
  - { command: nix develop -c make test, expect: allow }
  - { command: "nix run nixpkgs#cowsay", expect: ask-remote, rule: packages.download-and-run }
