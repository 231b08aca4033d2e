# Allows looking at a cluster and rendering manifests.
version: 1
extends: [afk:read/files, afk:protect/kubernetes]

rules:
  - id: kubernetes.read
    action: allow
    command:
      - "{kubectl,oc} {get,describe,logs,top,events,explain,diff,wait,version,cluster-info,api-resources,api-versions,kustomize} *"
      - kubectl rollout {status,history} *
      - kubectl config {view,current-context,get-contexts,get-clusters} *
      - kubectl auth {can-i,whoami} *
      - helm {list,ls,status,history,get,show,search,template,lint,diff,version,env} *
      - helm {repo,dependency} list *
      - kustomize build *
      - flux {get,logs,stats,tree,events} *
      - kind get {clusters,nodes}

tests:
  - { command: kubectl --context dev -n shop get pods -o wide, expect: allow, rule: kubernetes.read }
  - { command: helm list -A, expect: allow, rule: kubernetes.read }
