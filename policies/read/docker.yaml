# Allows looking at containers, images and logs.
version: 1
extends: [afk:read/files, afk:protect/docker]

rules:
  - id: docker.read
    action: allow
    command:
      - "{docker,podman} {ps,images,logs,inspect,top,stats,port,diff,history,events,search,info,version} *"
      - docker {container,image,volume,network,context,buildx,manifest,service} {ls,list,inspect,logs,history,show} *
      - docker system {df,info,events} *
      - "{docker,podman} compose {ps,logs,config,images,top,stats,ls,port,version} *"
      - docker-compose {ps,logs,config,images,top,port,version} *

tests:
  - { command: docker compose -f dev.yml logs --tail 50 api, expect: allow, rule: docker.read }
  - { command: docker exec api ls, expect: ask-remote }
