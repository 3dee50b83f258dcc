// Puts the profile and the files of the engine that it needs into host/, for as long as packing takes.
"use strict";

const { cpSync, rmSync } = require("node:fs");
const { join } = require("node:path");

const host = join(__dirname, "../host");
rmSync(host, { recursive: true, force: true });
if (!process.argv.includes("--remove")) {
  const files = ["corpus", "schema", "subject", "values"].map(
    (name) => `runtime/smoke/${name}.cjs`,
  );
  for (const path of ["profiles/bible", ...files]) {
    cpSync(join(__dirname, "../../..", path), join(host, path), {
      recursive: true,
      filter: (file) => !file.endsWith(".d.ts"),
    });
  }
}
