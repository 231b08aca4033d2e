# Less common utilities and clients.

difft delta csvlook csvstat csvcut csvgrep gron tsort zipgrep lipo dwarfdump:
  operands: read

ctags:
  options: { write: [-f, -o] }
  builds: true

7z 7zz:
  commands:
    l t: { operands: read }

hg svn jj:
  global: { folder: [-R --repository --cwd], alter: [--config, --config-file, --config-toml] }
  options: { alter: [--diff-cmd, --tool, --config, --config-option] }
  commands:
    cat diff blame annotate: { operands: read }

# An agent takes any other word as its prompt.
claude codex gemini copilot opencode aider llm: {}

sail:
  commands:
    artisan: { operands: task, commands: { test: {} } }

wait-on:
  options: { text: [-t --timeout, -i --interval, -d --delay], project: [-c --config] }
  operands: url

grpcurl lighthouse:
  style: words
  options: { text: [-output, -H, -d], write: [-output-path] }
  operands: [url, text]

agent-browser:
  options:
    text: [--session, -s --selector, -d --depth]
    alter: [--executable-path, --extension, --args, --proxy, --cdp, --profile, --state, --headers, -p --provider]
    alter-flag: [--auto-connect]
  commands:
    open: { operands: url }
    screenshot: { operands: write }

playwright-cli:
  options:
    text: [-s --session]
    write: [--filename]
    alter: [--config, --profile, --cdp]
    alter-flag: [--extension, --persistent]
  commands:
    open goto: { operands: url }

# Each file that they are given may be rewritten.
sort-package-json:
  operands: edit
  builds: true

pdfgrep:
  options: { read: [-f --file] }
  operands: [text, read]
  forms: [{ when: [-r, -R, --recursive], recursive: true }]

tabnanny ast:
  operands: read

soffice libreoffice:
  options: { text: [--convert-to], write: [--outdir] }
  operands: read
  builds: true

papermill:
  options: { text: [-k --kernel], folder: [--cwd], write: [--stdout-file, --stderr-file] }
  operands: [read, write, text]
  builds: true
