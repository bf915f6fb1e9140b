# Any Debian-like image with Python 3.11 or later, as `python`, will do.
ARG BASE_IMAGE=python:3.11-slim-bookworm

FROM ${BASE_IMAGE} AS build
ARG PIP_INDEX_URL=https://pypi.org/simple
ENV PATH=/opt/rocviz/bin:${PATH} \
    PIP_DISABLE_PIP_VERSION_CHECK=1
WORKDIR /source

# The dependencies come first, so that a change to rocviz does not install them again.
COPY requirements/image.txt requirements/
RUN python -m venv /opt/rocviz \
    && pip install --no-cache-dir --only-binary :all: --requirement requirements/image.txt
COPY . .
RUN pip install --no-cache-dir --no-deps . && pip check

# Into the machine-wide folder, which a volume on ROCVIZ_HOME does not hide.
ARG ROCVIZ_DATA_MIRROR=
RUN mkdir -p /usr/local/share/rocviz \
    && { ROCVIZ_HOME=/usr/local/share/rocviz rocviz data fetch \
        || echo "The image is built without the data sets that failed."; } \
    && chmod -R a+rX /usr/local/share/rocviz


FROM ${BASE_IMAGE}
LABEL org.opencontainers.image.title="rocviz" \
      org.opencontainers.image.licenses="MIT"

RUN groupadd --gid 10001 rocviz \
    && useradd --uid 10001 --gid rocviz --no-log-init --home-dir /data rocviz \
    && install -d -o rocviz -g rocviz /data
COPY --from=build /opt/rocviz /opt/rocviz
COPY --from=build /usr/local/share/rocviz /usr/local/share/rocviz
COPY deploy/healthcheck.py /opt/rocviz/

ENV PATH=/opt/rocviz/bin:${PATH} \
    PYTHONUNBUFFERED=1 \
    ROCVIZ_HOME=/data \
    NUMBA_CACHE_DIR=/data/numba \
    STREAMLIT_CLIENT_SHOW_ERROR_DETAILS=type \
    STREAMLIT_SERVER_ADDRESS=0.0.0.0 \
    STREAMLIT_SERVER_HEADLESS=true \
    STREAMLIT_SERVER_PORT=8501

USER 10001:10001
WORKDIR /data
VOLUME /data
EXPOSE 8501
HEALTHCHECK --interval=30s --timeout=10s --start-period=60s \
    CMD ["python", "-I", "/opt/rocviz/healthcheck.py"]
ENTRYPOINT ["rocviz"]
