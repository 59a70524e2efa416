import { expect, test } from "vitest";
import { imagesIn, TRUST_PREFIX, withTrust } from "./dockerfile.ts";
import { registryOf } from "./logins.ts";

test.each(["\n", "\r\n"])(
  "with %j, each step that a shell reads is given the CAs, and no other line is touched",
  (eol) => {
    const lines = (changed: boolean) => {
      const [arg, run] = changed ? ["ARG LOOPYARD_TRUST\n", `RUN ${TRUST_PREFIX}`] : ["", "RUN "];
      return [
        "FROM a AS tools",
        "# RUN in a comment \\",
        `${arg}${run}npm \\`,
        "  # a comment inside",
        "  run build",
        `${run}[ -f a ]`,
        "RUN \\",
        '  ["make", "all"]',
        'SHELL ["python3", "-c"]',
        "RUN print(1)",
        "FROM b",
        'SHELL ["/bin/bash", "-o", "pipefail", "-c"]',
        `${arg}${run}make`,
      ].join(eol);
    };
    expect(withTrust(lines(false))).toBe(lines(true));
  },
);

test("a build's registries are found behind flags, arguments and COPY", () => {
  const dockerfile =
    'ARG HOST="A.example.com:5000"\nfrom --platform=linux/amd64 $HOST/app\nCOPY --from=b.example.com/x:1 / /\nFROM team/app:1.2\nFROM $UNSET';
  expect(imagesIn(dockerfile).map(registryOf)).toEqual([
    "a.example.com:5000",
    "b.example.com",
    "https://index.docker.io/v1/",
  ]);
});
