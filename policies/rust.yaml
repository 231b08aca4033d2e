# Rust: building, testing and linting with Cargo.
version: 1
extends: [afk:read/toolchains, afk:tasks]

rules:
  - id: rust.tools
    action: allow
    command:
      - cargo {build,check,test,nextest,bench,clippy,fmt,fix,doc,run,clean,fetch,package,generate-lockfile,new,init} *
      - cargo {expand,audit,deny,outdated,machete,udeps,llvm-cov,tarpaulin,miri,hack,insta,xtask,make} *
      - cargo {sort,build-sbf,test-sbf,mutants,bloat,semver-checks,public-api} *
      - cargo tauri {dev,build,info} *
      - cross {build,check,test,clippy} *
      - "{rustc,rustfmt,rustdoc,wasm-opt,wasm-bindgen,cbindgen} *"
      - "{wasm-pack,trunk} {build,test,serve} *"

tests:
  - { command: cargo +nightly build --release -p core, expect: allow, rule: rust.tools }
  - { command: ./target/release/app --help, expect: allow }
  - { command: cargo install ripgrep, expect: ask-remote, rule: packages.global }
