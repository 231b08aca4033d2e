# Programs that list, create, copy, delete and pack files.

ls dir vdir eza exa lsd:
  options: { text: [-I --ignore, --level] }
  operands: list

tree:
  options: { text: [-L, -I, -P, -H, -T, --filelimit, --charset], write: [-o] }
  operands: list

du dust:
  options: { text: [-d --max-depth, -t --threshold, -B --block-size, --exclude], read: [--files0-from] }
  operands: list

find gfind bfs:
  style: find

fd fdfind:
  appends: true
  options:
    text: [-e --extension, -t --type, -d --max-depth, -E --exclude, -S --size, --changed-within, --changed-before]
    folder: [-C --base-directory]
    list: [--search-path]
    command: [-x --exec, -X --exec-batch]
  operands: [text, list]

mkdir mkfifo:
  options: { text: [-m --mode] }
  operands: write

touch:
  options: { text: [-d --date, -t, -r --reference] }
  operands: write

mktemp:
  options: { flag: [-d --directory], text: [--suffix], optional: [--tmpdir], write: [-p --tmpdir] }
  operands: write
  forms: [{ when: [-t, --tmpdir], operands: text }]

truncate:
  options: { text: [-s --size, -r --reference] }
  operands: delete

tee sponge:
  operands: write

rm grm:
  style: gnu
  options: { flag: [-r -R --recursive, -f --force, -d --dir, --no-preserve-root] }
  operands: delete
  forms: [{ when: [-r], recursive: true }]

rmdir unlink:
  operands: delete

shred srm:
  options: { text: [-n --iterations, -s --size] }
  operands: delete

trash trash-put rimraf del-cli:
  operands: delete
  recursive: true

cp gcp:
  style: gnu
  options:
    flag: [-r -R --recursive, -a --archive, -f --force]
    text: [-S --suffix]
    target-folder: [-t --target-directory]
  operands: read
  last: destination
  forms:
    - { when: [-r, -a], recursive: true }
    - { when: [-s, -l, --symbolic-link, --link], operands: link }
    - { when: [-t], last: read }

mv gmv:
  style: gnu
  options: { flag: [-f --force], text: [-S --suffix], target-folder: [-t --target-directory] }
  operands: move
  last: destination
  forms: [{ when: [-t], last: move }]

ln:
  style: gnu
  options: { flag: [-s --symbolic, -f --force], text: [-S --suffix], target-folder: [-t --target-directory] }
  operands: link
  last: destination
  builds: true
  forms: [{ when: [-t], last: link }]

install:
  style: gnu
  options:
    flag: [-d --directory, -s --strip]
    text: [-m --mode, -o --owner, -g --group, -S --suffix]
    target-folder: [-t --target-directory]
    program: [--strip-program]
  operands: read
  last: destination
  forms:
    - { when: [-t], last: read }
    - { when: [-d], operands: write, last: write }

chmod chown chgrp:
  style: gnu
  options: { flag: [-R --recursive], text: [--reference] }
  operands: [text, write]
  forms:
    - { when: [-R], recursive: true }
    # `chmod -x file` gives its mode as an option.
    - { when: [--reference, -x, -w, -r], operands: write }

dd:
  options: { read: [if=], write: [of=] }

scp:
  runs: elsewhere
  options: { text: [-i, -P, -c, -l, -J], alter: [-S, -o, -F] }
  operands: read
  last: destination
  forms: [{ when: [-r], recursive: true }]

rsync:
  runs: elsewhere
  options:
    flag: [-r --recursive, -a --archive, -n --dry-run]
    text: [--exclude, --include, -f --filter, --port, --chmod]
    read: [--files-from, --exclude-from]
    write: [--log-file, --backup-dir, --write-batch, --only-write-batch, -T --temp-dir, --partial-dir]
    alter: [-e --rsh, --rsync-path]
  operands: read
  last: destination
  forms:
    - { when: [-r, -a], recursive: true }
    - { when: [--remove-source-files, --remove-sent-files], operands: delete, recursive: true }
    - { when: [--delete, --del, --delete-after, --delete-before, --delete-during, --delete-delay, --delete-excluded, --delete-missing-args], last: delete }

tar gtar bsdtar:
  style: tar
  options:
    flag:
      - -c --create
      - -x --extract --get
      - -t --list
      - -r --append
      - -u --update
      - -O --to-stdout
      - -P --absolute-names
      - --remove-files
      - --delete
      - --checkpoint
      - -A --concatenate --catenate
    text: [--exclude, --strip-components, --transform, -b]
    read: [-T --files-from, -X --exclude-from, --add-file]
    archive: [-f --file]
    folder: [-C --directory]
    write: [-g --listed-incremental, --index-file, --volno-file]
    program: [-I --use-compress-program, --to-command, -F --info-script --new-volume-script]
    alter: [--checkpoint-action, --rsh-command, --rmt-command]
    alter-flag: [--recursive-unlink]
  forms:
    - { when: [-c, -r, -u, -A, --delete], operands: read, recursive: true, packs: true }
    - { when: [--remove-files], operands: delete }
    - { when: [-x], unpacks: true }
    - { when: [-O], unpacks: false, operands: read }

unzip:
  options: { text: [-P, -x], folder: [-d] }
  operands: [archive, text]
  unpacks: true
  forms:
    - { when: [-l, -t, -v, -Z, -z], unpacks: false }
    - { when: [-p, -c], unpacks: false, operands: [archive, read] }

zip:
  options: { flag: [-r --recurse-paths, -m --move], text: [-x --exclude, -i --include, -P], write: [-O --out --output-file, -lf --logfile-path, -b --temp-path], program: [-TT --unzip-command] }
  operands: [write, read]
  forms:
    - { when: [-r], recursive: true }
    - { when: [-m], operands: [write, delete] }

gzip gunzip bzip2 bunzip2 xz unxz zstd unzstd brotli:
  options: { flag: [-c --stdout, -l --list, -t --test, -r --recursive], text: [-S --suffix], write: [-o, --output-dir-flat, --output-dir-mirror] }
  operands: edit
  forms:
    - { when: [-c, -l, -t], operands: read }
    - { when: [-r], recursive: true }

split csplit:
  options: { text: [-l --lines, -b --bytes, -n --number, -a], write: [-f --prefix], shell: [--filter] }
  operands: [read, write]
  builds: true

patch:
  options: { text: [-p --strip, -F], read: [-i --input], write: [-o --output, -r --reject-file, -B --prefix], folder: [-d --directory] }
  operands: [edit, read]
  stdin: patch
  builds: true
