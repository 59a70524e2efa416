export { dial } from "./dial.ts";
export { NetworkSettingsError } from "./errors.ts";
export { type Destination, type ProxyServer, proxyFor } from "./proxy.ts";
export { type HttpRequest, Pool, type Route, send } from "./send.ts";
export { extraAuthorities, trustAdvice } from "./trust.ts";
