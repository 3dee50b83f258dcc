import assert from "node:assert/strict";
import { Project } from "./project";

suite("tags", () => {
  test("come from the server", async () => {
    const project = await Project.in(0, {
      "package.json": '{ "type": "module", "devDependencies": { "vitest": "*" } }',
      "vitest.config.js": 'export default { test: { tags: [{ name: "slow" }] } };',
      "a.test.js": `import { test } from "vitest";
        test("tagged", { tags: ["slow"] }, () => {});
        test("plain", () => {});`,
    });
    await project.run("run", ["tagged", "plain"]);
    const isSlow = (label: string) => project.item(label).tags.some(({ id }) => id === "slow");
    assert.deepEqual([isSlow("tagged"), isSlow("plain")], [true, false]);
    await project.remove();
  });

  test("hold for all below a node, follow its changes, and offer no profile", async () => {
    const project = await Project.go(
      'func TestRows(t *testing.T) {\nt.Run("row", func(t *testing.T) {})\n}\nfunc TestOther(t *testing.T) {}',
    );
    const { items } = project.folder;
    // Go has no tags, so this stands in for the server.
    const tag = (label: string, tags?: string[]) => {
      const node = items.entryOf(project.item(label))?.node;
      assert.ok(node);
      items.apply({ changed: [{ ...node, tags }], removed: [], problem: null });
    };
    const tagsOf = (label: string) =>
      project.item(label).tags.flatMap(({ id }) => (id === "profile:run" ? [] : id));

    tag("row", ["slow", "fuzz"]);
    tag("TestRows", ["slow", "bench", "profile:fuzz"]);
    assert.deepEqual(tagsOf("row"), ["slow", "bench", "tag:profile:fuzz", "fuzz"]);
    assert.deepEqual([tagsOf("TestOther"), tagsOf("m")], [[], []]);
    assert.deepEqual(project.offered("row"), project.offered("TestOther"));

    tag("TestRows");
    assert.deepEqual([tagsOf("TestRows"), tagsOf("row")], [[], ["slow", "fuzz"]]);
    await project.remove();
  });
});
