import { expect, test } from "vitest";
import { holdCredentials } from "./credentials.ts";
import { authorizedRead, explainUnauthorized } from "./reads.ts";

const hold = (host: string) => holdCredentials([{ host, tokenEnv: "LOOPYARD_SECRET_A" }], { LOOPYARD_SECRET_A: "a" });
const at = (port: number, secure: boolean, host = "npm.example.com") => ({ host, port, secure, path: "/a" });

test("a token is kept off plain HTTP, unless its host names port 80", () => {
  expect(authorizedRead(hold("npm.example.com:8081")[0], at(8081, false), "GET", {})).toBeUndefined();
  expect(authorizedRead(hold("npm.example.com:80")[0], at(80, false), "GET", {})?.authorization).toBe("Bearer a");
});

test.each([
  ["npm.example.com", at(443, true), "GET", /refused LOOPYARD_SECRET_A/],
  ["npm.example.com:8081", at(8081, false), "GET", /not sent LOOPYARD_SECRET_A.*Use an https:\/\/ URL/],
  ["npm.example.com", at(80, false), "GET", /is for port 443.*host: "npm.example.com:80"/],
  ["npm.example.com", at(443, true), "PUT", /^$/],
  ["npm.example.com", at(443, true, "other.example.com"), "GET", /^$/],
])("with a token for %s, a 401 from %o to %s is explained as %s", (host, resource, method, told) => {
  expect(explainUnauthorized(hold(host), resource, method, {}) ?? "").toMatch(told);
});
