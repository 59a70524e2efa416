export * from "./changes.ts";
export * from "./requests.ts";
export * from "./views.ts";
