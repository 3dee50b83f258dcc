const { equal } = require("assert");
it("schema", () => equal(require("../dist/values.js").schema, 10));
