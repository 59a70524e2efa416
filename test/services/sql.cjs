// Usage: node sql.cjs QUERY. Prints the first column of each row, from a PostgreSQL on localhost that trusts its clients.
const socket = require("node:net").connect(5432, "localhost");

function send(kind, body) {
  const length = Buffer.alloc(4);
  length.writeInt32BE(4 + Buffer.byteLength(body));
  socket.write(Buffer.concat([Buffer.from(kind), length, Buffer.from(body)]));
}

send("", "\0\x03\0\0user\0postgres\0\0");
send("Q", `${process.argv[2]}\0`);
send("X", "");
socket.toArray().then((chunks) => {
  for (let rest = Buffer.concat(chunks); rest.length > 0; rest = rest.subarray(1 + rest.readInt32BE(1))) {
    const kind = rest.toString("latin1", 0, 1);
    if (kind === "D") console.log(rest.toString("utf8", 11, 11 + rest.readInt32BE(7)));
    if (kind === "E") throw new Error(rest.toString("utf8", 5, rest.readInt32BE(1)));
  }
});
