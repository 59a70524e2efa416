import { MissingError } from "@loopyard/core";
import type { State } from "@loopyard/store";
import type { App } from "./app.ts";

/** A worker waits for as long as it takes, but a person's request must end. */
const PERSONS_ROUTES = /^\/api\/v1\/(runs|clean|schedules|holds)/;
const STILL_QUEUED =
  "What you asked for is not stored yet. Your request will be stored if Redis is back before the controller exits.";

/** When a request is waiting for a Redis that is down, answers it with an error that gives the cause. */
export function answerDuringOutages(app: App, { health }: State): void {
  app.addHook("onRoute", (route) => {
    if (!PERSONS_ROUTES.test(route.url)) return;
    const { handler } = route;
    route.handler = function (request, reply) {
      const late = (outage: string): Error =>
        new MissingError(request.method === "GET" ? outage : `${outage} ${STILL_QUEUED}`);
      const result: unknown = handler.call(this, request, reply);
      return result instanceof Promise ? health.unlessDown(result, late) : result;
    };
  });
}
