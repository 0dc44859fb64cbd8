# Written once, for the whole cluster. See docs/policies.md.
apiVersion: sluice.dev/v1alpha1
kind: ClusterRolloutPolicy
metadata: { name: standard }
spec:
  steps:
    - { traffic: 25%, approval: true }
    - { traffic: 50%, pause: 1m }
