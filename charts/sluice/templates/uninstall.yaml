# Fails, and so keeps Sluice installed, while a release is running.
apiVersion: batch/v1
kind: Job
metadata:
  name: sluice-uninstall
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "sluice.labels" . | nindent 4 }}
  annotations:
    helm.sh/hook: pre-delete
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
    helm.sh/hook-output-log-policy: hook-failed
spec:
  backoffLimit: 0
  template:
    metadata:
      {{- $own := dict "app.kubernetes.io/name" "sluice" "app.kubernetes.io/component" "uninstall" }}
      labels: {{- merge $own .Values.podLabels | toYaml | nindent 8 }}
      {{- with .Values.podAnnotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      {{- include "sluice.pod" . | nindent 6 }}
      restartPolicy: Never
      containers:
        - {{ include "sluice.container" . | indent 10 | trim }}
          args: [uninstall, --namespace={{ .Release.Namespace }}{{ with include "sluice.shard" . }}, --shard={{ . }}{{ end }}]
          terminationMessagePolicy: FallbackToLogsOnError
