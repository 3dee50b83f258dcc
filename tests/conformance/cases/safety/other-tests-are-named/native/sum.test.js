require("node:test")("sums", () => {});
