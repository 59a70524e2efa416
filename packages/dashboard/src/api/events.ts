import { useEffect, useState } from "react";
import { refresh } from "./queries.ts";
import { API } from "./request.ts";

export type Connection = "connecting" | "live" | "lost";

const RETRY_MS = 1_000;
/** A browser allows six connections to a host, so tabs that are left in the background give theirs up. */
const HIDDEN_MS = 30_000;

/** Follows the controller's events. The stream also keeps a local controller up while someone is looking. */
export function useEvents(): Connection {
  const [connection, setConnection] = useState<Connection>("connecting");

  useEffect(() => {
    const hold = `dashboard-${crypto.getRandomValues(new Uint32Array(2)).join("")}`;
    let source: EventSource | undefined;
    let timer: number | undefined;

    const close = (): void => {
      clearTimeout(timer);
      source?.close();
      source = undefined;
    };
    const open = (): void => {
      if (document.hidden || source) return;
      source = new EventSource(`${API}/events?hold=${hold}`);
      source.addEventListener("run", refresh);
      source.addEventListener("hello", () => {
        setConnection("live");
        void refresh();
      });
      // EventSource itself gives up for good on a proxy's 502.
      source.addEventListener("error", () => {
        close();
        setConnection("lost");
        timer = window.setTimeout(open, RETRY_MS);
      });
    };
    const onVisibility = (): void => {
      clearTimeout(timer);
      if (document.hidden) timer = window.setTimeout(close, HIDDEN_MS);
      else open();
    };

    open();
    document.addEventListener("visibilitychange", onVisibility);
    return () => {
      document.removeEventListener("visibilitychange", onVisibility);
      close();
    };
  }, []);

  return connection;
}
