# From the top of the checkout:
#
#   docker build -f docker/Dockerfile --target cpu -t mathtree:cpu .
#   docker build -f docker/Dockerfile --target cuda -t mathtree:cuda .
#
# Both bases must be one Debian release, whose glibc and libstdc++ the program is tied to.
ARG BUILDER=golang:1.26-bookworm
ARG BASE=debian:bookworm-slim
ARG MICROMAMBA=mambaorg/micromamba:2

FROM ${MICROMAMBA} AS micromamba

# libtorch and then the C++ library come before the other sources, so that an edit keeps their layers.
FROM ${BUILDER} AS build-cpu
COPY --from=micromamba /bin/micromamba /usr/local/bin/
ENV MATHTREE_CACHE=/opt/torch
COPY cgo/find-libtorch.sh /tmp/
RUN /tmp/find-libtorch.sh
WORKDIR /src
COPY go.mod go.sum ./
COPY cgo/Makefile cgo/find-libtorch.sh cgo/
COPY cgo/csrc cgo/csrc
RUN go mod download && make -C cgo -j"$(nproc)"
COPY . .
RUN make install PREFIX=/opt/mathtree

# The wheel brings CUDA's libraries, and the host its driver. The image has no Python, so bytecode and Triton are left out.
FROM ${BUILDER} AS build-cuda
ARG TORCH=2.10.0
RUN apt-get update && apt-get install --yes --no-install-recommends python3-venv \
    && python3 -m venv /opt/torch \
    && /opt/torch/bin/pip install --no-cache-dir --no-compile "torch==${TORCH}" \
    && /opt/torch/bin/pip uninstall --yes triton
ENV PATH=/opt/torch/bin:${PATH}
WORKDIR /src
COPY go.mod go.sum ./
COPY cgo/Makefile cgo/find-libtorch.sh cgo/
COPY cgo/csrc cgo/csrc
RUN go mod download && make -C cgo -j"$(nproc)"
COPY . .
RUN make install PREFIX=/opt/mathtree

FROM ${BASE} AS runtime
RUN apt-get update && apt-get install --yes --no-install-recommends ca-certificates libgomp1 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 1000 --create-home mathtree \
    && install -d -o mathtree -g mathtree /project
# Data and pretrained models lie beside the runs, so that one mount keeps them all, under any --user.
ENV PATH=/opt/mathtree/bin:${PATH} MATHTREE_DATA=/project/data HF_HOME=/project/data/huggingface
USER 1000:1000
WORKDIR /project
ENTRYPOINT ["mathtree"]
CMD ["--help"]

FROM runtime AS cuda
ENV NVIDIA_VISIBLE_DEVICES=all NVIDIA_DRIVER_CAPABILITIES=compute,utility
COPY --from=build-cuda /opt/torch /opt/torch
COPY --from=build-cuda /opt/mathtree /opt/mathtree
RUN mathtree --version

FROM runtime AS cpu
COPY --from=build-cpu /opt/torch /opt/torch
COPY --from=build-cpu /opt/mathtree /opt/mathtree
RUN mathtree --version
