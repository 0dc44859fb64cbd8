image:
  # Required: where you pushed the image that the Dockerfile builds.
  repository: ""
  # The chart's appVersion if empty.
  tag: ""
  # sha256:..., in place of the tag.
  digest: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

# All serve admission, and one runs the releases.
replicas: 2

# For several controllers in one cluster, each in a namespace of its own. See docs/operations.md.
shard:
  # Empty for the main controller. It defaults to the class.
  name: ""
  # Serves the objects with this label sluice.dev/class, in place of those with none.
  class: ""
  # Serves only these, or all but these.
  namespaces: []
  excludeNamespaces: []

prometheus:
  # Such as http://prometheus.monitoring:9090. The default policy then compares each canary's errors and latency.
  address: ""

# More flags of `sluice controller`, such as --feature-gates=RolloutHistory=true.
# With --guard-extra-hosts=HOST,... every namespace's guards and hooks may call those private hosts.
args: []
# More variables, as in a container.
env: []

webhook:
  # The API server must be able to reach the pods on this port.
  port: 9876
# For a control plane that cannot reach pod addresses. Each replica then needs a node of its own.
hostNetwork: false

rbac:
  # Lets the controller get Secrets in every namespace, for the logins of guards.
  guardSecrets: true
  # Rules for your own workload and route kinds. Each needs get, list, watch and patch.
  extraRules: []

serviceAccount:
  annotations: {}

# Tokens of the controller's ServiceAccount that a ClusterRolloutGuard may log in with: a name, and the token's
# audience, as in `aws: sts.amazonaws.com`. See docs/metric-providers.md.
projectedTokens: {}

resources:
  requests:
    cpu: 100m
    memory: 256Mi
  limits:
    memory: 1Gi

podAnnotations: {}
podLabels: {}
podSecurityContext:
  runAsNonRoot: true
  seccompProfile:
    type: RuntimeDefault
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities:
    drop: [ALL]
priorityClassName: ""
nodeSelector:
  kubernetes.io/os: linux
tolerations: []
affinity: {}

podDisruptionBudget:
  enabled: true

monitoring:
  # These two need the CRDs of the Prometheus Operator.
  serviceMonitor:
    enabled: false
    interval: 30s
    labels: {}
  alerts:
    enabled: false
    labels: {}
  # A ConfigMap for Grafana's sidecar.
  dashboard:
    enabled: false
    labels:
      grafana_dashboard: "1"
