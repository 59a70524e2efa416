# Stands in for rust:1 in the tests, where no image can be pulled. Like that image, it keeps crates outside HOME.
ARG BASE
FROM ${BASE}
# Debian 12's plain cargo is too old for a sparse registry. Later releases have no cargo-web, and need none.
RUN apt-get update \
 && cargo="$(apt-cache show cargo-web >/dev/null 2>&1 && echo cargo-web || echo cargo)" \
 && apt-get install -y --no-install-recommends -o Dpkg::Options::=--force-unsafe-io "$cargo" \
 && rm -rf /var/lib/apt/lists/* /var/cache/apt/archives/*.deb \
 && install -d -m 777 /usr/local/cargo \
 && cargo --version
ENV CARGO_HOME=/usr/local/cargo
