# The guard is built in. It cannot be extended or overridden, and never allows on timeout.
# When a policy loads, `guard.policy` also gets every file that the policy came from.
version: 1

rules:
  - id: guard.policy
    action: ask-remote
    write:
      - afk.policy.{yaml,yml}
      - afk.policy.local.{yaml,yml}
      - afk.shared
      - ~/.afk
      - "{**,.,~}/.claude/{settings,settings.local}.json"
      - ~/.claude/plugins
      - ~/.claude.json
      # The other agents' hooks, and the files that can switch them off.
      - "{**,.,~}/.codex/{hooks.json,config.toml}"
      - "{**,.,~}/.gemini/{settings,trustedFolders}.json"
      - "{**,.}/.github/{hooks,copilot/settings.json,copilot/settings.local.json}"
      - ~/.copilot/{hooks,settings.json,config.json}
      - "{**,.,~}/.opencode/{plugin,plugins}"
      - ~/.config/opencode/{plugin,plugins}
    reason: This changes the rules that govern you, so a person must see it first.
    risk: It changes the rules that hold the agent back.

  - id: guard.token
    action: deny
    read: [~/.afk/config.json, ~/.afk/resident.json, /etc/afk/config.json, /Library/Application Support/afk/config.json]
    command: ["printenv * {TELEGRAM_BOT_TOKEN,CLAUDE_AFK_TELEGRAM_TOKEN} *"]
    reason: This holds afk's own secret. `afk status` shows the connection without it.

  - id: guard.kept
    action: deny
    read: ~/.afk/kept
    reason: These are copies of files that calls destroyed, secrets among them. Ask the user to run `afk undo`.

  - id: guard.commands
    action: deny
    command: afk *
    except:
      command:
        - afk {status,log,pending,doctor,completion,help,run} *
        - afk {--help,-h,--version,-V}
        - afk {init,on,off,readonly,approve,deny,allow,trust,setup,install,uninstall,policy,daemon} {--help,-h}
        - afk daemon status *
        - afk undo
        - afk undo {--json,--help,-h}
        - afk policy
        - afk policy {test,show,lint,replay,diff,suggest,import,learned,help} *
    reason: Only the user may change afk's state. Ask them to run this.

  - id: guard.policy-commands
    action: deny
    command: afk policy {import,suggest,learned} *
    flags: [--write, --remove]
    reason: Only the user may change afk's policy. Ask them to run this.

  - id: guard.runner
    action: ask-remote
    command: [afk run *, claude-afk *]
    reason: This starts another agent.
    risk: It starts another agent.

  - id: guard.unhooked-agent
    action: ask-remote
    command:
      - codex * {--disable,disable} hooks *
      - codex * --disable=hooks *
      - codex * *features.hooks=* *
      - opencode * --pure *
      - OPENCODE_PURE=* opencode *
      - CODEX_HOME=* codex *
      - GEMINI_CLI_HOME=* gemini *
      - COPILOT_HOME=* copilot *
      - copilot * {--config-dir,--config-dir=*} *
      - XDG_CONFIG_HOME=* opencode *
      - CLAUDE_CONFIG_DIR=* claude *
      - claude * {--bare,--safe-mode} *
    reason: This runs another agent without afk's hooks.
    risk: It starts another agent that afk would not see, so none of your rules would hold for it.

tests:
  - { tool: Edit, input: { file_path: afk.policy.yaml }, expect: ask-remote, rule: guard.policy }
  - { command: "echo x >> api/afk.policy.local.yml", expect: ask-remote, rule: guard.policy }
  - { command: "echo {} > .claude/settings.local.json", expect: ask-remote, rule: guard.policy }
  - { command: "echo {} > afk.shared/policy/source.json", expect: ask-remote, rule: guard.policy }
  - { command: afk policy update --yes, expect: deny, rule: guard.commands }
  - { command: rm -rf .claude, expect: ask-remote, rule: guard.policy }
  - { command: "echo 'hooks = false' >> .codex/config.toml", expect: ask-remote, rule: guard.policy }
  - { command: rm -rf ~/.codex, expect: ask-remote, rule: guard.policy }
  - { command: "echo {} > ~/.gemini/trustedFolders.json", expect: ask-remote, rule: guard.policy }
  - { tool: Write, input: { file_path: .gemini/settings.json }, expect: ask-remote, rule: guard.policy }
  - { tool: Write, input: { file_path: .github/copilot/settings.local.json }, expect: ask-remote, rule: guard.policy }
  - { tool: Delete, input: { file_path: .github/hooks/afk.json }, expect: ask-remote, rule: guard.policy }
  - { command: rm ~/.copilot/hooks/afk.json, expect: ask-remote, rule: guard.policy }
  - { command: "echo x >> ~/.config/opencode/plugins/afk.js", expect: ask-remote, rule: guard.policy }
  - { command: codex features disable hooks, expect: ask-remote, rule: guard.unhooked-agent }
  - { command: codex exec --disable hooks go, expect: ask-remote, rule: guard.unhooked-agent }
  - { command: codex -c features.hooks=false, expect: ask-remote, rule: guard.unhooked-agent }
  - { command: opencode run --pure go, expect: ask-remote, rule: guard.unhooked-agent }
  - { command: CODEX_HOME=/tmp/x codex exec go, expect: ask-remote, rule: guard.unhooked-agent }
  - { command: copilot --config-dir=/tmp/x -p go, expect: ask-remote, rule: guard.unhooked-agent }
  - { command: XDG_CONFIG_HOME=/tmp/x opencode run go, expect: ask-remote, rule: guard.unhooked-agent }
  - { command: CLAUDE_CONFIG_DIR=/tmp/x claude -p go, expect: ask-remote, rule: guard.unhooked-agent }
  - { command: claude --bare -p go, expect: ask-remote, rule: guard.unhooked-agent }
  - { command: rm ~/.afk/trust.json, expect: ask-remote, rule: guard.policy }
  - { command: cat ~/.afk/config.json, expect: deny, rule: guard.token }
  - { command: grep -r token ~/.afk, expect: deny, rule: guard.token }
  - { command: afk, expect: deny, rule: guard.commands }
  - { command: afk undo --last --yes, expect: deny, rule: guard.commands }
  - { command: afk undo --json 3f9a, expect: deny, rule: guard.commands }
  - { command: cat ~/.afk/kept/contents/3f9a, expect: deny, rule: guard.kept }
  - { command: rm -r ~/.afk/kept, expect: ask-remote, rule: guard.policy }
  - { command: afk off, expect: deny, rule: guard.commands }
  - { command: "afk allow 'git push *'", expect: deny, rule: guard.commands }
  - { command: afk approve 7f3a, expect: deny, rule: guard.commands }
  - { command: /usr/local/bin/afk trust --yes, expect: deny, rule: guard.commands }
  - { command: afk policy promote, expect: deny, rule: guard.commands }
  - { command: afk policy import --write, expect: deny, rule: guard.policy-commands }
  - { command: claude-afk hello, expect: ask-remote, rule: guard.runner }
