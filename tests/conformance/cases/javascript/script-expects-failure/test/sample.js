it("passes", () => {});
it("fails", () => {
  throw new Error("as it should");
});
