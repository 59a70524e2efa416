# Redis for the tests of services. Like the official image, it starts as root, takes over its VOLUME and drops to a
# user of its own. Unlike that image, it has a HEALTHCHECK.
ARG BASE
FROM ${BASE}
USER root
WORKDIR /data
VOLUME /data
EXPOSE 6379
HEALTHCHECK CMD ["redis-cli", "ping"]
ENTRYPOINT ["sh", "-c", "chown redis . && exec setpriv --reuid redis --regid redis --clear-groups \"$@\"", "sh"]
CMD ["redis-server"]
