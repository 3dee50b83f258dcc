// node run.mjs [--native] CASE...: holds assay to each case's record. With --native, or under
// `./dev test --full`, it also holds the record to the project's own command.
import { parseArgs } from "node:util";
import { readCase } from "./case_file.mjs";
import { checkAssay, checkNative, missingTools } from "./checks.mjs";

/** What CTest takes for a skipped test. */
const SKIPPED = 77;

const { values, positionals } = parseArgs({
  options: {
    native: { type: "boolean", default: "ASSAY_TEST_FULL" in process.env },
  },
  allowPositionals: true,
});
if (positionals.length === 0) throw new Error("name the folder of a case");

for (const folder of positionals) {
  try {
    const record = readCase(folder);
    const missing = missingTools(record);
    if (missing.length > 0) {
      console.log(`SKIP ${folder}: it needs ${missing.join(" and ")} on PATH: see ./dev env`);
      process.exitCode ||= SKIPPED;
      continue;
    }
    checkAssay(record);
    if (values.native) checkNative(record);
    console.log(`PASS ${folder}`);
  } catch (error) {
    console.log(`FAIL ${folder}: ${error.message}`);
    process.exitCode = 1;
  }
}
