import { mkdirSync, readdirSync, rmdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Readable } from "node:stream";
import type { MountPoint } from "../channel/protocol.ts";
import { isWithin, look, parentsOf, removeAll, staysInside } from "../files/paths.ts";
import { unpack } from "../files/unpack.ts";
import { WORKSPACE } from "../layout.ts";
import { Refusal } from "./refusal.ts";

/**
 * Every path that an archive has brought. These are the source, unlike files that were there already or are made later.
 */
export const laid = new Map<string, "file" | "folder">();

/** Unpacks an archive over the workspace, replacing whatever is in its way, except the mounts. */
export function lay(archive: Readable, mounts: string[]): Promise<void> {
  return unpack(archive, WORKSPACE, {
    wants(path, isFolder) {
      if (mounts.some((mount) => isWithin(path, mount))) return false;
      if (!isFolder && mounts.some((mount) => isWithin(mount, path))) {
        throw new Refusal(
          `${path} must be a folder, since hidden tests are mounted in it, but the commit has a file or link there.`,
        );
      }
      for (const parent of parentsOf(path)) laid.set(parent, "folder");
      laid.set(path, isFolder ? "folder" : "file");
      return true;
    },
  });
}

/** As git does, it also removes the folders that this leaves empty. */
export async function remove(paths: string[], mounts: string[]): Promise<void> {
  for (const path of paths) {
    if (!staysInside(path)) throw new Refusal(`${path} is not a path in the workspace.`);
    const touchesMount = mounts.some((mount) => isWithin(path, mount) || isWithin(mount, path));
    if (touchesMount || typeof look(WORKSPACE, path) === "string") continue;
    await removeAll(join(WORKSPACE, path));
    for (const parent of parentsOf(path).reverse()) {
      if (readdirSync(join(WORKSPACE, parent)).length > 0) break;
      rmdirSync(join(WORKSPACE, parent));
    }
  }
}

/** Left to itself the engine would follow links to a mount point, and make missing parents that only root can write. */
export async function makeMountPoints(points: MountPoint[]): Promise<void> {
  for (const { path, isFolder } of points) {
    for (const parent of parentsOf(path)) {
      const found = look(WORKSPACE, parent);
      if (typeof found !== "string" && found.isDirectory()) continue;
      await removeAll(join(WORKSPACE, parent));
      mkdirSync(join(WORKSPACE, parent));
    }
    await removeAll(join(WORKSPACE, path));
    if (isFolder) mkdirSync(join(WORKSPACE, path));
    else writeFileSync(join(WORKSPACE, path), "");
  }
}
