# One agent CLI. /kit is copied to a volume, which a sandbox of any image sees at KIT.
ARG BASE
FROM ${BASE}
USER root
ARG PACKAGE
ARG BIN
ARG REGISTRY
ARG KIT
ARG NODE
WORKDIR /kit
RUN npm install --prefix /kit --no-audit --no-fund --loglevel http ${REGISTRY:+--registry "$REGISTRY"} -- "$PACKAGE"
# A script gets Loopyard's Node by its full path, so that `node` on PATH stays the project's own.
RUN mkdir bin && program="$(realpath -e --relative-to=/kit "node_modules/.bin/$BIN")" \
 && if head -c 200 "$program" | head -n 1 | grep -aq '^#!.*node'; then \
      flags="$(head -n 1 "$program" | tr -d '\r' | sed 's/^#!.*[/ ]node\b//')" \
      && printf '#!/bin/sh\nexec %s %s "%s" "$@"\n' "$NODE" "$flags" "$KIT/$program" > "bin/$BIN" \
      && chmod +x "bin/$BIN"; \
    else ln -s "../$program" "bin/$BIN"; fi \
 && chmod -R a+rX /kit
