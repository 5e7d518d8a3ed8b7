apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: radiald
spec:
  maxUnavailable: 1
  # A pod whose GPU is gone must not hold up the draining of its node.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: radiald
