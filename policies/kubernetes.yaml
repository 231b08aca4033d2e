# Kubernetes and Helm: looking, rendering and checking manifests.
version: 1
extends: [afk:read/kubernetes, afk:protect/files]

rules:
  - id: kubernetes.local
    action: allow
    command:
      - kubectl {apply,create} *
    flags: [--dry-run=client]
    except: { command: kubectl *, flags: [--dry-run=none, --dry-run=false] }

  - id: kubernetes.charts
    action: allow
    command: ["helm dependency {build,update} *", "helm {package,unittest} *", helm repo update, "{kubeconform,kubeval,kube-linter} *"]

tests:
  - { command: kubectl apply -f k8s/ --dry-run=client, expect: allow, rule: kubernetes.local }
  - { command: helm dependency build chart, expect: allow, rule: kubernetes.charts }
