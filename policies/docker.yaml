# Docker: looking, building images, and starting, stopping and testing in the project's Compose services.
version: 1
extends: [afk:read/docker, afk:protect/files]

rules:
  - id: docker.local
    action: allow
    command:
      - "{docker,podman} build *"
      - docker {buildx,image} build *
      - "{docker,podman} compose {build,up,watch,start,stop,restart,down,pull} *"
      - docker-compose {build,up,start,stop,restart,down,pull} *
    except:
      - { command: "{docker,podman} {build,buildx,image} --output *" }
      - { command: "{docker,podman,docker-compose} *", flags: [--file=*prod*, --env-file=*prod*, --secret, --ssh] }

  - id: docker.sail
    action: allow
    command: ["sail {test,pest,phpunit,pint,ps,logs} *", sail artisan test *]

  # The command inside needs its own allow too.
  - id: docker.tests
    action: allow
    command: ["{docker,podman} compose {exec,run} *", "docker-compose {exec,run} *"]
    flags: [--afk-own]

tests:
  - { command: vendor/bin/sail test, expect: allow, rule: docker.sail }
  - { command: docker compose exec api sh, expect: ask-remote }
  - { command: docker compose up -d db, expect: allow, rule: docker.local }
  - { command: "docker -H ssh://web compose up", expect: ask-remote }
