import { posix } from "node:path";
import { oneLine } from "@loopyard/core";
import { Project } from "../project.ts";
import { type Check, checkIn, listedFew, noTestsNote, REPORT } from "../recipe.ts";
import { chained } from "../shell.ts";
import { testFiles } from "../test-paths.ts";
import { packagesToBuild } from "./builds.ts";
import type { Manager } from "./manager.ts";
import { dependencyNames, installRootOf, membersOf, scriptOf } from "./package.ts";
import { type Runner, runnerOf, withReport } from "./runners.ts";
import { joined, lineStep, type Step, stepsOf } from "./steps.ts";

const TEST_SCRIPTS = ["test", "test:unit", "test:ci", "test:run", "unit", "tests"];
const WITHOUT_TESTS = ["build", "typecheck", "type-check", "lint"];

/** Advice for runners that need more than an option to write a report. */
const ADVICE: [RegExp, string][] = [
  [/^(ava|tape)$/, "Pipe its TAP output through a converter such as tap-xunit"],
  [/^tap$/, `Give tap \`--reporter=junit --reporter-file=${REPORT}\``],
  [/^jasmine$/, "Add the JUnitXmlReporter of jasmine-reporters"],
  [/^karma$/, "Use an image with a browser, add karma-junit-reporter"],
  [
    /^@playwright\/test$/,
    `Use an image with browsers, give Playwright \`--reporter=list,junit\` and PLAYWRIGHT_JUNIT_OUTPUT_NAME=${REPORT}`,
  ],
];

const testScriptOf = (project: Project): string | undefined => TEST_SCRIPTS.find((name) => scriptOf(project, name));

function checkOf(project: Project, { folder, run, runner, needsPath }: Step): Check {
  // Each enclosing package's .bin goes on PATH, as under npm: a workspace keeps shared programs at its root, and a
  // script may `cd` below its package.
  const bins = new Project(project.repository, folder)
    .lineage()
    .filter((above) => above.has("package.json"))
    .map((above) => posix.relative(`/${folder}`, `/${above.folder}`))
    .map((path) => `$PWD${path && `/${path}`}/node_modules/.bin`);
  return checkIn(folder, chained(needsPath && `export PATH="${[...bins, "$PATH"].join(":")}"`, run), runner && REPORT);
}

function testSteps(manager: Manager, project: Project): Step[] {
  const script = testScriptOf(project);
  if (script) return stepsOf(manager, { project, script, args: "" });
  const members = membersOf(project).filter(testScriptOf);
  if (members.length > 0) return members.flatMap((member) => testSteps(manager, member));
  const installed = ["vitest", "jest", "mocha"].find((name) => dependencyNames(project).includes(name));
  const command = installed ?? (manager.name === "bun" ? "bun test" : "node --test");
  const runner = runnerOf(command) as Runner;
  const step = { folder: project.folder, runner, run: withReport(command, runner) };
  return [installed ? lineStep(manager, step) : step];
}

/** Whether the runner would find a test, by the usual names or by what the script or a config names. */
function hasTests(project: Project, { given }: Runner): boolean {
  const sources = project.files().filter((file) => /\.([cm]?[jt]sx?|coffee|vue|svelte)$/.test(file));
  const isNamed = (file: string): boolean =>
    given.some(
      (arg, index) =>
        !/^-(c|r|-config|-require|-import)$/.test(given[index - 1] ?? "") &&
        file.startsWith(arg.replace(/^\.\/|[*{].*/g, "") || "\0"),
    );
  const configs = [...sources.filter((file) => /^[^/]*\.config\./.test(file)), "package.json"];
  return (
    testFiles(project).some((file) => sources.includes(file)) ||
    (sources.length > 0 && /(^|\/)(tests?|specs?|__tests__)$/.test(project.folder)) ||
    sources.some(isNamed) ||
    configs.some((file) => /includeSource|testRegex|testMatch/.test(project.read(file)))
  );
}

/** Whether the script starts a runner that writes no report, in a project with nothing that it could take for a test. */
function startsIdleRunner(project: Project): boolean {
  return (
    /(^|\s)(ava|tape?|uvu|jasmine|karma|playwright|cypress|ng test)(\s|$)/.test(scriptOf(project, "test")) &&
    !project.files().some((file) => /test|spec|e2e|\.cy\./i.test(file) && /\.([cm]?[jt]sx?|coffee)$/.test(file))
  );
}

/** One note for all the packages whose tests have no report. */
function noReportNote(projects: Project[]): string {
  const scripts = new Set(
    projects.map((project) => `\`${oneLine(scriptOf(project, testScriptOf(project) ?? "test"), 100)}\``),
  );
  const installed = projects.flatMap(dependencyNames);
  const advice =
    ADVICE.find(([name]) => installed.some((each) => name.test(each)))?.[1] ?? "Have the test command write JUnit XML";
  const folders = projects.map(({ folder }) => folder || "the root");
  const [first] = projects;
  const subject = projects.length > 1 ? `The checks in ${listedFew(folders)} have` : "The check has";
  const line =
    projects.length > 1
      ? `\`report: FOLDER/${REPORT}\` to each check`
      : `\`report: ${first?.path(REPORT)}\` to the check`;
  return (
    `${subject} no report, so code that exits early would pass. Loopyard could not trace ${listedFew([...scripts])} ` +
    `to node:test, Vitest, Jest, Mocha or Bun. ${advice}, and add ${line}.`
  );
}

export function nodeChecks(
  manager: Manager,
  project: Project,
): { checks: Check[]; runners: Runner[]; notes: string[] } {
  const at = (folder: string): Project => new Project(project.repository, folder);
  const found = joined(testSteps(manager, project));
  const runners = found.flatMap(({ runner }) => runner ?? []);
  const empty = found.filter(({ folder, runner }) => runner && !hasTests(at(folder), runner));
  const steps = found.filter((step) => !empty.includes(step));
  const firstEmpty = empty[0] ?? (startsIdleRunner(project) ? found[0] : undefined);
  if (firstEmpty && !steps.some(({ runner }) => runner)) {
    const scripts = WITHOUT_TESTS.filter((name) => scriptOf(project, name)).map((name) => manager.run(name));
    // With no report, Node's own runner passes while there is nothing to run.
    const checks = (scripts.length > 0 ? scripts : ["node --test"]).map((run) => checkIn(project.folder, run));
    return { checks, runners, notes: [noTestsNote(checkOf(project, firstEmpty))] };
  }

  const emptyFolders = empty.map(({ folder }) => folder || "the root");
  const notes = empty.length > 0 ? [`Found no tests in ${listedFew(emptyFolders)}, so no check runs there.`] : [];
  const unreported = steps.filter(
    ({ folder, runner }) =>
      !runner && (runners.length === 0 || (folder !== project.folder && testScriptOf(at(folder)))),
  );
  if (unreported.length > 0) notes.push(noReportNote(unreported.map(({ folder }) => at(folder))));

  const tested = [...new Set(steps.map(({ folder }) => folder))].map(at);
  const members = membersOf(project);
  const builtAlready = members.length > 0 && /\bbuild\b/.test(scriptOf(project, "pretest") + scriptOf(project, "test"));
  // A runner at the root of a workspace runs the tests of its packages.
  const covered = steps.some(({ folder, runner }) => runner && folder === project.folder) ? members : [];
  const toBuild = builtAlready ? [] : packagesToBuild([...tested, ...covered], membersOf(installRootOf(project)));
  const builds = toBuild.map(({ folder }) => ({ folder, run: manager.run("build") }));
  return { checks: joined([...builds, ...steps]).map((step) => checkOf(project, step)), runners, notes };
}
