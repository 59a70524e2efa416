# One agent CLI. /kit is copied to a volume, which a sandbox of any image sees at KIT.
ARG BASE
FROM ${BASE}
USER root
ARG NAME
ARG VERSION
ARG BIN
ARG REGISTRY
ARG KIT
ARG NODE
WORKDIR /kit
# npm 12 runs only the install scripts that package.json allows, and some CLIs are a stub until theirs has run.
RUN printf '{"allowScripts": {"%s": true}}\n' "$NAME" > package.json \
 && npm install --prefix /kit --ignore-scripts=false --no-audit --no-fund --loglevel http ${REGISTRY:+--registry "$REGISTRY"} -- "$NAME@$VERSION"
# A CLI that does not run fails here, and not in every pass. What it unpacks on its first run is kept in /kit/cache.
RUN said="$(HOME="$(mktemp -d)" XDG_CACHE_HOME=/kit/cache timeout 300 "node_modules/.bin/$BIN" --version 2>&1 </dev/null)" \
 && printf %s "$said" | grep -qF -- "$VERSION" \
 || { printf '%s\n' "$said" "$BIN was installed, but does not run. Check that the registry serves its package for this platform."; exit 1; }
# A script gets Loopyard's Node by its full path, so that `node` on PATH stays the project's own.
RUN mkdir bin && program="$(realpath -e --relative-to=/kit "node_modules/.bin/$BIN")" \
 && if head -c 200 "$program" | head -n 1 | grep -aq '^#!.*node'; then \
      flags="$(head -n 1 "$program" | tr -d '\r' | sed 's/^#!.*[/ ]node\b//')" \
      && printf '#!/bin/sh\nexec %s %s "%s" "$@"\n' "$NODE" "$flags" "$KIT/$program" > "bin/$BIN" \
      && chmod +x "bin/$BIN"; \
    else ln -s "../$program" "bin/$BIN"; fi \
 && chmod -R a+rX /kit
