apiVersion: apps/v1
kind: Deployment
metadata:
  name: radiald
spec:
  # Where no GPU is spare, a new pod can start only once an old one has gone.
  strategy:
    rollingUpdate:
      maxUnavailable: 1
  template:
    spec:
      tolerations:
        - key: nvidia.com/gpu
          operator: Exists
          effect: NoSchedule
      containers:
        - name: radiald
          # With auto, a missing driver would go unnoticed but for the speed.
          env:
            - name: RADIALD_BACKEND
              value: cuda
          resources:
            requests:
              cpu: "4"
              memory: 8Gi
            limits:
              cpu: "4"
              memory: 8Gi
              nvidia.com/gpu: 1
