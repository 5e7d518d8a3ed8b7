# One image for both back ends. From the project's root:
#
#   docker build -f deploy/Dockerfile -t radiald:local .
#
# CUDA_IMAGE only lends its toolkit to the build. Set it to the base image, and the result draws on
# the CPU alone.
ARG BASE_IMAGE=debian:12-slim
ARG CUDA_IMAGE=nvidia/cuda:13.0.0-devel-ubuntu22.04

FROM ${CUDA_IMAGE} AS toolkit

FROM ${BASE_IMAGE} AS build
COPY deploy/install-packages.sh /source/deploy/
RUN /source/deploy/install-packages.sh g++ dpkg-dev file
COPY . /source
ARG BASE_IMAGE
ARG CUDA_IMAGE
# Not /usr/local/cuda, which in NVIDIA's images is a link through /etc that a mount may not follow.
RUN --mount=type=bind,from=toolkit,source=/usr/local,target=/usr/local \
    nvcc=$(find /usr/local -path '*/cuda*/bin/nvcc' -print -quit) && \
    if [ -z "$nvcc" ] && [ "$CUDA_IMAGE" != "$BASE_IMAGE" ]; then \
        echo "$CUDA_IMAGE has no CUDA toolkit in /usr/local" >&2; exit 1; \
    fi && \
    cmake -C /source/deploy/release.cmake -DCMAKE_CUDA_COMPILER="$nvcc" -S /source -B /build -G Ninja && \
    cmake --build /build --target package

# The package brings the libraries that it needs. The CUDA runtime is inside the program, and the
# container runtime mounts the host's driver.
FROM ${BASE_IMAGE}
RUN --mount=type=bind,from=build,source=/build,target=/mnt \
    apt-get update && \
    DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends /mnt/radiald_*.deb && \
    apt-get clean && rm -rf /var/lib/apt/lists/*

LABEL org.opencontainers.image.title="radiald" \
      org.opencontainers.image.description="Renders radial functions to images"
# No NVIDIA_VISIBLE_DEVICES: "all" would show a node's every GPU to a pod that asked for none.
# GKE mounts the driver in /usr/local/nvidia, and does not tell the dynamic linker.
ENV NVIDIA_DRIVER_CAPABILITIES=compute,utility \
    LD_LIBRARY_PATH=/usr/local/nvidia/lib64 \
    RADIALD_LISTEN=0.0.0.0:8080
# A number, so that Kubernetes can tell that it is not root.
USER 10001:10001
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s CMD ["radiald", "health"]
ENTRYPOINT ["radiald"]
CMD ["serve"]
