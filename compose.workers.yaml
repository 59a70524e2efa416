# Lets `loopyard worker` on other hosts join, by publishing Redis and the controller on a private network:
#   docker compose -f compose.yaml -f compose.workers.yaml up -d
# Neither connection is encrypted, so the network must be: a VPN or a cloud's private subnet.
services:
  redis:
    environment:
      REDIS_PASSWORD: ${LOOPYARD_REDIS_PASSWORD:?put a password in .env, such as the output of openssl rand -hex 24}
    ports:
      - ${LOOPYARD_PRIVATE_ADDRESS:?put the private address of this machine in .env}:${LOOPYARD_REDIS_PORT:-6379}:6379

  controller:
    ports:
      - ${LOOPYARD_PRIVATE_ADDRESS:?put the private address of this machine in .env}:${LOOPYARD_PORT:-7717}:7717
