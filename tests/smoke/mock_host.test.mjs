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

const MANIFEST = {
  id: "ext.me.demo",
  name: "Demo",
  version: "1.0.0",
  publisher: "me",
  engines: { bibleApp: "^1.0.0" },
  main: "main.js",
  activationEvents: ["onStartup"],
  permissions: ["ui:notification", "ui:status-bar"],
};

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

  test("passes a smoke suite", async () => {
    const harness = smoke.createSmokeHarness({ extensionRoot: "." });
    await harness.activate();
    const corpus = smoke.mergeCorpus(smoke.DEFAULT_CORPUS, { eventPayloads: { replace: [{ verseId: 1001001 }] } });
    const { totals } = await smoke.runSmokeSuite({ harness, corpus });
    expect(totals).toMatchObject({ passed: 1, failed: 0, skipped: 1 });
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
});

test("a UI kit defines its elements in the test's window", async () => {
  const code = \`var KthKit = { init() {
    customElements.define("kth-mark", class extends HTMLElement { connectedCallback() { this.textContent = "drawn"; } });
  } };\`;
  const kit = await loadUiKit({ code });
  kit.init();
  document.body.innerHTML = "<kth-mark></kth-mark>";
  expect(document.body.textContent).toBe("drawn");
});`;

const JEST_FILES = {
  "extension.json": MANIFEST,
  "main.js": MAIN,
  "panel.js": PANEL,
  "api.test.js": `const { createMockApi, smoke } = require("@assay/mock-host");
    const { activate, deactivate } = require("./main.js");${API_TESTS}`,
  "panel.test.js": `/** @jest-environment jsdom */
    const { installPanelBridge } = require("@assay/mock-host");
    const { createMockPanelHost, loadUiKit } = require("@assay/mock-host/panel");
    const loadPanel = () => require("./panel.js");${PANEL_TESTS}`,
};
const VITEST_FILES = {
  "extension.json": MANIFEST,
  "main.js": MAIN,
  "panel.js": PANEL,
  "api.test.mjs": `import { createMockApi, smoke } from "@assay/mock-host";
    import { activate, deactivate } from "./main.js";${API_TESTS}`,
  "panel.test.mjs": `// @vitest-environment jsdom
    import { installPanelBridge } from "@assay/mock-host";
    import { createMockPanelHost, loadUiKit } from "@assay/mock-host/panel";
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
  assert.match(output, /Tests: +11 passed, 11 total/);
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

  test("Vitest", () => assertPassesUnderVitest(projectWith(VITEST_FILES), 11, "--globals"));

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
    const code = `import { createMockApi, smoke, VERSE_GEN_1_1 } from "@assay/mock-host";
      const api = createMockApi({ storage: "full" });
      ${members.join("\n")}
      api.bible.getVerse.mockResolvedValue({ verseId: 1001001, text: "" });
      api.commands.register({ id: "c" }).then(({ dispose }) => dispose.mock.calls);
      api.commands.register.mockResolvedValue({ dispose() {} });
      api.storage.get.mockResolvedValue(1);
      createMockApi({ bible: { getVerse: async () => VERSE_GEN_1_1 }, storage: { get() {} } });
      import * as all from "@assay/mock-host";
      ${Object.keys(everything)
        .map((name) => `all.${name};`)
        .join("")}
      ${Object.keys(everything.smoke)
        .map((name) => `smoke.${name};`)
        .join("")}
      const harness: smoke.SmokeHarness = smoke.createSmokeHarness({ extensionRoot: "." });
      smoke.runSmokeSuite({ harness }).then((result) => smoke.formatJson(result).length);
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

describe("the other exports of @bible/extension-testing", () => {
  test("each is there by its name", () => {
    const top = `createDeclaredNamespaceFake createMockApi createMockPanelHost createTestHost
      fixtures getMockPanelChannel getMockRuntimeEndpoints loadUiKit readBundledUiKit smoke`;
    assert.deepEqual(
      top.split(/\s+/).filter((name) => !everything[name]),
      [],
    );
    const corpora = `COMMAND_ARGS DICTIONARY_KEY EVENT_PAYLOAD NETWORK NONE REFERENCE_STRING
      SECTION_ID STORAGE VERSE_ID VERSE_RANGE`.replace(/\w+/g, "DEFAULT_$&_CORPUS");
    const members = `${corpora} CorpusValidationError DEFAULT_CORPUS INPUT_SHAPE_BY_KIND
      InProcessHookInvoker ManifestLoadError RealmHookInvoker SMOKE_JSON_SCHEMA_VERSION
      createRealmSmokeHarness createRecordingApi createSmokeHarness declaredPermissions dispatchToApi
      enumerateHooks formatJson formatPretty getCorpusForShape getDefaultCorpus loadManifest
      mergeCorpus runSmokeSuite validateUserCorpus`;
    assert.deepEqual(Object.keys(everything.smoke).sort(), members.split(/\s+/).sort());
  });

  test("a namespace is faked by itself", async () => {
    const methods = { say: { fake: { kind: "value", value: 1 } }, rest: {} };
    const { say, rest } = everything.createDeclaredNamespaceFake({ name: "echo", methods });
    assert.deepEqual([await say(), await rest(), say.mock.calls], [1, undefined, [[]]]);
  });

  test("the UI kit is that of an installed package, or else the error says what to do", async () => {
    const entry = JSON.stringify(require.resolve("@assay/mock-host"));
    const code = `require(${entry}).loadUiKit().then(console.log, (error) => console.log(error.message))`;
    const loadIn = (cwd) => run(process.execPath, ["-e", code], { cwd }).output;
    const kit = "node_modules/@bible/extension-testing/dist/kit/kth-kit.js";
    const project = folderWith({ [kit]: 'var KthKit = "installed";', "below/a.txt": "" });
    assert.equal(loadIn(join(project, "below")), "installed\n");
    assert.match(loadIn(folderWith({})), /under the GPL.*loadUiKit\(\{ code \}\)/);
    await assert.rejects(everything.loadUiKit({ code: "" }), /no global KthKit/);
    await assert.rejects(everything.loadUiKit({ code: Buffer.from("") }), /"utf8"/);
  });
});

describe("the export smoke", () => {
  const { DEFAULT_CORPUS, createSmokeHarness, mergeCorpus, runSmokeSuite } = everything.smoke;
  const { formatJson, formatPretty, loadManifest, validateUserCorpus } = everything.smoke;

  async function activated(activate, fields, options) {
    const harness = createSmokeHarness({
      manifest: { ...MANIFEST, ...fields },
      activate,
      ...options,
    });
    await harness.activate();
    return harness;
  }

  /** One command for each of these handlers. */
  const commands = (handlers) => async (api) => {
    for (const [id, handler] of Object.entries(handlers)) {
      await api.commands.register({ id, handlerEndpoint: id });
      if (handler) await api.runtime.expose(id, handler.bind(undefined, api));
    }
  };
  const verdicts = ({ records }) => records.map((each) => each.failureReason ?? each.status);

  test("its hooks have the ids that assay smoke reports", async () => {
    const extensionRoot = join(repository, "examples/bible-extension");
    const harness = createSmokeHarness({ extensionRoot });
    assert.deepEqual(
      harness.enumerate().map(({ source }) => source),
      Array(3).fill("manifest"),
    );
    await harness.activate();
    const reported = smoke(extensionRoot)
      .report.perHook.filter(({ kind }) => kind in everything.smoke.INPUT_SHAPE_BY_KIND)
      .map(({ hookId }) => hookId);
    assert.deepEqual(
      harness
        .enumerate()
        .map(({ hookId }) => hookId)
        .sort(),
      reported.sort(),
    );
    await harness.deactivate();
    await harness.deactivate();
  });

  test("a registration replaces its declaration, and items lead to their commands", async () => {
    const contributes = { commands: [{ id: "go", handlerEndpoint: "old" }, { id: "bare" }] };
    const harness = await activated(
      async (api) => {
        await commands({ go: (_, value) => [value] })(api);
        await api.ui.registerContextMenu("verse", { id: "a", command: "ext.me.demo.go" });
        await api.ui.registerContextMenu("verse", { id: "b", command: "gone" });
        await api.ui.registerStatusBarItem({ id: "c" });
        await api.bible.onDidChangeActiveVerse.subscribe(() => 1);
      },
      { contributes },
    );
    assert.deepEqual(
      harness
        .enumerate()
        .map(({ hookId, source, target }) => [hookId, source, target.endpoint ?? target.via]),
      [
        ["command:ext.me.demo.go", "runtime", "go"],
        ["command:ext.me.demo.bare", "manifest", "broken"],
        ["contextMenu:verse:a", "runtime", "go"],
        ["contextMenu:verse:b", "runtime", "broken"],
        ["statusBar:c", "runtime", "declarative"],
        ["event:bible.onDidChangeActiveVerse", "runtime", "event"],
      ],
    );
    assert.deepEqual((await harness.invokeHook("contextMenu:verse:a", 7)).value, [7]);
    const { status, value } = await harness.invokeHook("event:bible.onDidChangeActiveVerse", null);
    assert.deepEqual([status, value], ["ok", undefined]);
    assert.equal(harness.getCaptured().contextMenus[0].target, "verse");
    await assert.rejects(harness.invokeHook("command:go"), /There are: command:ext.me.demo.go/);
  });

  test("a suite gives each verdict, and takes its guards away again", async () => {
    const harness = await activated(
      commands({
        fine: (api) => api.network.fetch("https://a.test/"),
        throws: () => Promise.reject("text"),
        hangs: () => new Promise(() => {}),
        denied: (api) => api.notes.list().catch(() => {}),
        strays: (api) => api.network.fetch("https://b.test/"),
        wrong: () => 1,
        unbound: undefined,
      }),
      { permissions: ["network"], network: { allowedHosts: [{ host: "a.test" }] } },
    );
    const result = await runSmokeSuite({
      harness,
      maxInputsPerHook: 2,
      hookTimeouts: { "command:ext.me.demo.hangs": 1 },
      returnValidators: { command: (value) => value !== 1 || "it is 1" },
    });
    const twice = [
      "pass",
      "threw",
      "timeout",
      "permission-violation",
      "unexpected-network",
      "invalid-return",
    ];
    assert.deepEqual(verdicts(result), [
      ...twice.flatMap((each) => [each, each]),
      "unbound-endpoint",
    ]);
    assert.deepEqual(
      { ...result.totals, durationMs: 0 },
      { passed: 2, failed: 11, skipped: 0, hooks: 7, invocations: 13, durationMs: 0 },
    );
    assert.equal(result.perHook[1].firstFailure.message, "text");
    assert.deepEqual(await harness.getApi().notes.list(), []);
  });

  test("overrides are guarded during a suite", async () => {
    const apiOverrides = { notes: { list: () => [] }, network: { fetch: () => "mine" } };
    const harness = await activated(
      commands({
        denied: (api) => api.notes.list(),
        strays: (api) => api.network.fetch("https://b.test/"),
        fine: (api) => api.network.fetch("https://a.test/"),
      }),
      { permissions: ["network"], network: { allowedHosts: [{ host: "a.test" }] } },
      { apiOverrides },
    );
    const result = await runSmokeSuite({ harness, maxInputsPerHook: 1 });
    assert.deepEqual(verdicts(result), ["permission-violation", "unexpected-network", "pass"]);
    assert.equal(result.records[2].returnValue, "mine");
    assert.equal(harness.getApi().notes.list, apiOverrides.notes.list);
  });

  test("a harness takes an invoker, and refuses wrong use", async () => {
    const invoker = { invoke: async () => ({ status: "not-invokable", durationMs: 0 }) };
    const harness = await activated(commands({ go: assert.fail }), {}, { invoker });
    assert.deepEqual(verdicts(await runSmokeSuite({ harness })), ["skip"]);
    await assert.rejects(harness.activate(), /already active/);
    await harness.deactivate();
    await assert.rejects(runSmokeSuite({ harness }), /must be activated/);
    assert.throws(() => createSmokeHarness({ manifest: MANIFEST }), /needs extensionRoot/);
    await assert.rejects(
      activated(() => new Promise(() => {}), {}, { activateTimeoutMs: 1 }),
      /timed out/,
    );
  });

  test("reports have values only on request, and a hook cannot change the corpus", async () => {
    const harness = await activated(
      commands({
        go: (_, value) => Object.assign(value, { self: value, big: 1n }),
        lost: undefined,
      }),
    );
    const corpus = mergeCorpus(DEFAULT_CORPUS, { commandArgs: { replace: [{}] } });
    const result = await runSmokeSuite({ harness, corpus });
    assert.doesNotMatch(formatJson(result), /inputValue|returnValue/);
    const { schemaVersion, records } = JSON.parse(formatJson(result, { includeValues: true }));
    assert.deepEqual(
      [schemaVersion, records[0].inputValue, records[0].returnValue],
      [1, {}, { self: "[unserializable: cycle]", big: "[unserializable: bigint]" }],
    );
    assert.match(formatPretty(result), /✓ command:ext.me.demo.go .*\n✗ .*\n +unbound-endpoint: /);
    assert.match(
      formatPretty(result, { ascii: true, showFirstFailure: false }),
      /\nF .*\n\n1 passed, 1 failed/,
    );
  });

  test("a corpus is checked and merged", async () => {
    const network = [{ id: "down", kind: "offline", description: "", networkError: true }];
    const own = validateUserCorpus({
      mode: "replace",
      verseIds: [1],
      sectionIds: { append: ["z"] },
      network,
    });
    const corpus = mergeCorpus(DEFAULT_CORPUS, own);
    assert.deepEqual(everything.smoke.getDefaultCorpus("hover", corpus), [1]);
    assert.deepEqual(corpus.sectionIds, [...DEFAULT_CORPUS.sectionIds, "z"]);
    assert.deepEqual(everything.smoke.getCorpusForShape("none", corpus), [undefined]);
    await assert.rejects(
      createMockApi({ network: network[0] }).network.fetch("https://a.test/"),
      /failed: offline/,
    );
    assert.throws(() => validateUserCorpus({ verseIds: ["1"] }), {
      name: "CorpusValidationError",
      path: "verseIds[0]",
    });
    assert.throws(() => validateUserCorpus(null), everything.smoke.CorpusValidationError);
  });

  test("a manifest is checked, and loads before its bundle is built", () => {
    const load = (content) => loadManifest(folderWith({ "extension.json": content }));
    const contributes = { commands: [{ id: "go", title: "Go", handlerEndpoint: "go" }] };
    const { manifest, warnings } = load({ ...MANIFEST, contributes });
    assert.equal(manifest.contributes.commands[0].id, "ext.me.demo.go");
    assert.deepEqual(
      warnings.map(({ code }) => code),
      ["file.missing"],
    );
    assert.ok(everything.smoke.declaredPermissions(manifest).has("ui:status-bar"));
    assert.throws(
      () => load({ ...MANIFEST, version: undefined }),
      (error) =>
        error instanceof everything.smoke.ManifestLoadError && error.errors[0].path === "version",
    );
    assert.throws(() => load("{"), /extension.json is not JSON/);
    assert.throws(() => load("null"), /must be an object/);
    assert.throws(() => load(undefined), /extension.json cannot be read/);
  });

  test("a method is dispatched by its name", async () => {
    const api = createMockApi({ permissions: [] });
    const dispatch = (method, ...values) => everything.smoke.dispatchToApi(api, method, values);
    assert.equal((await dispatch("bible.getVerse", 43011035)).result.text, "Jesus wept.");
    assert.match((await dispatch("commands.register", { id: "c" })).result.disposalId, /^smoke-/);
    assert.equal((await dispatch("notes.list")).error.code, "PermissionDeniedError");
    for (const method of ["bible", "bible.constructor", "bible.getVerse.mockClear", "no.such"]) {
      assert.equal((await dispatch(method)).error.code, "RpcProtocolError");
    }
  });

  test("what needs the app's sandbox names the cause and the remedy", () => {
    assert.throws(() => everything.smoke.createRealmSmokeHarness({}), /GPL.*assay smoke/);
    assert.throws(() => new everything.smoke.RealmHookInvoker(), /GPL.*assay smoke/);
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
