const path = require("node:path");
require("@vscode/test-electron").runTests({
  vscodeExecutablePath: path.resolve("editor/code"),
  extensionDevelopmentPath: path.resolve("."),
  extensionTestsPath: path.resolve("test/suite.js"),
}).catch(() => process.exit(1));
