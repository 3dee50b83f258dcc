const { equal } = require("assert");
it("variable", () => equal(require("../dist/values.js").variable, 10));
