import { expect, test } from "vitest";
import { destinationOf, proxyFor } from "./proxy.ts";

const via = (url: string, env) => proxyFor(destinationOf(new URL(url)), env);

test.each([
  ["https://example.com", "", true],
  ["https://example.com", "*", false],
  ["https://a.Example.com.", "other.org, EXAMPLE.com", false],
  ["https://example.com", ".example.com", false],
  ["https://a.example.com", "*.example.com", false],
  ["https://badexample.com", "example.com,,", true],
  ["https://example.com", "example.com:443", false],
  ["https://example.com:8443", "example.com:443", true],
  ["https://10.1.2.3", "10.0.0.0/8", false],
  ["https://11.1.2.3", "10.0.0.0/8 2.3 10.0.0.0/99", true],
  ["https://[fd00::1]:81", "[fd00:0::1]:81", false],
  ["https://[fd00::1]", "fd00::/8", false],
  ...["localhost", "a.localhost", "127.8.0.1", "[::1]", "[::ffff:127.0.0.1]"].map((host) => [
    `https://${host}`,
    "",
    false,
  ]),
])("%s with NO_PROXY=%j goes through the proxy: %s", (url, NO_PROXY, proxied) => {
  expect(via(url, { HTTPS_PROXY: "proxy.example.com:3128", NO_PROXY }) !== undefined).toBe(proxied);
});

test("each scheme has its variable, lower case comes first, and a blank one is unset", () => {
  const env = { http_proxy: "http://a:1", HTTP_PROXY: "http://b:2", https_proxy: " ", HTTPS_PROXY: "https://c/" };
  expect(via("http://example.com", env)).toMatchObject({ host: "a", port: 1, variable: "http_proxy" });
  expect(via("https://example.com", env)).toMatchObject({ host: "c", port: 443, secure: true });
  expect(via("https://example.com", { HTTP_PROXY: "http://b:2" })).toBeUndefined();
});

test("a password is decoded, and a bad value is refused without being quoted", () => {
  const { headers } = via("http://example.com", { HTTP_PROXY: "http://corp%5Cme:p@ss%2F100%@proxy:1" });
  expect(atob(headers["proxy-authorization"].slice("Basic ".length))).toBe("corp\\me:p@ss/100%");
  for (const HTTP_PROXY of ["socks5://me:hunter@proxy:1", "http://me:hunter#2@proxy:1", "http://me:12/hunter@proxy"]) {
    expect(() => via("http://example.com", { HTTP_PROXY })).toThrow(/^HTTP_PROXY must be the URL(?!.*hunter)/);
  }
});
