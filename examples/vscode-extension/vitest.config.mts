import { vscodeExtensionHost } from "@assay/vitest-vscode";
import { defineConfig } from "vitest/config";

export default defineConfig({
  plugins: [vscodeExtensionHost()],
  test: { include: ["spec/**/*.test.ts"], testTimeout: 60_000 },
});
