// Goes through a case's steps, with assay or with the project's own command.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { ORACLES } from "./oracles.mjs";
import { ASSAY, Project } from "./project.mjs";

export function missingTools({ needs }) {
  const folders = process.env.PATH.split(delimiter);
  return needs.filter((tool) => !folders.some((folder) => existsSync(join(folder, tool))));
}

/** `take` gets each step that runs assay. */
function walk(record, take) {
  const project = new Project(record);
  try {
    for (const step of record.steps) {
      try {
        if (step.kind === "assay") take(project, step);
        else project.change(step);
      } catch (error) {
        throw new Error(`${step.place}: ${error.message}`, { cause: error });
      }
    }
  } finally {
    project.remove();
  }
}

function withOutput(text, check) {
  try {
    check();
  } catch (error) {
    throw new Error(`${error.message}\nIt printed:\n${text}`, { cause: error });
  }
}

function checkText(name, text, has = [], lacks = []) {
  for (const part of [has].flat()) assert(text.includes(part), `${name} lacks ${part}`);
  for (const part of [lacks].flat()) assert(!text.includes(part), `${name} has ${part}`);
}

function contentsOf(project, paths = []) {
  const files = [paths].flat().flatMap((path) => project.filesIn(path));
  return Object.fromEntries(files.map((file) => [file, project.read(file)]));
}

function checkJson(output, { verdicts, summary = {} }) {
  const lines = output.split("\n").filter(Boolean).map(JSON.parse);
  const results = lines.filter(({ type }) => type === "result");
  const found = results.map(({ id, verdict, reason, flaky }) => [
    id,
    flaky ? "flaky" : [verdict, reason].filter(Boolean).join(":"),
  ]);
  if (verdicts) assert.deepEqual(found.sort(), Object.entries(verdicts).sort());
  for (const [field, value] of Object.entries(summary)) {
    assert.deepEqual(lines.at(-1)[field] ?? null, value);
  }
}

export function checkAssay(record) {
  walk(record, (project, step) => {
    const readsJson = Boolean(step.verdicts ?? step.summary);
    const kept = contentsOf(project, step.keeps);
    const words = [ASSAY, ...step.words, ...(readsJson ? ["--json"] : [])];
    const { exit, output, text } = project.run(words, step);
    withOutput(text, () => {
      assert.equal(exit, step.exit, `assay exits with ${exit}, not ${step.exit}`);
      if (readsJson) checkJson(output, step);
      checkText("the output", text, step.prints, step.omits);
      assert.deepEqual(contentsOf(project, step.keeps), kept);
      for (const path of [step.absent ?? []].flat()) {
        assert(!existsSync(project.path(path)), `${path} exists`);
      }
      for (const [path, { has, lacks }] of Object.entries(step.files ?? {})) {
        const texts = project.filesIn(path).map((file) => project.read(file, "utf8"));
        checkText(path, texts.join("\n"), has, lacks);
      }
    });
  });
}

/** The other tools know only these three. */
function plainVerdict(verdict) {
  if (verdict === "flaky") return "passed";
  return verdict.startsWith("errored") ? "failed" : verdict;
}

/** A step with no native command may prepare for one that has, so assay carries it out. */
export function checkNative(record) {
  if (!record.steps.some(({ native }) => native)) return;
  walk(record, (project, step) => {
    const { native } = step;
    if (!native) return void project.run([ASSAY, ...step.words], step);
    for (const words of native.prepare) project.succeed(words, step);
    const oracle = native.verdicts && ORACLES[native.framework];
    const report = join(project.top, `report of ${step.place}`);
    const words = oracle ? oracle.command(native.command, report) : native.command;
    const { exit, output, text } = project.run(words, step);
    withOutput(text, () => {
      // Each has its own code for a failure.
      assert.equal(exit === 0, native.exit === 0, `${words.join(" ")} exits with ${exit}`);
      if (!oracle) return;
      const recorded = Object.entries(native.verdicts).map(([id, verdict]) => [
        oracle.nameOf(id),
        plainVerdict(verdict),
      ]);
      assert.deepEqual(oracle.read({ project, step, output, report }).sort(), recorded.sort());
    });
  });
}
