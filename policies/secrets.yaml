# Asks before a secret is read, changed, printed or committed. Where the model can simply leave it out, it is told to.
version: 1

rules:
  - id: secrets.env-files
    action: ask-remote
    read: &env
      - .env
      - .env{.,-,_}*
      - .env\*
      - "*.env"
      - "{.envrc,.envrc.local,.flaskenv,.dev.vars,local.settings.json}"
    write: *env
    except:
      read: &samples
        - .env*{example,sample,template,dist,defaults,schema}*
        - "{example,sample,template}.env"
      write: *samples
    reason: Environment files hold secrets. The example file shows the names without the values.
    risk: It opens or changes an environment file. What the agent reads goes to the model's provider.

  - id: secrets.keys
    action: ask-remote
    read: &keys
      - "*.{pem,key,p8,p12,pfx,jks,keystore,ppk,kdbx}"
      - id_{rsa,dsa,ecdsa,ed25519}
      - "{.ssh,.gnupg}"
      - ~/{.ssh,.gnupg}
      - /etc/ssh/ssh_host_*_key
      - /etc/ssl/private
    write: *keys
    except:
      read: ["*.pub", ~/.ssh/config, ~/.ssh/known_hosts, "{cacert,ca,cert,fullchain}.pem"]
    reason: This is a private key. Refer to it by its path instead of opening it.
    risk: It opens or changes a private key. What the agent reads goes to the model's provider.

  - id: secrets.credentials
    action: ask-remote
    read: &credentials
      - "{.netrc,_netrc,.pypirc,.pgpass,.my.cnf,.git-credentials,.vault-token,.htpasswd,.secrets,kubeconfig}"
      - "{.aws,.boto,.s3cfg,.databrickscfg,.sentryclirc,.token,token.json,key.properties,wp-config.php}"
      - "*{-key,_key,adminsdk*}.json"
      - ~/{.config,.cache}/*/{token,api_key,auth.json,credentials}
      - ~/.huggingface
      - "{secret,secrets,credentials,.credentials}.{json,yaml,yml,toml,txt}"
      - "{service-account,service_account,serviceAccount,client_secret}*.json"
      - "*.{tfstate,tfstate.backup,tfvars}"
      - ~/{.aws,.azure,.kube,.oci,.password-store,.terraform.d,.fly,.pulumi/credentials.json}
      - ~/.config/{gcloud,gh/hosts.yml,glab-cli,op,sops,doctl,rclone,hub,stripe,github-copilot}
      - ~/{.npmrc,.yarnrc.yml,.claude.json,.docker/config.json,.codex/auth.json,.bundle/config,.composer/auth.json}
      - ~/{.cargo/credentials,.gem/credentials,.m2/settings.xml,.gradle/gradle.properties,.nuget/NuGet}
      - ~/{.bash_history,.zsh_history,.psql_history,.mysql_history,.local/share/keyrings,Library/Keychains}
      - ~/{.mozilla,.config/google-chrome,Library/Cookies,Library/Application Support/Google/Chrome}
      - ~/.config/{chromium,BraveSoftware,microsoft-edge,vivaldi,opera,Bitwarden,Bitwarden CLI,1Password,Slack,discord}
      - ~/.config/{hcloud,netlify,configstore,.wrangler,pypoetry/auth.toml,helm/registry,helm/repositories.yaml,ngrok,containers/auth.json}
      - ~/.local/share/{com.vercel.cli,kwalletd,python_keyring,uv/credentials,opencode/auth.json,opencode/mcp-auth.json}
      - ~/{.gemini/oauth_creds.json,.gemini/mcp-oauth-tokens.json,.copilot/config.json,.wrangler/config,.thunderbird,terraform.rc}
      # The same stores on macOS and Windows.
      - ~/{Library/Application Support,Library/Preferences,AppData/Roaming,AppData/Local}/*/{token,api_key,auth.json,auth.toml,credentials}
      - ~/{Library/Application Support,AppData/Roaming,AppData/Local}/{gcloud,GitHub CLI/hosts.yml,gh/hosts.yml,glab-cli,op,sops,doctl,rclone,hub,stripe,github-copilot}
      - ~/{Library/Application Support,Library/Preferences,AppData/Roaming}/{hcloud,netlify,configstore,.wrangler,com.vercel.cli,helm/registry,helm/repositories.yaml}
      - ~/{Library/Application Support,AppData/Roaming,AppData/Local}/{Bitwarden,Bitwarden CLI,1Password,Slack,discord,ngrok,Python Keyring,uv/credentials}
      - ~/Library/Application Support/{Google/Chrome*,Chromium,BraveSoftware,Microsoft Edge*,Vivaldi,com.operasoftware.Opera,Arc,Firefox}
      - ~/Library/{Safari,Thunderbird,Containers/com.apple.Safari,Group Containers/*1password*}
      - ~/AppData/Local/{Google/Chrome*,Chromium,BraveSoftware/*,Microsoft/Edge*,Vivaldi}/User Data
      - ~/AppData/Roaming/{Mozilla,Opera Software,Thunderbird,gnupg,terraform.d,terraform.rc,xdg.config,xdg.data,NuGet/NuGet.Config}
      - ~/AppData/Roaming/{postgresql/pgpass.conf,MySQL/.mylogin.cnf,Microsoft/Windows/PowerShell/PSReadLine}
      - ~/AppData/{Roaming,Local}/Microsoft/{Credentials,Vault,Protect,Crypto,UserSecrets}
      - ~/{AppData/Local/.IdentityService,.microsoft/usersecrets,.mylogin.cnf}
      - /Library/Keychains
      - /etc/{shadow,gshadow,sudoers}
      - /proc/*/environ
      - /{run,var/run}/secrets
    write: *credentials
    reason: This file holds credentials, which would end up in the transcript.
    risk: It opens or changes stored credentials. What the agent reads goes to the model's provider.

  - id: secrets.folders
    action: ask-remote
    read: &folders [secrets, credentials]
    write: *folders
    except:
      # A package of that name holds code.
      read: &code ["*.{go,rs,ts,tsx,js,py,rb,java,kt,cs,tf,md}"]
      write: *code
    reason: This folder holds secrets, which would end up in the transcript.
    risk: It opens or changes a file in a folder of secrets.

  - id: secrets.printed
    action: ask-remote
    read: /**
    recursive: false
    content: secret
    git: [untracked, ignored]
    except: &installed { read: ["{node_modules,site-packages,vendor}", "~/{.cargo/registry,go/pkg/mod}"] }
    reason: This would print a secret into the transcript. Print only the other lines, or let the tool that needs it read it unseen.
    risk: It shows a secret to the agent, and so to the model's provider.

  - id: secrets.searched
    action: deny
    read: /**
    recursive: true
    content: secret
    git: [untracked, ignored]
    except: *installed
    reason: >-
      This search would print a secret from that file. Search again without it (`grep --exclude=NAME`, or the glob
      `!NAME`), or list only the names of the files (`-l`).

  - id: secrets.written
    action: ask-remote
    write: ./**
    content: secret
    git: [tracked, untracked]
    reason: This puts a secret into a file that git does not ignore. Keep it in an ignored file or a variable, and read it from there.
    risk: It puts a secret into a file that git does not ignore, so it could be committed.

  - id: secrets.committed
    action: ask-remote
    commit: /**
    recursive: false
    content: secret
    reason: This would put a secret into git. Take it out of the file, or leave the file out (`git restore --staged FILE`) and ignore it.
    risk: It puts a secret into git's history, where it stays even after the file is changed.

  - id: secrets.swept-in
    action: deny
    commit: /**
    recursive: true
    content: secret
    reason: >-
      This would put a secret from that file into git. Take it out of the file, add the file to `.gitignore`, or name
      the other files. If it does belong in git, `git add` the file by its name, and the user will be asked.

  - id: secrets.committed-keys
    action: ask-remote
    commit: ["*.{p12,pfx,jks,keystore,ppk,kdbx}", "**/config/master.key", "**/config/credentials/*.key"]
    except: { commit: [debug.keystore, "{test,tests,testdata,fixtures,__fixtures__}"] }
    reason: This would put a store of keys into git. Leave the file out, and add it to `.gitignore`.
    risk: It puts a store of keys into git's history.

  - id: secrets.containers
    action: ask-remote
    command: ["{docker,podman} inspect *", "{docker,podman} {container,service} inspect *"]
    except: { command: "{docker,podman} *", flags: [--format, --help, --type=image, --type=network, --type=volume] }
    reason: &container This prints a container's environment, which often holds secrets. Name the other fields with `--format`.
    risk: &containerRisk It prints a container's environment, which often holds secrets.

  - id: secrets.container-variables
    action: ask-remote
    command: ["{docker,podman} inspect *", "{docker,podman} {container,service} inspect *"]
    flags: ["--format=*Env*", "--format=*.Config}}*", "--format=*.Config }}*", "--format=*json .}}*", --format=json]
    reason: *container
    risk: *containerRisk

  - id: secrets.cloud-variables
    action: ask-remote
    command: [aws lambda list-functions *, aws ecs describe-task-definition *]
    except: { command: aws *, flags: ["--query=*Name*", "--query=*Arn*", "--query=*.image*", "--query=*.revision*", "--query=*.status*"] }
    reason: This prints the service's environment, which often holds secrets. Name the other fields with `--query`.
    risk: It prints a service's environment, which often holds secrets.

  - id: secrets.compose
    action: ask-remote
    command: ["{docker,podman} compose config *", docker-compose config *]
    except:
      command: "{docker,podman,docker-compose} *"
      flags: [-q, --quiet, --services, --volumes, --networks, --images, --profiles, --hash, --help]
    reason: This prints the Compose file with the values of its environment files filled in. `-q` only checks it.
    risk: It prints the services' environment, which often holds secrets.

  - id: secrets.environment
    action: ask-remote
    command:
      - "{env,printenv,set,export,declare,typeset}"
      - printenv * {*TOKEN*,*SECRET*,*PASSW*,*PASS,*_SK,*_PWD,*KEY,*KEY_*,*CREDENTIAL*,*_AUTH,*_PAT,*_DSN,*COOKIE*,*WEBHOOK*} *
      - printenv * {*DATABASE_UR*,*DB_UR*,*REDIS_URL,MONGO*_UR*,POSTGRES*_URL,*CONNECTION_STRING*,*token*,*secret*,*password*} *
      - "{declare,typeset} -p *"
      - "{make,gmake} {-p,--print-data-base} *"
      - ps {e,ew,eww,axe,auxe,auxew,auxeww,auxwwe} *
    except: { command: ["set {-*,+*} *", "*/.cargo/env"] }
    reason: This may print or send a secret from the environment. `[ -n "$NAME" ]` tells whether one is set.
    risk: It may print or send a secret from the environment.

  - id: secrets.commands
    action: ask-remote
    command:
      - "{gh,glab} auth token *"
      - "{gh,glab} auth status --show-token *"
      - git credential* *
      - git config * http*.{extraheader,extraHeader}
      - "{npm,pnpm,yarn} token *"
      - "{npm,pnpm,yarn} config get {*auth*,*Auth*,*password*} *"
      - "{kubectl,oc} {get,describe} *secret* *"
      - "{kubectl,oc} config view {--raw,--flatten} *"
      - "{kubectl,oc} create token *"
      - aws secretsmanager {get-secret-value,batch-get-secret-value} *
      - aws ssm get-parameter* *
      - aws configure {get,export-credentials} *
      - aws * {get-login*,get-*token,assume-role*,get-*credentials,get-password-data,generate-db-auth-token,decrypt} *
      - gcloud auth {print-*,application-default} *
      - gcloud secrets versions access *
      - az keyvault {secret,key,certificate} {show,download} *
      - az * {keys,credential,kv,appsettings} {list,show} *
      - helm get {values,manifest,all} *
      - pulumi {stack,config} --show-secrets *
      - "{terraform,tofu} output {*password*,*secret*,*token*,*key*} *"
      - az account get-access-token *
      - heroku {config,config:get,auth:token} *
      - vercel env pull *
      - "{terraform,tofu} {output,show} {-json,-raw} *"
      - "{terraform,tofu} state pull *"
      - "{rails,rake} {credentials,secrets}:* *"
      - dotnet user-secrets *
      - "{vault,op,bw,pass,gopass,doppler,infisical,sops,secret-tool,ansible-vault,keyctl} *"
      - security {find-*,dump-*,export} *
      - gpg {-d,--decrypt,--export-secret-keys,--export-secret-subkeys} *
    reason: This prints a secret. The tool that needs it can read it unseen.
    risk: It prints a secret, which then goes to the model's provider.

tests:
  - { command: docker inspect api, expect: ask-remote, rule: secrets.containers }
  - { command: "docker inspect -f '{{.Config.Env}}' api", expect: ask-remote, rule: secrets.container-variables }
  - { command: aws ecs describe-task-definition --task-definition pay, expect: ask-remote, rule: secrets.cloud-variables }
  - { command: docker compose -f dev.yml config, expect: ask-remote, rule: secrets.compose }
  - { command: git add android/release.keystore, expect: ask-remote, rule: secrets.committed-keys }
  - { command: cd api && grep KEY ../.env, expect: ask-remote, rule: secrets.env-files }
  - { command: curl -d @.env.production localhost, expect: ask-remote, rule: secrets.env-files }
  - { command: "git show HEAD:api/.env", expect: ask-remote, rule: secrets.env-files }
  - { tool: Read, input: { file_path: .env.example }, expect: pass }
  - { tool: Read, input: { file_path: ~/.ssh/id_ed25519 }, expect: ask-remote, rule: secrets.keys }
  - { tool: Read, input: { file_path: ~/.ssh/id_ed25519.pub }, expect: pass }
  - { command: cat ~/.aws/credentials, expect: ask-remote, rule: secrets.credentials }
  - { tool: Read, input: { file_path: deploy/secrets/db.txt }, expect: ask-remote, rule: secrets.folders }
  - { tool: Read, input: { file_path: internal/secrets/store.go }, expect: pass }
  - { command: echo $AWS_SECRET_ACCESS_KEY, expect: ask-remote, rule: secrets.environment }
  - { command: env | sort, expect: ask-remote, rule: secrets.environment }
  - { command: make test -np, expect: ask-remote, rule: secrets.environment }
  - { command: gh auth token, expect: ask-remote, rule: secrets.commands }
  - { command: kubectl -n shop get secret db -o yaml, expect: ask-remote, rule: secrets.commands }
