// How each native tool is asked for its verdicts. Nothing here goes through assay, so a mistake in
// its own readers cannot vouch for itself. For each tool:
//
// command(words, report)  the case's command, made to report
// read(run)               pairs of a name and `passed`, `failed` or `skipped`
// nameOf(id)              the tool's name for the test that has this id
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { relative } from "node:path";

function partsOf(id) {
  const [project, ...keys] = id.split("::").map((part) => part.replace(/@\d+$/, ""));
  const folder = project.slice(project.indexOf(":") + 1);
  return [folder, ...keys].map(decodeURIComponent);
}

const readJson = (file) => JSON.parse(readFileSync(file, "utf8"));

function elementsIn(file, name) {
  const { JSDOM } = createRequire(import.meta.url)("jsdom");
  const { document } = new JSDOM(readFileSync(file), {
    contentType: "text/xml",
  }).window;
  return [...document.getElementsByTagName(name)];
}

/** npm passes on only what follows `--`. */
const withFlags = (words, ...flags) =>
  words[0] === "npm" && !words.includes("--") ? [...words, "--", ...flags] : [...words, ...flags];

function scriptName(id) {
  const [, file, ...titles] = partsOf(id);
  return `${file}: ${titles.join(" ")}`;
}

const go = {
  command: ([program, verb, ...rest]) => [program, verb, "-json", "-count=1", ...rest],
  read({ project, step, output }) {
    const verdicts = { pass: "passed", fail: "failed", skip: "skipped" };
    const events = output.split("\n").filter(Boolean).map(JSON.parse);
    const folders = new Map();
    for (const name of new Set(events.map((event) => event.Test && event.Package))) {
      const listed = name && project.run(["go", "list", "-f", "{{.Dir}}", name], step);
      if (listed) folders.set(name, relative(project.root, listed.output.trim()) || ".");
    }
    return events
      .filter(({ Test, Action }) => Test && Action in verdicts)
      .map(({ Package, Test, Action }) => [`${folders.get(Package)}: ${Test}`, verdicts[Action]]);
  },
  nameOf(id) {
    const [folder, ...keys] = partsOf(id);
    return `${folder}: ${keys.join("/")}`;
  },
};

const mocha = {
  command: (words, report) =>
    withFlags(words, "--reporter", "json", "--reporter-option", `output=${report}`),
  read({ project, report }) {
    const { passes, failures, pending } = readJson(report);
    return Object.entries({
      passed: passes,
      failed: failures,
      skipped: pending,
    }).flatMap(([verdict, tests]) =>
      tests.map((test) => [`${relative(project.root, test.file)}: ${test.fullTitle}`, verdict]),
    );
  },
  nameOf: scriptName,
};

const vitest = {
  command: (words, report) => withFlags(words, "--reporter=json", `--outputFile=${report}`),
  read: ({ project, report }) =>
    readJson(report).testResults.flatMap(({ name, assertionResults }) =>
      assertionResults.map(({ ancestorTitles, title, status }) => {
        const file = relative(project.root, name);
        // A type test has its file among its suites.
        const suites = ancestorTitles.filter((each) => each !== file);
        return [
          `${file}: ${[...suites, title].join(" ")}`,
          status === "passed" || status === "failed" ? status : "skipped",
        ];
      }),
    ),
  nameOf: scriptName,
};

const ctest = {
  command: (words, report) => [...words, "--output-junit", report],
  read: ({ report }) =>
    elementsIn(report, "testcase").map((test) => {
      const status = test.getAttribute("status");
      // It says `notrun` of a test that skipped itself, and of one that it could not start.
      const why = test.querySelector("skipped")?.getAttribute("message");
      const isSkipped = status === "disabled" || why?.startsWith("SKIP_");
      const unlessPassed = isSkipped ? "skipped" : "failed";
      return [test.getAttribute("name"), status === "run" ? "passed" : unlessPassed];
    }),
  nameOf(id) {
    const [, first, ...rest] = partsOf(id);
    return rest.length === 0 ? first : rest.join(".");
  },
};

const dotnet = {
  command: (words, report) => [...words, "--logger", `trx;LogFileName=${report}`],
  read({ report }) {
    const verdicts = { Passed: "passed", NotExecuted: "skipped" };
    return elementsIn(report, "UnitTestResult").map((result) => [
      result.getAttribute("testName"),
      verdicts[result.getAttribute("outcome")] ?? "failed",
    ]);
  },
  nameOf: (id) => partsOf(id).slice(1).join("."),
};

export const ORACLES = { go, mocha, vitest, ctest, dotnet };
