test("sees the build", () => require("node:fs").accessSync(`${__dirname}/../out/a.test.js`));
