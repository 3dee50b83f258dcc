it("is quick", () => {});
it("needs a database", () => {
  throw new Error("no database");
});
