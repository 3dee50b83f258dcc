const { equal } = require("assert");
it("template", () => equal(require("../dist/values.js").template, 10));
