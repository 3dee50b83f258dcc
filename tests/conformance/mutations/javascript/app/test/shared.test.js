const { equal } = require("assert");
it("shared", () => equal(require("../dist/values.js").shared, 10));
