const fs = require("fs");
const number = require(require("path").resolve("..", "tools", "number"));
const read = (file) => number(fs.readFileSync(file, "utf8"));
const values = {
  schema: read("schema.xml"),
  shared: read("../shared/schema.txt"),
  template: read("limit.html"),
  variable: process.env.SHOP_BUILD ?? 10,
  argument: process.argv[2],
};
fs.mkdirSync("dist", { recursive: true });
fs.writeFileSync("dist/values.js", `module.exports = ${JSON.stringify(values)};`);
