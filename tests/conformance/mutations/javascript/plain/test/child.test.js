const { equal } = require("assert");
it("child", () => equal(require("child_process").execFileSync("cat", ["../shared/child.md"]).toString(), 10));
