export { Api, runPath, UnreachableError } from "./api.ts";
export { type HttpRequest, sendRequest } from "./http.ts";
export { ClientSession } from "./session.ts";
