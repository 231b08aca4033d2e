# Allows listing and describing cloud resources.
version: 1
extends: [afk:secrets, afk:protect/cloud]

rules:
  - id: cloud.read
    action: allow
    command:
      - aws "*" {describe-*,list-*,head-*,ls,help} *
      - aws sts get-caller-identity *
      - aws logs {tail,get-log-events,filter-log-events} *
      - aws configure list *
      - aws cloudformation validate-template *
      - aws {iam,s3api,cloudwatch} get-{role*,user*,policy*,bucket-*,metric-*} *
      - aws {apigateway,apigatewayv2} get-{rest-api*,resource*,method*,deployment*,api,apis,route,routes} *
      - aws lambda get-{policy,alias,account-settings} *
      - vercel {project,projects,domains} inspect *
      - firebase use
      - "{gcloud,az,doctl,hcloud} \"*\" {list,describe,show} *"
      - "{gcloud,az,doctl} \"*\" \"*\" {list,describe,show} *"
      - gcloud {info,version}
      - gcloud config get* *
      - gcloud logging read *
      - "{gsutil,bq} {ls,du,stat,show} *"
      - "{vercel,netlify,fly,flyctl,heroku,wrangler,railway,supabase,eb} {status,logs,ls,list,ps,whoami,inspect,releases} *"
      - "{vercel,fly,flyctl,wrangler,supabase} {project,projects,apps,domains,dns,alias,certs,teams,orgs,deployments} {ls,list} *"
      - "{fly,flyctl,wrangler,supabase} {machine,machines,volumes,functions,branches,migration,d1} list *"
      - vercel env {ls,list} *
      - wrangler {pages,kv,r2} {project,deployment,namespace,bucket} list *
      - "{firebase,netlify} {projects,apps,functions,sites}:list *"
    except: { command: "eb logs {-cw,--cloudwatch-logs} *" }

tests:
  - { command: aws --region eu-west-1 ec2 describe-instances, expect: allow, rule: cloud.read }
  - { command: gcloud compute instances list, expect: allow, rule: cloud.read }
  - { command: az keyvault secret show -n db, expect: ask-remote, rule: secrets.commands }
