# Allows checking Terraform code and listing its state.
version: 1
extends: [afk:read/files, afk:protect/terraform]

rules:
  - id: terraform.read
    action: allow
    command:
      - "{terraform,tofu,terragrunt} {validate,version,graph,show,output} *"
      - "{terraform,tofu} {state,workspace} {list,show} *"
      - "{terraform,tofu} providers"
      - "{terraform,tofu} providers schema *"

tests:
  - { command: terraform -chdir=infra validate, expect: allow, rule: terraform.read }
