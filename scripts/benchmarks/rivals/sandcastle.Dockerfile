# sandcastle keeps a container asleep and execs into it. Without STOPSIGNAL, each stop would wait ten seconds.
ARG BASE
FROM ${BASE}
RUN mkdir -p /home/agent && chmod 777 /home/agent
WORKDIR /home/agent
STOPSIGNAL SIGKILL
ENTRYPOINT ["sleep", "infinity"]
