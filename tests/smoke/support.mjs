// What the smoke tests share: temporary packages, and runs of the binary that ASSAY_BINARY names.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const repository = resolve(dirname(fileURLToPath(import.meta.url)), "../..");

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "assay-smoke-test-")));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

/**
 * A new temporary folder. What is not a string is written as JSON, and `undefined` is left out.
 * @param {Record<string, unknown>} files by their paths
 */
export function folderWith(files) {
  const folder = mkdtempSync(join(scratch, "package-"));
  for (const [name, content] of Object.entries(files)) {
    if (content === undefined) continue;
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, typeof content === "string" ? content : JSON.stringify(content, null, 2));
  }
  return folder;
}

/**
 * Runs a program to its end. `output` is both of its streams.
 * @param {string} program @param {string[]} args
 * @param {import("node:child_process").SpawnSyncOptions} [options]
 */
export function run(program, args, options = {}) {
  // With this variable, a child that is Node would take itself for a part of this test run.
  const env = { ...process.env, NODE_TEST_CONTEXT: undefined, NO_COLOR: "1", ...options.env };
  const limits = { timeout: 300_000, maxBuffer: 256 * 1024 * 1024 };
  const child = spawnSync(program, args, { ...limits, ...options, env, encoding: "utf8" });
  if (child.error) throw child.error;
  const { status, stdout, stderr } = child;
  return { status, stdout, stderr, output: stdout + stderr };
}

/** @param {string[]} args @param {import("node:child_process").SpawnSyncOptions} [options] */
export function assay(args, options) {
  assert.ok(process.env.ASSAY_BINARY, "set ASSAY_BINARY to the program under test");
  return run(resolve(process.env.ASSAY_BINARY), args, options);
}

/**
 * `assay smoke FOLDER --json`. `report` is the envelope, and is missing after a failure to set up.
 * @param {string} folder @param {string[]} [args]
 * @param {import("node:child_process").SpawnSyncOptions} [options]
 */
export function smoke(folder, args = [], options) {
  const result = assay(["smoke", folder, "--json", ...args], options);
  const report = result.stdout.startsWith("{") ? JSON.parse(result.stdout) : undefined;
  const records = report?.records ?? [];
  return {
    ...result,
    report,
    records,
    failures: records.filter((record) => record.status === "fail"),
    /** @param {string} hook its id in assay's own reports */
    recordsOf: (hook) => records.filter((record) => record.hook === hook),
  };
}

/** @param {ReturnType<typeof smoke>} result @param {string} [hookId] one that must have run */
export function assertPasses(result, hookId) {
  assert.deepEqual(result.failures.slice(0, 3), []);
  assert.equal(result.status, 0, result.stderr);
  const records = hookId ? result.recordsOf(hookId) : result.records;
  assert.ok(
    records.some((record) => record.status === "pass"),
    `no call of ${hookId ?? "any hook"} has passed`,
  );
}

/**
 * There are failures, and all of them have this reason and such a message.
 * @param {ReturnType<typeof smoke>} result @param {string} reason @param {RegExp} message
 */
export function assertFails(result, reason, message) {
  assert.equal(result.status, 1, result.stderr);
  assert.deepEqual([...new Set(result.failures.map((each) => each.failureReason))], [reason]);
  for (const failure of result.failures) assert.match(failure.message, message);
}
