# Terraform and its kin: formatting, checking and planning.
version: 1
extends: [afk:read/terraform, afk:protect/files]

rules:
  - id: terraform.plan
    action: allow
    command:
      - "{terraform,tofu,terragrunt} {fmt,init,get,plan} *"
      - "{tflint,tfsec,checkov,terraform-docs,cfn-lint,ansible-lint} *"
      - "{cdk,cdktf} {synth,diff,ls,list} *"
      - pulumi preview *
    except: { command: [tflint --init *, terragrunt --backend-bootstrap *] }

tests:
  - { command: terraform fmt -recursive && terraform plan, expect: allow, rule: terraform.plan }
