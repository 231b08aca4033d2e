# Containers, clusters, clouds and databases.

docker podman nerdctl:
  global:
    text: [-l --log-level]
    alter: [-H --host, -c --context, --config]
  commands:
    exec: &exec
      runs: elsewhere
      options: { text: [-e --env, -u --user, -w --workdir, --index], read: [--env-file] }
      operands: [text, command]
    run create: &run
      runs: elsewhere
      options:
        text:
          - -e --env
          - -u --user
          - -w --workdir
          - -v --volume
          - -p --publish
          - -l --label
          - -m --memory
          - -h --hostname
          - --name
          - --network --net
          - --mount
          - --platform
          - --entrypoint
          - --pid
          - --cap-add
          - --add-host
          - --restart
          - --cpus
          - --gpus
          - --env-file
      operands: [text, command]
    build: &build
      options: { text: [-t --tag, -f --file, --build-arg, --target, --platform, -o --output, --cache-to] }
      builds: true
    cp: { operands: read, last: write }
    container: { commands: { exec: *exec, run create: *run } }
    buildx image: { commands: { build: *build } }
    compose: &compose
      global: { text: [-f --file, -p --project-name, --profile, --env-file], folder: [--project-directory] }
      commands:
        exec: *exec
        run: *run
        down: { options: { flag: [-v --volumes], text: [--rmi, -t --timeout] }, builds: true }
        up: { options: { flag: [-V --renew-anon-volumes] }, builds: true }
        config:
          options: { flag: [-q --quiet], write: [-o --output] }
          shows: [.env]
          forms: [{ when: [-q, --services, --images, --volumes, --no-interpolate], shows: [] }]

docker-compose podman-compose: *compose

kubectl oc:
  options:
    text:
      - -n --namespace
      - -o --output
      - -l --selector
      - -c --container
      - -s --server
      - --context
      - --cluster
      - --user
      - --token
      - -v --v
      - --as
      - --kubeconfig
      - --request-timeout
      - --field-selector
      - --sort-by
      - --tail
      - --since
    read: [--filename]
  commands:
    exec: { runs: elsewhere, operands: [text, command] }
    config rollout auth: { commands: {} }
    kustomize: { options: { write: [-o --output] } }

kustomize:
  options: { write: [-o --output] }
  commands: {}

helm:
  options:
    text: [-n --namespace, --kube-context, --kubeconfig, --set, --version, -o --output]
    read: [-f --values]
    write: [--output-dir, --destination]
    program: [--post-renderer]
  aliases: { dep: dependency, del: uninstall, un: uninstall }
  commands: { dependency repo: { commands: {} }, uninstall: {} }

terraform tofu terragrunt:
  style: words
  global: { folder: [-chdir] }
  options: { text: [-var, -var-file, -target], write: [-out] }
  commands:
    fmt: { operands: edit, builds: true }
    init: { builds: true }
    state workspace: { commands: {} }

aws:
  options: { text: [--profile, --region, --output, --query, --endpoint-url] }
  commands: {}

? >-
  gcloud gsutil bq az doctl pulumi cdk cdktf sam serverless sls sst vercel netlify fly flyctl heroku wrangler
  firebase supabase railway amplify eas surge stripe
: options: { text: [--project, --account, --profile, --region, --zone, --format, --filter, -g --resource-group, -n --name, -a --app, --stage] }
  commands: {}

# Listed so that `go tool NAME` and `yarn NAME` are seen to run them.
goose dbmate atlas flyway liquibase goreleaser dropdb pg_restore mongosh ansible-playbook pkill killall: {}

psql:
  options:
    flag: [-l --list]
    text: [-U --username, -p --port, -v --set, -F, -P --pset]
    host: [-h --host]
    database: [-d --dbname]
    sql: [-c --command]
    code-file: [-f --file]
    write: [-o --output, -L --log-file]
  operands: [database, text]
  stdin: sql

mysql mariadb:
  options:
    text: [-u --user, -P --port, -D --database]
    optional: [-p --password]
    host: [-h --host]
    sql: [-e --execute, --init-command]
    write: [--tee]
    alter: [--pager]
  stdin: sql

sqlite3 duckdb:
  style: words
  options: { text: [-separator, -nullvalue], sql: [-cmd, -c, -s], code-file: [-init, -f] }
  operands: [read, sql]
  stdin: sql

redis-cli valkey-cli:
  global: { text: [-p, -a, -n, --user], host: [-h, -u], code-file: [--eval] }
  commands: {}
