import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

export default [
  // Fixtures are test data: many are wrong on purpose, and tests depend on their lines.
  {
    ignores: [
      "build/",
      "tests/fixtures/",
      "tests/conformance/cases/",
      "tests/conformance/mutations/",
      "**/out/",
      "**/.assay/",
    ],
  },
  js.configs.recommended,
  ...typescript.configs.recommended.map((each) => ({ ...each, files: ["**/*.{ts,mts}"] })),
  {
    languageOptions: { globals: globals.node },
    rules: {
      eqeqeq: ["error", "always", { null: "ignore" }],
      "max-lines-per-function": ["error", { max: 80 }],
      "prefer-const": "error",
    },
  },
  {
    files: ["runtime/{spec,coverage,dev}/*.js"],
    languageOptions: { sourceType: "script", globals: globals.browser },
  },
  // A suite is one long function.
  { files: ["**/*.test.*"], rules: { "max-lines-per-function": "off" } },
];
