# Ruby: Bundler, Rake, Rails, tests and linters.
version: 1
extends: [afk:read/toolchains, afk:tasks]

rules:
  - id: ruby.tools
    action: allow
    command:
      - "{rspec,rubocop,standardrb,brakeman,cucumber,erb_lint,srb,steep,yard,bundler-audit,rake,rails} *"
      - bundle {install,lock,audit} *
      - bundle
      - gem build *
      - ruby -c *

  - id: ruby.inline-code
    action: allow
    command: ruby *
    flags: [--afk-local]
    # With `-i`, it rewrites the files that it reads.
    except: { command: [ruby -i *, "ruby -r=*/* *"] }

tests:
  - { command: "ruby -ryaml -e 'p YAML.load_file(\"a.yml\")'", expect: allow, rule: ruby.inline-code }
  - { command: "bundle exec rspec spec/models/user_spec.rb:12", expect: allow, rule: ruby.tools }
  - { command: "bin/rails db:drop", expect: ask-remote, rule: tasks.destructive }
