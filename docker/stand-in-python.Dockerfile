# The tests' image with Python, pytest and no Node. BASE is python:3.12, or else the Debian stand-in,
# which is made to behave like it: `python` exists, and pip installs outside a venv.
ARG BASE
FROM ${BASE}
RUN if command -v pip; then pip install --no-cache-dir pytest; else \
      apt-get update \
      && apt-get install -y --no-install-recommends python-is-python3 python3-pip python3-pytest python3-venv \
      && rm -rf /var/lib/apt/lists/* /var/cache/apt/archives/*.deb /usr/lib/python3*/EXTERNALLY-MANAGED; \
    fi \
 && pytest --version
CMD ["python3"]
