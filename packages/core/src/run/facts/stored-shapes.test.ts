import { expect, test } from "vitest";
import { z } from "zod";
import { RunSpec } from "../../spec/spec.ts";
import { Report } from "../work/reports.ts";

/** Each field as `path: type`, with `?` if it may be absent. */
function fieldsOf(schema, path: string): string[] {
  const { properties, required = [], items, anyOf = schema.oneOf } = schema;
  if (anyOf) return anyOf.flatMap((each) => fieldsOf(each, `${path}(${each.properties?.kind?.const ?? ""})`));
  if (items) return fieldsOf(items, `${path}[]`);
  if (!properties) return [`${path}: ${schema.enum?.join(" | ") ?? schema.const ?? schema.type}`];
  return Object.entries(properties).flatMap(([name, each]) =>
    fieldsOf(each, `${path}.${name}${required.includes(name) ? "" : "?"}`),
  );
}

// A new optional field or value needs only `--update`. Any other difference needs a new format, with a migration.
test("the reports and specs that events hold keep their shapes", async () => {
  const fields = Object.entries({ report: Report, spec: RunSpec }).flatMap(([name, schema]) =>
    fieldsOf(z.toJSONSchema(schema), name),
  );
  await expect(`${fields.join("\n")}\n`).toMatchFileSnapshot("stored-shapes.txt");
});
