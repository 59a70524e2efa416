# What every sandbox borrows from Loopyard: Node, and the shim that runs on it. /kit is copied to a volume.
ARG BASE
FROM ${BASE}
USER root
COPY shim.cjs /kit/
# A service's image may have any C library, or none, so Node's own loader and libraries come too.
RUN cp -L "$(command -v node)" /kit/node \
 && mkdir /kit/lib \
 && cp -L $(ldd /kit/node | grep -o '/[^ ]*' | sort -u) /kit/lib/ \
 && cp /kit/lib/ld-*.so* /kit/loader \
 && chmod -R a+rX /kit
