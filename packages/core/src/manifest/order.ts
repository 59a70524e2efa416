import { type ReportProblem, suggest } from "./problems.ts";

export interface Named {
  name: string;
  /** The name as written, before its matrix was expanded. */
  template: string;
  after: string[];
  report: ReportProblem;
}

/** Refuses clashing names and cycles, and returns what each loop comes after. */
export function resolveOrder(loops: Named[]): Map<string, string[]> {
  const seen = new Map<string, Named>();
  for (const loop of loops) {
    // Branches and folders that differ only in case collide on some file systems.
    const twin = seen.get(loop.name.toLowerCase());
    if (twin) {
      const hint =
        twin.report === loop.report
          ? "put each $(matrix.KEY) in the name"
          : "names must differ in more than letter case";
      loop.report(["name"], `duplicate name "${loop.name}"; ${hint}`);
    }
    seen.set(loop.name.toLowerCase(), loop);
  }

  const order = new Map<string, string[]>();
  for (const loop of loops) {
    const names = loop.after.flatMap((name, index) => {
      const found = loops.filter((other) => other.name === name || other.template === name);
      if (found.length === 0)
        loop.report(
          ["after", index],
          `unknown loop "${name}".${suggest(
            name,
            loops.map((each) => each.name),
          )}`,
        );
      return found.map((other) => other.name);
    });
    order.set(loop.name, [...new Set(names)]);
  }

  const visited = new Set<string>();
  const visit = (name: string, trail: string[]): void => {
    if (trail.includes(name)) {
      seen
        .get(name.toLowerCase())
        ?.report(["after"], `forms a cycle: ${[...trail.slice(trail.indexOf(name)), name].join(" → ")}`);
    } else if (!visited.has(name)) {
      visited.add(name);
      for (const next of order.get(name) ?? []) visit(next, [...trail, name]);
    }
  };
  for (const { name } of loops) visit(name, []);
  return order;
}
