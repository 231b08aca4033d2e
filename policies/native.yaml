# C, C++, Zig and firmware: building, testing, debugging and linting.
version: 1
extends: [afk:core, afk:read/toolchains, afk:tasks, afk:protect/devices]

rules:
  - id: native.tools
    action: allow
    command:
      - "{gcc,g++,clang,clang++}-{13,14,15,18,19,20} *"
      - "{gfortran,nvcc,emcc,em++,as,ld,nasm,ar,ranlib,strip,objcopy,addr2line,c++filt,cpplint,doxygen,ceedling} *"
      - "{autoreconf,autoconf,automake,premake5,qmake,scons,gcov,gcovr,lcov,genhtml,llvm-cov,llvm-profdata} *"
      - xmake
      - xmake {build,test,run,clean,f,config} *
      - "{ccache,sccache} {-s,--show-stats}"
      - conan {install,build,list,search,inspect,graph} *
      - vcpkg {list,search} *
      - vcpkg install
      - meson {configure,introspect} *
      - cmake -E {capabilities,echo,sha256sum,compare_files} *
      - zig {build-exe,build-lib,build-obj,cc,c++,ast-check,version,env,targets} *

  - id: native.debuggers
    action: allow
    command: "{gdb,lldb} *"
    # A debugger's other commands can run a shell, write files or load a board.
    flags: [-ex=run, -ex=r, -ex=bt*, -ex=backtrace*, -ex=continue, -ex=quit, -o=run, -o=bt*, -o=quit]

  - id: native.firmware
    action: allow
    command:
      - arm-none-eabi-{gcc,g++,objcopy,objdump,size,nm,readelf} *
      - llvm-{objdump,size,nm,readelf} *
      - "{avr-gcc,avr-objcopy,avr-size,aarch64-linux-gnu-gcc,riscv64-unknown-elf-gcc,x86_64-w64-mingw32-gcc} *"
      - "{pio,platformio} {run,test,check,boards} *"
      - "{pio,platformio} {device,pkg} {list,monitor} *"
      - "{pio,platformio} {system,project} {info,config} *"
      - idf.py {build,app,clean,fullclean,reconfigure,set-target,size*,monitor} *
      - west {build,boards,list,status,diff,topdir} *
      - arduino-cli {compile,version} *
      - arduino-cli {board,core,lib} {list,listall,search} *
      - esphome {config,compile,clean,logs} *
      - "{iverilog,vvp,verilator,ghdl,lsusb} *"
    except: { command: "esphome logs {-r,--reset} *" }

tests:
  - { command: arm-none-eabi-gcc -o build/a.elf a.c, expect: allow, rule: native.firmware }
  - { command: gdb -batch -ex run -ex bt ./build/app, expect: allow, rule: native.debuggers }
  - { command: gcovr -r . --html-details build/cov.html, expect: allow, rule: native.tools }
  - { command: idf.py build flash, expect: ask-remote, rule: devices.flash }
