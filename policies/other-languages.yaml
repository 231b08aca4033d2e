# C and C++, Swift, PHP, Elixir, Dart, Haskell and Zig: building, testing and linting.
version: 1
extends: [afk:read/toolchains, afk:tasks]

rules:
  - id: other-languages.tools
    action: allow
    command:
      - "{cc,c++,gcc,g++,clang,clang++,clang-format,clang-tidy,cppcheck,cmake,ctest} *"
      - meson {setup,compile,test} *
      - "{swift,zig,cabal,stack,dune} {build,test,run,fmt,format} *"
      - "{swiftlint,swiftformat,xcodebuild,hlint} *"
      - composer {install,validate,dump-autoload,run,run-script,test,lint,audit} *
      - "{phpunit,pest,phpstan,psalm,phpcs,phpcbf,php-cs-fixer,pint} *"
      - php -l *
      - mix *
      - pod install *
      - xcrun simctl list *
      - "{dart,flutter} {test,analyze,format,build,run,doctor,clean} *"
      - "{dart,flutter} pub {get,outdated,deps} *"
    except:
      command:
        - cmake {-E,-P} *
        - mix {run,eval,cmd,hex.*,archive.*,deps.update,deps.unlock,igniter.*} *
        - mix do * {run,eval,cmd,hex.*,archive.*,deps.update} *
        - "{cc,c++,gcc,g++,clang,clang++} {-o/*,-o../*} *"

tests:
  - { command: cmake --build build && ctest --test-dir build, expect: allow, rule: other-languages.tools }
  - { command: mix ecto.drop, expect: ask-remote, rule: tasks.destructive }
