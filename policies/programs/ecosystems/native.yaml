# C, C++, Zig and embedded work. The compilers are in ../languages.yaml.

ccache sccache:
  wrapper: true
  operands: command

bear:
  wrapper: true
  options: { write: [--output] }
  operands: command

ar ranlib strip objcopy arm-none-eabi-objcopy avr-objcopy:
  options: { text: [-O --output-target, -I --input-target, -j --only-section, -R --remove-section], write: [-o, --output], alter: [--plugin], alter-flag: [-M] }
  operands: edit

arm-none-eabi-size arm-none-eabi-objdump arm-none-eabi-nm arm-none-eabi-readelf avr-size addr2line llvm-size llvm-objdump llvm-nm llvm-readelf:
  operands: read

gdb lldb:
  style: words
  options:
    text: [-ex -eval-command, -o -one-line]
    command: [-args]
    alter: [-p -pid -attach-pid, -n -attach-name, -x -command, -s -source, -S, -K, -ix, -iex, -O, -k -one-line-on-crash]
  operands: [program, text]

gcov gcovr lcov genhtml llvm-cov llvm-profdata:
  options:
    write: [-o --output --output-file --output-directory --output-dir, --html-details, --html-nested]
    alter: [--gcov-tool, --gcov-executable]
  builds: true

autoreconf autoconf automake doxygen premake5 qmake cpplint:
  options: { write: [-o --output] }
  operands: project
  builds: true

scons xmake:
  options: { folder: [-C --directory], project: [-f --file, -P --project], write: [-o --buildir] }
  operands: task
  builds: true

conan vcpkg:
  options: { text: [-s --settings, -o --options, -pr --profile, -b --build, --triplet], write: [-of --output-folder, --x-install-root, --deployer-folder] }
  commands:
    install build: { operands: project, builds: true }

zig:
  style: words
  options: { write: [-o, -femit-bin, -femit-asm, -femit-docs, -femit-h, --cache-dir, --global-cache-dir], alter: [--test-cmd] }
  commands:
    build: { options: { write: [-p --prefix], project: [--build-file], text: [--summary] }, operands: task, builds: true }
    run test build-exe build-lib build-obj cc c++: { operands: project, builds: true }
    fmt: { operands: edit, forms: [{ when: [--check], operands: read }] }

pio platformio:
  options: { text: [-e --environment, -f --filter], folder: [-d --project-dir], project: [-c --project-conf], task: [-t --target] }
  commands:
    run test check: { builds: true, options: { write: [--json-output-path, --junit-output-path] } }

idf.py:
  options: { text: [-p --port, -b --baud, -D], folder: [-C --project-dir], write: [-B --build-dir, --output-file] }
  operands: task
  builds: true

west:
  commands:
    build:
      options: { text: [-b --board, -p --pristine, -S --snippet], write: [-d --build-dir], task: [-t --target] }
      operands: project
      builds: true

arduino-cli:
  options: { text: [-b --fqbn, -p --port], flag: [-u --upload], write: [--output-dir, --build-path, --log-file], alter: [--config-file] }
  commands:
    compile: { operands: project, builds: true }

verilator ghdl vvp:
  style: words
  options: { write: [-o, -Mdir, -workdir, -wave, -vcd, -l] }
  builds: true
