const CODES: Record<number, string> = { 401: "invalid_api_key", 429: "rate_limit_exceeded" };

export function openaiError(status: number, message: string): unknown {
  const type = status < 500 ? "invalid_request_error" : "server_error";
  return { error: { message, type, param: null, code: CODES[status] ?? null } };
}
