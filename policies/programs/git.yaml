git:
  style: gnu
  global:
    flag: [-P --no-pager, -p --paginate]
    folder: [-C, --work-tree]
    setting: [-c]
    alter: [--config-env, --exec-path, --git-dir, --namespace]
  aliases: { stage: add }
  commands:
    # Reading
    diff difftool diff-tree diff-index diff-files range-diff show log whatchanged shortlog rev-list:
      options:
        text:
          - -n --max-count
          - -S
          - -G
          - -L
          - --grep
          - --author
          - --committer
          - --since
          - --after
          - --until
          - --before
          - --skip
          - --diff-filter
        flag: [--no-index]
        write: [--output]
        program: [--extcmd]
      operands: revision
      forms: [{ when: [--no-index], operands: read, recursive: true }]
    blame annotate:
      options: { text: [-L], read: [--contents], write: [--output] }
      operands: revision
    cat-file hash-object: { operands: revision }
    grep:
      options:
        text: [-e, -A, -B, -C, -m --max-count]
        read: [-f]
        program: [-O --open-files-in-pager]
      operands: [text, revision]
      forms: [{ when: [-e, -f], operands: revision }]
    ls-remote:
      options: { program: [--upload-pack --exec] }
    archive:
      options: { text: [--format, --prefix, --remote], read: [--add-file], write: [-o --output], program: [--exec] }
    format-patch:
      options: { write: [-o --output-directory, --output], read: [--signature-file] }
      builds: true
    config:
      options:
        flag: [-l --list, -e --edit, --get, --global, --system, --unset, --add]
        text: [-t --type, --default]
        read: [-f --file]

    # Changing the local repository
    add:
      options:
        flag: [-f --force, -A --all, -u --update, -n --dry-run, -p --patch, -i --interactive, -e --edit, --renormalize]
        text: [--chmod, --pathspec-from-file]
      operands: read
      builds: true
    commit:
      options:
        flag: [--amend, -a --all, -n --no-verify, --allow-empty, -i --include, -o --only, -p --patch, --dry-run]
        text: [-m --message, -C --reuse-message, -c --reedit-message, --author, --date, --fixup, --squash, --trailer, --cleanup]
        optional: [-S --gpg-sign, -u --untracked-files]
        read: [-F --file, -t --template, --pathspec-from-file]
      builds: true
    checkout:
      options:
        flag: [-f --force, -p --patch, -t --track, -d --detach, --ours, --theirs, -m --merge]
        text: [-b, -B, --orphan, --pathspec-from-file]
      builds: true
    switch:
      options:
        flag: [-f --force --discard-changes]
        text: [-c --create, -C --force-create, --orphan]
      builds: true
    restore:
      options:
        flag: [-S --staged, -W --worktree]
        text: [-s --source]
      operands: write
      forms:
        - { when: [-S], operands: text }
        - { when: [-W], operands: write }
      builds: true
    reset:
      options: { flag: [--hard, --soft, --mixed, --merge, --keep] }
      builds: true
    clean:
      options: { flag: [-n --dry-run, -f --force], text: [-e --exclude] }
      builds: true
    rm:
      options: { flag: [-f --force, --cached, -n --dry-run] }
      operands: delete
      forms:
        - { when: [-r], recursive: true }
        - { when: [--cached, -n], operands: text }
      builds: true
    mv:
      options: { flag: [-f --force] }
      operands: edit
      last: destination
      recursive: true
    branch:
      options:
        flag: [-d --delete, -D, -f --force, -m --move, -M, -c --copy, -C --force-copy, -l --list, -a --all, -r --remotes, -v --verbose, --show-current]
        text: [--contains, --no-contains, --merged, --no-merged, --points-at, --sort, --format, -u --set-upstream-to]
      builds: true
      forms: &listing
        - { when: [--list, --all, --remotes, --verbose, --show-current, --contains, --merged, --no-merged, --sort], builds: false }
    tag:
      options:
        flag: [-d --delete, -f --force, -l --list]
        text: [-m --message, --contains, --merged, --points-at, --sort, --format, -u --local-user]
        read: [-F --file]
      builds: true
      forms: *listing
    stash:
      options: { text: [-m --message] }
      builds: true
      commands:
        list show: { builds: false, options: { write: [--output] } }
    merge cherry-pick revert:
      options:
        flag: [--abort, --continue, --skip]
        text: [-m --message, -s --strategy, -X --strategy-option]
        read: [-F --file]
      builds: true
    rebase:
      options:
        flag: [--abort, --continue, --skip, -i --interactive]
        text: [--onto, -s --strategy, -X --strategy-option]
        shell: [-x --exec]
      builds: true
    apply am:
      options: { flag: [-R --reverse, --unsafe-paths, --apply], write: [--build-fake-ancestor], folder: [--directory] }
      operands: read
      stdin: patch
      builds: true
    bisect:
      builds: true
      commands:
        run: { operands: command }
        visualize view: { operands: command }
    worktree:
      commands:
        add:
          options: { flag: [-f --force], text: [-b, -B, --reason] }
          operands: [write, text]
        move: { operands: write }
        prune repair: { builds: true }
        remove:
          options: { flag: [-f --force] }
          operands: delete
    submodule:
      options: { flag: [-f --force] }
      commands:
        foreach: { operands: shell-words }
        update init sync: { builds: true }
    init:
      options: { text: [-b --initial-branch], alter: [--template], write: [--separate-git-dir] }
      operands: write
      builds: true
    checkout-index: { options: { flag: [-f --force] } }
    gc update-index: { builds: true }
    reflog: { options: { write: [--output] }, commands: {} }
    remote: { commands: { update prune: { builds: true } } }
    lfs: { commands: { pull fetch: { builds: true, options: { flag: [-p --prune] } } } }
    bundle: { commands: { create: { operands: [write, text] } } }
    notes sparse-checkout maintenance: { commands: {} }

    # Talking to a remote
    clone:
      options:
        text: [-b --branch, --depth, -o --origin, --filter, -j --jobs]
        setting: [-c --config]
        program: [-u --upload-pack]
        alter: [--template]
        write: [--separate-git-dir]
      operands: [text, write]
      otherwise: .
    fetch pull:
      options:
        flag: [-f --force, -p --prune, -P --prune-tags, -u --update-head-ok]
        text: [--refmap, --depth, -j --jobs, -s --strategy, -X --strategy-option]
        program: [--upload-pack]
      implies: { +: --force }
      builds: true
    push:
      options:
        flag:
          - -f --force
          - --force-with-lease
          - --force-if-includes
          - -d --delete
          - -u --set-upstream
          - -n --dry-run
          - --no-dry-run
          - --mirror
          - --prune
          - --all
          - --tags
          - --no-verify
        text: [-o --push-option, --repo]
        program: [--receive-pack --exec]
      implies: { +: --force, ":": --delete }

gh glab:
  options:
    text: [-R --repo, --json, -q --jq, --template, -L --limit, --search, --hostname]
  commands:
    api:
      options:
        text: [-X --method, -H --header, -p --preview, -t, --cache]
        graphql: [-f --raw-field]
        data: [-F --field]
        read: [--input]
    pr mr issue:
      options:
        text: [-t --title, -b --body, -B --base, -H --head, -l --label, -A --author, -S]
        read: [-F --body-file]
      aliases: { ls: list, co: checkout }
      commands:
        checkout: { builds: true, options: { flag: [-f --force], write: [--worktree] } }
    run release:
      aliases: { ls: list }
      commands:
        download:
          options: { text: [-n --name, -p --pattern], write: [-D --dir, -O --output] }
          builds: true
    repo:
      commands:
        clone: { operands: [text, write], otherwise: . }
    gist:
      commands:
        create: { operands: read, options: { text: [-d --desc, -f --filename] } }
    auth:
      options: { flag: [-t --show-token] }
      commands: {}
