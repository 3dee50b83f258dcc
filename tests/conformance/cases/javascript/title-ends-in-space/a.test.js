describe(" dates ", () => {
  it("parses ", () => {});
  it("formats", () => {});
});
