// Reading the config of the user's repository.
import type { Place } from "../run/environment.ts";
import { runForRecords } from "../run/run.ts";

export interface Setting {
  /** Such as "global", or "local" for the repository's own. */
  scope: string;
  /** Git gives the first and the last part in lower case. */
  key: string;
  value: string;
}

/** In the order that git reads them, so the last of a key wins. */
export async function listSettings(place: Place): Promise<Setting[]> {
  const records = await runForRecords(place, ["config", "-z", "--show-scope", "--list"], "utf8");
  const settings: Setting[] = [];
  for (let at = 0; at < records.length; at += 2) {
    const [key = "", ...lines] = (records[at + 1] ?? "").split("\n");
    settings.push({ scope: records[at] ?? "", key, value: lines.join("\n") });
  }
  return settings;
}

export async function readConfig(place: Place): Promise<Map<string, string>> {
  return new Map((await listSettings(place)).map(({ key, value }) => [key, value]));
}
