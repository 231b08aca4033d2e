# Android, Apple's platforms and Flutter.

adb:
  global: { text: [-s, -t, -P], alter: [-H, -L] }
  commands:
    logcat: { options: { flag: [-c --clear], text: [-v --format, -t, -T, -b --buffer, -e --regex, -G, -f --file] } }
    pull: { operands: text, last: write }
    push install: { operands: read }
    shell exec-out: {}

aapt aapt2 apkanalyzer bundletool:
  commands: {}

swift:
  options:
    text: [-c --configuration, --filter, --skip, --product, --target, -Xswiftc]
    write: [--scratch-path --build-path, --cache-path, --xunit-output, --output-path, -o --output]
    project: [--package-path]
    alter: [--allow-writing-to-directory, --allow-network-connections]
  commands:
    build test package: { builds: true }
    run: { operands: task, builds: true }
    format: { operands: read, forms: [{ when: [-i, --in-place], edits: true }] }

swift-format:
  operands: read
  forms: [{ when: [-i, --in-place], edits: true }]

xcodebuild:
  style: words
  options:
    text: [-scheme, -target, -destination, -configuration]
    write: [-derivedDataPath, -archivePath, -resultBundlePath, -clonedSourcePackagesDirPath, -output, SYMROOT=, OBJROOT=, DSTROOT=, CONFIGURATION_BUILD_DIR=]
    project: [-project, -workspace]
  builds: true

xcrun:
  wrapper: true
  style: words
  options: { text: [-sdk, -toolchain], flag: [-f -find] }
  operands: command
  forms: [{ when: [-f], operands: text }]

simctl:
  commands:
    io: { operands: [text, text, write], options: { text: [--type, --display, --mask, --codec] } }
    install: { operands: [text, project], builds: true }

xcresulttool xccov xcbeautify xcpretty periphery:
  options: { write: [-o --output, --output-path, --report-path] }

xcodegen tuist pod carthage:
  options: { project: [--spec, --project, --path, --project-directory] }
  builds: true
  commands: {}

plutil:
  style: words
  options: { text: [-convert, -type], pair: [-extract], write: [-o] }
  operands: edit
  forms: [{ when: [-p, -lint, -o], operands: read }]

dart flutter:
  global: { text: [-d --device-id] }
  options: { folder: [-C --directory] }
  aliases: { packages: pub }
  commands:
    format: { options: { text: [-o --output, -l --line-length] }, operands: edit }
    fix analyze: { operands: project, builds: true }
    build test clean compile doc drive gen-l10n screenshot:
      options: { write: [-o --output --out, --output-dir, --coverage-path, --split-debug-info], named-write: [--file-reporter] }
      builds: true
    run: { options: { text: [-d --device-id, -t --target, --flavor, --dart-define] }, operands: task, builds: true }
    create: { options: { text: [--org, --platforms, -t --template, --project-name] }, operands: write }
    pub: { commands: { get: { builds: true }, run: { operands: task, builds: true } } }

fvm:
  wrapper: true
  operands: command
  commands:
    exec: { wrapper: true, operands: command }
    install use global remove list releases doctor: {}

melos:
  operands: task
  builds: true
  commands: { exec: { operands: shell-words } }

cap react-native maestro detox tauri:
  options: { write: [--bundle-output, --assets-dest, --sourcemap-output, --output] }
  builds: true
  commands: {}
