# Go: building, testing, generating and linting.
version: 1
extends: [afk:read/toolchains, afk:tasks]

rules:
  - id: go.tools
    action: allow
    command:
      - go {build,test,vet,fmt,fix,generate,run,clean,tool,work} *
      - go mod {tidy,download,vendor,init} *
      - "{gofmt,gofumpt,goimports,golangci-lint,staticcheck,govulncheck,gosec,revive,errcheck,deadcode,gopls,gocyclo,golines} *"
      - "{golint,ineffassign,gocognit,modernize,fieldalignment,nilaway,unparam,goconst} *"
      - "{gotestsum,ginkgo,benchstat,mockgen,mockery,stringer,wire,air} *"
      - "{sqlc,templ,swag} {generate,vet,compile,fmt,init} *"
      - goreleaser {check,build} *
    # Code from the temp folder or another module is not the project's own.
    except: { command: ["go run {/tmp/*,/var/*,/private/*,/opt/*,/usr/*,*.com/*,*.org/*,*.io/*,*.dev/*,*.net/*} *", go tool dist *] }

tests:
  - { command: go test -race -run TestMigrate ./..., expect: allow, rule: go.tools }
  - { command: go run ./cmd/migrate up, expect: ask-remote, rule: tasks.release }
  - { command: go build -o /usr/local/bin/x ., expect: ask-remote, rule: files.outside }
