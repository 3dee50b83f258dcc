// Each check of the harness can fail.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { stringify } from "yaml";
import { CASE_FILE, readCase } from "./case_file.mjs";
import { checkAssay, checkNative } from "./checks.mjs";

const folder = mkdtempSync(join(tmpdir(), "assay-case-"));
after(() => rmSync(folder, { recursive: true }));
writeFileSync(join(folder, "package.json"), '{ "scripts": { "test": "mocha a.test.js" } }');
writeFileSync(join(folder, "a.test.js"), 'it("fails", () => { throw new Error("broken"); });');
writeFileSync(join(folder, "r.xml"), "");

const ID = "js:.::a.test.js::fails";
const RIGHT = { assay: "run --junit r.xml", native: "npm test", exit: 1 };

function caseWith(changes) {
  const steps = [{ ...RIGHT, verdicts: { [ID]: "failed" }, ...changes }];
  writeFileSync(join(folder, CASE_FILE), stringify({ framework: "mocha", steps }));
  return readCase(folder);
}

test("a true record passes", () => {
  checkAssay(caseWith({}));
  checkNative(caseWith({}));
});

for (const [changes, complaint] of [
  [{ exit: 0 }, /exits with 1/],
  [{ verdicts: { [ID]: "passed" } }, /passed/],
  [{ verdicts: {} }, /fails/],
]) {
  test(`both refuse ${JSON.stringify(changes)}`, () => {
    assert.throws(() => checkAssay(caseWith(changes)), complaint);
    assert.throws(() => checkNative(caseWith(changes)), complaint);
  });
}

for (const [changes, complaint] of [
  [{ summary: { failed: 0 } }, /1 !== 0/],
  [{ prints: "mended" }, /lacks mended/],
  [{ omits: "broken" }, /has broken/],
  [{ keeps: "r.xml" }, /testsuites/],
  [{ absent: ".assay" }, /exists/],
  [{ files: { "r.xml": { lacks: "broken" } } }, /has broken/],
  [{ print: "broken" }, /has print, which is none of/],
  [{ exit: undefined }, /records no exit code/],
]) {
  test(`assay's check refuses ${Object.keys(changes)}`, () => {
    assert.throws(() => checkAssay(caseWith(changes)), complaint);
  });
}
