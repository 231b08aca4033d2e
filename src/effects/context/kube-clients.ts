import { wordSet } from '../../text/word-set.ts';

/** The programs that reach a cluster through a kubeconfig, or that change which context is current. */
const KUBE_CLIENTS = wordSet(
  'kubectl oc helm helmfile k9s stern flux skaffold tilt istioctl linkerd velero kapp kn argo kubeseal devspace',
  'telepresence kubectx kubens',
);

/** Each makes a context of its own naming the current one. */
const LOGS_IN =
  /^(?:aws eks update-kubeconfig|gcloud .*clusters (?:get-credentials|create)|az aks get-credentials|doctl .*kubeconfig save|(?:kind|eksctl) create cluster|eksctl utils write-kubeconfig|k3d cluster create|minikube start|oc (?:login|project)|tsh kube login)\b/;
const LOGIN_PROGRAMS = wordSet('aws gcloud az doctl kind eksctl k3d minikube oc tsh');

export function isKubeClient(program: string): boolean {
  return KUBE_CLIENTS.has(program) || program.startsWith('kubectl-');
}

/** The context that a command makes the current one. `true` if it picks one that its words do not name. */
export function contextSwitchOf(program: string, operands: readonly string[]): string | true | undefined {
  const [first, second, third, fourth] = operands;
  if (program === 'kubectx') return first === '-' || first?.includes('=') ? true : first;
  if ((program === 'kubectl' || program === 'oc') && first === 'config') {
    if (second === 'use-context' || second === 'use') return third;
    if (second === 'set' && third === 'current-context') return fourth;
    return second === 'rename-context' || (second === 'unset' && third === 'current-context') || undefined;
  }
  if (program === 'kubectl' && first === 'ctx') return contextSwitchOf('kubectx', operands.slice(1));
  return (LOGIN_PROGRAMS.has(program) && LOGS_IN.test([program, ...operands.slice(0, 5)].join(' '))) || undefined;
}
