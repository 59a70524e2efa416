# What every sandbox borrows from Loopyard: Node, and the shim that runs on it. /kit is copied to a volume.
ARG BASE
FROM ${BASE}
USER root
COPY shim.cjs /kit/
RUN cp -L "$(command -v node)" /kit/node && chmod -R a+rX /kit
