import { expect, test } from "vitest";
import { adoptNetworkSettings, proxyVariables } from "./variables.ts";

test("another program gets each variable in both letter cases, with loopback and an exempt remote left out", () => {
  const env = { HTTP_PROXY: "proxy.example.com:3128", NO_PROXY: "*.example.org, git.example.com:8443" };
  const [proxy, direct] = [
    "http://proxy.example.com:3128",
    "localhost,127.0.0.1,::1,.example.org,git.example.com:8443",
  ];
  expect(proxyVariables(env)).toEqual({ HTTP_PROXY: proxy, http_proxy: proxy, NO_PROXY: direct, no_proxy: direct });
  expect(proxyVariables(env, "https://git.example.com:8443/a.git").no_proxy).toBe(`${direct},git.example.com`);
  expect(proxyVariables({ NO_PROXY: "a" })).toEqual({});
});

test("a command's settings replace the controller's in either letter case, and nothing else is taken", () => {
  const env = { https_proxy: "old", HTTP_PROXY: "old", NO_PROXY: "kept" };
  adoptNetworkSettings(env, { HTTPS_PROXY: "new", http_proxy: "", PATH: "/" });
  expect(env).toEqual({ HTTPS_PROXY: "new", http_proxy: "", NO_PROXY: "kept" });
});
