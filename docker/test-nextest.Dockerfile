# The tests' Rust image, with nextest. Where its builds are out of reach, scripts/setup/toolchains.mjs puts conda-forge's in bin/.
ARG BASE
FROM ${BASE}
COPY bin /usr/local/bin
RUN { command -v cargo-nextest \
      || curl -fsSL "https://get.nexte.st/0.9/$(uname -m)-unknown-linux-gnu.tar.gz" | tar xzf - -C /usr/local/bin; } \
 && cargo nextest --version
