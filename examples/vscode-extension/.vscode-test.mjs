import { defineConfig } from "@vscode/test-cli";

export default defineConfig({
  label: "mocha",
  files: "out/test/**/*.test.js",
  mocha: { timeout: 60_000 },
});
