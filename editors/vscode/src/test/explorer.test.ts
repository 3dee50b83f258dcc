import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import * as vscode from "vscode";
import { chosenBinary } from "../connection";
import { countFocused } from "../focus_status";
import { plainLabel, terminalText } from "../text";
import { Project, until } from "./project";
import { User } from "./user";

const ROWS = `func TestRows(t *testing.T) {
  t.Run("good", func(t *testing.T) {})
  t.Run("bad", func(t *testing.T) { t.Error("wrong") })
}
func TestOther(t *testing.T) {}`;

/** Its test tells the id of its server, and then waits until it is ended. */
async function startWaitingTest(): Promise<{
  project: Project;
  run: Promise<void>;
  server: number;
  ended: Promise<unknown>;
}> {
  const listener = net.createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address() as net.AddressInfo;
  const project = await Project.go(
    `func TestWaits(t *testing.T) {
      c, _ := net.Dial("tcp", "127.0.0.1:${port}"); fmt.Fprint(c, os.Getppid()); c.Read(make([]byte, 1))
    }`,
    1,
    '"fmt"; "net"; "os"',
  );
  const run = project.run("run", ["TestWaits"]);
  const [socket] = await once(listener, "connection");
  listener.close();
  const [reaper] = await once(socket, "data");
  const server = Number(
    /PPid:\s*(\d+)/.exec(fs.readFileSync(`/proc/${reaper}/status`, "utf8"))?.[1],
  );
  // Callers signal it, so it must be no other process.
  assert.ok(fs.readFileSync(`/proc/${server}/cmdline`, "utf8").endsWith("assay\0serve\0"));
  return { project, run, server, ended: once(socket, "close") };
}

suite("the explorer", () => {
  teardown(() => vscode.commands.executeCommand("workbench.action.revertAndCloseActiveEditor"));

  test("runs a selection without its exclusions", async () => {
    const project = await Project.go(ROWS);
    assert.equal(project.item("bad").range?.start.line, 4);
    await project.run("run", ["TestRows", "TestOther"], ["bad"]);
    assert.deepEqual(project.shown(), {
      TestRows: "passed",
      good: "passed",
      bad: "-",
      TestOther: "passed",
    });
  });

  test("leaves a line's icon to the test that its suite starts with", async () => {
    const project = await Project.in(0, {
      "CMakeLists.txt":
        "project(p)\nenable_testing()\nadd_executable(t t.cpp)\ngtest_discover_tests(t)\n",
      "t.cpp": "#include <gtest/gtest.h>\nTEST(Sum, Adds) {}\nTEST(Sum, Fails) { FAIL(); }\n",
    });
    await project.until(() => "Fails" in project.shown());
    assert.equal(project.item("Adds").range?.start.line, 1);
    assert.equal(project.item("Sum").range, undefined);
  });

  test("shows the run of a lens, with the unsaved text saved first", async () => {
    const project = await Project.go(ROWS);
    await project.run("run", ["TestRows"]);
    const editor = await vscode.window.showTextDocument(vscode.Uri.file(project.path("m_test.go")));
    await editor.edit((edit) => edit.insert(new vscode.Position(3, 36), "t.Fail()"));
    await project.clickLens("m_test.go", "Run", 4);
    assert.deepEqual(project.shown(), {
      TestRows: "failed",
      good: "failed",
      bad: "failed (stale)",
      TestOther: "-",
    });
  });

  test("shows a run from a terminal, and marks it after an edit", async () => {
    const project = await Project.go("func TestA(t *testing.T) {}");
    const binary = vscode.workspace.getConfiguration("assay").get("path", "");
    execFileSync(binary, ["run", project.name], { cwd: project.path("..") });
    await project.until(() => project.shown().TestA === "passed");
    project.write("m.go", "package m\n");
    await project.until(() => project.shown().TestA === "passed (stale)");
  });

  test("folds thousands of subtests, except those that fail, and unfolds them by the page", async () => {
    const project = await Project.go(
      `func TestMany(t *testing.T) {
        for i := range 2000 { t.Run(fmt.Sprint(i), func(t *testing.T) { if i == 1999 { t.Fail() } }) }
      }`,
      0,
      '"fmt"',
    );
    await project.run("run", ["TestMany"]);
    const more = () =>
      [...project.item("TestMany").children].find(([, { label }]) => label.endsWith(" more"))?.[1];
    const verdicts = () => ["0", "300", "1999"].map((label) => project.shown()[label]);
    assert.deepEqual(verdicts(), ["passed", undefined, "failed"]);
    assert.deepEqual([more()?.label, more()?.description], ["1789 more", "1789 passed"]);

    await project.explorer.controller.resolveHandler?.(more());
    await project.until(() => project.shown()[300] === "passed");
    assert.deepEqual(verdicts(), ["passed", "passed", "failed"]);
    assert.equal(more()?.label, "1589 more");

    project.write("m_test.go", 'package m\nimport "testing"\nfunc TestMany(t *testing.T) {}\n');
    await project.run("run", ["TestMany"]);
    assert.equal(project.item("TestMany").children.size, 0);
  });

  test("shows the one failure that is left of thousands", async () => {
    const body = (from: number) => `func TestMany(t *testing.T) {
      for i := range 1000 { t.Run(fmt.Sprint(i), func(t *testing.T) { if i >= ${from} { t.Fail() } }) }
    }`;
    const project = await Project.go(body(0), 0, '"fmt"');
    await project.run("run", ["TestMany"]);
    assert.deepEqual([project.shown()[400], project.shown()[999]], ["failed", undefined]);
    project.write("m_test.go", `package m\nimport ("fmt"; "testing")\n${body(999)}\n`);
    await project.run("run", ["TestMany"]);
    assert.deepEqual([project.shown()[400], project.shown()[999]], ["passed", "failed"]);
  });

  test("keeps no half-typed name, and follows a test into another file", async () => {
    const project = await Project.go(ROWS);
    const editor = await vscode.window.showTextDocument(vscode.Uri.file(project.path("m_test.go")));
    for (const [index, letter] of [..."Name"].entries()) {
      await editor.edit((edit) => edit.insert(new vscode.Position(6, 14 + index), letter));
      await project.until(() => `TestOther${"Name".slice(0, index + 1)}` in project.shown());
    }
    const root = project.item("TestRows").parent;
    assert.deepEqual([...(root?.children ?? [])].map(([, { label }]) => label).sort(), [
      "TestOtherName",
      "TestRows",
    ]);

    await vscode.commands.executeCommand("workbench.action.revertAndCloseActiveEditor");
    fs.renameSync(project.path("m_test.go"), project.path("n_test.go"));
    await project.until(() => project.item("bad").uri?.path.endsWith("n_test.go"));
    assert.equal(project.item("bad").parent, project.item("TestRows"));
  });

  test("scaffolds a suite, opens it, and focuses a method by a quick fix", async () => {
    const project = await Project.go("func TestA(t *testing.T) {}");
    project.write("cart.go", "package m\n\ntype Cart struct{}\n\nfunc (Cart) Add() {}\n");
    const actionAt = async (file: string, line: number, title: string) => {
      const { uri } = await vscode.workspace.openTextDocument(project.path(file));
      const actions = await vscode.commands.executeCommand<vscode.CodeAction[]>(
        "vscode.executeCodeActionProvider",
        uri,
        new vscode.Range(line - 1, 0, line - 1, 0),
      );
      return actions.find((action) => action.title === title);
    };
    const { command } = (await actionAt("cart.go", 3, "Generate a test suite for Cart")) ?? {};
    await vscode.commands.executeCommand(command?.command ?? "", ...(command?.arguments ?? []));
    const editor = vscode.window.activeTextEditor;
    assert.equal(editor?.document.uri.fsPath, project.path("cart_suite_test.go"));
    await project.until(() => "TestAdd" in project.shown());

    const focus = await actionAt("cart_suite_test.go", 7, "Focus this test");
    assert.ok(await vscode.workspace.applyEdit(focus?.edit ?? new vscode.WorkspaceEdit()));
    await project.until(() => "F_TestAdd" in project.shown());
    await until(vscode.languages.onDidChangeDiagnostics, () => countFocused() === 1);
    await vscode.commands.executeCommand("workbench.action.revertAndCloseActiveEditor");
    await until(vscode.languages.onDidChangeDiagnostics, () => countFocused() === 0);
  });

  test("puts a build error on its node at a refresh", async () => {
    const project = await Project.go("func TestA(t *testing.T) { missing() }", 1);
    await project.explorer.controller.refreshHandler?.(new vscode.CancellationTokenSource().token);
    assert.match(String(project.item("TestA").parent?.error), /undefined: missing/);
    fs.rmSync(project.path(), { recursive: true });
    await project.until(() => !("TestA" in project.shown()));
  });

  test("shows a build error once, however many tests it errs", async () => {
    const project = await Project.go(`${ROWS}\nvar _ = missing`, 1);
    const user = new User(project.explorer);
    await project.run("run", ["m"]).finally(() => user.leave());
    assert.equal(project.shown().TestOther, "errored");
    assert.equal(user.output.match(/undefined: missing/g)?.length, 1);
    await project.remove();
  });

  test("takes the retries and the timeout from the settings", async () => {
    const body = `func TestFlaky(t *testing.T) { if os.Mkdir("once", 0o755) == nil { t.Fail() } }
      func TestHangs(t *testing.T) { time.Sleep(time.Hour) }`;
    const project = await Project.go(body, 0, '"os"; "time"');
    const settings = vscode.workspace.getConfiguration("assay");
    await Promise.all([settings.update("retries", 1), settings.update("timeout", "1s")]);
    await project.run("run", ["m"]);
    await Promise.all(["retries", "timeout"].map((name) => settings.update(name, undefined)));
    assert.deepEqual(project.shown(), { TestFlaky: "passed", TestHangs: "errored" });
    await project.remove();
  });

  test("gives a command the active editor's folder, and that folder's settings", async () => {
    const body = 'func TestEnv(t *testing.T) { if os.Getenv("WHO") != "second" { t.Fail() } }';
    const [first, second] = [await Project.go(body, 0, '"os"'), await Project.go(body, 1, '"os"')];
    await vscode.workspace
      .getConfiguration("assay", second.folder.folder)
      .update("env", { WHO: "second" }, vscode.ConfigurationTarget.WorkspaceFolder);
    for (const project of [second, first]) {
      assert.deepEqual(project.shown(), { TestEnv: "-" });
      await vscode.window.showTextDocument(vscode.Uri.file(project.path("m_test.go")));
      await vscode.commands.executeCommand("assay.runFile");
    }
    assert.deepEqual(
      [first.shown(), second.shown()],
      [{ TestEnv: "failed" }, { TestEnv: "passed" }],
    );
  });

  test("gets a failure's diff and stack, and keeps them for the next session", async () => {
    const project = await Project.in(0, {
      "package.json": '{"scripts":{"test":"mocha"}}',
      "test/a.js": 'it("differs", () => {\n  require("assert").strictEqual("a", "b");\n});\n',
    });
    const user = new User(project.explorer);
    await project.run("run", ["differs"]).finally(() => user.leave());
    assert.match(user.output, /expected: b\r\nactual: {3}a\r\nat \w+\/test\/a\.js:2\r\n/);
    await project.folder.server.restart();
    await project.until(() => !project.folder.isLoading);
    const shown = project.explorer.results.told.shownOf(project.item("differs"));
    const { expected, actual, stack } = shown?.result ?? {};
    assert.deepEqual([expected, actual, stack?.[0].line], ["b", "a", 2]);
  });

  test("cancels a run, which ends its process and gives no verdict", async () => {
    const { project, run, ended } = await startWaitingTest();
    await vscode.commands.executeCommand("testing.cancelRun");
    await Promise.all([run, ended]);
    assert.deepEqual(project.shown(), { TestWaits: "-" });
  });

  test("ends the run of a server that dies, and starts another server", async () => {
    const { project, run, server, ended } = await startWaitingTest();
    process.kill(server, "SIGKILL");
    await Promise.all([run, ended]);
    project.write("n_test.go", 'package m\nimport "testing"\nfunc TestLater(t *testing.T) {}\n');
    await project.until(() => "TestLater" in project.shown());
    await project.run("run", ["TestLater"]);
    assert.deepEqual(project.shown(), { TestWaits: "-", TestLater: "passed" });
  });

  test("ends the run of a server that hangs, at a restart", async () => {
    const { project, run, server } = await startWaitingTest();
    process.kill(server, "SIGSTOP");
    await Promise.all([run, project.folder.server.restart()]);
    await project.until(() => !project.folder.isLoading && project.shown().TestWaits === "-");
  });

  test("starts no binary from an untrusted folder", () => {
    const chosen = (isTrusted: boolean) =>
      ["", "assay", "/bin/assay", "build/assay"].map((each) => chosenBinary(each, "/w", isTrusted));
    assert.deepEqual(chosen(true), [undefined, "assay", "/bin/assay", "/w/build/assay"]);
    assert.deepEqual(chosen(false), [undefined, "assay", "/bin/assay", undefined]);
  });

  test("keeps names and output from being read as icons, links or terminal codes", () => {
    assert.equal(
      plainLabel("$(bug) [a](command:b)\n\x7f"),
      "$\u200b(bug) [a]\u200b(command:b)\\n\\x7f",
    );
    assert.equal(terminalText("\x1b[31mred\x1b[2J\x1b]0;x\x07\r\n"), "\x1b[31mred]0;x\r\n");
  });
});
