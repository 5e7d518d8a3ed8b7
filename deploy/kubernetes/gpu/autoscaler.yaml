apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: radiald
spec:
  # Each takes a whole GPU.
  maxReplicas: 4
