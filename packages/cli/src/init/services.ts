// The databases and the like that a GitHub workflow or a Compose file starts, as the manifest's `services`.
import { fieldsOf, isRecord, messageOf, oneLine, pathMatcher, shellWord } from "@loopyard/core";
import { parse } from "yaml";
import { dig, listOf, type Project, textOf } from "./project.ts";
import { listed } from "./recipe.ts";
import { commandsOf } from "./shell.ts";

export interface Service {
  image: string;
  env?: Record<string, string>;
  port?: number;
  command?: string[];
  ready?: string;
}

export interface ServiceOffer {
  file: string;
  /** In the order in which they have to start. */
  services: Record<string, Service>;
  /** The variables with which the project finds the services, set to the addresses that apply in a sandbox. */
  env: Record<string, string>;
  notes: string[];
}

/** What one file, or one job of a workflow, declares. */
interface Declared {
  services: Record<string, unknown>;
  clientEnv: Record<string, string>;
}

const isWorkflow = pathMatcher([".github/workflows/*.{yml,yaml}"]);
const COMPOSE_FILE = /^((docker|\.devcontainer)\/)?(docker-)?compose([.-](test|ci|dev|local))?\.ya?ml$/;
/** Unlike a throwaway database's password, such variables tend to give access to something outside the sandbox. */
const KEY = /KEY|TOKEN|SECRET|LICENSE|CREDENTIAL/i;
const USUAL_PORTS: [RegExp, number][] = [
  [/^(postgres(ql)?|postgis|pgvector|timescaledb)$/, 5432],
  [/^(mysql|mariadb)$/, 3306],
  [/^(redis|valkey)$/, 6379],
  [/^mongo(db)?$/, 27017],
  [/^rabbitmq$/, 5672],
  [/^memcached$/, 11211],
  [/^(elasticsearch|opensearch)$/, 9200],
];

/** The value with Compose's `${VAR:-default}` filled in. Absent if it needs a variable, a secret or a matrix. */
function literal(value: unknown): string | undefined {
  const text = textOf(value).replace(/(?<!\$)\$\{\w+:?-([^}]*)\}/g, "$1");
  return typeof value !== "string" || /\$[{\w]/.test(text.replaceAll("$$", ""))
    ? undefined
    : text.replaceAll("$$", "$");
}

/** Variables come as a map or a `NAME=value` list. A secret's value is left out, since a manifest gets committed. */
function variablesOf(value: unknown): [string, string | undefined][] {
  const pairs = Array.isArray(value)
    ? value.map((each) => textOf(each).split(/=(.*)/s))
    : Object.entries(fieldsOf(value));
  return pairs.flatMap(([name, text]) =>
    /^[A-Za-z_]\w*$/.test(String(name)) ? [[String(name), KEY.test(String(name)) ? undefined : literal(text)]] : [],
  );
}

const knownVariables = (value: unknown): Record<string, string> =>
  Object.fromEntries(variablesOf(value).flatMap(([name, text]) => (text === undefined ? [] : [[name, text]])));

const wordsOf = (value: unknown): string[] =>
  Array.isArray(value)
    ? value.map(textOf)
    : commandsOf(textOf(value))
        .flat()
        .map(({ text }) => text);

function portsOf(entry: unknown): { inside: number; outside?: string }[] {
  return [...listOf(dig(entry, "ports")), ...listOf(dig(entry, "expose"))].flatMap((port) => {
    const text = isRecord(port) ? `${textOf(port.published)}:${port.target}` : (literal(port) ?? textOf(port));
    const [, outside, inside] = /(?:(\d+):)?(\d+)(?:\/tcp)?$/.exec(text) ?? [];
    return inside ? { inside: Number(inside), outside } : [];
  });
}

function readyOf(entry: unknown): string | undefined {
  const test = dig(entry, "healthcheck", "test");
  const [kind, ...words] = listOf(test).map(textOf);
  const ofWorkflow = /--health-cmd[= ]+(?:"([^"]*)"|'([^']*)'|(\S+))/
    .exec(textOf(dig(entry, "options")))
    ?.slice(1)
    .find(Boolean);
  if (kind === "CMD")
    return words.some((word) => literal(word) === undefined)
      ? undefined
      : words.map((word) => shellWord(literal(word) ?? "")).join(" ");
  return literal(ofWorkflow ?? (kind === "CMD-SHELL" ? words[0] : test));
}

function serviceOf(entry: unknown, image: string): Service {
  const env = knownVariables(dig(entry, "environment") ?? dig(entry, "env"));
  const ports = portsOf(entry).map(({ inside }) => inside);
  const usual = USUAL_PORTS.find(([name]) => name.test(image.replace(/^.*\/|[:@].*$/g, "")))?.[1];
  const port = usual && ports.includes(usual) ? usual : (ports[0] ?? usual);
  const command = wordsOf(dig(entry, "command")).map((word) => literal(word) ?? word);
  const ready = readyOf(entry);
  return {
    image,
    ...(Object.keys(env).length > 0 && { env }),
    ...(port && { port }),
    ...(command.length > 0 && { command }),
    ...(ready && { ready }),
  };
}

function ofCompose(data: unknown): Declared[] {
  const all = fieldsOf(dig(data, "services"));
  const needs = (name: string): Record<string, unknown> => {
    const given = dig(all, name, "depends_on");
    return Array.isArray(given) ? Object.fromEntries(given.map((each) => [each, {}])) : fieldsOf(given);
  };
  const order = new Set<string>();
  const add = (name: string, path: string[]): void => {
    if (order.has(name) || path.includes(name)) return;
    for (const needed of Object.keys(needs(name))) add(needed, [...path, name]);
    order.add(name);
  };
  for (const name of Object.keys(all)) add(name, []);
  const isApp = (name: string): boolean =>
    dig(all, name, "build") !== undefined ||
    listOf(dig(all, name, "volumes")).some((volume) => /^\.\.?\/?:/.test(textOf(volume)));
  const isJob = (name: string): boolean =>
    [...order].some((each) => dig(needs(each), name, "condition") === "service_completed_successfully");
  const names = [...order].filter((name) => name in all && !isApp(name) && !isJob(name) && !dig(all, name, "profiles"));
  const clientEnv = Object.assign(
    {},
    ...[...order].filter(isApp).map((name) => knownVariables(dig(all, name, "environment"))),
  );
  return [{ services: Object.fromEntries(names.map((name) => [name, all[name]])), clientEnv }];
}

function ofWorkflow(data: unknown): Declared[] {
  const runsTests = (job: unknown): number => Number(/test/i.test(JSON.stringify(dig(job, "steps") ?? "")));
  return Object.values(fieldsOf(dig(data, "jobs")))
    .sort((a, b) => runsTests(b) - runsTests(a))
    .map((job) => ({
      services: fieldsOf(dig(job, "services")),
      clientEnv: Object.assign(
        {},
        ...[data, job, ...listOf(dig(job, "steps"))].map((each) => knownVariables(dig(each, "env"))),
      ),
    }));
}

function offerOf(file: string, declared: Declared): ServiceOffer {
  const offer: ServiceOffer = { file, services: {}, env: {}, notes: [] };
  const insidePorts = new Map<string | undefined, number>();
  for (const [given, entry] of Object.entries(declared.services)) {
    const image = literal(dig(entry, "image") ?? entry);
    if (!image) {
      offer.notes.push(`The service ${given} of ${file} is left out, since its image is not written there.`);
      continue;
    }
    offer.services[given] = serviceOf(entry, image);
    for (const { inside, outside } of portsOf(entry)) insidePorts.set(outside, inside);
    const unknown = variablesOf(dig(entry, "environment") ?? dig(entry, "env")).filter(
      ([, text]) => text === undefined,
    );
    const mounts = listOf(dig(entry, "volumes"))
      .map(textOf)
      .filter((volume) => /^\..*(initdb|\.conf)/.test(volume));
    const lacks = [
      ...unknown.map(([name]) => `a value for ${name}`),
      ...(dig(entry, "env_file") ? ["the variables of its env_file"] : []),
      ...mounts.map((volume) => `the files of ${volume.split(":")[0]}`),
    ];
    if (lacks.length > 0) offer.notes.push(`The service ${given} lacks ${listed(lacks)}.`);
  }
  const ownValues = Object.values(offer.services).flatMap(({ env = {}, command = [] }) => [
    ...Object.values(env),
    ...command,
  ]);
  const hosts = ["localhost", "127.0.0.1", ...Object.keys(offer.services)];
  for (const [name, value] of Object.entries(declared.clientEnv)) {
    const host = /(?:^|[@/])([\w.-]+)(?::\d+)?(?:[/?]|$)/g;
    const isAddress =
      /:\/\/|^[\w.-]+:\d+$/.test(value) && [...value.matchAll(host)].some(([, each = ""]) => hosts.includes(each));
    if (!isAddress && !/^(DB_|DATABASE_|PG[A-Z]|POSTGRES|MYSQL|REDIS|MONGO)/.test(name)) continue;
    // An address or a password that is not of these services may be that of a real database.
    const isForeign = /:\/\/[^/]|password=/i.test(value) || (/PASS|PWD/.test(name) && !ownValues.includes(value));
    if (!isAddress && isForeign) {
      offer.notes.push(
        `${name} of ${file} is left out, since it may belong to a real database and not to a service of that file.`,
      );
      continue;
    }
    // Nothing maps ports in a sandbox, so a service is at the port that it listens on.
    offer.env[name] = value.replace(/(?<=^|localhost:|127\.0\.0\.1:)\d+(?=$|[/?])/, (port) =>
      String(insidePorts.get(port) ?? port),
    );
  }
  return offer;
}

/** The services of the nearest file that has any. Workflows come before Compose files: CI's services are for tests. */
export function findServices(project: Project): ServiceOffer | undefined {
  const notes: string[] = [];
  for (const folder of project.lineage()) {
    const forTests = (file: string): number => Number(/test|\bci\b/.test(file));
    const files = folder.files().sort((a, b) => forTests(b) - forTests(a) || a.length - b.length);
    for (const file of [...files.filter(isWorkflow), ...files.filter((each) => COMPOSE_FILE.test(each))]) {
      const text = folder.read(file);
      if (!/\bservices\s*:/.test(text)) continue;
      try {
        // Every scalar stays text, so that a password such as 0123 is kept as typed.
        const data: unknown = parse(text, { schema: "failsafe", merge: true, logLevel: "error" });
        for (const declared of isWorkflow(file) ? ofWorkflow(data) : ofCompose(data)) {
          const offer = offerOf(folder.path(file), declared);
          if (Object.keys(offer.services).length > 0) return offer;
          if (Object.keys(declared.services).length > 0) notes.push(...offer.notes);
        }
      } catch (error) {
        notes.push(`Could not read the services of ${folder.path(file)}: ${oneLine(messageOf(error), 100)}`);
      }
    }
  }
  return notes.length > 0 ? { file: "", services: {}, env: {}, notes } : undefined;
}
