exports.run = async () => {
  console.log("checking the sum");
  require("node:assert").equal(1 + 1, 2);
};
