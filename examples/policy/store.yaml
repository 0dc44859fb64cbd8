# An API behind a route, a worker and a StatefulSet. Each has one label, and nothing else of Sluice's.
#
#   sluice plan -f examples/policy --summary
#   kubectl apply -f examples/policy        # on the playground: npm start
#   kubectl set image deployment/api deployment/worker statefulset/cache app=store:v2
#   sluice list
#   sluice approve api; sluice approve worker; sluice approve cache
#   sluice status -l app.kubernetes.io/instance=store --wait
apiVersion: apps/v1
kind: Deployment
metadata:
  name: api
  labels: { app.kubernetes.io/instance: store, sluice.dev/policy: standard }
spec:
  replicas: 8
  selector:
    matchLabels: { app: api }
  template:
    metadata:
      labels: { app: api }
    spec:
      containers:
        - name: app
          image: store:v1
          readinessProbe:
            httpGet: { port: 8080 }
---
apiVersion: v1
kind: Service
metadata: { name: api }
spec:
  selector: { app: api }
  ports: [{ port: 80, targetPort: 8080 }]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: { name: api }
spec:
  parentRefs: [{ name: playground, namespace: kube-system }] # your Gateway
  hostnames: [api.example.com]
  rules:
    - backendRefs: [{ name: api, port: 80 }]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: worker
  labels: { app.kubernetes.io/instance: store, sluice.dev/policy: standard }
spec:
  replicas: 4
  selector:
    matchLabels: { app: worker }
  template:
    metadata:
      labels: { app: worker }
    spec:
      containers:
        - name: app
          image: store:v1
          readinessProbe:
            httpGet: { port: 8080 }
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: cache
  labels: { app.kubernetes.io/instance: store, sluice.dev/policy: standard }
spec:
  replicas: 4
  serviceName: cache
  selector:
    matchLabels: { app: cache }
  template:
    metadata:
      labels: { app: cache }
    spec:
      containers:
        - name: app
          image: store:v1
          readinessProbe:
            httpGet: { port: 8080 }
---
apiVersion: v1
kind: Service
metadata: { name: cache }
spec:
  clusterIP: None
  selector: { app: cache }
  ports: [{ port: 8080 }]
