# Asks before kubectl, Helm and their kin change a cluster.
version: 1

rules:
  - id: kubernetes.change
    action: ask-remote
    command:
      - "{kubectl,oc} {apply,create,delete,edit,patch,replace,scale,autoscale,set,label,annotate,expose,run} *"
      - "{kubectl,oc} {drain,cordon,uncordon,taint,exec,attach,cp,debug,port-forward,proxy,certificate} *"
      - "{kubectl,oc} rollout {restart,undo,pause,resume} *"
      - "{kubectl,oc} config {use*,set*,unset,delete-*,rename-*} *"
      - "{kind,minikube,k3d,eksctl} {create,delete,stop,upgrade,scale} *"
      - "{skaffold,tilt} {run,dev,deploy,delete,up,down} *"
      - argocd app {sync,create,delete,set,rollback} *
      - flux {bootstrap,create,delete,reconcile,suspend,resume,uninstall} *
    except: { command: "kubectl {apply,create} *", flags: [--dry-run=client] }
    reason: This changes a cluster, or which cluster is used. `kubectl diff` and `--dry-run=client` show what would happen.
    risk: It changes a cluster, or which cluster is in use.

  - id: kubernetes.helm
    action: ask-remote
    command:
      - helm {install,upgrade,uninstall,delete,rollback,push,test} *
      - helm {repo,plugin,registry} {add,remove,install,login} *
      - helmfile {apply,sync,destroy,delete} *
    reason: This changes a release or a registry. `helm template` shows what would be applied.
    risk: It changes a release in a cluster, or where charts come from.

tests:
  - { command: kubectl -n shop delete pod api-0, expect: ask-remote, rule: kubernetes.change }
  - { command: helm --kube-context live upgrade api ./chart, expect: ask-remote, rule: kubernetes.helm }
