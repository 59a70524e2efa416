// Usage: relay.mjs FROM TO, each the JSON of a socket's address. A unix socket leads out of a network namespace.
import { connect, createServer } from "node:net";
import { pipeline } from "node:stream";

const [from, to] = process.argv.slice(2).map((address) => JSON.parse(address));

createServer({ allowHalfOpen: true }, (near) =>
  pipeline(near, connect({ ...to, allowHalfOpen: true }), near, () => {}),
).listen(from, function () {
  console.log(`listening on ${this.address().port}`);
});
