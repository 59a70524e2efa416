import { expect, test } from "vitest";
import { newStory } from "../../test/story.ts";
import { notify } from "./notify.ts";

test("a notification whose last try fails is shown under Needs you", async () => {
  const { run, tell } = await newStory({ loops: [{ name: "a" }] });
  run.note = async (event) => tell(event);
  const context = { runs: { find: () => run }, env: {}, log: { warn() {} } };
  const notification = { notice: { runId: run.id, text: "a stopped." }, target: { kind: "ntfy", urlEnv: "PHONE" } };

  await expect(notify(context, notification, false)).rejects.toThrow("PHONE is not set");
  expect(run.view().attention).toEqual([]);
  await expect(notify(context, notification, true)).rejects.toThrow("PHONE is not set");
  expect(run.view().attention.map(({ message }) => message)).toEqual([
    "1 notification could not be delivered. PHONE is not set to a URL. The last one said: a stopped.",
  ]);
});
