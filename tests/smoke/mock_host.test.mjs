// @assay/mock-host: by itself, under the real Jest and Vitest, and as an installed package.
import assert from "node:assert/strict";
import { cpSync, existsSync, readFileSync, symlinkSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { describe, test } from "node:test";
import { runInNewContext } from "node:vm";
import * as everything from "@assay/mock-host";
import {
  createMockApi,
  createTestHost,
  driverOf,
  fixtures,
  getMockPanelChannel,
  getMockRuntimeEndpoints,
  installPanelBridge,
  panelBridgeScript,
} from "@assay/mock-host";
import { assertFails, folderWith, repository, run, smoke } from "./support.mjs";

const require = createRequire(import.meta.url);
const { namespaces } = require("../../profiles/bible/api.json");

/** A project that has the repository's packages. */
function projectWith(files) {
  const folder = folderWith({ "package.json": { private: true }, ...files });
  symlinkSync(join(repository, "node_modules"), join(folder, "node_modules"));
  return folder;
}

function runTool(folder, script, ...args) {
  return run(process.execPath, [join(repository, "node_modules", script), ...args], {
    cwd: folder,
  });
}

const MAIN = `
let subscription;
exports.activate = async (api) => {
  await api.ui.registerStatusBarItem({ id: "verse", text: "No verse" });
  subscription = await api.bible.onDidChangeActiveVerse.subscribe(async ({ verseId }) => {
    const verse = await api.bible.getVerse(verseId);
    await api.ui.showNotification(verse.reference);
  });
};
exports.deactivate = () => subscription?.dispose();`;

const API_TESTS = `
describe("My Extension", () => {
  let api;
  beforeEach(() => { api = createMockApi(); });
  afterEach(async () => { await deactivate(); });
  const fire = () => api.bible.onDidChangeActiveVerse.fire({ verseId: 43003016, module: "kjv" });

  test("registers a status bar item on activate", async () => {
    await activate(api);
    expect(api.ui.registerStatusBarItem).toHaveBeenCalledWith(
      expect.objectContaining({ id: expect.any(String), text: expect.any(String) }),
    );
  });

  test("fetches verse data when the active verse changes", async () => {
    api.bible.getVerse.mockResolvedValue({ verseId: 43003016, reference: "Here", text: "For God" });
    await activate(api);
    await fire();
    expect(api.bible.getVerse).toHaveBeenCalledWith(43003016);
    expect(api.bible.getVerse).toHaveBeenCalledTimes(1);
    expect(api.bible.getVerse).toHaveReturnedTimes(1);
    expect(api.ui.showNotification).toHaveBeenLastCalledWith("Here");
    expect(api.ui.showNotification).toHaveBeenNthCalledWith(1, "Here");
  });

  test("hears of a rejection", async () => {
    api.bible.getVerse.mockRejectedValue(new Error("no module"));
    await activate(api);
    await expect(fire()).rejects.toThrow("no module");
    expect(api.ui.showNotification).not.toHaveBeenCalled();
  });

  test("fails a wrong assertion by the method's name", async () => {
    await api.bible.getVerse(1001001);
    expect(() => expect(api.bible.getVerse).toHaveBeenCalledWith(2)).toThrow(/api.bible.getVerse/);
  });

  test("has handles that are spies", async () => {
    const handle = await api.ui.registerStatusBarItem({ id: "s", text: "S" });
    await handle.dispose();
    expect(handle.dispose).toHaveBeenCalledTimes(1);
    const database = await api.storage.openDatabase("d");
    database.query.mockResolvedValue([{ n: 1 }]);
    await database.transaction((within) => within.exec("delete from t"));
    expect(database.exec).toHaveBeenCalledWith("delete from t");
    expect(await database.query("select n from t")).toEqual([{ n: 1 }]);
    expect((await api.storage.openDatabase("other")).exec).not.toHaveBeenCalled();
  });

  test("records arguments as they were", async () => {
    const value = { list: [1], at: new Date(0), bytes: Uint8Array.of(1) };
    await api.storage.set("k", value);
    value.list.push(2);
    value.at.setTime(1);
    value.bytes[0] = 2;
    expect(api.storage.set).toHaveBeenCalledWith("k", { list: [1], at: new Date(0), bytes: Uint8Array.of(1) });
    const handler = () => {};
    await api.commands.register({ id: "c", handler });
    expect(api.commands.register).toHaveBeenCalledWith({ id: "c", handler });
  });

  test("gives plain data", async () => {
    await api.storage.set("k", { list: [1], bytes: 2 });
    expect(await api.storage.get("k")).toStrictEqual({ list: [1], bytes: 2 });
    await expect(api.storage.set("k", new Map())).rejects.toThrow(TypeError);
  });
});`;

const PANEL = `
window.__extensionBridge.onMessage(({ text }) => {
  document.getElementById("content").textContent = text;
  window.__extensionBridge.postMessage({ shown: true });
});
window.__extensionBridge.onThemeChanged((theme) => { document.body.className = theme; });`;

const PANEL_TESTS = `
test("shows a message from the worker", async () => {
  document.body.innerHTML = '<p id="content"></p>';
  const bridge = installPanelBridge();
  await loadPanel();
  window.__messageHandler({ verseId: 43003016, text: "Test verse" });
  expect(document.getElementById("content").textContent).toContain("Test verse");
  expect(bridge.postMessage).toHaveBeenCalledWith({ shown: true });
  bridge.setTheme("dark");
  expect(document.body.className).toBe("dark");
});

test("a mock parent answers requests and sends events", async () => {
  const host = createMockPanelHost({ locale: "he", handlers: { "panel.invoke": ([n]) => n + 1 } });
  const next = () => new Promise((end) => window.addEventListener("message", ({ data }) => end(data), { once: true }));
  const ask = (method, ...args) => (window.parent.postMessage({ kind: "request", id: "1", method, args }, "*"), next());
  expect(await ask("panel.invoke", 1)).toEqual({ kind: "response", id: "1", result: 2 });
  expect((await ask("ui.getLocale")).result).toEqual({ locale: "he", direction: "rtl" });
  expect((await ask("storage.get")).error.code).toBe("BridgeError");
  const event = next();
  host.setTheme("dark");
  expect(await event).toEqual({ kind: "event", channel: "theme.changed", payload: { mode: "dark" } });
  expect(host.requests[0]).toEqual({ method: "panel.invoke", args: [1] });
  host.dispose();
  expect(window.parent.document).toBe(document);
});`;

const JEST_FILES = {
  "main.js": MAIN,
  "panel.js": PANEL,
  "api.test.js": `const { createMockApi } = require("@assay/mock-host");
    const { activate, deactivate } = require("./main.js");${API_TESTS}`,
  "panel.test.js": `/** @jest-environment jsdom */
    const { installPanelBridge } = require("@assay/mock-host");
    const { createMockPanelHost } = require("@assay/mock-host/panel");
    const loadPanel = () => require("./panel.js");${PANEL_TESTS}`,
};
const VITEST_FILES = {
  "main.js": MAIN,
  "panel.js": PANEL,
  "api.test.mjs": `import { createMockApi } from "@assay/mock-host";
    import { activate, deactivate } from "./main.js";${API_TESTS}`,
  "panel.test.mjs": `// @vitest-environment jsdom
    import { installPanelBridge } from "@assay/mock-host";
    import { createMockPanelHost } from "@assay/mock-host/panel";
    const loadPanel = () => import("./panel.js");${PANEL_TESTS}`,
};

function assertPassesUnderJest(folder) {
  const cache = `--cacheDirectory=${folderWith({})}`;
  const { status, output } = runTool(
    folder,
    "jest/bin/jest.js",
    "--runInBand",
    "--no-watchman",
    cache,
  );
  assert.match(output, /Tests: +9 passed, 9 total/);
  assert.equal(status, 0);
}

function assertPassesUnderVitest(folder, count, ...args) {
  const { status, output } = runTool(folder, "vitest/vitest.mjs", "run", "--no-cache", ...args);
  assert.match(output, new RegExp(`Tests +${count} passed \\(${count}\\)`));
  assert.equal(status, 0);
}

test("a manifest with a byte order mark is read", async () => {
  const manifest = { id: "ext.me.marked", permissions: ["bible:read"] };
  const folder = folderWith({ "extension.json": `\uFEFF${JSON.stringify(manifest)}\r\n` });
  assert.equal((await createMockApi({ folder }).bible.getVerse(43011035)).text, "Jesus wept.");
});

describe("under the real runners", () => {
  test("Jest", () => assertPassesUnderJest(projectWith(JEST_FILES)));

  test("Vitest", () => assertPassesUnderVitest(projectWith(VITEST_FILES), 9, "--globals"));

  test("the example's own tests", () => {
    const folder = projectWith({});
    const filter = (path) => !path.endsWith("node_modules");
    cpSync(join(repository, "examples/bible-extension"), folder, { recursive: true, filter });
    assertPassesUnderVitest(folder, 4);
  });

  test("the packed package works outside the repository", () => {
    const checkout = folderWith({});
    for (const path of ["packages/mock-host", "profiles/bible", "runtime/smoke"]) {
      cpSync(join(repository, path), join(checkout, path), { recursive: true });
    }
    const source = join(checkout, "packages/mock-host");
    const packed = run(
      "npm",
      ["pack", "--silent", "--ignore-scripts=false", "--pack-destination", checkout],
      { cwd: source },
    );
    assert.equal(packed.status, 0, packed.output);
    assert.equal(existsSync(join(source, "host")), false);

    const folder = folderWith({ "package.json": { private: true }, ...JEST_FILES });
    const tarball = join(checkout, packed.stdout.trim());
    const installed = run("npm", ["install", "--offline", "--no-audit", "--no-fund", tarball], {
      cwd: folder,
    });
    assert.equal(installed.status, 0, installed.output);
    const code = `import { createMockApi } from "@assay/mock-host";
      console.log((await createMockApi().bible.getVerse(43011035)).text);`;
    const imported = run(process.execPath, ["--input-type=module", "-e", code], { cwd: folder });
    assert.equal(imported.output, "Jesus wept.\n");
    const environment = "node_modules/jest-environment-jsdom";
    symlinkSync(join(repository, environment), join(folder, environment));
    assertPassesUnderJest(folder);
  });

  test("the types have every member of the API, and refuse a wrong value", () => {
    const members = Object.entries(namespaces).flatMap(([namespace, table]) =>
      Object.entries(table).map(
        ([name, { event }]) => `api.${namespace}.${name}.${event ? "fire" : "mock"};`,
      ),
    );
    const code = `import { createMockApi, VERSE_GEN_1_1 } from "@assay/mock-host";
      const api = createMockApi({ storage: "full" });
      ${members.join("\n")}
      api.bible.getVerse.mockResolvedValue({ verseId: 1001001, text: "" });
      api.commands.register({ id: "c" }).then(({ dispose }) => dispose.mock.calls);
      api.commands.register.mockResolvedValue({ dispose() {} });
      api.storage.get.mockResolvedValue(1);
      createMockApi({ bible: { getVerse: async () => VERSE_GEN_1_1 }, storage: { get() {} } });
      // @ts-expect-error
      api.bible.getVerse.mockResolvedValue("text");`;
    const compilerOptions = {
      strict: true,
      noEmit: true,
      module: "nodenext",
      types: [],
      lib: ["es2023"],
    };
    const folder = projectWith({
      "tsconfig.json": { compilerOptions },
      "a.mts": code,
      "b.cts": code,
    });
    const { status, output } = runTool(folder, "typescript/bin/tsc");
    assert.deepEqual({ status, output }, { status: 0, output: "" });
  });
});

describe("the API", () => {
  test("import and require give the same functions", () => {
    assert.deepEqual({ ...everything }, require("@assay/mock-host"));
  });

  test("each method that a service answers is in that service", () => {
    const { Host } = require("../../profiles/bible/host.cjs");
    const host = new Host({ manifest: {}, conditions: {} });
    const lacking = Object.entries(namespaces).flatMap(([namespace, table]) =>
      Object.entries(table).filter(
        ([name, { by }]) =>
          by && !require(`../../profiles/bible/services/${by}.cjs`)(host)[namespace]?.[name],
      ),
    );
    assert.deepEqual(lacking, []);
  });

  test("once-values come first, and a reset restores the default", async () => {
    const { currentLocale } = createMockApi().l10n;
    currentLocale
      .mockResolvedValue("de")
      .mockResolvedValueOnce("he")
      .mockRejectedValueOnce(new Error("lost"));
    assert.equal(await currentLocale(), "he");
    await assert.rejects(currentLocale(), /lost/);
    assert.equal(await currentLocale(), "de");
    assert.deepEqual(
      currentLocale.mock.settledResults.map(({ type }) => type),
      ["fulfilled", "rejected", "fulfilled"],
    );
    assert.equal(await currentLocale.mockReset()(), "en");
    assert.equal(currentLocale.mock.calls.length, 1);
  });

  test("what JSON would lose is refused, with its path", async () => {
    const api = createMockApi();
    const cycle = {};
    cycle.self = cycle;
    for (const value of [() => {}, 1n, NaN, new Set(), Symbol(), cycle]) {
      await assert.rejects(
        api.storage.set("k", { list: [value] }),
        /arguments\[1\]\.list\[0\].* cannot cross as JSON/,
      );
    }
    api.notes.get.mockResolvedValue({ tags: new Map() });
    await assert.rejects(api.notes.get("1"), /result\.tags is an instance of Map/);
    await assert.rejects(api.context.onDidChange.fire({ keys: cycle }), /payload.*cyclic/);
    await api.commands.register({ id: "c", handler: () => new Map() });
    await assert.rejects(driverOf(api).runCommand("c"), /result is an instance of Map/);
  });

  test("without strictJson it is dropped as in the app, but a cycle still fails", async () => {
    const { storage } = createMockApi({ strictJson: false });
    const value = { kept: 1, dropped() {} };
    await storage.set("k", value);
    assert.deepEqual(await storage.get("k"), { kept: 1 });
    await assert.rejects(storage.set("k", Object.assign(value, { value })), /cyclic/);
  });

  test("a manifest's permissions hold, for configured methods too", async () => {
    const api = createMockApi({ manifest: { id: "ext.a.b", permissions: ["notes:read"] } });
    api.notes.create.mockResolvedValue({ id: "1" });
    await assert.rejects(api.notes.create({}), {
      name: "PermissionDeniedError",
      code: "PermissionDeniedError",
    });
    assert.deepEqual(await api.notes.list(), []);
    assert.equal((await api.bible.getVerse(1001001)).reference, "Genesis 1:1");
    assert.deepEqual(
      driverOf(api).breaches.map(({ reason }) => reason),
      ["permission-violation"],
    );
    assert.equal((await createMockApi().notes.create({ content: "A" })).content, "A");
  });

  test("a denial is worded as assay smoke words it", async () => {
    const example = join(repository, "examples/bible-extension");
    const manifest = JSON.parse(readFileSync(join(example, "extension.json"), "utf8"));
    const folder = folderWith({
      "extension.json": { ...manifest, contributes: undefined },
      "main.js": "exports.activate = (api) => api.notes.list();",
    });
    const api = createMockApi({ folder });
    await assert.rejects(require(join(folder, "main.js")).activate(api), /notes:read not granted/);
    assertFails(
      smoke(folder),
      "permission-violation",
      new RegExp(`^${driverOf(api).breaches[0].message}$`),
    );
  });

  test("hosts, network modes and storage states hold", async () => {
    const manifest = { permissions: ["network"], network: { allowedHosts: [{ host: "a.test" }] } };
    const fetch = (options, host) => createMockApi(options).network.fetch(`https://${host}/`);
    await assert.rejects(fetch({ manifest }, "b.test"), { code: "NetworkHostNotAllowedError" });
    assert.equal((await fetch({ manifest }, "a.test")).status, 200);
    assert.equal((await fetch({ network: { kind: "notFound" } }, "b.test")).status, 404);
    await assert.rejects(fetch({ network: "silent" }, "b.test"), { code: "RpcTimeoutError" });
    await assert.rejects(createMockApi({ storage: "full" }).storage.set("k", 1), {
      code: "QuotaExceededError",
    });
    assert.throws(() => createMockApi({ storage: "fulll" }), /one of empty, /);
  });

  test("an event reaches both generations, until a subscription is disposed of", async () => {
    const api = createMockApi();
    const handle = await api.l10n.onDidChangeLocale.subscribe((locale) => `A ${locale}`);
    await api.events.subscribe("locale.changed", ({ locale }) => `B ${locale}`);
    assert.deepEqual(await api.l10n.onDidChangeLocale.fire("he"), ["A he", "B he"]);
    await handle.dispose();
    assert.deepEqual(await api.events.fire("locale.changed", { locale: "el" }), ["B el"]);
  });

  test("a misspelt channel cannot be fired, but an extension's can", async () => {
    const { events } = createMockApi();
    await assert.rejects(events.fire("verse.activeChangd", {}), /verse\.activeChangd is unknown/);
    assert.deepEqual(await events.fire("ext.other.notes.saved", {}), []);
  });

  test("the driver calls endpoints that are exposed or exported", async () => {
    const api = createMockApi({ exports: { twice: (n) => 2 * n } });
    await api.runtime.expose("sum", (a, b) => a + b);
    const { callEndpoint } = driverOf(api);
    assert.deepEqual([await callEndpoint("twice", 2), await callEndpoint("sum", 2, 3)], [4, 5]);
    await assert.rejects(callEndpoint("other"), /nothing is bound to the endpoint other/);
  });

  test("notes, highlights, files and panels keep what is written", async () => {
    const { notes, highlights, storage, workspace } = createMockApi();
    const { id } = await notes.create({ content: "A", linkedVerses: [1001001] });
    await notes.update(id, { content: "B" });
    assert.equal((await notes.list({ verseId: 1001001 }))[0].content, "B");
    assert.deepEqual(await notes.list({ verseId: 1001002 }), []);
    await highlights.create({ range: { verseId: 1001001, endVerseId: 1001003 } });
    assert.equal((await highlights.list(1001002)).length, 1);
    await storage.writeFile("a/b.bin", Uint8Array.of(1, 2));
    assert.deepEqual(new Uint8Array(await storage.readFile("a/b.bin")), Uint8Array.of(1, 2));
    const panelId = await workspace.openPanel("notes");
    assert.deepEqual(await workspace.getActivePanel(), { panelId, contentType: "notes" });
  });
});

describe("what @bible/extension-testing has too", () => {
  test("overrides take the place of single members, storage's and the network's too", async () => {
    const [getVerse, get, fetch] = [() => {}, () => {}, () => {}];
    const api = createMockApi({ bible: { getVerse }, storage: { get }, network: { fetch } });
    assert.deepEqual(
      [api.bible.getVerse, api.storage.get, api.network.fetch],
      [getVerse, get, fetch],
    );
    assert.equal((await api.bible.listBooks()).length, 66);
    assert.throws(() => createMockApi({ strictJSON: false }), /strictJSON is neither/);
  });

  test("further namespaces are faked from their declarations", async () => {
    const methods = {
      say: { fake: { kind: "value", value: [1] } },
      on: { fake: { kind: "disposable" } },
    };
    const { echo } = createMockApi(undefined, { extraNamespaces: [{ name: "echo", methods }] });
    assert.deepEqual([await echo.say("a"), echo.say.mock.calls], [[1], [["a"]]]);
    await (await echo.on()).dispose();
  });

  test("a manifest chooses the version, and its permissions the namespaces", () => {
    const at = (bibleApp, permissions) =>
      createMockApi({ manifest: { engines: { bibleApp }, permissions } });
    assert.ok(at("^1.0.0").bible.onDidChangeActiveVerse);
    assert.equal(at("^0.2.1").bible.onDidChangeActiveVerse, undefined);
    assert.equal(at("^0.2.1").apps, undefined);
    assert.ok(at("^0.2.1", ["ui:contribute-app"]).apps);
  });

  test("a test host keeps to the life cycle, and to its limit", async () => {
    const seen = [];
    const activate = (api) => seen.push(api.ai.isAvailable());
    const apiOverrides = { ai: { isAvailable: () => "up" } };
    const host = createTestHost({ activate, deactivate: () => seen.push("down"), apiOverrides });
    await assert.rejects(host.deactivate(), /not active/);
    await host.activate();
    assert.equal(host.isActive(), true);
    await assert.rejects(host.activate(), /already active/);
    await host.deactivate();
    assert.deepEqual([seen, host.isActive()], [["up", "down"], false]);
    const stuck = createTestHost({ activate: () => new Promise(() => {}), activateTimeoutMs: 1 });
    await assert.rejects(stuck.activate(), /timed out/);
  });

  test("the panel channel and the endpoints call back", async () => {
    const api = createMockApi();
    const [channel, endpoints] = [getMockPanelChannel(api), getMockRuntimeEndpoints(api)];
    await assert.rejects(channel.deliver(1), /nothing is bound/);
    await api.panels.onMessage((message, { extensionId, panelId }) => [
      message,
      extensionId,
      panelId,
    ]);
    assert.equal(channel.hasHandler(), true);
    assert.deepEqual(await channel.deliver(1, { panelId: "p" }), [1, "ext.test.mock", "p"]);
    await api.panels.postMessage("all");
    await api.panels.postMessage("one", { panelId: "p" });
    assert.deepEqual(channel.posted, [{ message: "all" }, { message: "one", panelId: "p" }]);
    await api.runtime.expose("sum", (a, b) => a + b);
    assert.deepEqual([endpoints.list(), await endpoints.invoke("sum", 2, 3)], [["sum"], 5]);
    await assert.rejects(endpoints.invoke("other"), /There are: sum/);
  });

  test("the fixtures agree with the API, and John has its 879 verses", async () => {
    const { VERSE_JOHN_3_16: verse, PARSED_REF_ROM_8_28_30: reference, CHAPTERS_JOHN } = fixtures;
    const { bible } = createMockApi();
    assert.equal((await bible.getVerse(verse.verseId)).text, verse.text);
    assert.deepEqual(await bible.parseReference(reference.input), reference);
    assert.equal(
      CHAPTERS_JOHN.reduce((sum, { verseCount }) => sum + verseCount, 0),
      879,
    );
  });
});

describe("the panel bridge", () => {
  test("joins a panel to its extension, until it is uninstalled", async () => {
    const api = createMockApi();
    const window = {};
    const bridge = installPanelBridge({ window, api });
    const heard = [];
    window.__extensionBridge.onMessage((message) => heard.push(message));
    await api.panels.onMessage(({ n }) => n + 1);
    assert.equal(await window.__extensionBridge.postMessage({ n: 1 }), 2);
    assert.throws(() => bridge.postMessage({ f() {} }), /message\.f is a function/);
    await api.panels.postMessage("first");
    bridge.uninstall();
    await api.panels.postMessage("second");
    assert.deepEqual([heard, window], [["first"], {}]);
  });

  test("its handles are spies", async () => {
    const bridge = installPanelBridge({ window: {} });
    const { dispose } = bridge.onMessage(assert.fail);
    dispose();
    await bridge.send("unheard");
    assert.equal(dispose.mock.calls.length, 1);
  });

  test("its script needs nothing but a global object", () => {
    const page = `${panelBridgeScript}
      __extensionBridge.onMessage(({ n }) => __extensionBridge.postMessage(n + 1));
      __extensionBridge.send({ n: 1 });
      JSON.stringify(__extensionBridge.postMessage.mock.calls);`;
    assert.equal(runInNewContext(page), "[[2]]");
  });
});
