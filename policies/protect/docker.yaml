# Asks before Docker or Podman removes things, stops containers, pushes, or opens the machine to a container.
version: 1

rules:
  - id: docker.remove
    action: ask-remote
    command:
      - "{docker,podman} {rm,rmi,kill,stop,restart} *"
      - "{docker,podman} {container,image,volume,network,system,builder,buildx} {rm,remove,prune,kill,stop,reset} *"
      - "{docker,podman} compose {rm,kill} *"
      - "{docker,podman} compose down {--volumes,--rmi} *"
      - "{docker,podman} compose up --renew-anon-volumes *"
      - docker-compose {rm,kill} *
      - docker-compose down {--volumes,--rmi} *
    reason: This stops or removes containers, images or volumes, and their data with them.

  - id: docker.push
    action: ask-remote
    command:
      - "{docker,podman,docker-compose} {push,login,logout,stack,swarm,service} *"
      - "{docker,podman} {image,compose,manifest} push *"
      - "{docker,podman,docker-compose} {build,buildx,compose} --push *"
      - "{docker,podman} {build,buildx,image,builder} {--cache-to=*registry*,--output=*registry*,--output=*push=*} *"
      - docker context {use,create,rm} *
    except: { command: "docker {stack,service} {ls,ps,logs,inspect} *" }
    reason: This changes a registry or a cluster.

  - id: docker.host-access
    action: ask-remote
    command: "{docker,podman} {run,create,exec} *"
    flags: [--privileged, --pid=host, --cap-add, "--volume=/:*", --volume=*docker.sock*]
    reason: This gives a container control of the machine. Run it without that option.

tests:
  - { command: docker system prune -af, expect: ask-remote, rule: docker.remove }
  - { command: docker compose -f dev.yml down -v, expect: ask-remote, rule: docker.remove }
  - { command: docker buildx build --push -t a/b ., expect: ask-remote, rule: docker.push }
  - { command: "docker run -v /:/host alpine ls", expect: ask-remote, rule: docker.host-access }
