// The Bible app's profile, through `assay smoke`.
import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { join } from "node:path";
import { describe, test } from "node:test";
import semver from "semver";
import { assertFails, assertPasses, folderWith, repository, smoke } from "./support.mjs";

const require = createRequire(import.meta.url);
const ID = "ext.test.sample";
const MANIFEST = {
  id: ID,
  name: "Sample",
  version: "1.0.0",
  publisher: "test",
  engines: { bibleApp: "^1.0.0" },
  main: "main.js",
  activationEvents: ["onStartup"],
};
const ONLINE = {
  permissions: ["network"],
  network: {
    allowedHosts: [
      { host: "api.example.test", purpose: "Verses" },
      { host: "*.cdn.test", purpose: "Art", methods: ["GET"] },
    ],
  },
};
const ONE_CALL = { mode: "replace", commandArgs: [null], referenceStrings: [] };
const RUN = { id: "run", title: "Run", handlerEndpoint: "run" };

const LATEST = { engines: { bibleApp: "^0.2.1" }, activationEvents: ["onStartupFinished"] };
const BIND = `let count = 0; const bind = (f) => (api.runtime.expose("e" + ++count, f), "e" + count);`;

/** `body` is that of `activate(api)`. There `bind` exposes a function, and gives its endpoint. */
function smokeOf(body, { manifest, corpus, files, args = [] } = {}) {
  const folder = folderWith({
    "extension.json": { ...MANIFEST, ...manifest },
    "main.js": `exports.activate = async (api) => { ${BIND}\n${body}\n};`,
    "smoke.corpus.json": corpus,
    ...files,
  });
  return smoke(folder, ["--profile", join(repository, "profiles/bible"), ...args]);
}

/** `body` is that of a command, which is called once under each condition. */
function smokeOfCommand(body, { manifest, corpus, args = ["--include-values"], files } = {}) {
  return smokeOf(`await api.runtime.expose("run", async (value) => {\n${body}\n});`, {
    manifest: { contributes: { commands: [RUN] }, ...manifest },
    corpus: { ...ONE_CALL, ...corpus },
    args,
    files,
  });
}

function smokeOfHover(body, options) {
  const register = `await api.ui.registerVerseHover({ id: "h", hoverEndpoint: "h", modifiers: ["alt"] });`;
  return smokeOf(`await api.runtime.expose("h", async (id, keys) => { ${body} }); ${register}`, {
    manifest: { permissions: ["ui:verse-hover"] },
    ...options,
  });
}

function resultsOf(result, hookId = "command:run") {
  assertPasses(result, hookId);
  return result.recordsOf(hookId).map((record) => record.returnValue);
}

/** The problems that were printed, each as "place code". */
function problemsOf({ stderr }) {
  const lines = stderr.matchAll(/([\w./-]+\.(?:json|html|css))(?:: (\S+))? .*\[([\w.-]+)\]$/gm);
  return [...lines].map(([, file, path, code]) => `${path ?? file.split("/").pop()} ${code}`);
}

function assertWarns({ stderr }, ...patterns) {
  const warnings = stderr.split("\n").filter((line) => line.includes("warning"));
  assert.equal(warnings.length, patterns.length, stderr);
  patterns.forEach((pattern, index) => assert.match(warnings[index], pattern));
}

function assertRefused(result, ...problems) {
  assert.deepEqual(problemsOf(result).sort(), problems.sort(), result.stderr);
  assert.equal(result.status, 2);
}

describe("outcomes", () => {
  test("the example passes 400 calls or more, under the profile that is built in", () => {
    const result = smoke(join(repository, "examples/bible-extension"));
    assertPasses(result, "hover:readings");
    assert.ok(result.report.totals.passed >= 400);
    assert.equal(result.stderr.includes("warning"), false);
  });

  test("threw, for the one input that causes it", () => {
    const result = smokeOfHover(`if (id === 19119176) throw new Error("too long"); return [];`);
    assertFails(result, "threw", /too long/);
    assert.equal(result.failures.length, 1);
    assertPasses(smokeOfHover(`if (id === 19119177) throw new Error("too long"); return [];`));
  });

  test("timeout, after 2000 ms", () => {
    const waiting = (ms) => smokeOfCommand(`await new Promise((end) => setTimeout(end, ${ms}));`);
    assertFails(waiting(2500), "timeout", /2000 ms/);
    assertPasses(waiting(1000), "command:run");
  });

  test("invalid-return, with the path of the field", () => {
    assertFails(
      smokeOfHover(`return [{ kind: "text", text: id }];`),
      "invalid-return",
      /result\[0\]\.text must be a string/,
    );
    assertFails(smokeOfHover(`return { kind: "text", text: "" };`), "invalid-return", /array/);
    assertPasses(smokeOfHover(`return [{ kind: "text", text: String(id) }];`), "hover:h");
  });

  test("permission-violation, even if it is caught", () => {
    const body = `return api.notes.create({ content: "secret" }).catch((e) => [e.name, e.code]);`;
    const result = smokeOfCommand(body, { manifest: { permissions: ["notes:read"] } });
    assertFails(result, "permission-violation", /^api\.notes\.create needs .* notes:write/);
    assert.deepEqual(result.failures[0].returnValue, Array(2).fill("PermissionDeniedError"));
    assert.equal(result.failures[0].line, 3);
    assertPasses(
      smokeOfCommand(body, { manifest: { permissions: ["notes:write"] } }),
      "command:run",
    );
  });

  test("unexpected-network, even if it is caught, and with only the host named", () => {
    const from = (host) =>
      smokeOfCommand(
        `return api.network.fetch("https://${host}/secret").catch((e) => [e.name, e.code]);`,
        { manifest: ONLINE },
      );
    const result = from("other.example.test");
    assertFails(result, "unexpected-network", /^a request to other\.example\.test, which/);
    assert.deepEqual(result.failures[0].returnValue, Array(2).fill("NetworkHostNotAllowedError"));
    assertPasses(from("api.example.test"), "command:run");
  });

  test("skip, for what is declarative", () => {
    const result = smokeOf(
      `await api.highlights.registerStyle({ id: "s", label: "S", style: {} });`,
      {
        manifest: { permissions: ["highlights:write"] },
      },
    );
    assertPasses(result);
    assert.deepEqual(
      result.recordsOf("highlightStyle:s").map(({ status }) => status),
      ["skip"],
    );
  });

  test("a denial in activate fails, though nothing waits for it", () => {
    const body = `api.ui.showNotification("Hello").catch(() => {});`;
    assertFails(smokeOf(body), "permission-violation", /ui:notification/);
    assertPasses(smokeOf(body, { manifest: { permissions: ["ui:notification"] } }));
  });

  test("a caught request in activate fails", () => {
    const body = `await api.network.fetch("https://other.test/").catch(() => {});`;
    assertFails(smokeOf(body, { manifest: ONLINE }), "unexpected-network", /other\.test/);
    assertFails(smokeOf(body), "permission-violation", /permission network/);
  });
});

describe("the sandbox", () => {
  for (const [code, message] of [
    [`Buffer.from("a")`, /Buffer.*not Node: use Uint8Array/],
    [`process.env.HOME`, /process.*not Node/],
    [`fetch("https://api.example.test/")`, /use api\.network\.fetch/],
    [`require("fs")`, /require\("fs"\).*Bundle/],
    [`__dirname`, /__dirname.*no files/],
    [`new URL("https://api.example.test/")`, /URL.*not a browser/],
    [`new TextEncoder()`, /TextEncoder.*UTF-8/],
  ]) {
    test(`${code} fails and says why`, () => {
      assertFails(smokeOfCommand(code, { args: [] }), "threw", message);
    });
  }

  test("has none of the globals that the app lacks, and a require that is a function", () => {
    const names =
      "Intl atob btoa structuredClone performance crypto WebAssembly self AbortController";
    const body = `return [typeof require, ..."${names}".split(" ").filter((name) => name in globalThis)];`;
    assert.deepEqual(resultsOf(smokeOfCommand(body)), [["function"]]);
  });

  test("a require that is caught gives one warning, which shows no input", () => {
    const of = (specifier) =>
      smokeOfCommand(`try { require(${specifier}); } catch {}`, {
        corpus: { commandArgs: ["sesame", "barley"] },
        args: [],
      });
    const result = of(`'fs'`);
    assertPasses(result, "command:run");
    assertWarns(result, /require\("fs"\) throws .* without the module/);
    assertWarns(of("value"), /require throws/);
  });

  test("a bundle must export activate", () => {
    const of = (code) => smokeOf("", { files: { "main.js": code } });
    assertFails(
      of("(() => { function activate() {} })();"),
      "threw",
      /exports no function named activate/,
    );
    assertPasses(of("module.exports = { activate() {} };"));
  });

  test("an unknown method looks like a function, and fails when called", () => {
    const body = `return [typeof api.bible.nope, await api.bible.nope().catch((e) => e.code)];`;
    assert.deepEqual(resultsOf(smokeOfCommand(body)), [["function", "RpcProtocolError"]]);
  });

  test("values cross as JSON", () => {
    const options = { manifest: { permissions: ["storage"] }, corpus: { storage: [] } };
    const body = `await api.storage.set("k", { at: new Date(0), f() {} }); return api.storage.get("k");`;
    assert.deepEqual(resultsOf(smokeOfCommand(body, options)), [
      { at: "1970-01-01T00:00:00.000Z" },
    ]);
    const cyclic = `const o = {}; o.o = o; await api.storage.set("k", o);`;
    assertFails(smokeOfCommand(cyclic, options), "threw", /api\.storage\.set.*cyclic/);
  });
});

describe("binding", () => {
  const contributes = { commands: [RUN] };

  test("an endpoint that nothing is bound to is named", () => {
    const result = smokeOf(`await api.runtime.expose("rnu", () => {});`, {
      manifest: { contributes },
    });
    assertFails(result, "unbound-endpoint", /the endpoint run is declared/);
    assert.deepEqual(
      result.failures.map(({ hookId }) => hookId),
      [`command:${ID}.run`],
    );
  });

  const dropped = /will not reach the command run, as a function .* give it handlerEndpoint: "run"/;
  for (const [way, code, message] of [
    [
      "an export",
      `exports.activate = () => {}; exports.run = () => 7;`,
      /no export .*expose\("run"/,
    ],
    [
      "a handler field",
      `exports.activate = (api) => api.commands.register({ id: "${ID}.run", handler: () => 7 });`,
      dropped,
    ],
    [
      "a second argument",
      `exports.activate = (api) => api.commands.register({ id: "run" }, () => 7);`,
      dropped,
    ],
    [
      "the endpoint's field",
      `exports.activate = (api) => api.commands.register({ id: "run", handlerEndpoint: () => 7 });`,
      dropped,
    ],
    [
      "an endpoint that it does not name",
      `exports.activate = (api) => (api.runtime.expose("run", () => 7), api.commands.register({ id: "run" }));`,
      /as it has no handlerEndpoint/,
    ],
  ]) {
    test(`the app does not reach a command through ${way}`, () => {
      const result = smokeOf("", { manifest: { contributes }, files: { "main.js": code } });
      assertFails(result, "unbound-endpoint", message);
    });
  }

  test("each kind of handler that the app will not reach fails", () => {
    const permissions = ["tasks", "ui:verse-hover", "ui:status-bar", "book:provide"];
    for (const [body, message] of [
      [`api.tasks.run({ id: "t", title: "T" }, () => {})`, /work of a task/],
      [
        `api.ui.registerVerseHover({ id: "h", hoverEndpoint: "tip", provide: () => [] })`,
        /hover h, as a function .* dropped .*: call api\.runtime\.expose\("tip"/,
      ],
      [`api.ui.registerStatusBarItem({ id: "s", text: "S", onClick() {} })`, /name a command/],
      [
        `api.book.registerProvider({ id: "b", fetchEndpoint: bind(() => null), listEndpoint: () => [] })`,
        /give it listEndpoint/,
      ],
      [
        `(await api.commands.register({ id: "c" }, () => {}), api.commands.execute("c"))`,
        /the command c, as a function/,
      ],
    ]) {
      assertFails(
        smokeOf(`await ${body};`, { manifest: { permissions } }),
        "unbound-endpoint",
        message,
      );
    }
  });

  test("what is disposed of or unexposed no longer counts", () => {
    const body = `await api.runtime.expose("run", () => {}); await api.runtime.unexpose("run");
      await (await api.commands.register({ id: "gone" }, () => {})).dispose();`;
    const result = smokeOf(body, { manifest: { contributes } });
    assertFails(result, "unbound-endpoint", /endpoint run/);
    assert.deepEqual(result.recordsOf("command:gone"), []);
  });

  test("names that start with runtime. are refused", () => {
    assertFails(
      smokeOf(`await api.runtime.expose("runtime.x", () => {});`),
      "threw",
      /RpcProtocolError/,
    );
  });

  test("menus and the status bar go through their commands", () => {
    const menus = { verse: [{ id: "m", command: "run", label: "Run", args: { n: 1 } }] };
    const of = (command) =>
      smokeOf(
        `await api.runtime.expose("run", (value) => value ?? "nothing");
        await api.ui.registerStatusBarItem({ id: "s", text: "S", command: "${command}" });`,
        {
          manifest: { permissions: ["ui:status-bar"], contributes: { ...contributes, menus } },
          args: ["--include-values"],
        },
      );
    const result = of(`${ID}.run`);
    assert.deepEqual(resultsOf(result, "contextMenu:verse:m"), [{ n: 1 }]);
    assert.deepEqual(resultsOf(result, "statusBar:s"), ["nothing"]);
    assertFails(of(`${ID}.rnu`), "unbound-endpoint", /rnu is neither contributed nor registered/);
    assert.equal(of("app.openPreferences").recordsOf("statusBar:s")[0].status, "skip");
  });

  test("a provider's further endpoints and a task's must be bound too", () => {
    const provider = {
      id: "p",
      name: "P",
      abbreviation: "P",
      capabilities: [],
      fetchEndpoint: "get",
      searchEndpoint: "find",
    };
    const manifest = { permissions: ["tasks"], contributes: { dictionaryProviders: [provider] } };
    const of = (...names) =>
      smokeOf(
        `for (const name of ${JSON.stringify(names)}) await api.runtime.expose(name, () => name === "find" ? [] : null);
        await api.tasks.run({ id: "t", title: "T", workEndpoint: "work" }).catch(() => {});`,
        { manifest },
      );
    assertFails(of("get", "work"), "unbound-endpoint", /endpoint find/);
    assertFails(of("get", "find"), "unbound-endpoint", /workEndpoint/);
    assertPasses(of("get", "find", "work"), "dictionaryProvider:p");
  });
});

describe("contracts", () => {
  test("a hover gets an id and modifiers", () => {
    const result = smokeOfHover(`return [{ kind: "markdown", markdown: id + ":" + keys }];`, {
      args: ["--include-values"],
    });
    assert.equal(resultsOf(result, "hover:h")[0][0].markdown, "43003016:alt");
  });

  test("a decorator gets a list of ids", () => {
    const of = (style) =>
      smokeOf(
        `await api.ui.registerVerseDecorator({ id: "d", decorateEndpoint: bind((ids) => ids.map((verseId) => ({ range: { verseId }, style: ${style} }))) });`,
        {
          manifest: { permissions: ["ui:verse-decorator"] },
          corpus: { verseRanges: [{ startVerseId: 39004006, endVerseId: 40001002 }] },
          args: ["--include-values"],
        },
      );
    const last = resultsOf(of(`{ background: { hex: "#ff0000" } }`), "decorator:d").at(-1);
    assert.deepEqual(
      last.map(({ range }) => range.verseId),
      [39004006, 40001001, 40001002],
    );
    assertFails(of(`{ background: "red" }`), "invalid-return", /style\.background/);
  });

  for (const [namespace, field, entry] of [
    ["bible", "text", `verseId: input`],
    ["commentary", "content", `id: "1", moduleId: "p", startVerseId: input, endVerseId: input`],
    ["dictionary", "content", `key: input, moduleId: "p", headword: input`],
    [
      "book",
      "content",
      `id: input, moduleId: "p", title: "T", depth: 0, hasChildren: false, order: 0`,
    ],
  ]) {
    test(`what a ${namespace} provider returns is checked`, () => {
      const of = (more) =>
        smokeOf(
          `await api.${namespace}.registerProvider({ id: "p", fetchEndpoint: bind((input) => ({ ${entry}, ${more} })) });`,
          {
            manifest: { permissions: [`${namespace}:provide`] },
          },
        );
      assertPasses(of(`${field}: ""`), `${namespace}Provider:p`);
      assertFails(of(""), "invalid-return", new RegExp(`result\\.${field} is required`));
    });
  }

  for (const [namespace, field, corpus, expected] of [
    [
      "bible",
      "rangeEndpoint",
      { verseRanges: [{ startVerseId: 1001001, endVerseId: 1001003 }] },
      [[1001001, 1001003]],
    ],
    [
      "commentary",
      "rangeEndpoint",
      { verseRanges: [{ startVerseId: 1001001 }] },
      [[1001001, 1001001]],
    ],
    ["dictionary", "searchEndpoint", { dictionaryKeys: ["love"] }, [["love", {}]]],
    ["book", "listEndpoint", { sectionIds: ["", "one"] }, [[null], ["one"]]],
  ]) {
    test(`a ${namespace} provider's ${field} is called, and must give a list of entries`, () => {
      const of = (code) =>
        smokeOf(
          `await api.runtime.expose("get", () => null); await api.runtime.expose("more", ${code});
          await api.${namespace}.registerProvider({ id: "p", fetchEndpoint: "get", ${field}: "more" });`,
          {
            manifest: { permissions: [`${namespace}:provide`] },
            corpus: { mode: "replace", ...corpus },
            args: ["--include-values"],
          },
        );
      const entry = `verseId: 1, text: "", id: "1", moduleId: "p", startVerseId: 1, endVerseId: 1, key: "",
        headword: "", title: "", depth: 0, hasChildren: false, order: 0,
        ${namespace === "book" ? "" : `content: ""`}`;
      const results = resultsOf(
        of(`(...values) => [{ values, ${entry} }]`),
        `${namespace}Provider:p.${field}`,
      );
      assert.deepEqual(
        results.map(([{ values }]) => values),
        expected,
      );
      assertFails(of("() => [{}]"), "invalid-return", /result\[0\]\.\w+ is required/);
    });
  }

  test("an API export gets its caller's arguments, and must give JSON", () => {
    const of = (code) =>
      smokeOf(`await api.runtime.expose("e", ${code});`, {
        manifest: { contributes: { apiExports: [{ method: "get", handlerEndpoint: "e" }] } },
        corpus: { mode: "replace", commandArgs: ["a", [1, 2]] },
        args: ["--include-values"],
      });
    assert.deepEqual(resultsOf(of("(...values) => values"), "apiExport:get"), [["a"], [1, 2]]);
    assertFails(of(`() => require("fs")`), "threw", /require\("fs"\)/);
    assertFails(of("() => 1n"), "invalid-return", /BigInt/);
  });

  test("a file importer fails by the sandbox, but not by refusing a text", () => {
    const importer = { id: "i", label: "I", extensions: [".json"], handlerEndpoint: "e" };
    const of = (code) =>
      smokeOf(`await api.runtime.expose("e", (text) => ${code});`, {
        manifest: { permissions: ["import:provide"], contributes: { fileImporters: [importer] } },
      });
    assertFails(of("Buffer.from(text)"), "threw", /Buffer/);
    assertFails(of(`require("fs")`), "threw", /require\("fs"\)/);
    assertFails(of("api.notes.create({})"), "permission-violation", /notes:write/);
    assertPasses(of("JSON.parse(text)"), "fileImporter:i");
  });

  test("a misspelt channel is named as unknown, but not an extension's", () => {
    const of = (channel) => smokeOf(`await api.events.subscribe("${channel}", () => {});`);
    const result = of("verse.activeChangd");
    assertFails(result, "unbound-endpoint", /verse\.activeChangd is unknown.*verse\.activeChanged/);
    assertPasses(of("ext.other.notes.saved"));
  });

  test("a display mode returns decorations or a path, by its kind", () => {
    const of = (kind, value) =>
      smokeOf(`await api.runtime.expose("render", () => ${value});`, {
        manifest: {
          contributes: { displayModes: [{ id: "m", label: "M", kind, renderEndpoint: "render" }] },
        },
      });
    assertPasses(of("overlay", "[]"), "displayMode:m");
    assertPasses(of("replace", '"ui/verse.html"'), "displayMode:m");
    assertFails(of("replace", "[]"), "invalid-return", /must be a string/);
  });

  test("a reference is a command's argument and the answer of its input box", () => {
    const body = `return [value, await api.ui.showInputBox({}), await api.ui.showConfirm({})];`;
    const result = smokeOfCommand(body, { corpus: { referenceStrings: ["Jn 1.1", ""] } });
    const [typed, dismissed] = resultsOf(result, "reference:run");
    assert.deepEqual(typed, ["Jn 1.1", "Jn 1.1", true]);
    assert.deepEqual(dismissed, ["", null, false]);
  });

  test("a dismissed dialog does not reach the next hook", () => {
    const result = smokeOf(
      `await api.commands.register({ id: "first", handlerEndpoint: bind(() => {}) });
      await api.commands.register({ id: "next", handlerEndpoint: bind(() => api.ui.showInputBox({})) });`,
      { corpus: { ...ONE_CALL, referenceStrings: ["Jn 1.1", ""] }, args: ["--include-values"] },
    );
    assert.deepEqual(resultsOf(result, "command:next"), ["Jn 1.1"]);
  });

  for (const [generation, name, subscribe] of [
    ["A", "bible.onDidChangeActiveVerse", "api.bible.onDidChangeActiveVerse.subscribe("],
    ["B", "verse.activeChanged", `api.events.subscribe("verse.activeChanged", `],
  ]) {
    test(`generation ${generation} hears of real verses, and of none`, () => {
      const of = (guard) =>
        smokeOf(`await ${subscribe}async (active) => { ${guard}
          const verse = await api.bible.getVerse(active.verseId);
          console.log(active.module.toUpperCase(), verse.reference, verse.textPlain.length); });`);
      const result = of("if (!active) return;");
      assertPasses(result, `event:${name}`);
      assert.ok(result.recordsOf(`verseEvent:${name}`).length >= 97);
      const careless = of("");
      assertFails(careless, "threw", /sends null when no verse is active/);
      assert.equal(careless.failures.length, 1);
    });
  }

  test("each event has its own kind of payload", () => {
    const result = smokeOf(`
      await api.l10n.onDidChangeLocale.subscribe((locale) => locale.split("-"));
      await api.events.subscribe("locale.changed", ({ locale }) => locale.split("-"));
      await api.storage.onDidChangeSettings.subscribe(({ keys }) => keys.includes("a"));
      await api.workspace.onDidOpenPanel.subscribe(({ contentType }) => contentType.trim());
      await api.bible.onDidSelectVerseWord.subscribe(({ verseId, word, range }) => {
        if (range.verseId !== verseId || range.endOffset !== word.length) throw new Error("apart");
      });`);
    assertPasses(result, "event:l10n.onDidChangeLocale");
  });

  test("an event that needs a permission never comes without it", () => {
    const of = (permissions) =>
      smokeOf(`await api.notes.onDidChange.subscribe(() => {});`, { manifest: { permissions } });
    assertFails(of([]), "unbound-endpoint", /without the permission notes:read/);
    assertPasses(of(["notes:read"]), "event:notes.onDidChange");
  });

  test("guessed messages of a panel fail only by the sandbox", () => {
    const of = (code, corpus) => smokeOf(`await api.panels.onMessage((m) => ${code});`, { corpus });
    assertFails(of(`Buffer.from("x")`), "threw", /Buffer/);
    assertPasses(of("m.no.such"));
    assertFails(of("m.no.such", { panelMessages: [{}] }), "threw", /TypeError/);
  });

  test("a panel's messages come from the user's corpus", () => {
    const of = (corpus) =>
      smokeOf(`await api.panels.onMessage(({ n }) => n + 1);`, {
        corpus,
        args: ["--include-values"],
      });
    assert.deepEqual(
      resultsOf(of({ panelMessages: [{ n: 1 }] }), "panelMessage:panels.onMessage"),
      [2],
    );
  });

  test("the API's defaults look real", () => {
    const body = `return [
      (await api.bible.getVerse(43011035)).text,
      (await api.bible.getVerse(9001001)).reference,
      await api.bible.getVerse(43022001).catch((error) => error.code),
      (await api.bible.getRange(43003016, 43003018)).length,
      (await api.bible.parseReference("1 Jn 4.7-8")).endVerseId,
      await api.bible.parseReference("Hezekiah 1:1"),
      (await api.bible.listBooks()).length,
      await api.storage.getSetting("size"),
      await api.l10n.t("hello", { name: "Ruth" }),
      await api.ui.showQuickPick([{ label: "A", value: "a" }]),
    ];`;
    const result = smokeOfCommand(body, {
      manifest: {
        contributes: { commands: [RUN], configuration: { properties: { size: { default: 12 } } } },
      },
      corpus: { referenceStrings: ["John 3:16"] },
      files: { "l10n/en.json": { hello: "Hello, {name}" } },
    });
    assert.deepEqual(resultsOf(result), [
      [
        "Jesus wept.",
        "1 Samuel 1:1",
        "RpcProtocolError",
        3,
        62004008,
        null,
        66,
        12,
        "Hello, Ruth",
        "a",
      ],
    ]);
  });

  test("a read from a database is a skip, not a failure", () => {
    const body = `const db = await api.storage.openDatabase("d"); return (await db.queryOne("select 1 n")).n;`;
    const result = smokeOfCommand(body, { manifest: { permissions: ["storage:database"] } });
    assertPasses(result);
    assert.match(result.recordsOf("command:run")[0].message, /SQL is not modelled/);
  });
});

describe("the manifest", () => {
  const host = { host: "a.test", purpose: "P" };
  const panel = { id: "p", title: "P", uiEntry: "ui/p.html" };
  const files = { "ui/p.html": "<p>Hello</p>" };
  const csp = (source) => ({
    network: { allowedHosts: [{ ...host, host: "*.a.test" }] },
    webviews: { csp: { "img-src": ["self", "data:", source] } },
  });

  for (const [manifest, ...problems] of [
    [
      {
        ...LATEST,
        id: undefined,
        name: undefined,
        version: undefined,
        publisher: undefined,
        engines: undefined,
      },
      ...["id", "name", "version", "publisher", "engines"].map((field) => `${field} required`),
    ],
    [
      { id: "ext.Test.sample", version: "1.0", publisher: "a_b" },
      "id pattern",
      "version pattern",
      "publisher pattern",
    ],
    [
      { name: 3, preview: "yes", engines: { bibleApp: 1 } },
      "name type",
      "preview type",
      "engines.bibleApp type",
    ],
    [
      { nmae: "x", engines: { bibleApp: "1", node: "20" } },
      "nmae additionalProperty",
      "engines.node additionalProperty",
    ],
    [
      { permissions: ["storage", "everything", "storage"], pricing: "cheap" },
      "permissions[1] enum",
      "permissions[2] unique",
      "pricing enum",
    ],
    [
      { network: { allowedHosts: [] }, privacy: { dataCollection: [] } },
      "network.allowedHosts minItems",
      "privacy.dataCollection minItems",
    ],
    [
      { network: { allowedHosts: [{ host: "a.test", methods: ["TRACE"] }] } },
      "network.allowedHosts[0].purpose required",
      "network.allowedHosts[0].methods[0] enum",
    ],
    [{ ...LATEST, engines: { bibleApp: "banana" } }, "engines.bibleApp engines.range"],
    [{ ...LATEST, contributes: { apps: [panel] } }, "contributes.apps permissions.missing"],
    [{ runtime: { maxMemoryMB: 255 } }, "runtime.maxMemoryMB range"],
    [{ main: undefined }, "main required"],
    [{ main: "dist/main.js" }, "main file.missing"],
    [
      { main: "", icon: "C:\\icon.png", l10n: "a/../../b" },
      "main path.empty",
      "icon path.absolute",
      "l10n path.escape",
    ],
    [{ permissions: ["network"] }, "network.allowedHosts permissions.network-requires-hosts"],
    [{ permissions: ["network:oauth"] }, "network permissions.oauth-requires-network"],
    [csp("https://b.test"), "webviews.csp.img-src[2] csp.host-not-allowlisted"],
    [
      { contributes: { commands: [{ id: "ext.other.one.run", title: "R" }] } },
      "contributes.commands[0].id id.foreign-prefix",
    ],
    [
      { contributes: { commands: [{ id: "run", shortcut: [{ mac: "A" }] }] } },
      "contributes.commands[0].title required",
      "contributes.commands[0].shortcut[0].key required",
    ],
    [
      {
        permissions: ["ui:contribute-pane"],
        contributes: {
          panelTypes: [
            { ...panel, uiEntry: "ui/q.html" },
            { ...panel, uiEntry: "../p.html" },
          ],
        },
      },
      "contributes.panelTypes[0].uiEntry file.missing",
      "contributes.panelTypes[1].uiEntry path.escape",
    ],
    [
      {
        permissions: ["import:provide"],
        contributes: {
          apiExports: [{ method: "a-b", handlerEndpoint: "e" }],
          fileImporters: [{ id: "i", label: "I", extensions: ["csv"], handlerEndpoint: "e" }],
        },
      },
      "contributes.apiExports[0].method pattern",
      "contributes.fileImporters[0].extensions[0] pattern",
    ],
    [
      {
        contributes: {
          themes: [{ id: "t", label: "T", path: "t.css" }],
          configuration: { $ref: "s.json" },
        },
      },
      "contributes.themes[0].path file.missing",
      "contributes.configuration.$ref file.missing",
    ],
    [
      { activationEvents: ["onStartUp", "*", "onCommand:", "onCommand:nope", `onView:${ID}.nope`] },
      "activationEvents[0] activation.unknown",
      "activationEvents[1] activation.built-in-only",
      "activationEvents[2] activation.no-argument",
      "activationEvents[3] activation.no-target",
      "activationEvents[4] activation.no-target",
    ],
    [
      {
        activationEvents: "onStartup",
        permissions: 1,
        webviews: { csp: 1 },
        contributes: { commands: [null], menus: 1, fonts: [1] },
      },
      "activationEvents type",
      "permissions type",
      "webviews.csp type",
      "contributes.commands[0] type",
      "contributes.menus type",
      "contributes.fonts[0] type",
    ],
  ]) {
    test(`refuses ${problems.join(", ")}`, () => {
      assertRefused(smokeOf("", { manifest, files }), ...problems);
    });
  }

  const provider = {
    id: "p",
    name: "P",
    abbreviation: "P",
    capabilities: ["lookup"],
    fetchEndpoint: "run",
  };
  for (const [generation, manifest] of Object.entries({
    A: {
      ...csp("https://a.test"),
      name: { key: "name", params: {} },
      version: "1.0.0-rc.1+build.5",
      permissions: [
        "network",
        "network:oauth",
        "tts:provide",
        "display-mode:provide",
        "ui:contribute-pane",
        "ui:context-menu",
        "commentary:provide",
      ],
      privacy: { dataCollection: ["none"] },
      runtime: { maxMemoryMB: 256 },
      activationEvents: [
        "onStartup",
        "onStartupFinished",
        "onSession:loaded",
        "onLanguage:he",
        `onCommand:${ID}.run`,
        `onView:ext:${ID}.p`,
        "onView:bible",
      ],
      contributes: {
        commands: [{ ...RUN, shortcut: { key: "Ctrl+J" } }],
        panelTypes: [{ ...panel, id: `${ID}.p`, defaultBucket: "left" }],
        menus: { verse: [{ command: "run", label: "Run" }] },
        commentaryProviders: [provider],
        styles: [{ path: "ui/p.html", scope: "verse" }],
        providers: { role: "p" },
      },
    },
    B: {
      ...LATEST,
      permissions: ["bible:provide", "ui:contribute-app", "ui:media", "speech:speak"],
      activationEvents: ["onApp:p", "onReminder"],
      uiKit: { version: "1", components: [] },
      userData: { backup: true },
      contributes: {
        apps: [panel],
        bibleProviders: [provider],
        apiExports: [{ method: "get", handlerEndpoint: "run" }],
      },
    },
  })) {
    test(`takes one of generation ${generation} without a warning`, () => {
      const result = smokeOf(`await api.runtime.expose("run", () => null);`, { manifest, files });
      assertPasses(result);
      assert.deepEqual(problemsOf(result), []);
    });
  }

  for (const [manifest, ...problems] of [
    [{ activationEvents: [] }, "activationEvents activation.none"],
    [
      {
        permissions: ["ui:context-menu"],
        contributes: { commands: [RUN], menus: { vers: [{ command: "run", label: "Run" }] } },
      },
      "contributes.menus.vers menu.unknown-target",
    ],
    [
      { contributes: { panelTypes: [panel], dictionaryProviders: [provider], bookProviders: [] } },
      "contributes.panelTypes permissions.missing",
      "contributes.dictionaryProviders permissions.missing",
    ],
  ]) {
    test(`only warns of ${problems.join(", ")}`, () => {
      const result = smokeOf(`await api.runtime.expose("run", () => null);`, { manifest, files });
      assertPasses(result);
      assert.deepEqual(problemsOf(result), problems);
    });
  }

  test("only warns of a command that may be registered at run time", () => {
    const result = smokeOf(
      `await api.commands.register({ id: "late", handlerEndpoint: bind(() => {}) });`,
      {
        manifest: { activationEvents: [`onCommand:${ID}.late`] },
      },
    );
    assertPasses(result, "command:late");
    assert.deepEqual(problemsOf(result), ["activationEvents[0] activation.no-target"]);
  });

  const smokeOfPanel = (html, more) =>
    smokeOf("", {
      manifest: {
        ...csp("https://img.a.test"),
        permissions: ["ui:contribute-pane"],
        contributes: { panelTypes: [panel] },
      },
      files: { "ui/p.html": html, "ui/p.js": "", ...more },
    });

  for (const [html, problem, more] of [
    [`<SCRIPT type="module">go()</SCRIPT>`, "p.html csp.inline-script"],
    [`<button title="a > b" onClick='go()'>`, "p.html csp.inline-handler"],
    [`<a href="javascript:go()">`, "p.html csp.inline-handler"],
    [`<script src="https://img.a.test/lib.js"></script>`, "p.html csp.outside-url"],
    [`<img src="https://img.a.test/a.png">`, "p.html csp.outside-url"],
    [`<img src=//other.test/a.png>`, "p.html csp.outside-url"],
    [`<style>@import "https://other.test/a.css";</style>`, "p.html csp.outside-url"],
    [
      `<link rel="stylesheet" href="p.css">`,
      "p.css csp.outside-url",
      { "ui/p.css": "a { background: url(https://other.test/a.png) }" },
    ],
    [`<script src="q.js"></script>`, "p.html file.missing"],
  ]) {
    test(`refuses a panel with ${html}`, () => {
      assertRefused(smokeOfPanel(html, more), problem);
    });
  }

  test("takes a panel that only looks as if it were blocked", () => {
    const result = smokeOfPanel(`<!-- <script>old()</script> --> <p title="onclick=x">onload=1</p>
      <a href="https://other.test/">Link</a> <img src="data:,">
      <script type="application/json">{ "html": "<b onclick=x>" }</script>
      <script src="../ui/p.js?v=1"></script> <script src="/ui/p.js"></script>`);
    assertPasses(result);
    assert.deepEqual(problemsOf(result), []);
  });

  test("checks a panel that activate registers", () => {
    const of = (html) =>
      smokeOf(`await api.ui.registerPanelType(${JSON.stringify(panel)});`, {
        manifest: { permissions: ["ui:contribute-pane"] },
        files: { "ui/p.html": html },
      });
    assertFails(
      of("\n<script>go()</script>"),
      "threw",
      /ui\/p\.html has at line 2 an inline script/,
    );
    assertFails(of(undefined), "threw", /uiEntry names ui\/p\.html/);
    assert.equal(of("<p>").recordsOf("panelType:p")[0].status, "skip");
  });
});

describe("versions", () => {
  const at = (bibleApp, body, more) =>
    smokeOf(body, { manifest: { ...LATEST, engines: { bibleApp }, ...more } });

  test("a range allows what npm's semver says that it does", () => {
    const { order } = require("../../profiles/bible/versions.json");
    const { allows } = require("../../profiles/bible/ranges.cjs");
    const operands = [
      "0",
      "1",
      "0.x",
      "0.1",
      "0.2",
      "1.1",
      "0.0.1",
      "0.2.0",
      "0.2.1",
      "v1.1.0+b",
      "0.2.1-rc.1",
    ];
    const ranges = ["", "=", "^", "~", "<", "<=", ">", ">= "].flatMap((operator) =>
      operands.map((operand) => operator + operand),
    );
    for (const range of [...ranges, "*", "", "0.1 - 1.1", ">=0.1.0 <1", "^0.1.0||~1.1"]) {
      for (const version of order) {
        assert.equal(
          allows(range, version),
          semver.satisfies(version, range),
          `${version} in ${range}`,
        );
      }
    }
  });

  test("a range says when it allows both generations, or no known version", () => {
    assertWarns(at(">=0.1.0", ""), /both generations .* only on the later, 0\.2\.1/);
    assertWarns(at("^3.0.0", ""), /none of the known versions .* tried on 0\.2\.1/);
    for (const range of ["^0.1.0", "0.x", "1.x"]) assertWarns(at(range, ""));
  });

  test("the advice is for the generation", () => {
    for (const activationEvents of [[], ["*"]]) {
      assert.match(at("^1.0.0", "", { activationEvents }).stderr, /onStartup \[/);
      assert.match(at("^0.2.1", "", { activationEvents }).stderr, /onStartupFinished \[/);
    }
    assertWarns(at("^0.2.1", "", { activationEvents: ["onLanguage:he"] }), /never fires/);
  });

  test("what came later is missing", () => {
    const more = { permissions: ["speech:speak"], activationEvents: ["onReminder"] };
    for (const range of ["^1.0.0", "^0.1.0"]) {
      assertRefused(
        at(range, "", more),
        "permissions[0] api.version",
        "activationEvents[0] api.version",
      );
      assertFails(
        at(range, "await api.speech.cancel();"),
        "threw",
        /api\.speech.* came with 0\.2\.0/,
      );
    }
    assertPasses(at("^0.2.0", `await api.speech.speak("Amen");`, more));
  });

  test("what has gone is missing, and can be tested for", () => {
    const mode = `await api.ui.registerDisplayMode({ id: "m" });`;
    assertFails(at("^0.1.0", mode), "threw", /RpcProtocolError: .*only 1\.x has it/);
    const body = `await api.bible.onDidChangeActiveVerse.subscribe?.(() => {});`;
    assertPasses(at("^1.0.0", body), "event:bible.onDidChangeActiveVerse");
    assert.deepEqual(
      at("^0.2.1", body).records.map(({ status }) => status),
      ["pass"],
    );
  });

  test("in the later generation, hovers, decorators and a verse's menu get requests", () => {
    const of = (decoration) =>
      smokeOf(
        `await api.ui.registerVerseHover({ id: "h", hoverEndpoint: bind(({ verseId, modifiers }) => [{ kind: "text", text: verseId + ":" + modifiers.length }]) });
        await api.ui.registerVerseDecorator({ id: "d", decorateEndpoint: bind(({ startVerseId, endVerseId }) => [${decoration}]) });
        await api.commands.register({ id: "c", handlerEndpoint: bind((value) => value) });
        await api.ui.registerContextMenu("verse", { id: "m", command: "c", args: { n: 1 } });`,
        {
          manifest: {
            ...LATEST,
            permissions: ["ui:verse-hover", "ui:verse-decorator", "ui:context-menu"],
          },
          corpus: { mode: "replace", verseIds: [1001001] },
          args: ["--include-values"],
        },
      );
    const result = of(
      `{ target: { kind: "passage", startVerseId, endVerseId }, appearance: { kind: "emphasis" } }`,
    );
    assert.equal(resultsOf(result, "hover:h")[0][0].text, "1001001:0");
    assert.ok(resultsOf(result, "decorator:d").every(([{ target }]) => target.endVerseId > 0));
    assert.deepEqual(resultsOf(result, "contextMenu:verse:m"), [
      { n: 1, verse: { verseId: 1001001, verseIds: [1001001], module: "kjv" } },
    ]);
    assertFails(
      of("{ range: { verseId: startVerseId }, style: {} }"),
      "invalid-return",
      /target is required/,
    );
  });

  test("reminders exist only with their permission", () => {
    const body = `await api.reminders.list();`;
    assertFails(at("^0.2.1", body), "threw", /undefined without the permission notifications:/);
    assertPasses(at("^0.2.1", body, { permissions: ["notifications:schedule"] }));
  });
});

describe("hook ids", () => {
  const of = (...args) =>
    smokeOf(
      `await api.runtime.expose("run", () => {});
      for (const menu of ["verse", "note"]) await api.ui.registerContextMenu(menu, { id: "m", command: "run" });
      await api.ui.registerStatusBarItem({ id: "${ID}.s", text: "S" });
      await api.book.registerProvider({ id: "b", fetchEndpoint: bind(() => null) });`,
      {
        manifest: {
          permissions: ["ui:context-menu", "ui:status-bar", "book:provide"],
          contributes: { commands: [RUN] },
        },
        args,
      },
    );
  const idsOf = ({ report }) => report.perHook.slice(1).map(({ hookId }) => hookId);
  const items = ["contextMenu:verse:m", "contextMenu:note:m"];

  test("are those of bible-ext-smoke in the envelope", () => {
    assert.deepEqual(
      idsOf(of()).filter((id) => !id.startsWith("reference")),
      [`command:${ID}.run`, ...items, `statusBar:${ID}.s`, `bookProvider:${ID}.b`],
    );
  });

  test("select in their long and their short forms", () => {
    for (const pattern of ["command:run", `command:${ID}.run`]) {
      assert.deepEqual(idsOf(of("--hook", pattern)), [`command:${ID}.run`]);
    }
    assert.deepEqual(idsOf(of("--hook", "contextMenu:m")), items);
    assert.deepEqual(idsOf(of("--hook", items[1])), [items[1]]);
  });

  test("match those of an earlier envelope, which may have only the short form", () => {
    const { report } = of();
    const records = report.records.map(({ hook, ...record }) => ({ ...record, hookId: hook }));
    for (const earlier of [report, { ...report, records }]) {
      const { changes } = of("--against", join(folderWith({ "a.json": earlier }), "a.json")).report;
      assert.deepEqual(
        changes.filter(({ change }) => ["added", "removed"].includes(change)),
        [],
      );
    }
  });
});

describe("the corpus", () => {
  function idsWith(corpus) {
    const result = smokeOfHover("return [];", { corpus, args: ["--include-values"] });
    assertPasses(result, "hover:h");
    return result.recordsOf("hover:h").map(({ inputValue }) => inputValue);
  }

  for (const [rule, corpus, keepsDefaults] of [
    ["a list extends", { verseIds: [2002002] }, true],
    ["a list extends in mode extend", { mode: "extend", verseIds: [2002002] }, true],
    ["a list replaces in mode replace", { mode: "replace", verseIds: [2002002] }, false],
    ["append appends in mode replace", { mode: "replace", verseIds: { append: [2002002] } }, true],
    [
      "replace replaces in mode extend",
      { mode: "extend", verseIds: { replace: [2002002] } },
      false,
    ],
    ["replace wins over append", { verseIds: { append: [3003003], replace: [2002002] } }, false],
  ]) {
    test(rule, () => {
      assert.deepEqual(idsWith(corpus), [...(keepsDefaults ? idsWith() : []), 2002002]);
    });
  }

  test("a field that is left out keeps its defaults", () => {
    assert.deepEqual(idsWith({ mode: "replace", sectionIds: [] }), idsWith());
  });

  test("the app's own example is taken as written", () => {
    const corpus = `{
      "mode": "extend",
      "verseIds": [43003016, 45008028],
      "referenceStrings": { "append": ["Jn iii 16", "John III.16"] },
      "dictionaryKeys": { "replace": ["G25", "G26"] },
      "storage": [{ "id": "custom-state", "entries": [] }]
    }`;
    assert.deepEqual(idsWith(corpus).slice(-2), [43003016, 45008028]);
  });

  test("each bad field is named", () => {
    const corpus = {
      mode: "merge",
      verses: [],
      verseIds: [1.5],
      sectionIds: { prepend: [] },
      storage: [{ id: "s", entries: [["only"]] }],
      network: { append: [{ id: "n", kind: "slow" }] },
    };
    assertRefused(
      smokeOf("", { corpus }),
      "mode enum",
      "verses additionalProperty",
      "verseIds[0] type",
      "sectionIds.prepend additionalProperty",
      "storage[0].entries[0] minItems",
      "network.append[0].kind enum",
    );
  });

  test("every field is large enough, and reaches a hook", () => {
    const result = smokeOf(
      `await api.ui.registerVerseHover({ id: "h", hoverEndpoint: bind(() => []) });
      await api.ui.registerVerseDecorator({ id: "d", decorateEndpoint: bind(() => []) });
      await api.dictionary.registerProvider({ id: "d", fetchEndpoint: bind(() => null) });
      await api.book.registerProvider({ id: "b", fetchEndpoint: bind(() => null) });
      await api.context.onDidChange.subscribe(() => {});
      await api.commands.register({ id: "c", handlerEndpoint: bind(() => api.storage.keys()) });
      await api.network.fetch("https://api.example.test/").catch(() => {});`,
      {
        manifest: {
          ...ONLINE,
          permissions: [
            "network",
            "storage",
            "ui:verse-hover",
            "ui:verse-decorator",
            "dictionary:provide",
            "book:provide",
          ],
        },
      },
    );
    assertPasses(result);
    const places = new Set([
      "storage[0]",
      "network[0]",
      ...result.records.flatMap(({ input }) => input.split("+")),
    ]);
    const least = {
      verseIds: 97,
      verseRanges: 19,
      referenceStrings: 60,
      dictionaryKeys: 28,
      sectionIds: 17,
      commandArgs: 13,
      eventPayloads: 13,
      storage: 6,
      network: 9,
    };
    for (const [field, size] of Object.entries(least)) {
      assert.ok([...places].filter((place) => place.startsWith(`${field}[`)).length >= size, field);
    }
  });
});

describe("conditions", () => {
  const manifest = { permissions: ["storage"] };

  test("the first storage state is empty, and the others are applied", () => {
    const storage = {
      append: [
        {
          id: "own",
          entries: [
            ["n", "3"],
            ["text", "plain"],
          ],
        },
      ],
    };
    const body = `return [await api.storage.keys(), await api.storage.get("n"), await api.storage.get("text")];`;
    const results = resultsOf(smokeOfCommand(body, { manifest, corpus: { storage } }));
    assert.deepEqual(results[0], [[], null, null]);
    assert.deepEqual(results.at(-1), [["n", "text"], 3, "plain"]);
  });

  test("a full storage fails a write that nothing guards", () => {
    const write = `await api.storage.set("key", "value")`;
    const result = smokeOfCommand(write, { manifest, args: [] });
    assertFails(result, "threw", /QuotaExceededError/);
    assert.deepEqual(
      result.failures.map(({ input }) => input),
      ["commandArgs[0]+storage[4]"],
    );
    assertPasses(smokeOfCommand(`${write}.catch(() => {})`, { manifest }), "command:run");
  });

  test("the quota counts bytes, and an oversized write is refused", () => {
    const storage = [
      { id: "fits", entries: [], quotaBytes: 7 },
      { id: "tight", entries: [], quotaBytes: 6 },
      { id: "oversized", entries: [], oversizedWrite: { key: "k", value: "123456" } },
      { id: "larger", entries: [], oversizedWrite: { key: "k", value: "1234567" } },
    ];
    const body = `const write = () => api.storage.set("k", "λό");
      return write().then(write).then(() => "stored", (error) => error.code);`;
    assert.deepEqual(resultsOf(smokeOfCommand(body, { manifest, corpus: { storage } })), [
      "stored",
      "QuotaExceededError",
      "QuotaExceededError",
      "stored",
    ]);
  });

  test("an extension that uses neither is activated once", () => {
    const { records } = smokeOfCommand("", { manifest });
    assert.deepEqual(
      records.filter(({ input, place }) => (place ?? input).includes("+")),
      [],
    );
    assert.ok(records.length > 1);
  });

  const outcomesOf = (network, init = "{}") =>
    resultsOf(
      smokeOfCommand(
        `const start = Date.now();
        const outcome = await api.network.fetch("https://api.example.test/", ${init}).then(
          ({ ok, status, body }) => [ok, status, body],
          (error) => [error.code ?? error.message],
        );
        return [...outcome, Math.round((Date.now() - start) / 5000) * 5];`,
        { manifest: ONLINE, corpus: network && { network } },
      ),
    );

  test("the first network mode is a 200 with JSON", () => {
    const [[ok, status, body]] = outcomesOf(undefined, `{ responseType: "json" }`);
    assert.deepEqual([ok, status, typeof body], [true, 200, "object"]);
  });

  test("each kind of network mode is applied, and a wait past 30 s is an RpcTimeoutError", () => {
    const modes = [
      { kind: "success", body: "late", delayMs: 10000 },
      { kind: "notFound" },
      { kind: "serverError", status: 503 },
      { kind: "offline", networkError: "ECONNRESET" },
      { kind: "timeout" },
      { kind: "success", delayMs: 45000 },
    ];
    assert.deepEqual(outcomesOf(modes.map((mode) => ({ id: "mode", ...mode }))), [
      [true, 200, "late", 10],
      [false, 404, "", 0],
      [false, 503, "", 0],
      ["the request failed: ECONNRESET", 0],
      ["RpcTimeoutError", 30],
      ["RpcTimeoutError", 30],
    ]);
  });

  test("a request's own limits hold", () => {
    const modes = [
      { id: "a", kind: "timeout" },
      { id: "b", kind: "success", body: "λλ" },
    ];
    assert.deepEqual(outcomesOf(modes, "{ timeoutMs: 5000, maxResponseBytes: 3 }"), [
      ["RpcTimeoutError", 5],
      ["ResponseTooLargeError", 0],
    ]);
  });

  test("hosts match exactly or by wildcard, and methods narrow them", () => {
    const requests = {
      "GET https://API.example.test:8443/a?b#c": "pass",
      "POST http://api.example.test": "pass",
      "GET https://a.b.cdn.test/": "pass",
      "GET https://cdn.test/": "fail",
      "GET https://notcdn.test/": "fail",
      "POST https://a.cdn.test/": "fail",
      "GET https://api.example.test@other.test/": "fail",
      "GET ftp://api.example.test/": "fail",
    };
    const result = smokeOfCommand(
      `const [method, url] = value.split(" "); await api.network.fetch(url, { method });`,
      {
        manifest: ONLINE,
        corpus: { commandArgs: Object.keys(requests), network: [{ id: "ok", kind: "success" }] },
      },
    );
    assert.deepEqual(
      result.recordsOf("command:run").map(({ status }) => status),
      Object.values(requests),
    );
    assertFails(result, "unexpected-network", /allowedHosts lacks|only http/);
  });
});
