import { QueryClient, type UseQueryResult, useQuery } from "@tanstack/react-query";
import { API, Refusal, request } from "./request.ts";

/** Workers come and go, and clocks run, without an event. */
const POLL_MS = 5_000;

export const cache = new QueryClient({
  defaultOptions: {
    queries: {
      // A controller on loopback answers a laptop that is offline.
      networkMode: "always",
      retry: (failures, error) => failures < 1 && !(error instanceof Refusal),
    },
    mutations: { networkMode: "always" },
  },
});

/** A document of the API, kept up to date. */
export function useLive<Document>(path: string): UseQueryResult<Document> {
  return useQuery({
    queryKey: ["live", path],
    queryFn: async ({ signal }) => (await request(API + path, { signal })).json(),
    refetchInterval: POLL_MS,
  });
}

/** A patch, which is fetched again only when its commit changes. */
export function usePatch(path: string, commit: string | null): UseQueryResult<string> {
  return useQuery({
    queryKey: ["patch", path, commit],
    queryFn: async ({ signal }) => (await request(API + path, { signal })).text(),
    staleTime: Number.POSITIVE_INFINITY,
  });
}

let stale = false;
let refreshing = false;

/** Fetches what is on show again. However fast events come, one round is in flight, and a slow link gets rest. */
export async function refresh(): Promise<void> {
  stale = true;
  if (refreshing) return;
  refreshing = true;
  while (stale) {
    stale = false;
    const startedAt = performance.now();
    await cache.invalidateQueries({ queryKey: ["live"] });
    const rest = Math.min(Math.max(250, performance.now() - startedAt), 2_000);
    await new Promise((resolve) => setTimeout(resolve, rest));
  }
  refreshing = false;
}
