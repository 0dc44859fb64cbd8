groups:
  - name: sluice
    rules:
      - alert: SluiceHasNoLeader
        # Each controller has a namespace of its own, and one shard's leader must not stand in for another's.
        expr: >-
          absent(sluice_leader == 1)
          or (max by (namespace) (max_over_time(sluice_leader[1h])) unless on (namespace) (sluice_leader == 1))
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: No replica of Sluice runs releases. Running ones stand still, and guards abort nothing.
      - alert: SluiceAdmissionFails
        expr: sum by (webhook) (rate(sluice_admission_duration_seconds_count{outcome="error"}[5m])) > 0
        for: 10m
        labels: { severity: critical }
        annotations:
          summary: The webhook {{ $labels.webhook }} fails, so deploys may be refused.
      - alert: SluicePassesFail
        expr: sum by (controller) (rate(sluice_pass_duration_seconds_count{result="failed"}[5m])) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: Passes of the {{ $labels.controller }} controller keep failing. The log names the objects.
      - alert: SluiceIsForbidden
        expr: sum by (verb, kind) (rate(sluice_kube_requests_total{code="403"}[5m])) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: Sluice may not {{ $labels.verb }} {{ $labels.kind }}. A role, a quota or a policy refuses it.
      - alert: SluiceCheckNeedsAPerson
        expr: max by (namespace, rollout, check, verdict) (sluice_check_holding) == 1
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: The check {{ $labels.check }} of {{ $labels.namespace }}/{{ $labels.rollout }} is {{ $labels.verdict }}.
