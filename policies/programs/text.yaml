# Programs that read, filter and edit text.

? >-
  cat tac nl rev more zcat gzcat bzcat xzcat zless zipinfo wc cksum md5 md5sum shasum sha1sum sha256sum
  sha224sum sha384sum sha512sum b2sum b3sum strings expand unexpand fold fmt comm cmp colordiff objdump readelf otool size ldd tokei
  pdfinfo
: options: { text: [--width, --algorithm], read: [--files0-from], write: [--log-file, --out, --report-file] }
  operands: read

less:
  options: { text: [-p, -x], write: [-o --log-file, -O --LOG-FILE], alter: [-k --lesskey-file, --lesskey-src, --lesskey-content] }
  operands: read

nm:
  options: { alter: [--plugin] }
  operands: read

cloc scc:
  options:
    write: [-o --output --out --report-file, --sql, --counted, --ignored, --found, --categorized]
    named-write: [--format-multi]
    program: [--extract-with]
  operands: read

identify ffprobe:
  style: words
  options: { text: [-format], write: [-o, -write] }
  operands: read

bat batcat:
  options: { text: [-l --language, -r --line-range, --style, --theme, -H], program: [--pager] }
  operands: read

head tail ghead gtail:
  options: { text: [-n --lines, -c --bytes, --pid] }
  operands: read

cut:
  options: { text: [-d --delimiter, -f --fields, -c --characters, -b --bytes] }
  operands: read

paste:
  options: { text: [-d --delimiters] }
  operands: read

join:
  options: { text: [-t, "-1", "-2", -j, -a, -v, -o, -e] }
  operands: read

column:
  options: { text: [-s --separator, -c, -o, -N] }
  operands: read

od hexdump:
  options: { text: [-A, -t, -N, -j, -n, -s, -e] }
  operands: read

xxd:
  style: words
  options: { text: [-l -len, -s -seek, -c -cols, -g, -o, -n] }
  operands: [read, write]

base64 base32:
  options: { text: [-w --wrap, -b], write: [-o --output] }
  operands: read

iconv:
  options: { text: [-f --from-code, -t --to-code], write: [-o --output] }
  operands: read

sort gsort:
  style: gnu
  options:
    flag: [-c --check]
    text: [-k --key, -t --field-separator, -S --buffer-size, --parallel]
    read: [--files0-from]
    write: [-o --output, -T --temporary-directory]
    program: [--compress-program]
  operands: read

shuf:
  style: gnu
  options: { text: [-n --head-count, -i --input-range], write: [-o --output] }
  operands: read

uniq:
  options: { text: [-f --skip-fields, -s --skip-chars, -w --check-chars] }
  operands: [read, write]

pdftotext:
  style: words
  options: { text: [-f, -l] }
  operands: [read, write]

diff sdiff diff3:
  options:
    flag: [-r --recursive]
    text: [-U, -C, -W --width, -x --exclude, -I, --label]
    read: [--from-file, --to-file]
    write: [-o --output]
    program: [--diff-program]
  operands: read
  forms: [{ when: [-r], recursive: true }]

file:
  options: { text: [-m, -F], read: [-f --files-from] }
  operands: list

date gdate:
  options: { text: [-d --date, -r --reference, -v, -s --set], read: [-f --file], optional: [-I --iso-8601] }

grep egrep fgrep ggrep zgrep:
  options:
    flag: [-r -R --recursive --dereference-recursive, -l --files-with-matches, -o --only-matching, -c --count]
    text:
      - -e --regexp
      - -A --after-context
      - -B --before-context
      - -C --context
      - -m --max-count
      - -d --directories
      - -D --devices
      - --exclude
      - --exclude-dir
      - --label
    read: [-f --file, --exclude-from]
    filter: [--include]
  operands: [text, read]
  forms:
    - { when: [-e, -f], operands: read }
    - { when: [-r, -d=recurse], recursive: true, otherwise: . }

rg ag ack:
  options:
    flag: [-l --files-with-matches, -o --only-matching, -c --count]
    text:
      - -e --regexp
      - -A --after-context
      - -B --before-context
      - -C --context
      - -m --max-count
      - -t --type
      - -T --type-not
      - -r --replace
      - -d --max-depth
      - -M --max-columns
      - -j --threads
      - -E --encoding
      - --type-add
      - --color
      - --sort
      - --pre-glob
      - --max-filesize
    read: [-f --file, --ignore-file]
    filter: [-g --glob, --iglob]
    program: [--pre, --hostname-bin, --pager]
  operands: [text, read]
  otherwise: .
  recursive: true
  forms:
    - { when: [-e, -f], operands: read }
    - { when: [--files], operands: list }

sed gsed:
  style: gnu
  options:
    flag: [-n --quiet --silent, -E -r --regexp-extended]
    optional: [-i --in-place, -I]
    text: [-l --line-length]
    sed: [-e --expression]
    code-file: [-f --file]
  operands: [sed, read]
  forms:
    - { when: [-e, -f], operands: read }
    - { when: [-i, -I], edits: true }

awk gawk mawk nawk:
  options:
    text: [-F --field-separator, -v --assign]
    awk: [-e --source]
    code-file: [-f --file, -E --exec]
    alter: [-l --load]
    optional: [-i --include]
  operands: [awk, read]
  forms:
    - { when: [-e, -f, -E], operands: read }
    # `-i inplace` edits the files.
    - { when: [-i], operands: [text, awk, edit] }
    - { when: [-i=inplace], operands: [awk, edit] }

ast-grep:
  options: { text: [-p --pattern, -r --rewrite, -l --lang] }
  operands: read
  forms: [{ when: [-U, --update-all, -i, --interactive], edits: true, otherwise: . }]

sd:
  options: { text: [-f --flags, -n] }
  operands: [text, text, edit]

dos2unix unix2dos:
  operands: edit

jq gojq jaq:
  options:
    text: [--indent, -L]
    pair: [--arg, --argjson]
    named-read: [--slurpfile, --rawfile]
    code-file: [-f --from-file]
  operands: [jq, read]
  forms:
    - { when: [-f], operands: read }
    - { when: [--args, --jsonargs], operands: [jq, text] }

yq tomlq xq:
  options:
    flag: [-i --inplace --in-place]
    text: [-o --output-format, -p --input-format, -I --indent]
    pair: [--arg]
    write: [-s --split-exp]
  # The filter is optional, so the first operand may be a file.
  operands: [jq, read]
  last: read
  forms: [{ when: [-i], edits: true }]
  commands:
    e eval ea eval-all:
      operands: [jq, read]
      forms: [{ when: [-i], edits: true }]

xmllint:
  style: words
  options: { text: [--xpath], read: [--schema], write: [-o --output] }
  operands: read

perl:
  wrapper: true
  options:
    optional: [-i, -F]
    text: [-I]
    alter: [-M, -m]
    perl: [-e, -E]
  operands: script
  stdin: perl
  forms:
    - { when: [-e, -E], operands: read }
    - { when: [-i], edits: true }
