# Asks before a cloud's or a host's command-line tool does anything but look.
version: 1

rules:
  - id: cloud.change
    action: ask-remote
    command:
      - "{aws,gcloud,gsutil,bq,az,doctl,hcloud,oci,linode-cli} *"
      - "{vercel,netlify,fly,flyctl,heroku,wrangler,firebase,railway,render,amplify,eb,eas,surge,stripe,supabase} *"
      - convex {deploy,run,import,env} *
    except:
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
        - "{vercel,netlify,wrangler} {dev,build,types} *"
        - supabase {start,gen} *
        - supabase migration new *
        - supabase {init,stop}
        - supabase db {lint,diff}
        - "{aws,gcloud,az,vercel,netlify,fly,heroku,wrangler,firebase,supabase} {--version,--help,version,help}"
    reason: This may change a cloud account or a live service.
    risk: It may change a cloud account or a live service.

tests:
  - { command: "aws --profile live s3 rm s3://b --recursive", expect: ask-remote, rule: cloud.change }
  - { command: gcloud run deploy api, expect: ask-remote, rule: cloud.change }
  - { command: npx vercel --prod, expect: ask-remote, rule: cloud.change }
