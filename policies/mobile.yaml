# Android, Apple's platforms and Flutter: building, testing, simulators, and looking at a device.
version: 1
extends: [afk:read/toolchains, afk:tasks, afk:protect/devices]

rules:
  - id: mobile.android
    action: allow
    command:
      - adb {devices,version,logcat,get-state,get-serialno,wait-for-device,start-server} *
      - adb {shell,exec-out} {logcat,getprop,ps,pidof,ls,df,screencap,uptime,id} *
      - adb shell {date,dumpsys}
      - adb shell dumpsys {alarm,appwidget,battery,cpuinfo,display,input,jobscheduler,power,usagestats}
      - adb shell uiautomator dump
      - adb pull /sdcard/*.{png,xml,mp4} *
      - adb shell "logcat *"
      - adb shell pm {list,path} *
      - adb shell dumpsys {package,activity,window,meminfo,gfxinfo} *
      - adb shell settings {get,list} *
      - adb shell wm {size,density}
      - "{aapt,aapt2} dump *"
      - apkanalyzer *
      - emulator -list-avds
      - avdmanager list *
      - sdkmanager {--list,--list_installed}
    # The device's own shell reads these words again.
    except:
      command:
        - adb {shell,exec-out} * "*;*" *
        - adb {shell,exec-out} * "*&*" *
        - adb {shell,exec-out} * "*|*" *
        - adb {shell,exec-out} * "*>*" *
        - adb {shell,exec-out} * "*`*" *
        - adb {shell,exec-out} * "*$*" *
        - adb logcat --file *

  - id: mobile.apple
    action: allow
    command:
      - "{swiftc,swift-format,xcresulttool,xccov,xcbeautify,xcpretty,xcodegen,plutil} *"
      - swift package {resolve,describe,dump-package,show-dependencies,clean,init,generate-*} *
      - simctl {list,listapps,appinfo,boot,bootstatus,shutdown,install,launch,terminate,io,ui,openurl,get_app_container} *
      - simctl spawn "*" log {show,stream} *
      - xcrun {--find,-f,--show-sdk-*} *
      - xcrun {--sdk,-sdk} "*" {--find,-f,--show-sdk-*} *
      - xcode-select {-p,--print-path}
      - "{xctrace,devicectl} list *"
      - tuist {generate,build,test,install,clean} *
      - pod {outdated,search,env} *
      - pod lib lint *
      - carthage {bootstrap,build} *
      - periphery scan *
      - open -a Simulator
    except: { command: tuist install --update * }

  - id: mobile.cross-platform
    action: allow
    command:
      - "{dart,flutter} {fix,compile,doc,drive,gen-l10n,devices,emulators,logs,screenshot,create} *"
      - "{dart,flutter} pub run *"
      - fvm {list,releases,doctor}
      - melos {bootstrap,bs,run,test,analyze,format,clean,list} *
      - cap {sync,copy,ls,doctor} *
      - react-native {start,bundle,doctor,info,config} *
      - "{maestro,detox} {test,build} *"
      - tauri {dev,build,info} *

tests:
  - { command: adb -s emulator-5554 logcat -d, expect: allow, rule: mobile.android }
  - { command: xcrun simctl boot 'iPhone 16', expect: allow, rule: mobile.apple }
  - { command: fvm flutter gen-l10n, expect: allow, rule: mobile.cross-platform }
  - { command: adb uninstall com.example.app, expect: ask-remote, rule: devices.change }
