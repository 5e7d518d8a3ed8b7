# Replicas behind nginx, on 127.0.0.1:8080:
#
#   docker compose -f deploy/compose.yaml up --build
name: radiald

x-confined: &confined
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped
  # Longer than --timeout, so that accepted jobs can finish.
  stop_grace_period: 45s
  ulimits:
    nofile: 65536
  # There is a line for each request, and Docker's default log grows for ever.
  logging:
    driver: local

services:
  radiald:
    <<: *confined
    image: radiald:local
    pull_policy: never
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    # One with no value is passed on only where it is set.
    environment:
      - RADIALD_TOKEN
      - RADIALD_SIGNING_KEY
      - RADIALD_CORS
      - RADIALD_SOURCES=/srv/sources
    volumes:
      # The files that requests name as source:NAME. With no SOURCES, there are none.
      - ${SOURCES:-no-sources}:/srv/sources:ro
    deploy:
      replicas: ${REPLICAS:-2}
      resources:
        limits:
          memory: 4G # --memory is half of this

  nginx:
    <<: *confined
    image: nginx:stable-alpine
    user: nginx
    entrypoint: [sh, /etc/radiald/proxy.sh, /tmp]
    environment:
      - RADIALD_CORS
    depends_on:
      radiald:
        condition: service_healthy
        restart: true
    ports:
      - ${PUBLISH:-127.0.0.1:8080}:8000
    volumes:
      - ./nginx.conf:/etc/radiald/nginx.conf:ro
      - ./proxy.sh:/etc/radiald/proxy.sh:ro
      # On disk, for the cache and for bodies on their way in.
      - /tmp
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8000/readyz"]
      interval: 10s
      timeout: 5s

volumes:
  no-sources:
