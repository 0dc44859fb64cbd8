{{- $shard := include "sluice.shard" . }}
{{- $roles := .Files.Get "generated/roles.yaml" | replace "SHARD" $shard | fromYaml }}
{{- $named := ternary $roles.main $roles.shard (empty $shard) }}
{{- $secrets := ternary $roles.guardSecrets list .Values.rbac.guardSecrets }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: sluice
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "sluice.labels" . | nindent 4 }}
  {{- with .Values.serviceAccount.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
{{- range $kind, $rules := dict "ClusterRole" (concat $roles.controller $named.controller $secrets .Values.rbac.extraRules) "Role" (concat $roles.home $named.home) }}
{{- $name := ternary "sluice" (printf "sluice.%s" $shard) (or (empty $shard) (eq $kind "Role")) }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata:
  name: {{ $name }}
  {{- if eq $kind "Role" }}
  namespace: {{ $.Release.Namespace | quote }}
  {{- end }}
  labels: {{- include "sluice.labels" $ | nindent 4 }}
rules: {{- toYaml $rules | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata:
  name: {{ $name }}
  {{- if eq $kind "Role" }}
  namespace: {{ $.Release.Namespace | quote }}
  {{- end }}
  labels: {{- include "sluice.labels" $ | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ $kind }}, name: {{ $name }}}
subjects:
  - {kind: ServiceAccount, name: sluice, namespace: {{ $.Release.Namespace | quote }}}
{{- end }}
{{- range $name, $rules := ternary $roles.users dict (empty $shard) }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: sluice-{{ $name }}
  labels: {{- include "sluice.labels" $ | nindent 4 }}
rules: {{- toYaml $rules | nindent 2 }}
{{- end }}
