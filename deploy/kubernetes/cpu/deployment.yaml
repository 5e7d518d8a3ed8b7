apiVersion: apps/v1
kind: Deployment
metadata:
  name: radiald
spec:
  template:
    spec:
      containers:
        - name: radiald
          env:
            - name: RADIALD_BACKEND
              value: cpu
