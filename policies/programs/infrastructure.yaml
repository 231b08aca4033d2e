# Containers, clusters, clouds and databases.

docker podman nerdctl:
  global:
    text: [-l --log-level]
    alter: [-H --host, -c --context, --config, --url, --connection]
  commands:
    inspect: &inspect { options: { text: [-f --format, --type] } }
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
          - --env-from-file
      operands: [text, command]
    build: &build
      options:
        text: [-t --tag, -f --file, --build-arg, --target, --platform, --label, --cache-from, --secret]
        write: [--iidfile, --metadata-file, --logfile]
        named-write: [-o --output, --cache-to]
        alter: [--allow, -v --volume]
      operands: project
      builds: true
    cp: { operands: read, last: write }
    container: { commands: { inspect: *inspect, exec: *exec, run create: *run } }
    service: { commands: { inspect: *inspect } }
    buildx image: { commands: { build: *build } }
    compose: &compose
      global: { text: [-p --project-name, --profile, --env-file], project: [-f --file], folder: [--project-directory] }
      commands:
        exec: *exec
        run: *run
        down: { options: { flag: [-v --volumes], text: [--rmi, -t --timeout] }, builds: true }
        up: { options: { flag: [-V --renew-anon-volumes] }, builds: true }
        build start stop restart: { builds: true }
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
    write: [--output-directory, --profile-output, --cache-dir, --log-file]
  commands:
    exec: { runs: elsewhere, operands: [text, command] }
    config rollout auth: { commands: {} }
    kustomize:
      options: &kustomize { write: [-o --output], alter: [--helm-command], alter-flag: [--enable-exec, --enable-alpha-plugins] }

kustomize:
  options: *kustomize
  commands: {}

helm:
  options:
    text: [-n --namespace, --kube-context, --kubeconfig, --set, --version, -o --output]
    read: [-f --values]
    write: [--output-dir, -d --destination, --output-file, --repository-cache]
    program: [--post-renderer]
  aliases: { dep: dependency, del: uninstall, delete: uninstall, un: uninstall }
  commands:
    dependency: { commands: { build update: { operands: project, builds: true } } }
    repo: { commands: {} }
    package: { builds: true }
    uninstall: {}

terraform tofu terragrunt:
  style: words
  global: { folder: [-chdir] }
  options: { text: [-var, -var-file, -target], write: [-out, -generate-config-out, -state-out, -backup], folder: [--working-dir --terragrunt-working-dir], alter: [--tf-path --terragrunt-tfpath] }
  commands:
    fmt: { operands: edit, builds: true }
    init get: { builds: true, options: { alter: [-from-module, -plugin-dir] } }
    state workspace: { commands: {} }

aws:
  options: { text: [--profile, --region, --output, --query, --endpoint-url] }
  commands: {}

? >-
  gcloud gsutil bq az doctl pulumi sam serverless sls sst vercel netlify fly flyctl heroku wrangler
  firebase supabase railway amplify eas surge stripe
: options: { text: [--project, --account, --profile, --region, --zone, --format, --filter, -g --resource-group, -n --name, -a --app, --stage], write: [--save-plan, --import-file, --outdir] }
  commands: {}

cdk cdktf:
  options: { text: [--profile, --region, -c --context], write: [-o --output], shell: [-a --app, --build], alter: [-p --plugin] }
  commands: {}

# Listed so that `go tool NAME` and `yarn NAME` are seen to run them.
goose dbmate atlas flyway liquibase goreleaser dropdb pg_restore mongosh pkill killall: {}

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
    alter: [--pager, --defaults-file, --defaults-extra-file, --login-path]
  stdin: sql

sqlite3 duckdb:
  style: words
  options: { text: [-separator, -nullvalue], sql: [-cmd, -c, -s], code-file: [-init, -f] }
  operands: [read, sql]
  stdin: sql

redis-cli valkey-cli:
  global: { text: [-p, -a, -n, --user], host: [-h, -u], code-file: [--eval], write: [--rdb, --functions-rdb] }
  commands: {}
