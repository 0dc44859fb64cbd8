# Apply in the hub and in each member, in namespaces of the same name.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop
  labels: { app: shop }
spec:
  replicas: 4
  selector:
    matchLabels: { app: shop }
  template:
    metadata:
      labels: { app: shop }
    spec:
      containers:
        - name: app
          image: shop:v1
          readinessProbe:
            httpGet: { path: /, port: 8080 }
