# The application: two StatefulSets behind one Service and one route.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: shop-east
  labels:
    app: shop
spec:
  replicas: 2
  serviceName: shop
  selector:
    matchLabels: { app: shop, zone: east }
  template:
    metadata:
      labels: { app: shop, zone: east }
    spec:
      containers:
        - name: app
          image: shop:v1
          readinessProbe:
            httpGet: { path: /, port: 8080 }
          ports:
            - containerPort: 8080
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: shop-west
  labels:
    app: shop
spec:
  replicas: 2
  serviceName: shop
  selector:
    matchLabels: { app: shop, zone: west }
  template:
    metadata:
      labels: { app: shop, zone: west }
    spec:
      containers:
        - name: app
          image: shop:v1
          readinessProbe:
            httpGet: { path: /, port: 8080 }
          ports:
            - containerPort: 8080
---
apiVersion: v1
kind: Service
metadata:
  name: shop
spec:
  selector:
    app: shop
  ports:
    - port: 80
      targetPort: 8080
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: shop
spec:
  parentRefs:
    - name: playground
      namespace: kube-system
  hostnames:
    - shop.test
  rules:
    - backendRefs:
        - name: shop
          port: 80
