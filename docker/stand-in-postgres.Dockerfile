# Stands in for the PostgreSQL image in the tests of services, where no image can be pulled. Like that image, it starts
# as root, needs POSTGRES_PASSWORD, makes its database in a VOLUME at each start, and drops to a user of its own.
ARG BASE
FROM ${BASE}
# The server's package depends on LLVM, for a JIT compiler that would triple the download, so it is only unpacked.
RUN apt-get update \
 && version=$(apt-cache depends postgresql | sed -n 's/.*Depends: postgresql-\([0-9]*\)$/\1/p') \
 && libraries=$(apt-cache depends postgresql-$version postgresql-client-$version | sed -n '/llvm/d; s/.*Depends: lib/lib/p') \
 && apt-get install -y --no-install-recommends -o Dpkg::Options::=--force-unsafe-io $libraries tzdata \
 && cd /tmp && apt-get download postgresql-$version postgresql-client-$version \
 && for package in *.deb; do dpkg -x $package unpacked; done \
 && cp -a unpacked/usr/lib/postgresql /usr/lib/ && cp -a unpacked/usr/share/postgresql /usr/share/ \
 && ln -s /usr/lib/postgresql/$version/bin/* /usr/local/bin/ \
 && rm -rf /tmp/* /var/lib/apt/lists/* /var/cache/apt/archives/*.deb /usr/lib/postgresql/*/lib/bitcode \
 && useradd --system --user-group --home-dir /var/lib/postgresql postgres \
 && install -d -o postgres -g postgres /var/lib/postgresql/data /var/run/postgresql \
 && postgres --version
RUN printf '%s\n' '#!/bin/sh' 'set -e' \
    'if [ "$(id -u)" = 0 ]; then' \
    '  chown postgres "$PGDATA" && chmod 700 "$PGDATA"' \
    '  exec setpriv --reuid postgres --regid postgres --init-groups "$0" "$@"' \
    'fi' \
    'echo "${POSTGRES_PASSWORD:?must be set, since the database is uninitialized}" > /tmp/password' \
    'initdb --no-sync --auth-local trust --auth-host "${POSTGRES_HOST_AUTH_METHOD:-scram-sha-256}" --pwfile /tmp/password' \
    'exec "$@"' > /usr/local/bin/entrypoint \
 && chmod +x /usr/local/bin/entrypoint
ENV PGDATA=/var/lib/postgresql/data
VOLUME /var/lib/postgresql/data
EXPOSE 5432
ENTRYPOINT ["entrypoint"]
CMD ["postgres", "-c", "jit=off"]
