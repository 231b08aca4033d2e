# Asks before a board is flashed, or a phone or a simulator loses apps or data.
version: 1

rules:
  - id: devices.flash
    action: ask-remote
    command:
      - run-task * {flash,burn,dfu,ota,uploadfs,fuses,efuse,openocd,jlink,stlink,pyocd,avrdude} *
      - "{esptool,esptool.py,espefuse,espefuse.py,espflash,avrdude,openocd,pyocd,st-flash,dfu-util,nrfjprog,JLinkExe} *"
      - "{STM32_Programmer_CLI,probe-rs,picotool,mpremote,ampy,bossac,fastboot,flashrom,openFPGALoader} *"
      - "{west,cargo,tinygo,qmk} {flash,embed,espflash,debug,attach} *"
      - arduino-cli {upload,burn-bootloader} *
      - arduino-cli compile --upload *
      - esphome {run,upload} *
      - "{pio,platformio} {test,remote} *"
    except:
      command:
        - run-task {test,lint,build} flash
        - "{pio,platformio} test * {*native*,--without-uploading} *"
    reason: This writes to a connected board. Building the firmware needs no approval.
    risk: It overwrites what is on a connected board.

  - id: devices.change
    action: ask-remote
    command:
      - adb {install*,uninstall,push,sideload,root,remount,reboot,disable-verity,tcpip,connect,pair,kill-server} *
      - adb shell {rm,mv,dd,su,reboot,setprop,svc,content} *
      - adb shell {pm,settings} {clear,uninstall,install,disable*,grant,revoke,put,delete} *
      - simctl {erase,delete,uninstall,keychain} *
      - devicectl device {install,uninstall,reboot} *
      - avdmanager {create,delete} *
      - emulator * -wipe-data *
      - "{flutter,ios-deploy,ideviceinstaller} {install,--bundle,-b,-i} *"
    reason: This changes the apps or the data on a device. Reading its logs needs no approval.
    risk: It changes the apps or the data on a phone or a simulator.

tests:
  - { command: make flash, expect: ask-remote, rule: devices.flash }
  - { command: adb shell pm clear com.example.app, expect: ask-remote, rule: devices.change }
