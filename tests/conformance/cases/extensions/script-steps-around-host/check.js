const failing = [];
require("node:fs").accessSync("out/a.test.js");
process.exit(failing.includes(process.argv[2]) ? 1 : 0);
