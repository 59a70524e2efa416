# The controller and the worker of compose.yaml. BASE needs Node 20 or later, git, curl and a user named `node`.
ARG BASE=node:20-bookworm

FROM ${BASE} AS build
ARG REGISTRY
COPY . /source
# One step that cleans up after itself: the dependencies take longer to store as a layer than to fetch.
RUN cd /source && env ${REGISTRY:+npm_config_registry="$REGISTRY"} HOME=/tmp/home node scripts/build.mjs \
 && mkdir /package && cp -r LICENSE dist docker examples loopyard.schema.json package.json /package \
 && chmod -R a+rX /package \
 && rm -rf /source /tmp/home /var/cache/loopyard

FROM ${BASE} AS loopyard
# A new volume takes the owner of the folder that it is mounted on.
RUN install -d -o node -g node -m 700 /var/lib/loopyard /run/loopyard \
 && ln -s /opt/loopyard/dist/loopyard.js /usr/local/bin/loopyard
COPY --from=build /package /opt/loopyard
ENV LOOPYARD_HOME=/var/lib/loopyard
ENTRYPOINT ["loopyard"]

FROM loopyard AS controller
USER node
EXPOSE 7717
CMD ["serve", "--no-worker", "--host", "0.0.0.0"]

# Root, to use the engine's socket and to give worktrees to the sandbox's user.
FROM loopyard AS worker
CMD ["worker"]
