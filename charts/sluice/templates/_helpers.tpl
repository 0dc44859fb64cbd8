{{/* Each controller has a namespace of its own, so no name depends on the Helm release. */}}

{{/* Empty for the main controller. */}}
{{- define "sluice.shard" -}}
{{ .Values.shard.name | default .Values.shard.class }}
{{- end }}

{{- define "sluice.args" -}}
{{- $args := list "controller" "--leader-elect" }}
{{- with .Values.shard }}
{{- if and .namespaces .excludeNamespaces }}{{ fail "give shard.namespaces or shard.excludeNamespaces, not both" }}{{ end }}
{{- range $flag, $value := dict "shard" .name "class" .class "namespaces" (join "," .namespaces) "exclude-namespaces" (join "," .excludeNamespaces) }}
{{- if $value }}{{ $args = append $args (printf "--%s=%s" $flag $value) }}{{ end }}
{{- end }}
{{- end }}
{{- with .Values.prometheus.address }}{{ $args = append $args (printf "--prometheus-address=%s" .) }}{{ end }}
{{- range .Values.args }}
{{- if regexMatch "^--(shard|class)(=|$)" . }}{{ fail "a shard needs roles of its own: set shard.name or shard.class in place of that flag in args" }}{{ end }}
{{- end }}
{{- concat $args .Values.args | toYaml }}
{{- end }}

{{- define "sluice.labels" -}}
app.kubernetes.io/name: sluice
app.kubernetes.io/instance: {{ .Release.Name | quote }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{- define "sluice.podLabels" -}}
app.kubernetes.io/name: sluice
app.kubernetes.io/component: controller
{{- end }}

{{/* What the controller's pods and the uninstall hook's have in common. */}}
{{- define "sluice.pod" -}}
serviceAccountName: sluice
{{- range $field, $value := dict "securityContext" .Values.podSecurityContext | merge (pick .Values "imagePullSecrets" "priorityClassName" "nodeSelector" "tolerations" "affinity") }}
{{- if $value }}
{{ dict $field $value | toYaml }}
{{- end }}
{{- end }}
{{- end }}

{{- define "sluice.container" -}}
{{- $image := .Values.image -}}
{{- $repository := required "image.repository is not set: build the Dockerfile, push the image, and name its repository" $image.repository -}}
name: sluice
{{- if $image.digest }}
image: {{ printf "%s@%s" $repository $image.digest | quote }}
{{- else }}
image: {{ printf "%s:%s" $repository ($image.tag | default .Chart.AppVersion) | quote }}
{{- end }}
imagePullPolicy: {{ $image.pullPolicy }}
resources: {{- toYaml .Values.resources | nindent 2 }}
securityContext: {{- toYaml .Values.securityContext | nindent 2 }}
{{- end }}
