// Extensions for the tests of both VS Code profiles, and the tests that hold for both.
/* global document -- the fixtures use it where their hosts lack it */
import assert from "node:assert/strict";
import { test } from "node:test";

/** A manifest that contributes these commands. @param {string[]} commands @param {object} more */
export function manifestWith(commands, { contributes, ...more } = {}) {
  return {
    name: "fixture",
    publisher: "acme",
    version: "1.0.0",
    engines: { vscode: "^1.96.0" },
    contributes: {
      commands: commands.map((command) => ({ command, title: command })),
      ...contributes,
    },
    ...more,
  };
}

/** Each provider has a language to itself, which names its hook. @param {typeof import("vscode")} vscode */
function registerProviders(vscode) {
  const { languages, DocumentSymbol, FoldingRange, Hover, Range, TextEdit } = vscode;
  const meanings = new Map([["lantern", { text: "a lamp" }]]);
  const wordAt = (document, at) => document.getText(document.getWordRangeAtPosition(at));
  const hover = (language, provideHover) =>
    languages.registerHoverProvider(language, { provideHover });
  hover("faulty", (document, at) => new Hover(meanings.get(wordAt(document, at)).text));
  hover(
    "sound",
    (document, at) => new Hover(meanings.get(wordAt(document, at))?.text ?? "unknown"),
  );
  hover({ language: "sound", scheme: "acme" }, () => new Hover("never asked"));
  hover({ pattern: "**/recipe.{menu,card}" }, ({ uri }) => new Hover(uri.path.split("/").at(-1)));

  const symbols = (language, make) =>
    languages.registerDocumentSymbolProvider(language, { provideDocumentSymbols: () => [make()] });
  const symbol = (selection) => new DocumentSymbol("name", "", 0, new Range(0, 0, 0, 4), selection);
  symbols("faulty", () => symbol(new Range(0, 0, 0, 9)));
  symbols("faulty", () =>
    Object.assign(symbol(new Range(0, 0, 0, 4)), { selectionRange: new Range(0, 2, 0, 9) }),
  );
  symbols("sound", () => symbol(new Range(0, 0, 0, 4)));

  for (const [language, slack] of [
    ["faulty", 1],
    ["sound", 0],
  ]) {
    const last = ({ lineCount }) => lineCount - 1 + slack;
    languages.registerFoldingRangeProvider(language, {
      provideFoldingRanges: (document) => [new FoldingRange(0, last(document))],
    });
    languages.registerDefinitionProvider(language, {
      provideDefinition: (document) =>
        new vscode.Location(document.uri, new Range(last(document), 0, last(document), 999)),
    });
    languages.registerCompletionItemProvider(language, {
      provideCompletionItems: (_, { line }) => [
        { label: "item", range: new Range(line, 0, line + slack, 0) },
      ],
    });
    languages.registerDocumentFormattingEditProvider(language, {
      provideDocumentFormattingEdits: ({ lineCount }) =>
        Array(1 + slack).fill(
          TextEdit.replace(new Range(0, 0, lineCount, Number.MAX_VALUE), "tidy"),
        ),
    });
    languages.registerCodeLensProvider(language, {
      provideCodeLenses: () => [new vscode.CodeLens(new Range(0, 0, 0, 0))],
      resolveCodeLens: (lens) => (slack ? lens.command.title : lens),
    });
    languages.registerRenameProvider(language, {
      provideRenameEdits: () => Promise.reject(new (slack ? TypeError : Error)("not here")),
    });
    vscode.window.registerTreeDataProvider(language, {
      getChildren: (parent) => (parent ? ["leaf"] : ["root"]),
      getTreeItem: (row) =>
        row === "root" ? new vscode.TreeItem(row, 1) : slack ? undefined : new vscode.TreeItem(row),
    });
  }
  hover("faulty", () => ({ contents: 5 }));
  languages.registerCompletionItemProvider("faulty", { provideCompletionItems: () => "x" });
  vscode.window.onDidChangeActiveTextEditor((editor) => editor.document);
  vscode.workspace.onDidChangeTextDocument(({ document }) => document.getText());
  vscode.workspace.onDidSaveTextDocument(async ({ lineCount }) => lineCount.missing());
}

/** @param {typeof import("vscode")} vscode */
function registerOthers(vscode) {
  const { window, workspace } = vscode;
  const provide = (scheme, provideTextDocumentContent) =>
    workspace.registerTextDocumentContentProvider(scheme, { provideTextDocumentContent });
  provide("sound", (uri) => uri.scheme);
  provide("faulty", () => document.title);
  provide("choosy", (uri) => JSON.parse(uri.query));
  const resolve = (id, resolveWebviewView) =>
    window.registerWebviewViewProvider(id, { resolveWebviewView });
  resolve("soundPage", ({ webview }) => {
    webview.onDidReceiveMessage(() => {});
    webview.html = `${webview.cspSource} ${webview.asWebviewUri(vscode.Uri.file("/a.js"))}`;
  });
  resolve("faultyPage", (view) => view.webView.html);
  workspace.onDidChangeConfiguration((event) => {
    if (event.affectsConfiguration("acme.size")) throw new Error("resized");
  });
  workspace.onWillSaveTextDocument((event) =>
    event.waitUntil(Promise.reject(new Error("unsaved"))),
  );
  workspace.onDidCloseTextDocument(({ uri }) => uri.missing());
  window.registerCustomEditorProvider("acme.editor", { resolveCustomTextEditor() {} });
  for (let count = 0; count < 2; count++)
    window.registerTerminalLinkProvider({ provideTerminalLinks() {} });
  window.onDidOpenTerminal(() => {});
  workspace.onDidRenameFiles(() => {});
  window
    .createTreeView("chosen", { treeDataProvider: { getChildren: () => [] } })
    .onDidChangeSelection(() => {});
}

/** @param {typeof import("vscode")} vscode */
function registerCommands(vscode) {
  const { commands, window } = vscode;
  const handlers = {
    text: () => window.activeTextEditor?.document.getText().slice(0, 7),
    assumesEditor: () => window.activeTextEditor.document.lineCount,
    hidden: (row) => row.label,
    hiddenVariadic: (...rows) => rows[0].label,
    onFile: (uri) => uri.scheme,
    uncontributed: () => "ran",
    rejectsLater: () => void Promise.reject(new Error("left behind")),
    throwsLater: () => void setTimeout(() => [].missing()),
    setting: () => vscode.workspace.getConfiguration("acme").get("size"),
    complains() {
      try {
        document.title;
      } catch (error) {
        window.showErrorMessage(`Failed: ${error.message}`);
      }
      try {
        require("left-out");
      } catch (error) {
        const channel = window.createOutputChannel("acme");
        channel.appendLine(String(error));
        channel.appendLine("lantern is not defined");
      }
    },
    async asks() {
      const accepted = new Promise((resolve) => {
        const pick = Object.assign(window.createQuickPick(), { items: [{ label: "made" }] });
        pick.onDidAccept(() => resolve(pick.selectedItems[0].label));
        pick.onDidHide(() => resolve("none"));
        pick.show();
      });
      const modal = window.showWarningMessage("Sure?", { modal: true }, "Yes", "No");
      return [
        await accepted,
        await modal,
        await window.showQuickPick(["one", "two"]),
        await window.showInputBox(),
      ];
    },
    async asksForever() {
      while (await window.showInputBox());
    },
    async leaves() {
      await commands.executeCommand("workbench.action.reloadWindow");
      return vscode.env.openExternal(vscode.Uri.parse("https://example.invalid/"));
    },
    async shouts() {
      const editor = window.activeTextEditor;
      await editor?.edit((edit) => edit.insert(new vscode.Position(0, 0), "!"));
      return editor?.document.getText().slice(0, 8);
    },
  };
  for (const [name, handler] of Object.entries(handlers))
    commands.registerCommand(`acme.${name}`, handler);
  commands.registerTextEditorCommand("acme.editsBadly", (editor) => editor.document.lineAt(1));
}

/** The statements of an `activate` that has `vscode` in scope. */
export const REGISTRATIONS = [registerProviders, registerOthers, registerCommands]
  .map((each) => `(${each})(vscode);`)
  .join("\n");

/** The manifest that goes with those. @param {string[]} commands further ones @param {object} more */
export function sharedManifest(commands, more) {
  const names =
    "text assumesEditor hidden hiddenVariadic onFile rejectsLater throwsLater setting complains asks asksForever leaves shouts editsBadly forgotten";
  const hidden = ["hidden", "hiddenVariadic", "onFile"];
  return manifestWith([...names.split(" ").map((name) => `acme.${name}`), ...commands], {
    ...more,
    contributes: {
      languages: [{ id: "sound", extensions: [".sound"] }, { id: "faulty" }],
      views: {
        explorer: [
          ...["sound", "faulty", "chosen", "bare", "welcoming"].map((id) => ({ id, name: id })),
          ...["soundPage", "faultyPage"].map((id) => ({ id, name: id, type: "webview" })),
        ],
      },
      viewsWelcome: [{ view: "welcoming", contents: "Hello" }],
      configuration: { properties: { "acme.size": { type: "number", default: 7 } } },
      menus: {
        commandPalette: hidden.map((name) => ({ command: `acme.${name}`, when: "false" })),
        "explorer/context": [{ command: "acme.onFile" }],
      },
    },
  });
}

/** Every call of a hook has this status. */
export function assertAll(result, hook, status) {
  const records = result.recordsOf(hook);
  assert.ok(records.length > 0, `${hook} was not called\n${result.stderr}`);
  assert.deepEqual(
    records.filter((each) => each.status !== status),
    [],
  );
  return records;
}

/** Some call of a hook fails, and all that fail do so in this way. */
export function assertCaught(result, hook, reason, message) {
  const failures = result.failures.filter(({ hookId }) => hookId === hook);
  assert.ok(failures.length > 0, `${hook} has not failed\n${result.stderr}`);
  for (const failure of failures) {
    assert.match(failure.message, message);
    assert.equal(failure.failureReason, reason);
  }
  return failures;
}

const FAULTY_PROVIDERS = [
  ["a hover that throws on an unknown word", "hover:faulty", "threw", /TypeError/],
  [
    "a symbol made with its selection outside its range",
    "documentSymbols:faulty",
    "threw",
    /selectionRange must be contained/,
  ],
  [
    "a symbol whose selection is moved outside its range",
    "documentSymbols:faulty-2",
    "invalid-return",
    /result\[0\]\.selectionRange must lie within/,
  ],
  ["a folding range past the last line", "folding:faulty", "invalid-return", /ends past/],
  ["a definition past the last line", "definition:faulty", "invalid-return", /starts past/],
  [
    "a completion that spans lines",
    "completion:faulty",
    "invalid-return",
    /on the line of the position/,
  ],
  ["a list of edits that overlap", "formatting:faulty", "invalid-return", /overlap/],
  ["a lens that throws when it is resolved", "codeLens:faulty", "threw", /TypeError/],
  ["a rename that fails by mistake rather than refusing", "rename:faulty", "threw", /TypeError/],
  ["a tree without an item for a child", "tree:faulty", "invalid-return", /TreeItem/],
  ["a hover whose contents are no array", "hover:faulty-2", "invalid-return", /array of contents/],
  ["a string in place of completions", "completion:faulty-2", "invalid-return", /CompletionList/],
  ["a content provider that lacks a global", "content:faulty", "threw", /document.*no DOM/],
];

/** @param {() => ReturnType<import("./support.mjs").smoke>} run of those registrations, with values */
export function testProviders(run) {
  for (const [title, hook, reason, message] of FAULTY_PROVIDERS) {
    test(`${title} fails, and its twin passes`, () => {
      assertCaught(run(), hook, reason, message);
      assertAll(run(), hook.replace(/faulty.*/, "sound"), "pass");
    });
  }
  test("a pattern gets a file that it takes, and a scheme of the extension's own is a skip", () => {
    assert.match(
      JSON.stringify(assertAll(run(), "hover:any", "pass")[0].returnValue),
      /recipe\.menu/,
    );
    assert.match(assertAll(run(), "hover:sound-2", "skip")[0].message, /scheme/);
  });
  test("a content provider that throws on a Uri that it has not made is a skip", () => {
    assert.match(assertAll(run(), "content:choosy", "skip")[0].message, /Uri of its own/);
  });
  test("a webview view that throws when it is resolved fails, and its twin passes", () => {
    assertCaught(run(), "webviewView:faultyPage", "threw", /TypeError/);
    assertAll(run(), "webviewView:soundPage", "pass");
  });
  test("settings are written, and documents saved and closed, for their listeners", () => {
    assert.equal(
      assertCaught(run(), "event:onDidChangeConfiguration", "threw", /resized/).length,
      1,
    );
    assertCaught(run(), "event:onWillSaveTextDocument", "threw", /unsaved/);
    assertCaught(run(), "event:onDidCloseTextDocument", "threw", /TypeError/);
  });
  test("what is not called is a skip: one for each function, and one for all events", () => {
    const others = run().records.filter(({ hookId }) => hookId.startsWith("other:"));
    assert.deepEqual(others.map(({ hookId, status }) => `${hookId} ${status}`).sort(), [
      "other:events skip",
      "other:registerCustomEditorProvider skip",
      "other:registerTerminalLinkProvider skip",
    ]);
    assert.match(
      run().recordsOf("other:events")[0].message,
      /onDidOpenTerminal, onDidRenameFiles, onDidChangeSelection$/,
    );
  });
  test("a view with neither a provider nor a welcome is warned of", () => {
    assert.deepEqual(
      [...new Set(run().output.match(/(?<=the view )\w+(?= has no provider)/g))],
      ["bare"],
    );
  });
  test("a listener's error fails its own event and no other", () => {
    assertCaught(run(), "event:onDidChangeActiveTextEditor", "threw", /TypeError/);
    assertCaught(run(), "event:onDidSaveTextDocument", "threw", /TypeError/);
    assertAll(run(), "event:onDidChangeTextDocument", "pass");
  });
}

/** @param {() => ReturnType<import("./support.mjs").smoke>} run of those registrations, with values */
export function testCommands(run) {
  const valuesOf = (name) =>
    assertAll(run(), `command:acme.${name}`, "pass").map((each) => each.returnValue);
  test("a contributed command that is not registered is unbound", () => {
    assertCaught(run(), "command:acme.forgotten", "unbound-endpoint", /not registered/);
  });
  test("a registered command that is not contributed runs, with a warning", () => {
    assert.equal(valuesOf("uncontributed")[0], "ran");
    assert.match(run().output, /acme\.uncontributed is registered but not contributed/);
  });
  test("a command gets an editor on each document, without the edits of other calls", () => {
    assert.deepEqual(valuesOf("shouts").slice(0, 2), ["!", "!lantern"]);
    assert.deepEqual(valuesOf("text").slice(0, 2), ["", "lantern"]);
  });
  test("a command of the palette must do without an editor", () => {
    const failures = assertCaught(
      run(),
      "command:acme.assumesEditor",
      "threw",
      /with no editor open/,
    );
    assert.equal(failures.length, 1);
  });
  test("a text editor command's error is not swallowed", () => {
    assertCaught(run(), "command:acme.editsBadly", "threw", /Illegal value/);
  });
  test("a hidden command that needs arguments is a skip, unless a menu shows which", () => {
    assertAll(run(), "command:acme.hidden", "skip");
    assertAll(run(), "command:acme.hiddenVariadic", "skip");
    assert.equal(valuesOf("onFile")[0], "file");
  });
  test("what a command leaves uncaught fails it", () => {
    assertCaught(run(), "command:acme.rejectsLater", "threw", /uncaught Error: left behind/);
    assertCaught(run(), "command:acme.throwsLater", "threw", /uncaught TypeError/);
  });
  test("dialogs are accepted, or dismissed where the document says so", () => {
    assert.deepEqual(valuesOf("asks")[1], ["made", "Yes", "one", "sample"]);
    assert.equal(valuesOf("asks")[3][0], "none");
    assertAll(run(), "command:acme.asksForever", "pass");
  });
  test("reloading the window and opening a browser are withheld", () => {
    assert.equal(valuesOf("leaves")[0], true);
  });
  test("a missing global or module that is caught and shown is one warning", () => {
    assertAll(run(), "command:acme.complains", "pass");
    const warnings = run().stderr.match(/(?<=caught an error and shown it: )[^.\n]*/g);
    assert.deepEqual(warnings, [
      "document is not defined",
      "the module 'left-out' cannot be loaded",
    ]);
  });
  test("a setting has the manifest's default", () => {
    assert.equal(valuesOf("setting")[0], 7);
  });
}
