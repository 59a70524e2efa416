export { Ledger } from "./ledger/ledger.ts";
export type { Notification } from "./queues/notifications.ts";
export type { Consumer } from "./queues/queue-set.ts";
export { type State, Store } from "./store.ts";
