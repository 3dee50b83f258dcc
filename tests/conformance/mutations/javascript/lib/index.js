exports.limit = 10;
exports.data = require("./limit.json");
