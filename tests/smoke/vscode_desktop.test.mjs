// The profile vscode-desktop, in a real Extension Host. Starting one is slow, so tests share runs.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { assertPasses, folderWith, repository, run, smoke } from "./support.mjs";
import {
  REGISTRATIONS,
  assertAll,
  assertCaught,
  manifestWith,
  sharedManifest,
  testCommands,
  testProviders,
} from "./vscode_fixtures.mjs";

const ARGUMENTS = ["--profile", "vscode-desktop", "--include-values"];
const DEPENDENCY = { "node_modules/greeting/index.js": 'module.exports = "hello";' };
/** Fewer than the default, as each costs a trip to the window. */
const DOCUMENTS = [
  { text: "", alsoWithoutEditor: true },
  "lantern",
  `${"a".repeat(60)}!\nqzxv`,
  { text: "two\r\nlines", dismissesDialogs: true },
];

const OWN_COMMANDS = {
  greets: "() => greeting",
  wrongCase: '() => require("./Helper.js")',
  rightCase: '() => require("./helper.js")',
  exits: '() => (process.exit(3), "alive")',
  excluded: '() => require("node:fs").writeFileSync(`${__dirname}/ran`, "")',
};

const folder = folderWith({
  ...DEPENDENCY,
  "package.json": sharedManifest(
    Object.keys(OWN_COMMANDS).map((name) => `acme.${name}`),
    { main: "./main", activationEvents: ["*"] },
  ),
  "smoke.corpus.json": { documents: { replace: DOCUMENTS } },
  "helper.js": 'module.exports = "helped";',
  "main.js": `
    const vscode = require("vscode");
    const greeting = require("greeting");
    exports.activate = () => {
      console.log("the fixture is awake");
      for (const [language, pattern] of [["faulty", /^(a+)+$/], ["sound", /^a+$/]]) {
        vscode.languages.registerDocumentLinkProvider(language, { provideDocumentLinks: (document) => (pattern.test(document.getText()), []) });
      }
      ${REGISTRATIONS}
      ${Object.entries(OWN_COMMANDS)
        .map(([name, code]) => `vscode.commands.registerCommand("acme.${name}", ${code});`)
        .join("\n")}
    };`,
});

/** vsce leaves node_modules out of it. @param {string} source */
function packageOf(source) {
  const file = join(folderWith({}), "fixture.vsix");
  const flags = [
    "--no-dependencies",
    "--allow-missing-repository",
    "--skip-license",
    "--allow-star-activation",
  ];
  const { status, output } = run(
    join(repository, "node_modules/.bin/vsce"),
    ["package", ...flags, "--out", file],
    { cwd: source },
  );
  assert.equal(status, 0, output);
  return file;
}

let shared;
const sharedRun = () =>
  (shared ??= smoke(folder, [
    ...ARGUMENTS,
    "--timeout",
    "3000",
    "--exclude",
    "command:acme.excluded",
  ]));
testProviders(sharedRun);
testCommands(sharedRun);

test("a pattern that blocks the host costs one call, and its twin passes", () => {
  assert.equal(assertCaught(sharedRun(), "links:faulty", "timeout", /./).length, 1);
  assertAll(sharedRun(), "links:sound", "pass");
});

test(
  "a module in the wrong letter case fails, and its twin passes",
  { skip: process.platform !== "linux" },
  () => {
    assertCaught(
      sharedRun(),
      "command:acme.wrongCase",
      "threw",
      /Cannot find module '\.\/Helper\.js'/,
    );
    assertAll(sharedRun(), "command:acme.rightCase", "pass");
  },
);

test("process.exit does not end the host", () => {
  assert.equal(assertAll(sharedRun(), "command:acme.exits", "pass")[0].returnValue, "alive");
});

test("an excluded command does not run", () => {
  assert.ok(sharedRun().records.length > 0);
  assert.equal(existsSync(join(folder, "ran")), false);
});

test("the extension's console is logged", () => {
  assert.match(sharedRun().stderr, /acme\.fixture.*the fixture is awake/);
});

test("an extension that works from its folder fails as a .vsix that lacks a module", () => {
  assert.equal(assertAll(sharedRun(), "command:acme.greets", "pass")[0].returnValue, "hello");
  const result = smoke(packageOf(folder), ARGUMENTS);
  assert.equal(result.status, 1, result.stderr);
  assert.equal(result.failures.length, 1);
  assert.match(result.failures[0].message, /Cannot find module 'greeting'/);
});

test("a whole .vsix passes, even as an ES module that activates at once", () => {
  const source = folderWith({
    "package.json": manifestWith(["acme.greets"], {
      type: "module",
      main: "./main.js",
      activationEvents: ["*"],
    }),
    "greeting.js": 'export default "hello";',
    "main.js": `
      import { Hover, commands, languages, window } from "vscode";
      import greeting from "./greeting.js";
      export function activate() {
        commands.registerCommand("acme.greets", () => window.showInformationMessage("?", greeting));
        setTimeout(() => languages.registerHoverProvider("plaintext", { provideHover: () => new Hover(greeting) }));
      }`,
  });
  const result = smoke(packageOf(source), ARGUMENTS);
  assertPasses(result, "hover:plaintext");
  assert.equal(result.recordsOf("command:acme.greets")[0].returnValue, "hello");
});
