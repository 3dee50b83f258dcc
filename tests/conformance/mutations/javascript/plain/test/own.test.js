const { equal } = require("assert");
it("own", () => equal(require("../own.js"), 10));
