const { equal } = require("assert");
it("argument", () => equal(require("../dist/values.js").argument, 10));
