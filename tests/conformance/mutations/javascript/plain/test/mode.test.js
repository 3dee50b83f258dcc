const { equal } = require("assert");
it("mode", () => equal(process.env.SHOP_MODE ?? 10, 10));
