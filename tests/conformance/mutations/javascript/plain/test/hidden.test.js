const { equal } = require("assert");
const fs = require("fs");
it("hidden", () => equal(fs.readFileSync(".config/limit.txt", "utf8"), 10));
