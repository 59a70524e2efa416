// The services of one sandbox or judge.
import { setTimeout as sleep } from "node:timers/promises";
import { awakeTimeout, deadline, formatDuration, messageOf, oneLine, type ServiceSpec, within } from "@loopyard/core";
import type Docker from "dockerode";
import { z } from "zod";
import type { ShimBox } from "../box/shim-box.ts";
import { statusOf } from "../docker/client.ts";
import type { DockerContext } from "../docker/context.ts";
import { GATEWAY_PORT } from "../layout.ts";
import { commandOf, serviceContainer, withheldEnv } from "./container.ts";
import { ServiceError } from "./error.ts";
import { portsOf, type Readiness, readinessOf } from "./readiness.ts";
import { Service } from "./service.ts";

const READY_MS = 2 * 60_000;
const FIRST_POLL_MS = 50;
const LONGEST_POLL_MS = 500;
/** A service that has no way to show that it is ready must at least last this long. */
const SURVIVAL_MS = 1_000;
/** How long a port that the image exposes is waited for, once the service's command says that it is ready. */
const LIKELY_PORT_MS = 20_000;
/** How long the port of a service that was ready may stay closed, as it does during a restart. */
const CLOSED_MS = 10_000;

export interface ServiceOptions {
  signal: AbortSignal;
  readyMs?: number;
}

export interface WantedService {
  name: string;
  spec: ServiceSpec;
  image: Docker.ImageInspectInfo;
}

/** A service that was ready, and no longer runs. */
export interface StoppedService {
  name: string;
  image: string;
  /** As in "exited with code 1". */
  ending: string;
}

/** The services are removed when their owner, the sandbox or judge, is stopped. */
export class Services {
  /** Each service, with the ports on which it listened once it was ready. */
  readonly #running = new Map<Service, number[]>();

  constructor(
    private readonly context: DockerContext,
    private readonly owner: ShimBox,
  ) {}

  /** Resolves once the service is ready. Otherwise throws a ServiceError and removes the service's container. */
  async start(wanted: WantedService, options: ServiceOptions): Promise<void> {
    const { name, spec, image } = wanted;
    const { context, owner } = this;
    const refuse = (problem: string): ServiceError => new ServiceError({ name, image: spec.image }, problem);
    if (commandOf(spec, image.Config).length === 0) throw refuse("has nothing to run. Give it a `command`");
    if (/runsc|kata/.test(owner.options.HostConfig?.Runtime ?? ""))
      throw refuse("cannot share `localhost` under this `runtime`, which gives each container a kernel of its own");
    const { ports, likelyPorts, command } = readinessOf(spec, image.Config);
    const possible = portsOf(spec, image.Config);
    const taken = [GATEWAY_PORT, ...(await this.#accepting(possible))];
    const isFree = (port: number): boolean => !taken.includes(port);
    const free = ports.filter(isFree);
    if (ports.length > 0 && free.length === 0) {
      const holder = ports[0] === GATEWAY_PORT ? "Loopyard's gateway" : "an earlier service";
      throw refuse(
        `needs port ${ports[0]}, which ${holder} has. Move the service to another port with \`command\` or \`env\`, and set \`port\``,
      );
    }

    const created = serviceContainer(spec, image, { id: owner.container.id, options: owner.options });
    const service = new Service(name, spec.image, await context.docker.createContainer(created));
    owner.beforeRemoval(() => service.discard(context));
    try {
      const readiness = { ports: free, likelyPorts: likelyPorts.filter(isFree), command };
      const failure =
        (await refusalOf(service.start())) ??
        (await this.#failureToGetReady(service, readiness, withheldEnv(spec, image.Config), options));
      if (failure) {
        await this.#ownerMustLive();
        throw new ServiceError(service, failure.problem, { log: service.takeLog(), exited: failure.exited });
      }
      this.#running.set(service, await this.#accepting(possible.filter(isFree)));
    } catch (error) {
      service.discard(context);
      throw error;
    }
  }

  /** The first service that no longer runs, or no longer listens. */
  async stopped(): Promise<StoppedService | undefined> {
    for (const [service, ports] of this.#running) {
      const ending = await this.#endingOf(service, ports);
      if (ending) return { name: service.name, image: service.image, ending };
    }
    return undefined;
  }

  /** The end of what each service has printed since the last call. */
  takeLogs(): { name: string; text: string }[] {
    return [...this.#running.keys()].map((service) => ({ name: service.name, text: service.takeLog() }));
  }

  /** A server closes its port well before the engine hears of its exit, and the script that started it may never exit. */
  async #endingOf(service: Service, ports: number[]): Promise<string | undefined> {
    for (const isLate = deadline(CLOSED_MS); !isLate(); await sleep(FIRST_POLL_MS)) {
      // The ports are probed from the owner's container. If a check has wrecked that, assume that they are open.
      const open = await within(CLOSED_MS, this.#accepting(ports), () => new Error("No answer.")).catch(() => ports);
      const ending = await service.ending();
      if (ending || ports.length === 0 || open.length > 0) return ending;
    }
    return `closed port ${ports.join(" and ")}`;
  }

  async #failureToGetReady(
    service: Service,
    { ports, likelyPorts, command }: Readiness,
    env: Record<string, string>,
    { signal, readyMs = READY_MS }: ServiceOptions,
  ): Promise<Failure | undefined> {
    const late = awakeTimeout(readyMs);
    let listens = ports.length === 0;
    let said = "";
    if (listens && !command) await sleep(SURVIVAL_MS);
    for (let waitMs = FIRST_POLL_MS; ; waitMs = Math.min(1.5 * waitMs, LONGEST_POLL_MS)) {
      listens ||= (await this.#accepting(ports)).length > 0;
      const failure =
        listens && command ? await service.failureOf(command.argv, env, AbortSignal.any([signal, late])) : undefined;
      signal.throwIfAborted();
      const exit = await earlyExitOf(service);
      if (exit) return exit;
      if (listens && failure === undefined) return this.#exitBeforeListening(service, likelyPorts, signal);
      said = oneLine(failure ?? "", 300) || said;
      if (late.aborted) break;
      await sleep(waitMs);
    }
    const lack = listens
      ? `${command?.called} never exited with 0${said && `, and last said "${said}"`}`
      : `nothing accepted a connection on port ${ports.join(" or ")}. Set \`port\` to the port that the service listens on`;
    return { problem: `was not ready within ${formatDuration(readyMs)}: ${lack}` };
  }

  /** Waits a while for one of the ports. Only an exit is a failure, since the service may listen elsewhere. */
  async #exitBeforeListening(service: Service, ports: number[], signal: AbortSignal): Promise<Failure | undefined> {
    if (ports.length === 0) return undefined;
    for (const isLate = deadline(LIKELY_PORT_MS); !isLate(); await sleep(LONGEST_POLL_MS)) {
      if ((await this.#accepting(ports)).length > 0) break;
      signal.throwIfAborted();
      const exit = await earlyExitOf(service);
      if (exit) return exit;
    }
    return undefined;
  }

  #accepting(ports: number[]): Promise<number[]> {
    return ports.length > 0 ? this.owner.call("accepting", { ports }, z.array(z.number())) : Promise.resolve([]);
  }

  /** An engine that restarts takes the owner down too, and that is no fault of the service. */
  async #ownerMustLive(): Promise<void> {
    if (!(await this.owner.answers())) throw new Error("The Docker engine stopped a container while it was in use.");
  }
}

interface Failure {
  problem: string;
  exited?: boolean;
}

async function earlyExitOf(service: Service): Promise<Failure | undefined> {
  const ending = await service.ending();
  return ending ? { problem: `${ending} before it was ready`, exited: true } : undefined;
}

/** The engine refuses to start an image whose user or working folder is wrong, for example. */
async function refusalOf(starting: Promise<void>): Promise<Failure | undefined> {
  try {
    await starting;
    return undefined;
  } catch (error) {
    if (!statusOf(error)) throw error;
    return { problem: `could not be started: ${oneLine(messageOf(error), 500)}` };
  }
}
