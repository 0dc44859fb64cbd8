# An ordinary application, which knows nothing of Sluice. See docs/first-release.md.
apiVersion: apps/v1
kind: Deployment
metadata: { name: web }
spec:
  replicas: 10
  selector:
    matchLabels: { app: web }
  template:
    metadata:
      labels: { app: web }
    spec:
      containers:
        - name: app
          image: web:v1
          readinessProbe:
            httpGet: { port: 8080 }
---
apiVersion: v1
kind: Service
metadata: { name: web }
spec:
  selector: { app: web }
  ports: [{ port: 80, targetPort: 8080 }]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: { name: web }
spec:
  parentRefs: [{ name: playground, namespace: kube-system }] # your Gateway
  hostnames: [web.example.com]
  rules:
    - backendRefs: [{ name: web, port: 80 }]
