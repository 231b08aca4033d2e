# Asks before infrastructure as code is applied.
version: 1

rules:
  - id: terraform.apply
    action: ask-remote
    command:
      - "{terraform,tofu,terragrunt} {apply,destroy,import,refresh,taint,untaint,force-unlock,login,test} *"
      - "{terraform,tofu,terragrunt} state {rm,mv,push,replace-provider} *"
      - "{terraform,tofu,terragrunt} workspace {new,select,delete} *"
      - "{terraform,tofu} init {-migrate-state,-force-copy} *"
      - terragrunt {run-all,run} {apply,destroy} *
      - pulumi {up,update,destroy,refresh,import,cancel,state} *
      - pulumi {stack,config} {rm,set} *
      - "{cdk,cdktf,sam,serverless,sls,sst} {deploy,destroy,bootstrap,remove,delete,sync} *"
      - packer build *
    reason: This changes real infrastructure or its state. Show a plan instead.
    risk: It changes real infrastructure or its state.

tests:
  - { command: terraform -chdir=infra apply -auto-approve, expect: ask-remote, rule: terraform.apply }
  - { command: npx cdk deploy, expect: ask-remote, rule: terraform.apply }
