// node --test walk.test.mjs
// Takes random steps in a workspace of two folders. ASSAY_WALK_STEPS and ASSAY_WALK_SEED choose them.
import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after, before, describe } from "node:test";
import { agreement, assay, nodesIn, rerun } from "./agreement.mjs";
import { openEditor } from "./editor.mjs";
import { stepsOf } from "./steps.mjs";
import { Module } from "./walk_module.mjs";

const STEPS = Number(process.env.ASSAY_WALK_STEPS ?? (process.env.ASSAY_TEST_FULL ? 500 : 30));
const SEED = Number(process.env.ASSAY_WALK_SEED ?? 1);

/** Park and Miller's generator. Gives a whole number below its argument. @param {number} state */
function randomFrom(state) {
  return (count) => (state = (state * 48271) % 0x7fffffff) % count;
}

/** The servers that the editor has started in a folder. @param {string} folder */
function serversIn(folder) {
  return fs.readdirSync("/proc").filter((id) => {
    try {
      const isServer = fs.readFileSync(`/proc/${id}/cmdline`, "utf8").endsWith("assay\0serve\0");
      return isServer && fs.readlinkSync(`/proc/${id}/cwd`) === folder;
    } catch {
      return false;
    }
  });
}

describe("a workspace of two folders", () => {
  const place = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "assay-walk-")));
  const modules = ["one", "two"].map((name) => new Module(place, name));
  const folders = modules.map(({ folder }) => folder);
  const random = randomFrom(SEED);
  const any = (items) => items[random(items.length)];
  let editor, page;
  let showsCoverage = true;
  let isWatching = false;
  const step = stepsOf(() => page);
  const agree = (holds) => agreement(page, folders, { showsCoverage, holds });

  /** Under a watch, each test comes to have the verdict that its code deserves. */
  const isWatchDone = (nodes) =>
    !isWatching ||
    modules
      .flatMap(({ tests }) => tests)
      .every(({ names, state }) => {
        const { verdict } = nodes.find(({ path }) => path.at(-1) === names[0]);
        return verdict && (verdict === "passed") === (state === "good");
      });
  const edit = (module, change) => {
    change();
    module.save();
    return isWatchDone;
  };
  const setState = (state) => (module) => edit(module, () => (any(module.tests).state = state));
  const runAll = async (command, hasCoverage) => {
    const holds = rerun();
    showsCoverage = hasCoverage;
    await editor.pick(command);
    return holds;
  };
  const runRow = async (name) => {
    showsCoverage = false;
    const row = editor.row(new RegExp(`^${name} \\(`));
    await row.hover();
    await row.getByRole("button", { name: "Run Test", exact: true }).click();
  };

  /** Each may give what is to hold once it has had its effect. */
  const actions = {
    break: setState("broken"),
    mend: (module) => edit(module, () => module.tests.forEach((test) => (test.state = "good"))),
    crash: setState("crashing"),
    add: (module) => edit(module, () => module.add(random(module.tests.length), random(2) === 0)),
    rename: (module) => edit(module, () => module.rename(any(module.tests))),
    delete: (module) => edit(module, () => module.delete(any(module.tests))),
    async "run one"(module) {
      const name = any(any(module.tests).names);
      const holds = rerun(({ path }) => path.at(-1) === name);
      await runRow(name);
      return holds;
    },
    "run all": () => runAll(">Test: Run All Tests", false),
    coverage: () => runAll(">Test: Run All Tests with Coverage", true),
    "run in a terminal"({ folder }) {
      const { id } = any(nodesIn(folder));
      assay(folder, "run", "--id", id, ...(random(3) === 0 ? ["--coverage"] : []));
    },
    async "start or stop a watch"() {
      if (isWatching) await editor.pick(">assay: Stop Watch");
      else await editor.startContinuousRun();
      isWatching = !isWatching;
      return isWatchDone;
    },
    async cancel(module) {
      await module.whileHeld(
        () => runRow(module.name),
        () => editor.pick(">Test: Cancel Test Run"),
      );
    },
    async reload() {
      await editor.reload();
      isWatching = false;
      showsCoverage = true;
    },
    "kill the server"({ folder }) {
      const [server] = serversIn(folder);
      process.kill(Number(server), "SIGKILL");
      return () => serversIn(folder).some((other) => other !== server);
    },
  };

  before(async () => {
    const workspace = path.join(place, "walk.code-workspace");
    const settings = {
      "testing.automaticallyOpenTestResults": "neverOpen",
      "editor.codeLens": false,
    };
    fs.writeFileSync(
      workspace,
      JSON.stringify({ folders: folders.map((path) => ({ path })), settings }),
    );
    editor = await openEditor(workspace);
    page = editor.page;
    await page.setViewportSize({ width: 1700, height: 1400 });
    await editor.showTests();
    await editor.pick("one_test.go");
    await editor.pick(">assay: Show Spec View");
    await editor.pick(">View: New Editor Group Below");
    await editor.pick("two_test.go");
  });

  after(async () => {
    await editor?.close();
    fs.rmSync(place, { recursive: true, force: true });
  });

  step("shows the coverage of both after a run of all tests", async () => {
    await agree();
    const { coverage, files, spec } = await agree(await actions.coverage());
    assert.deepEqual(Object.keys(coverage).sort(), ["one.go", "two.go"]);
    assert.deepEqual(Object.keys(files).sort(), ["one_test.go", "two_test.go"]);
    assert.ok(spec);
  });

  step(`agrees with the store after each of ${STEPS} steps, from seed ${SEED}`, async () => {
    const taken = [];
    // Drawn as from a pack of cards, so that a short walk has every kind.
    for (let pack = []; taken.length < STEPS;) {
      if (pack.length === 0) pack = Object.keys(actions);
      const [name] = pack.splice(random(pack.length), 1);
      const module = any(modules);
      taken.push(`${name} (${module.name})`);
      // A long silence is taken for a hang.
      console.log(`step ${taken.length}: ${taken.at(-1)}`);
      try {
        await agree(await actions[name](module));
      } catch (error) {
        const story = `step ${taken.length}, the last of: ${taken.slice(-8).join(", ")}`;
        throw new Error(`${story}\n${error.message}`, { cause: error });
      }
    }
  });
});
