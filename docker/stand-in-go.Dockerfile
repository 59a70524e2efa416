# Stands in for golang:1 in the tests, where no image can be pulled. Like that image, it keeps modules outside HOME.
ARG BASE
FROM ${BASE}
RUN apt-get update \
 && apt-get install -y --no-install-recommends -o Dpkg::Options::=--force-unsafe-io golang-go \
 && rm -rf /var/lib/apt/lists/* /var/cache/apt/archives/*.deb \
 && install -d -m 1777 /go \
 && go version
ENV GOPATH=/go
