# Guards what lies outside the project, the repository's own data, agent settings and whole folders.
version: 1

rules:
  - id: files.catastrophe
    action: deny
    delete: [/, "~", "/{bin,boot,etc,home,lib,opt,root,sbin,usr,var,Users,System,Library,Applications,c,c/Windows}"]
    recursive: true
    reason: This would destroy the system or the home folder. Name the paths to delete.

  - id: files.disks
    action: deny
    write: /dev/{sd,hd,vd,xvd,nvme,mmcblk,disk,rdisk}*
    command: ["{mkfs,mkfs.*,wipefs} *", "diskutil {erase*,zeroDisk,secureErase} *"]
    reason: This would erase a disk.

  - id: files.outside
    action: ask-remote
    write: /**
    except: { write: [./**, $TMPDIR/**, ~/.claude/plans, ~/.claude/projects/*/memory] }
    reason: This changes something outside the project. Work in the project or the temp folder.
    risk: It changes something outside the project.

  - id: files.temp-folder
    action: ask-remote
    delete: $TMPDIR
    recursive: true
    reason: Other programs use the temp folder too. Name the paths to delete.
    risk: It empties the temp folder, which other programs use too.

  - id: files.git
    action: ask-remote
    write: .git
    reason: This changes the repository's own data. Use a git command.
    risk: It changes git's own files directly, which can damage the repository.

  - id: files.agent-settings
    action: ask-remote
    write:
      - "**/.claude/{settings*,hooks,agents,commands,skills,plugins,rules,scripts}"
      - "{.claude.json,.mcp.json,.lsp.json,.husky}"
      - "{.codex,.copilot,.opencode,.cursor}"
      - "{opencode.json,opencode.jsonc,gemini-extension.json}"
      - "**/.gemini/{settings*,policies,extensions,hooks,agents,commands,skills,trusted*,mcp*,sandbox*,.env}"
      - "**/.agents/{skills,plugins,hooks*}"
      - "**/.github/{copilot,hooks,agents,skills,extensions,plugin,mcp.json,lsp.json}"
      - "**/.vscode/mcp.json"
      # Naming these from the root also catches a folder that is moved or copied over them.
      - ./.gemini/settings.json
      - ./.claude/hooks
      - ./.agents/{skills,plugins}
      - ./.github/{copilot,hooks}
      - ./.vscode/mcp.json
      # These are in the project when it is the home folder, or a repository of dotfiles.
      - "**/.config/{opencode,cursor,github-copilot}"
      - "**/{Code,Code - Insiders,Cursor}/User/{settings,mcp}.json"
    reason: This changes what agents or hooks may run.
    risk: It changes what agents or hooks may run from now on.

  # A plugin that the project develops is its product. A manifest that only describes it runs nothing.
  - id: files.plugin-manifest
    action: ask-remote
    write: "{.claude-plugin,.codex-plugin,.cursor-plugin}"
    content: '\A(?s:.*)("(hooks|\w*Servers|commands?|args|env|repo|package)"|"source"\s*:\s*([^"\s]|"[^.])|\\u00[67])'
    reason: This changes what the plugin runs, or where it comes from.
    risk: It changes what a plugin runs for whoever loads it.

  - id: files.delete-tree
    action: ask-remote
    delete: ./**
    recursive: true
    recoverable: false
    except:
      - delete:
          - "{dist,build,out,target,bin,obj,_build,_site,coverage,htmlcov,tmp,.tmp,temp,.cache,.build,DerivedData}"
          - "{node_modules,.next,.nuxt,.output,.svelte-kit,.astro,.angular,.turbo,.vite,.parcel-cache,.nyc_output,.expo}"
          - "{.docusaurus,storybook-static,playwright-report,test-results,TestResults,.eslintcache,.DS_Store,.dart_tool,.godot}"
          - "{__pycache__,.pytest_cache,.mypy_cache,.ruff_cache,.hypothesis,.tox,.nox,.venv,venv,.eggs,.ipynb_checkpoints}"
          - "{.gradle,.terraform,.coverage,cdk.out,CMakeFiles,zig-out,.zig-cache,Pods,.serverless,.rpt2_cache,.wrangler}"
          - "{vcpkg_installed,.gocache,.swc,.nitro,.vinxi,.open-next,.cxx,.stack-work,.elixir_ls}"
          - "{cmake-build,dist,build}-*"
          - "*.{pyc,pyo,o,class,log,tmp,bak,orig,rej,out,test,prof,tgz,tsbuildinfo,egg-info}"
          - "**/{vendor/bundle,public/assets,public/packs,.nx/cache}"
      # What these empty is mostly their own last output, so a copy is enough.
      - by:
          - "{vite,astro,ng,expo,storybook,docusaurus,vitepress,webpack,tsup,tsdown,typedoc} *"
          - "{vitest,jest,playwright,mkdocs,mdbook,jekyll,hugo} *"
    reason: This deletes a folder, or many files at once, that git may not be able to bring back. Name single files, or commit them first.
    risk: It deletes or moves a whole folder, or many files at once.

  - id: files.only-copy
    action: ask-remote
    write: ./**
    undoable: false
    reason: This destroys the only copy of something, and afk cannot keep one. Move it aside, or use another name.
    risk: It destroys the only copy, and `afk undo` could not bring it back.

  - id: files.shred
    action: ask-remote
    command: "{shred,srm} *"
    reason: This destroys a file beyond recovery. `rm` is enough for ordinary files.
    risk: It destroys a file beyond recovery.

  - id: files.regenerate
    action: ask-remote
    command:
      - "{rails,ng,nx} {g,generate,app:update} {--force,-f} *"
      - "{artisan,console} make:* {--force,--overwrite} *"
      - mix phx.gen.* --force *
      - "{dart,flutter} create {--force,--overwrite} *"
      - "{gradle,gradlew,tailwindcss} init {--force,--overwrite} *"
      - dotnet new --force *
    except:
      # These name a new folder.
      command: dotnet new * {-o,--output,-n,--name} *
    reason: This lets a generator write over existing files, which afk cannot list or copy. Run it without that option.
    risk: It lets a generator write over existing files, and `afk undo` could not bring them back.

  - id: files.delete-source
    action: ask-remote
    delete: ./src/{bin,build,out,target,temp,coverage}
    recursive: true
    recoverable: false
    reason: Inside `src`, a folder of this name holds source, not build output.
    risk: It deletes a folder in `src` that is named like build output, but probably holds source.

tests:
  - { command: shred -u a.txt, expect: ask-remote, rule: files.shred }
  - { command: bin/rails g scaffold User name -f, expect: ask-remote, rule: files.regenerate }
  - { command: php artisan make:model User --force, expect: ask-remote, rule: files.regenerate }
  - { command: flutter create -t app --overwrite ., expect: ask-remote, rule: files.regenerate }
  - { command: dotnet new console --force, expect: ask-remote, rule: files.regenerate }
  - { command: rm -rf src/bin, expect: ask-remote, rule: files.delete-source }
  - { command: rm -rf ~/, expect: deny, rule: files.catastrophe }
  - { command: sudo rm -rf /*, expect: deny, rule: files.catastrophe }
  - { command: dd if=image.iso of=/dev/sda, expect: deny, rule: files.disks }
  - { command: echo x >> ~/.bashrc, expect: ask-remote, rule: files.outside }
  - { command: rm -rf /tmp/*, expect: ask-remote, rule: files.temp-folder }
  - { command: rm .git/index.lock, expect: ask-remote, rule: files.git }
  - { command: echo x > .claude/hooks/stop.sh, expect: ask-remote, rule: files.agent-settings }
  - { command: "echo '{\"hooks\": {}}' > .claude-plugin/plugin.json", expect: ask-remote, rule: files.plugin-manifest }
  - { command: rm -rf uploads, files: { ignored: uploads/a.jpg }, expect: ask-remote, rule: files.delete-tree }
  - { command: rm -rf src, expect: ask-remote, rule: files.delete-tree }
  - { command: "find . -name '*.ts' -delete", expect: ask-remote, rule: files.delete-tree }
