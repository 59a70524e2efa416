import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { extract, pack } from "tar-stream";
import { expect, onTestFinished, test, vi } from "vitest";
import { buildInputs } from "./build-inputs.ts";
import { withTrust } from "./dockerfile.ts";

const DOCKERFILE = "ARG BASE\nFROM $BASE\nRUN make\n";

test.each([[{}], [{ "a.txt": "a".repeat(200_000), empty: "" }]])(
  "with extra CAs, a build's context is copied whole, but for its Dockerfile (%#)",
  async (others) => {
    const dir = mkdtempSync(join(tmpdir(), "loopyard-ca-"));
    writeFileSync(join(dir, "ca.pem"), "-----BEGIN CERTIFICATE-----\r\nAAAA\r\n-----END CERTIFICATE-----\r\nA key.");
    vi.stubEnv("NODE_EXTRA_CA_CERTS", join(dir, "ca.pem"));
    onTestFinished(() => {
      vi.unstubAllEnvs();
      rmSync(dir, { recursive: true });
    });
    const open = () => {
      const archive = pack();
      for (const [name, content] of Object.entries({ Dockerfile: DOCKERFILE, ...others }))
        archive.entry({ name }, content);
      archive.entry({ name: "folder", type: "directory" });
      archive.entry({ name: "link", type: "symlink", linkname: "a.txt" });
      archive.finalize();
      return Readable.from(archive, { objectMode: false });
    };

    const { archive, buildargs } = await buildInputs(open, "Dockerfile");

    const files = {};
    const entries = extract();
    archive.on("error", (error) => entries.destroy(error)).pipe(entries);
    for await (const entry of entries) files[entry.header.name] = (await text(entry)) || (entry.header.linkname ?? "");
    expect(files).toEqual({ Dockerfile: withTrust(DOCKERFILE), ...others, folder: "", link: "a.txt" });
    expect(buildargs.LOOPYARD_TRUST).toContain("'-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n'");
  },
);
