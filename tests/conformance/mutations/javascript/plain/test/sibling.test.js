const { equal } = require("assert");
it("sibling", () => equal(require("shop-lib").limit, 10));
