const assert = require("node:assert");

for (const [name, wanted] of [["flaky", "flaky attempt 3"], ["broken", "none"]]) {
  let attempts = 0;
  it(name, function () {
    this.retries(2);
    assert.strictEqual(`${name} attempt ${++attempts}`, wanted);
  });
}
