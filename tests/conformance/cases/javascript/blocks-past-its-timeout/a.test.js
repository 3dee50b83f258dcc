it("blocks", () => {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 25000);
}, 100);
