// node mutate.mjs PROJECT: makes seeded edits to a project's inputs. Each test that its own command
// then fails must fail under assay too, however assay is asked. README.md has the format.
import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { parse } from "yaml";
import { missingTools } from "./checks.mjs";
import { ORACLES } from "./oracles.mjs";
import { ASSAY, Project } from "./project.mjs";

const SKIPPED = 77;
const folder = resolve(process.argv[2]);
const plan = parse(readFileSync(join(folder, "mutations.yaml"), "utf8"));
const oracle = ORACLES[plan.framework];
const isLong = "ASSAY_TEST_FULL" in process.env;

/** Each has a copy of its own, so that no way of asking prepares for another. */
const WAYS = {
  "plain run": { words: ["run"], isStored: true },
  "--affected": { words: ["run", "--affected"], isStored: true },
  "--since, with a stored run": {
    words: ["run", "--since", "HEAD"],
    isStored: true,
  },
  "--since, on a fresh checkout": {
    words: ["run", "--since", "HEAD"],
    isStored: false,
  },
};

let seed = 19;
function pick(items) {
  seed = (seed * 48271) % 2147483647;
  return items[seed % items.length];
}

/** Every edit alone, and then as many pairs. The short form takes one of each kind. */
function rounds() {
  const { edits } = plan;
  if (!isLong) {
    const kinds = [...new Set(edits.map(({ kind }) => kind))];
    return kinds.map((kind) => [pick(edits.filter((edit) => edit.kind === kind))]);
  }
  const others = (edit) => edits.filter((other) => other.file !== edit.file);
  return [...edits.map((edit) => [edit]), ...edits.map((edit) => [edit, pick(others(edit))])];
}

function checkOut() {
  const project = new Project({ folder, env: plan.env });
  for (const words of plan.setUp ?? []) project.succeed(words.split(" "));
  project.change({ commit: "first" });
  return project;
}

function apply(project, edits) {
  for (const { file, from, to, text } of edits.filter((edit) => edit.file)) {
    if (from !== undefined) project.change({ kind: "edit", edit: { file, from, to } });
    else if (text !== undefined) project.change({ kind: "write", write: { [file]: text } });
    else rmSync(project.path(file));
  }
}

function undo(project) {
  project.succeed(["git", "checkout", "--quiet", "."]);
  project.succeed(["git", "clean", "--quiet", "--force", "-d"]);
}

/** Nothing of an earlier build is left, so that the oracle cannot be stale itself. */
function askNatively(edits, step) {
  const project = checkOut();
  try {
    apply(project, edits);
    for (const words of plan.prepare ?? []) project.succeed(words.split(" "), step);
    return new Map(
      plan.native.flatMap((command, index) => {
        const report = join(project.top, `report${index}`);
        const { output } = project.run(oracle.command(command.split(" "), report), step);
        return oracle.read({ project, step, output, report });
      }),
    );
  } finally {
    project.remove();
  }
}

function askAssay(project, words, step) {
  const { output, text, exit } = project.run([ASSAY, ...words, "--json"], step);
  assert(exit === 0 || exit === 1, text);
  const lines = output.split("\n").filter(Boolean).map(JSON.parse);
  const results = lines.filter(({ type }) => type === "result");
  return new Map(results.map(({ id, verdict }) => [oracle.nameOf(id), verdict]));
}

function check(way, edits, step, expected) {
  const project = way.project ?? checkOut();
  try {
    apply(project, edits);
    const found = askAssay(project, way.words, step);
    for (const [name, verdict] of expected) {
      if (verdict === "failed" || found.has(name)) assert.equal(found.get(name), verdict, name);
    }
    way.ran = (way.ran ?? 0) + found.size;
    way.total = (way.total ?? 0) + expected.size;
    if (!way.isStored) return;
    undo(project);
    // A failure is always chosen, which would hide a miss in the next round.
    const mended = askAssay(project, ["run", "--affected"], {});
    assert.deepEqual(
      [...mended].filter(([, verdict]) => verdict !== "passed"),
      [],
    );
  } finally {
    if (!way.isStored) project.remove();
  }
}

function mutate() {
  for (const way of Object.values(WAYS).filter(({ isStored }) => isStored)) {
    way.project = checkOut();
    askAssay(way.project, ["run"], {});
  }
  const all = rounds();
  for (const edits of all) {
    const title = edits
      .map(({ kind, file, env }) => `${kind} (${file ?? Object.keys(env)})`)
      .join(" and ");
    const step = { env: Object.assign({}, ...edits.map(({ env }) => env)) };
    const expected = askNatively(edits, step);
    const failures = [...expected.values()].filter((verdict) => verdict === "failed").length;
    assert.equal(
      failures > 0,
      edits.some(({ kind }) => kind !== "harmless"),
      `the oracle, after ${title}`,
    );
    for (const [name, way] of Object.entries(WAYS)) {
      // A variable is no change in git.
      if (way.words.includes("--since") && edits.some(({ env }) => env)) continue;
      console.log(`${title}, ${name}`);
      check(way, edits, step, expected);
    }
  }
  for (const [name, { ran, total }] of Object.entries(WAYS)) {
    console.log(
      `${all.length} rounds, ${name}: ${ran} of ${total} tests ran, and no failure was missed`,
    );
  }
  assert(WAYS["--affected"].ran < WAYS["--affected"].total, "--affected has spared no test");
}

const missing = missingTools(plan);
if (missing.length > 0) {
  console.log(`SKIP: it needs ${missing.join(" and ")} on PATH: see ./dev env`);
  process.exitCode = SKIPPED;
} else {
  try {
    mutate();
  } finally {
    for (const { project } of Object.values(WAYS)) project?.remove();
  }
}
