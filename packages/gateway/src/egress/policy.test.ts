import { expect, test } from "vitest";
import { Policy, parseAuthority } from "./policy.ts";

test.each([
  ["Example.COM", "EXAMPLE.com.:8443", true],
  ["example.com:443", "example.com:80", false],
  ["example.com", "a.example.com:443", false],
  ["*.example.com", "a.b.example.com:443", true],
  ["*.example.com", "example.com:443", false],
  ["*.example.com", "badexample.com:443", false],
  ["*:443", "example.org:443", true],
  ["*:443", "example.org:22", false],
  ["fd00::1", "[FD00:0::1]:80", true],
  ["[fd00::1]:81", "[fd00::1]:80", false],
])("the entry %s and the target %s: %s", (entry, target, allowed) => {
  expect(new Policy([entry]).allowsHost(parseAuthority(target))).toBe(allowed);
});

test.each([
  ...["10.0.0.1", "172.16.0.1", "192.168.1.1", "127.0.0.2", "169.254.169.254", "100.64.0.1", "224.0.0.1", "0.0.0.0"],
  ...["::", "::1", "fe80::1", "fd00::1", "ff02::1", "::ffff:10.0.0.1", "64:ff9b::a9fe:a9fe", "2002:a00:1::", "::a00:1"],
])("%s is refused unless it is listed itself", (address) => {
  expect(new Policy(["*"]).allowsAddress(address, 80)).toBe(false);
  expect(new Policy([address]).allowsAddress(address, 80)).toBe(true);
});

test.each(["8.8.8.8", "2606:4700::1", "::ffff:8.8.8.8", "64:ff9b::808:808"])("%s is public", (address) => {
  expect(new Policy(["example.com"]).allowsAddress(address, 80)).toBe(true);
});

test.each([
  ["npm.example.com", "npm.example.com", true],
  ["*.example.com", "npm.example.com", true],
  ["npm.internal", "npm.internal", true],
  ["*", "npm.example.com", false],
  ["*.internal", "db.internal", false],
  ["metadata.google.internal", "metadata.google.internal", false],
  ["a.localhost", "a.localhost", false],
])("the entry %s leaves %s to the proxy's own DNS: %s", (entry, host, allowed) => {
  expect(new Policy([entry]).allowsUnresolved({ host, port: 443 })).toBe(allowed);
});

test("a name with one private address is dialled at the others, but never handed to a proxy", () => {
  const found = [{ address: "10.0.0.1" }, { address: "8.8.8.8" }];
  expect(new Policy(["*"]).sift(found, 443, false)).toEqual([{ address: "8.8.8.8" }]);
  expect(new Policy(["*"]).sift(found, 443, true)).toEqual([]);
  expect(new Policy(["*", "10.0.0.1"]).sift(found, 443, true)).toEqual(found);
});
