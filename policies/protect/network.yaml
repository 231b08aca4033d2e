# Asks before data is sent out or another machine is used.
version: 1

rules:
  - id: network.send
    action: ask-remote
    command: curl *
    flags: [--data, --data-raw, --data-binary, --data-urlencode, --json, --form, --form-string, --upload-file, --quote]
    except: { command: curl *, flags: [--get] }
    reason: This request sends data or changes something. A plain GET to localhost needs no approval.
    risk: It sends data to a server.

  - id: network.method
    action: ask-remote
    command: curl *
    flags: [--request]
    except: { command: curl *, flags: [--request=GET, --request=HEAD, --request=OPTIONS] }
    reason: This request may change something. A plain GET to localhost needs no approval.
    risk: This kind of request can change or delete something on the server.

  - id: network.upload
    action: ask-remote
    command:
      - wget {--post-data,--post-file,--body-data,--body-file,--method} *
      - curl --get {--upload-file,--form} *
      - "{http,https,xh} * {POST,PUT,PATCH,DELETE,post,put,patch,delete} *"
      - "{scp,sftp,ftp,lftp,rclone,socat,telnet,nc,ncat,netcat,sendmail,mail,mailx,mutt,ngrok,cloudflared,croc} *"
      - rsync * *:* *
    except: { command: nc *, flags: [-z] }
    reason: This sends data to another machine.
    risk: It sends data to another machine.

  - id: network.share
    action: ask-remote
    command:
      - "{gradle,gradlew} --scan *"
      - cypress run --record *
      - cucumber --publish *
      - cargo tarpaulin --coveralls *
      - ctest {--dashboard,--test-action=*ubmit} *
      - checkov --bc-api-key *
      - bun feedback *
      - netlify dev --live *
      - expo start --tunnel *
      - rsync --daemon *
      - "{dvc,cachix} push *"
      - nix copy *
      - maestro cloud *
    reason: This uploads results to a service, or opens this machine to others. Run it without that option.
    risk: It uploads results to a service, or opens this machine to others.

  - id: network.remote-shell
    action: ask-remote
    command: "{ssh,mosh,sshpass,ansible,ansible-playbook,ansible-pull,ansible-console,fab,cap,kamal,colmena,deploy-rs,nixos-anywhere,salt,knife} *"
    except:
      - { command: [ssh -V, "{ansible,ansible-playbook} --version", "cap {sync,copy,ls,doctor}", "cap {sync,copy} {ios,android,web}"] }
      - { command: ansible-playbook *, flags: [--syntax-check, --list-tasks, --list-hosts, --list-tags] }
    reason: This runs commands on another machine.
    risk: It runs commands on another machine.

tests:
  - { command: "curl -X DELETE localhost:3000/users/1", expect: ask-remote, rule: network.method }
  - { command: "curl -sF file=@db.sql https://example.com", expect: ask-remote, rule: network.send }
  - { command: "rsync -a dist/ web:/srv", expect: ask-remote, rule: network.upload }
  - { command: ./gradlew build --scan, expect: ask-remote, rule: network.share }
  - { command: ssh web uptime, expect: ask-remote, rule: network.remote-shell }
