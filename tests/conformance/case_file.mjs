// Reads a case.yaml, and refuses what would leave a check undone. README.md has the format.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parse } from "yaml";
import { ORACLES } from "./oracles.mjs";

export const CASE_FILE = "case.yaml";

const CHECKS = ["exit", "verdicts", "summary", "prints", "omits", "keeps", "absent", "files"];
/** Each kind of step, with the keys that may go with it. */
const STEPS = {
  write: [],
  edit: [],
  commit: [],
  exec: ["in", "env"],
  assay: ["in", "env", "native", ...CHECKS],
};

function checkKeys(object, known, place) {
  const unknown = Object.keys(object).filter((key) => !known.includes(key));
  assert(unknown.length === 0, `${place} has ${unknown}, which is none of ${known.join(", ")}`);
}

/** A command is a list of words, or a string of words that have no spaces. No shell reads it. */
const wordsOf = (command) => (Array.isArray(command) ? command.map(String) : command.split(" "));

function nativeOf(step, framework, place) {
  const given = step.native.command ? step.native : { command: step.native };
  checkKeys(given, ["command", "prepare", "framework", "exit", "verdicts"], `${place}'s native`);
  const native = {
    framework,
    exit: step.exit,
    verdicts: step.verdicts,
    ...given,
  };
  assert(
    !native.verdicts || native.framework in ORACLES,
    `${place} has verdicts, so it needs a framework, one of ${Object.keys(ORACLES).join(", ")}`,
  );
  return {
    ...native,
    command: wordsOf(given.command),
    prepare: given.prepare?.map(wordsOf) ?? [],
  };
}

function readStep(step, framework, place) {
  const kind = Object.keys(STEPS).find((key) => key in step);
  assert(kind, `${place} is none of ${Object.keys(STEPS).join(", ")}`);
  checkKeys(step, [kind, ...STEPS[kind]], place);
  assert(kind !== "assay" || Number.isInteger(step.exit), `${place} records no exit code`);
  for (const [file, expected] of Object.entries(step.files ?? {})) {
    checkKeys(expected, ["has", "lacks"], `${place}'s ${file}`);
  }
  return {
    ...step,
    kind,
    place,
    words: kind === "assay" || kind === "exec" ? wordsOf(step[kind]) : [],
    native: step.native && nativeOf(step, framework, place),
  };
}

export function readCase(folder) {
  const record = parse(readFileSync(join(folder, CASE_FILE), "utf8"));
  checkKeys(record, ["about", "needs", "slow", "framework", "packages", "env", "steps"], CASE_FILE);
  const steps = record.steps.map((step, index) =>
    readStep(step, record.framework, `step ${index + 1}`),
  );
  assert(
    steps.some(({ kind }) => kind === "assay"),
    "no step runs assay",
  );
  return { needs: [], ...record, folder: resolve(folder), steps };
}
