const { equal } = require("assert");
it("linked", () => equal(require("../linked/limit.js"), 10));
