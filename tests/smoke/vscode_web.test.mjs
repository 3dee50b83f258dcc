// The profile vscode-web, on extensions that run in the realm.
import assert from "node:assert/strict";
import { test } from "node:test";
import { buildSync } from "esbuild";
import { assertPasses, folderWith, smoke } from "./support.mjs";
import {
  REGISTRATIONS,
  assertAll,
  assertCaught,
  manifestWith,
  sharedManifest,
  testCommands,
  testProviders,
} from "./vscode_fixtures.mjs";

const BROWSER = { browser: "./dist/web" };
const RUN = "command:acme.run";

function smokeBundle(
  bundle,
  { manifest = manifestWith([], BROWSER), files, args = ["--include-values"] } = {},
) {
  const folder = folderWith({ "package.json": manifest, "dist/web.js": bundle, ...files });
  return smoke(folder, ["--profile", "vscode-web", ...args]);
}

const activating = (body) =>
  `const vscode = require("vscode");\nexports.activate = async (context) => {\n${body}\n};`;

/** An extension whose one command is this function of `vscode` and its context. */
function smokeCommand(handler, options) {
  const bundle = activating(
    `vscode.commands.registerCommand("acme.run", () => (${handler})(vscode, context));`,
  );
  return smokeBundle(bundle, { manifest: manifestWith(["acme.run"], BROWSER), ...options });
}

const valueOf = (handler, options) =>
  assertAll(smokeCommand(handler, options), RUN, "pass")[1].returnValue;

function assertActivationFails(result, message) {
  assert.equal(result.status, 1, result.stderr);
  assert.equal(result.failures.length, 1);
  assert.match(result.failures[0].message, message);
}

let shared;
const sharedRun = () =>
  (shared ??= smokeBundle(activating(REGISTRATIONS), { manifest: sharedManifest([], BROWSER) }));
testProviders(sharedRun);
testCommands(sharedRun);

test("process at activation fails with advice, and a test for it passes", () => {
  assertActivationFails(smokeBundle(activating("process.platform;")), /process.*browser's worker/);
  assertPasses(smokeBundle(activating('if (typeof process === "object") process.platform;')));
});

test("a Node global fails only the feature that uses it", () => {
  const result = smokeBundle(
    activating(`for (const encode of [(text) => Buffer.from(text), (text) => new TextEncoder().encode(text)]) {
      vscode.languages.registerWorkspaceSymbolProvider({ provideWorkspaceSymbols: (query) => (encode(query), []) });
    }`),
  );
  assertCaught(result, "workspaceSymbols:any", "threw", /Buffer.*Uint8Array/);
  assertAll(result, "workspaceSymbols:any-2", "pass");
});

test("a Node module fails, unless the bundle does without it", () => {
  assertActivationFails(smokeBundle('require("fs");'), /Cannot load module 'fs'.*only 'vscode'/);
  assertPasses(smokeBundle('try { require("fs"); } catch {}'));
});

test("a bundle that loads a chunk fails", () => {
  const publicPath =
    'if (self.importScripts && !String(self.location).startsWith("https:")) throw 1;';
  assertActivationFails(
    smokeBundle(`${publicPath} importScripts("1.js");`),
    /importScripts is blocked/,
  );
  assertPasses(smokeBundle(publicPath));
});

test("an IIFE bundle fails for lack of activate, and a CommonJS one passes", () => {
  const contents =
    'import * as vscode from "vscode"; export function activate() { vscode.commands.registerCommand("acme.run", () => vscode.debug.breakpoints); }';
  const [iife, cjs] = ["iife", "cjs"].map((format) => {
    const { outputFiles } = buildSync({
      stdin: { contents },
      bundle: true,
      external: ["vscode"],
      format,
      write: false,
    });
    return smokeBundle(outputFiles[0].text, { manifest: manifestWith(["acme.run"], BROWSER) });
  });
  assertActivationFails(iife, /exports no activate/);
  assertPasses(cjs, RUN);
});

test("a pattern that hangs on the long line is a timeout, and its twin passes", () => {
  const result = smokeBundle(
    activating(`for (const pattern of [/^(a+)+$/, /^a+$/]) {
      vscode.languages.registerDocumentLinkProvider("*", { provideDocumentLinks: (document) => (pattern.test(document.getText()), []) });
    }`),
    { args: ["--timeout", "500"] },
  );
  assert.deepEqual(
    assertCaught(result, "links:any", "timeout", /500 ms/).map(({ input }) => input),
    ["documents[7]"],
  );
  assertAll(result, "links:any-2", "pass");
});

test("what is not modelled is a skip that names it", () => {
  const uses = {
    fetch: () => fetch("https://example.invalid/").then((response) => response.json()),
    "Intl.Collator": () => new Intl.Collator().compare("a", "b"),
    "vscode.window.createTerminal": (vscode) => vscode.window.createTerminal().show(),
    "vscode.Task": (vscode) => new (class extends vscode.Task {})(),
    "editor.action.format": (vscode) => vscode.commands.executeCommand("editor.action.format"),
  };
  for (const [name, handler] of Object.entries(uses)) {
    const result = smokeCommand(handler);
    assert.equal(result.status, 0, result.output);
    assert.ok(assertAll(result, RUN, "skip")[0].message.includes(`${name}, which`), name);
  }
});

test("copying what is not modelled, or testing its type, is no use of it", () => {
  const types = valueOf((vscode) => {
    const copy = { ...vscode, ...vscode.window };
    class Own extends copy.Task {}
    return [copy.createTerminal, Own, fetch.bind(globalThis), globalThis.Worker].map(
      (each) => typeof each,
    );
  });
  assert.deepEqual(types, Array(4).fill("function"));
});

test("an activation goes on past what is not modelled, and nothing is unbound for it", () => {
  const result = smokeBundle(
    activating(`const controller = vscode.tests.createTestController("id", "label");
      vscode.commands.registerCommand("acme.run", () => 1);
      vscode.commands.registerCommand("acme.count", () => { if (controller.items.size !== 0) throw 1; });`),
    { manifest: manifestWith(["acme.run", "acme.count", "acme.late"], BROWSER) },
  );
  assertPasses(result, RUN);
  assertAll(result, "command:acme.count", "skip");
  assertAll(result, "command:acme.late", "skip");
});

test("a name that the API lacks fails, unless the manifest asks for proposed APIs", () => {
  const handler = (vscode) => vscode.window.showNovelty();
  assertCaught(smokeCommand(handler), RUN, "threw", /TypeError/);
  const manifest = manifestWith(["acme.run"], { ...BROWSER, enabledApiProposals: ["novelty"] });
  assertAll(smokeCommand(handler, { manifest }), RUN, "skip");
});

test("the worker's encodings work", () => {
  const value = valueOf(() => {
    const bytes = new TextEncoder().encode("é😀");
    return [
      [...bytes],
      new TextDecoder().decode(bytes),
      btoa("hello"),
      atob("aGVsbG8="),
      structuredClone({ list: [1] }),
    ];
  });
  assert.deepEqual(value, [
    [195, 169, 240, 159, 152, 128],
    "é😀",
    "aGVsbG8=",
    "hello",
    { list: [1] },
  ]);
});

test("iterator helpers, the methods of Set and other newer built-ins work", () => {
  const value = valueOf(async () => {
    const numbers = () => [1, 2, 3, 4].values();
    const [left, right] = [new Set([1, 2]), new Set([2, 3])];
    return [
      numbers()
        .drop(1)
        .filter((each) => each !== 3)
        .map((each) => each * 2)
        .take(2)
        .toArray(),
      Iterator.from([1, 2])
        .flatMap((each) => [each, each])
        .reduce((sum, each) => sum + each),
      [
        numbers().find((each) => each > 2),
        numbers().some((each) => each > 4),
        numbers().every(Boolean),
      ],
      ["union", "intersection", "difference", "symmetricDifference"].map((name) =>
        [...left[name](right)].join(""),
      ),
      [left.isSubsetOf(right), left.isSupersetOf(new Set([1])), left.isDisjointFrom(right)],
      await Array.fromAsync([Promise.resolve(1)], (each) => each + 1),
      typeof Symbol.dispose,
      [(-1234567.5).toLocaleString("en-US"), (0.12345).toLocaleString()],
      /(\w+) /.test("pear tree") && [RegExp.$1, RegExp.$2, RegExp.rightContext],
    ];
  });
  assert.deepEqual(value, [
    [4, 8],
    6,
    [3, false, true],
    ["123", "2", "1", "13"],
    [false, true, false],
    [2],
    "symbol",
    ["-1,234,567.5", "0.123"],
    ["pear", "", "tree"],
  ]);
});

test("newer patterns and other locales are skips, and a wrong pattern fails", () => {
  const uses = [
    [/v flag/, '() => new RegExp("[a--b]", "v")'],
    [/group name/, '() => new RegExp("(?<a>x)|(?<a>y)")'],
    [/modifier/, '() => new RegExp("(?i:a)b")'],
    [/toLocaleString/, () => (1).toLocaleString("de")],
    [/toLocaleDateString/, () => new Date().toLocaleDateString("en", { month: "long" })],
  ];
  for (const [message, handler] of uses)
    assert.match(assertAll(smokeCommand(handler), RUN, "skip")[0].message, message);
  const literal = smokeBundle("/[a--b]/v;");
  assert.deepEqual(literal.failures, []);
  assert.match(assertAll(literal, "lifecycle:activate", "skip")[0].message, /v flag/);
  assertActivationFails(smokeBundle("/a/q;"), /SyntaxError/);
});

test("a recursion of a thousand calls passes, and an endless one fails", () => {
  const descending = (depth) =>
    `() => (function down(n) { return n ? 1 + down(n - 1) : 0; })(${depth})`;
  assert.equal(valueOf(descending(1000)), 1000);
  assertCaught(smokeCommand(descending(Infinity)), RUN, "threw", /stack overflow/);
});

test("listeners that write a setting come to an end, and edits before a save are made", () => {
  const result = smokeBundle(
    activating(`const { workspace, Position, TextEdit } = vscode;
      workspace.onDidChangeConfiguration(() => workspace.getConfiguration("editor").update("fontSize", 9));
      workspace.onWillSaveTextDocument(({ waitUntil }) => waitUntil(Promise.resolve([TextEdit.insert(new Position(0, 0), "!")])));
      workspace.onDidSaveTextDocument((document) => { if (document.getText()[0] !== "!") throw 1; });
      workspace.onDidCloseTextDocument(({ uri }) => uri.path);`),
  );
  for (const name of [
    "DidChangeConfiguration",
    "WillSaveTextDocument",
    "DidSaveTextDocument",
    "DidCloseTextDocument",
  ])
    assertAll(result, `event:on${name}`, "pass");
});

test("an extension reads its package, and writes only to memory", () => {
  const value = valueOf(
    async ({ Uri, workspace }, { extensionUri, globalStorageUri }) => {
      const copy = Uri.joinPath(globalStorageUri, "copy.txt");
      await workspace.fs.writeFile(
        copy,
        await workspace.fs.readFile(Uri.joinPath(extensionUri, "data/words.txt")),
      );
      const missing = await workspace.fs
        .stat(Uri.joinPath(extensionUri, "none.txt"))
        .catch(({ code }) => code);
      return [(await workspace.openTextDocument(copy)).getText(), missing];
    },
    { files: { "data/words.txt": "quince" } },
  );
  assert.deepEqual(value, ["quince", "FileNotFound"]);
});

test("every kind of provider is called with the arguments that it takes", () => {
  const result = smokeBundle(
    activating(`for (const name of Object.keys(vscode.languages).filter((each) => each.startsWith("register"))) {
      const check = (...values) => { if (values.includes(undefined)) throw new TypeError(name); };
      const provider = new Proxy({}, { get: (_, key) => (key === "prepareRename" ? undefined : check) });
      vscode.languages[name](...(name.includes("Workspace") ? [provider] : ["*", provider, ";"]));
    }`),
  );
  assertPasses(result);
  assert.equal(
    new Set(
      result.records
        .filter(({ hookId, status }) => hookId.endsWith(":any") && status === "pass")
        .map(({ hookId }) => hookId),
    ).size,
    28,
  );
});

test("a corpus file adds documents, with their language and positions", () => {
  const documents = [{ text: "one\ntwo", languageId: "markdown", positions: [[1, 2]] }];
  const result = smokeBundle(
    activating(`for (const language of ["markdown", "python"]) {
      vscode.languages.registerHoverProvider(language, { provideHover: (document, at) => new vscode.Hover(document.fileName.slice(-3) + document.offsetAt(at)) });
    }`),
    { files: { "smoke.corpus.json": { documents: { replace: documents } } } },
  );
  assert.deepEqual(
    assertAll(result, "hover:markdown", "pass").map((each) => each.returnValue[0].contents),
    [[".md6"]],
  );
  assertAll(result, "hover:python", "skip");
});

test("a missing bundle and a command without a title stop the run", () => {
  const manifest = manifestWith([], {
    browser: "./none",
    contributes: { commands: [{ command: "acme.run" }] },
  });
  const { status, output } = smokeBundle("", { manifest });
  assert.equal(status, 2);
  assert.match(output, /contributes\.commands\[0\]\.title.*required/);
  assert.match(output, /browser.*\.\/none/);
});
