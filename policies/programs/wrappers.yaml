# Shells, and programs that start another command.

sh bash zsh dash ksh ash fish:
  wrapper: true
  options:
    flag: [-c, +x, +e]
    text: [-o, +o, -O]
    alter: [--rcfile --init-file]
  operands: script
  stdin: shell
  forms:
    - { when: [-c], operands: [shell, text] }
    - { when: [-s], operands: text }
    - { when: [-n], operands: read, stdin: text }

source .:
  wrapper: true
  operands: script
  stdin: shell

eval:
  operands: shell-words

env:
  wrapper: true
  assignments: true
  style: gnu
  options:
    flag: [-i - --ignore-environment, -0 --null]
    text: [-u --unset]
    folder: [-C --chdir]
    shell-words: [-S --split-string]
    alter: [-P, -a --argv0]
  operands: command

cross-env:
  wrapper: true
  assignments: true
  operands: command

dotenv env-cmd dotenvx:
  wrapper: true
  options: { text: [-e --env, -f --file --env-file, -c], setting: [-v], alter: [-p] }
  operands: command
  commands: { run: { wrapper: true, operands: command } }

command:
  wrapper: true
  operands: command
  forms: [{ when: [-v, -V], operands: text }]

builtin nohup setsid unbuffer chronic noglob nocorrect busybox:
  wrapper: true
  operands: command

exec:
  wrapper: true
  options: { alter: [-a] }
  operands: command

time gtime:
  wrapper: true
  style: gnu
  options: { text: [-f --format], write: [-o --output] }
  operands: command

timeout gtimeout:
  wrapper: true
  style: gnu
  options: { text: [-s --signal, -k --kill-after] }
  operands: [text, command]

stdbuf:
  wrapper: true
  options: { text: [-i --input, -o --output, -e --error] }
  operands: command

caffeinate:
  wrapper: true
  options: { text: [-t, -w] }
  operands: command

nice ionice arch:
  wrapper: true
  options: { text: [-n --adjustment, -c --class] }
  operands: command

taskset chrt:
  wrapper: true
  operands: [text, command]

flock:
  wrapper: true
  options: { text: [-w --timeout, -E], shell: [-c --command] }
  operands: [write, command]

xvfb-run:
  wrapper: true
  options: { text: [-s --server-args, -n --server-num] }
  operands: command

strace ltrace valgrind:
  wrapper: true
  options: { text: [-e, -s], write: [-o, --log-file], alter: [-p, -u, -E] }
  operands: command

watch:
  wrapper: true
  options: { text: [-n --interval] }
  operands: shell-words

concurrently:
  wrapper: true
  options: { text: [-n --names, -c --prefix-colors, -p --prefix, -s --success, -m --max-processes] }
  operands: shell

hyperfine:
  wrapper: true
  options:
    text: [-w --warmup, -r --runs, -m --min-runs, -M --max-runs, -n --command-name]
    shell: [-p --prepare, -s --setup, -c --cleanup, --conclude]
    write: [--export-json, --export-markdown, --export-csv, --output]
    alter: [-S --shell, -L --parameter-list, -P --parameter-scan]
  operands: shell

xargs gxargs:
  wrapper: true
  appends: true
  style: gnu
  options:
    flag: [-0 --null, -r --no-run-if-empty]
    optional: [-i --replace, -l, -e --eof]
    text: [-n --max-args, -P --max-procs, -L --max-lines, -s --max-chars, -d --delimiter, -E, -R, -S]
    placeholder: [-I, -J]
    read: [-a --arg-file]
  operands: command

parallel:
  appends: true
  options: { text: [-j --jobs, -n, -N], placeholder: [-I] }
  operands: command

# A filter that shortens the output of the command after it.
rtk:
  wrapper: true
  operands: command
  commands:
    proxy err summary test lint: { wrapper: true, operands: command }
    read smart json log: { operands: read, options: { text: [-l --level, -m --max-lines] } }
    gain discover init config deps: {}

direnv:
  commands:
    exec: { wrapper: true, operands: [text, command] }

asdf rbenv pyenv nodenv fnm volta devbox pixi:
  commands:
    exec run: { wrapper: true, operands: command, options: { text: [--using, --node, -e --environment] } }

nvm:
  commands:
    exec: { wrapper: true, operands: [text, command] }

sudo doas pkexec run0:
  runs: as-another-user
  assignments: true
  options:
    text: [-u --user, -g --group, -h --host, -p --prompt, -C --close-from, -r --role, -t --type, -T, -U, -R --chroot]
    folder: [-D --chdir]
  operands: command
  forms: [{ when: [-e, --edit], operands: edit }]

su runuser:
  runs: as-another-user
  options: { shell: [-c --command], text: [-u --user, -s --shell] }
  stdin: shell

chroot nsenter unshare:
  runs: elsewhere
  operands: [text, command]

wsl:
  runs: elsewhere
  options: { text: [-d --distribution, -u --user, --cd, --shell-type], command: [-e --exec] }
  operands: command

ssh mosh:
  runs: elsewhere
  options:
    text: [-b, -B, -c, -D, -E, -e, -F, -I, -i, -J, -L, -l, -m, -O, -p, -Q, -R, -S, -W, -w]
    setting: [-o]
  operands: [text, shell-words]
  stdin: shell

sshpass:
  options: { text: [-p, -d], read: [-f] }
  operands: command

tmux:
  global: { text: [-L, -S, -f] }
  aliases: { new: new-session, neww: new-window, splitw: split-window, send: send-keys, ls: list-sessions }
  commands:
    new-session new-window split-window:
      options: { text: [-s, -n, -t, -x, -y, -e], folder: [-c] }
      operands: shell-words
    capture-pane has-session list-panes list-windows list-sessions: { options: { text: [-t, -S, -E, -b] } }
    send-keys:
      options: { text: [-t] }
      operands: [shell, text]

script:
  options: { shell: [-c --command] }
  operands: [write, command]

op doppler infisical aws-vault chamber:
  commands:
    run: { operands: command, options: { text: [--env-file, -p --project, -c --config, --env] } }
    exec: { operands: [text, command] }
