const { equal } = require("assert");
const fs = require("fs");
it("log", () => equal(fs.readFileSync("limit.log", "utf8"), 10));
