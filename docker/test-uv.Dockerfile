# The tests' Python image, with uv. Where PyPI is out of reach, scripts/setup/toolchains.mjs puts conda-forge's in bin/.
ARG BASE
FROM ${BASE}
COPY bin /usr/local/bin
RUN { command -v uv || pip install --no-cache-dir uv; } && uv --version
