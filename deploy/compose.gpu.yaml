# One replica on a GPU. The host needs the NVIDIA Container Toolkit.
#
#   docker compose -f deploy/compose.yaml -f deploy/compose.gpu.yaml up --build
services:
  radiald:
    # With auto, a missing driver would go unnoticed but for the speed.
    environment:
      - RADIALD_BACKEND=cuda
    deploy:
      replicas: ${REPLICAS:-1}
      resources:
        limits:
          memory: 8G
        reservations:
          devices:
            - driver: nvidia
              device_ids: ["${GPU:-0}"]
              capabilities: [gpu]
