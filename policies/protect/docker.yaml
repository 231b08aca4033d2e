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
      - docker-compose up --renew-anon-volumes *
      - docker buildx history rm *
      - docker-compose down {--volumes,--rmi} *
    reason: This stops or removes containers, images or volumes, and their data with them.
    risk: It stops or removes containers, images or volumes. Data in them may be lost.

  - id: docker.push
    action: ask-remote
    command:
      - "{docker,podman,docker-compose} {push,login,logout,stack,swarm,service} *"
      - "{docker,podman} {image,compose,manifest} push *"
      - "{docker,podman,docker-compose} {build,buildx,compose} --push *"
      - "{docker,podman} {build,buildx,image,builder} {--output=*registry*,--output=*push=*} *"
      - docker context {use,create,rm} *
    except: { command: "docker {stack,service} {ls,ps,logs,inspect} *" }
    reason: This changes a registry or a cluster.
    risk: It changes a registry or a cluster that others may use.

  - id: docker.push-cache
    action: ask-remote
    command: "{docker,podman} {build,buildx,image,builder} --cache-to *"
    except: { command: "docker {build,buildx,image,builder} *", flags: [--cache-to=type=local*, --cache-to=type=inline*] }
    reason: This uploads the build's cache to a registry or a bucket. `type=local` keeps it here.
    risk: It uploads the build's cache, which can hold source code.

  - id: docker.host-access
    action: ask-remote
    command: "{docker,podman} {run,create,exec} *"
    flags: [--privileged, --pid=host, --cap-add, "--volume=/:*", --volume=*docker.sock*]
    reason: This gives a container control of the machine. Run it without that option.
    risk: The container gets control of this machine.

tests:
  - { command: docker system prune -af, expect: ask-remote, rule: docker.remove }
  - { command: docker compose -f dev.yml down -v, expect: ask-remote, rule: docker.remove }
  - { command: docker buildx build --push -t a/b ., expect: ask-remote, rule: docker.push }
  - { command: docker build --cache-to a/b ., expect: ask-remote, rule: docker.push-cache }
  - { command: "docker run -v /:/host alpine ls", expect: ask-remote, rule: docker.host-access }
