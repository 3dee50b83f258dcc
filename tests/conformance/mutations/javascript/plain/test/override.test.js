const { equal } = require("assert");
const fs = require("fs");
it("override", () => equal(fs.existsSync("override.txt") ? 11 : 10, 10));
