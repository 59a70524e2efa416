import { fieldsOf, isRecord, parseJson, sameJson } from "@loopyard/core";
import { parseDocument } from "yaml";

const STEERING_KEYS = ["jest", "mocha", "pnpm.patchedDependencies", "wireit"];
const OVERRIDE_KEYS = ["overrides", "resolutions", "pnpm.overrides"];
const DEPENDENCY_KEYS = ["dependencies", "devDependencies", "optionalDependencies", "peerDependencies"];
export const LOCKFILES = new Set(["package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "yarn.lock"]);

/** A version, range or tag has none of the marks of a path, URL, repository or alias. */
const isRedirect = (version: unknown): boolean => /[:/\\]|^\s*\.|\.(tgz|tar|tar\.gz)$/.test(String(version));

/** A new version of the same aliased or workspace package comes from where the old one did. */
const sourceOf = (version: unknown): string =>
  String(version).replace(/(?<=^(npm:)?@?[^@:]+@|^workspace:)[\d^~*<>=][^@:/]*$/, "");

/** The overrides that do more than choose a version, by their path. */
function redirectsIn(overrides: unknown, path = ""): string[] {
  if (isRecord(overrides))
    return Object.entries(overrides).flatMap(([key, each]) => redirectsIn(each, `${path} ${key}`));
  const isPlain = overrides === undefined || (overrides !== "-" && !isRedirect(overrides));
  return isPlain ? [] : [`${path} ${sourceOf(overrides)}`];
}

/** The keys of a package.json, such as `scripts.test`, that changed and may steer a check. */
export function steeringKeys(baseText: string | undefined, afterText: string | undefined): string[] {
  const base = fieldsOf(parseJson(baseText));
  const after = fieldsOf(parseJson(afterText));
  const at = (root: unknown, key: string): unknown =>
    key.split(".").reduce((value, part) => fieldsOf(value)[part], root);
  const [had, has] = [fieldsOf(base.scripts), fieldsOf(after.scripts)];
  const redirected = DEPENDENCY_KEYS.flatMap((key) =>
    Object.entries(fieldsOf(after[key]))
      .filter(([name, version]) => {
        const old = DEPENDENCY_KEYS.flatMap((each) => fieldsOf(base[each])[name] ?? []);
        return old.length > 0 && !old.map(sourceOf).includes(sourceOf(version)) && isRedirect(version);
      })
      .map(([name]) => `${key}.${name}`),
  );
  return [
    ...Object.keys({ ...had, ...has })
      .filter((name) => had[name] !== has[name])
      .map((name) => `scripts.${name}`),
    ...STEERING_KEYS.filter((key) => !sameJson(at(base, key), at(after, key))),
    ...OVERRIDE_KEYS.filter((key) => !sameJson(redirectsIn(at(base, key)).sort(), redirectsIn(at(after, key)).sort())),
    ...redirected,
  ];
}

/** Each locked package, with where it comes from: "" for the configured registry. */
function lockedSources(file: string, text: string): [name: string, source: string][] {
  const source = (name: string, where: unknown): string => {
    const url = String(where ?? "");
    const tarball = url.indexOf(`/${name}/-/`);
    if (!url.startsWith("http") || tarball < 0) return isRedirect(url) ? url : "";
    return `registry ${url.slice(0, tarball)}`.replace(/^registry https:\/\/registry\.(npmjs|yarnpkg)\.(org|com)$/, "");
  };
  if (file === "yarn.lock") {
    return [...text.matchAll(/^"?(@?[^@\s"]+)@.*\r?\n(?: .*\r?\n)*? +(?:resolved|resolution:) "(.*)"/gm)].map(
      ([, name = "", where = ""]) => [name, where.startsWith(`${name}@npm:`) ? "" : source(name, where)],
    );
  }
  if (file === "pnpm-lock.yaml") {
    const lock = fieldsOf(parseDocument(text, { uniqueKeys: false }).toJS({ maxAliasCount: -1 }));
    const direct = [lock, ...Object.values(fieldsOf(lock.importers))]
      .flatMap((importer) => DEPENDENCY_KEYS.flatMap((key) => Object.entries(fieldsOf(fieldsOf(importer)[key]))))
      .map(([name, entry]): [string, string] => {
        const version = String(fieldsOf(entry).version).replace(/\(.*/, "");
        return [name, /^\d[^@]*$/.test(version) ? "" : sourceOf(version)];
      });
    const all = Object.entries(fieldsOf(lock.packages)).map(([key, entry]): [string, string] => {
      const name = /@?[^@]+/.exec(key.replace(/^\//, ""))?.[0] ?? key;
      const { tarball, repo, directory } = fieldsOf(fieldsOf(entry).resolution);
      return [name, source(name, tarball ?? repo ?? (directory && `./${directory}`))];
    });
    return [...direct, ...all];
  }
  const lock = fieldsOf(parseJson(text));
  return Object.entries(fieldsOf(lock.packages ?? lock.dependencies)).map(([key, value]) => {
    const name = key.replace(/^.*node_modules\//, "");
    const entry = fieldsOf(value);
    if (entry.link) return [name, `link:${entry.resolved}`];
    if (name !== key && entry.name && entry.name !== name) return [name, `npm:${entry.name}`];
    return [name, source(name, entry.resolved ?? entry.version)];
  });
}

/** Packages that the base's lockfile or package.json holds, and that the lockfile now takes from elsewhere. */
export function redirectedInLockfile(
  file: string,
  base: string,
  after: string,
  manifest: string | undefined,
): string[] {
  const before = lockedSources(file, base);
  const fields = parseJson(manifest);
  const declared = isRecord(fields) ? DEPENDENCY_KEYS.flatMap((key) => Object.entries(fieldsOf(fields[key]))) : [];
  const names = new Set([...before, ...declared.filter(([, version]) => !isRedirect(version))].map(([name]) => name));
  const pairs = new Set(before.map((pair) => pair.join(" ")));
  const registries = new Set(before.map(([, from]) => from).filter((from) => from.startsWith("registry ")));
  const trusted = (from: string): boolean => !from || registries.has(from) || (!base && from.startsWith("registry "));
  return lockedSources(file, after)
    .filter(([name, from]) => names.has(name) && !trusted(from) && !pairs.has(`${name} ${from}`))
    .map(([name]) => name);
}
