export const API = "/api/v1";

/** The controller answered, and said no. */
export class Refusal extends Error {}

export async function request(url: string, init?: RequestInit): Promise<Response> {
  const reply = await fetch(url, init).catch((cause: unknown) => {
    throw new Error("The controller is not answering.", { cause });
  });
  if (reply.ok) return reply;
  if (reply.status === 401) location.assign(`/login?next=${encodeURIComponent(location.pathname + location.search)}`);
  // A proxy's error page is not JSON.
  const { error = `The server answered ${reply.status}.` } = await reply.json().catch(() => ({}));
  throw reply.status < 500 ? new Refusal(error) : new Error(error);
}

export function post(url: string, body: object = {}): Promise<Response> {
  const headers = { "content-type": "application/json", "x-loopyard": "1" };
  return request(url, { method: "POST", headers, body: JSON.stringify(body) });
}
