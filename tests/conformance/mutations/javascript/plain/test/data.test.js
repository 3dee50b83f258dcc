const { equal } = require("assert");
it("data", () => equal(require("shop-lib").data, 10));
