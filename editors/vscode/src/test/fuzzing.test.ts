import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import * as vscode from "vscode";
import { valueAt } from "./breakpoints";
import { Project, until } from "./project";
import { type Notice, User } from "./user";

const FILE = "m_test.go";
const BODY = `func FuzzCalm(f *testing.F) { f.Fuzz(func(t *testing.T, n int) {}) }
func FuzzShort(f *testing.F) {
  f.Add("a")
  f.Fuzz(func(t *testing.T, s string) {
    if len(s) > 3 {
      t.Fatal("too [long](command:x)")
    }
  })
}`;
const SUITE = `package m
import "github.com/mvrahden/go-test/pkg/gotest"
type CartTestSuite struct{ most int }
func (s *CartTestSuite) BeforeEach(t *gotest.T) { s.most = 3 }
func (s *CartTestSuite) FuzzName(f *gotest.F) {
  f.Fuzz(func(t *gotest.T, name string) {
    if len(name) > s.most {
      t.T().Fatal("too long")
    }
  })
}
`;
const MODULE_WITH_GOTEST = `module m
go 1.24
require github.com/mvrahden/go-test v1.38.0
replace github.com/mvrahden/go-test => ./_gotest
`;

suite("fuzzing", () => {
  let project: Project;
  let user: User;
  const setBudget = (budget?: string) =>
    vscode.workspace.getConfiguration("assay").update("fuzz.for", budget);
  const source = () => fs.readFileSync(project.path(FILE), "utf8");
  const choose = async ({ links }: Notice, label: string) => void (await links.get(label)?.());

  setup(async () => {
    project = await Project.go(BODY);
    user = new User(project.explorer);
  });

  teardown(async () => {
    user.leave();
    await setBudget();
    await vscode.commands.executeCommand("workbench.action.closeAllEditors");
    await project.remove();
  });

  test("searches for as long as the setting says, and ends quietly", async () => {
    await setBudget("300ms");
    await project.run("fuzz", ["m"], ["FuzzShort"]);
    assert.deepEqual([user.enqueued, user.errors], [["FuzzCalm"], []]);
    assert.equal(project.shown().FuzzCalm, "passed");
    assert.match(user.output, /FuzzCalm: [\d,]+ execs, [\d,]+\/s/);
  });

  test("shows the speed of a search without end, which its notification stops", async () => {
    user.pick("Until stopped");
    const message = user.cancelProgress(/execs/);
    await project.clickLens(FILE, "Fuzz", 3);
    assert.match(await message, /^FuzzCalm [1-9][\d,]* execs, [1-9][\d,]*\/s$/);
    assert.deepEqual([project.shown().FuzzCalm, user.errors], ["-", []]);
  });

  test("starts nothing without a budget, and names a typed one that is wrong", async () => {
    user.pick();
    await project.clickLens(FILE, "Fuzz", 3);
    assert.deepEqual(user.enqueued, []);
    user.pick("Another duration…");
    user.type("soon");
    await project.clickLens(FILE, "Fuzz", 3);
    assert.match(user.errors.join(), /^assay: for: 'soon' is not a duration/);
    assert.equal(project.shown().FuzzCalm, "-");
  });

  test("decodes and debugs a crasher from its notice, and promotes it from its lens", async () => {
    const [notice] = await Promise.all([user.nextNotice(), project.run("fuzz", ["FuzzShort"])]);
    assert.deepEqual(
      [...notice.links.keys()],
      ["Show Decoded Input", "Promote to Seed", "Debug Crasher"],
    );
    assert.match(notice.title, /FuzzShort has a new crasher: .*too \[long]\u200b\(command:x\)/);

    await choose(notice, "Show Decoded Input");
    const shown = vscode.window.visibleTextEditors.map(({ document }) => document);
    const decoded = shown.find(({ uri }) => uri.scheme === "assay-crasher")?.getText() ?? "";
    assert.match(decoded, /FuzzShort still fails\n[^]*cause: .*too \[long]\(command:x\)/);
    const [, input] = /^input: (.+)$/m.exec(decoded) ?? [];

    const debug = () => choose(notice, "Debug Crasher");
    assert.equal(await valueAt(project.path(FILE), 8, "len(s) > 3", debug), "true");

    const editor = await vscode.window.showTextDocument(vscode.Uri.file(project.path(FILE)));
    await editor.edit((edit) => edit.insert(new vscode.Position(11, 0), "// unsaved\n"));
    await project.clickLens(FILE, "Promote 1 Crasher", 4);
    assert.ok(source().includes(`f.Add(${input})`) && source().includes("// unsaved"), source());
    assert.equal(fs.existsSync(project.path("testdata")), false);

    await notice.closed;
    await choose(notice, "Promote to Seed");
    assert.match(user.errors.at(-1) ?? "", /the crasher is gone/);
  });

  test("debugs and promotes the crasher of a suite's method, and then debugs its seeds", async () => {
    const file = "suite_test.go";
    const gotest = path.join(__dirname, "../../../../tests/fixtures/gotest");
    fs.cpSync(gotest, project.path("_gotest"), { recursive: true });
    project.write("go.mod", MODULE_WITH_GOTEST);
    project.write(file, SUITE);
    await project.until(() => "FuzzName" in project.shown());
    user.pick("5 minutes");
    const [notice] = await Promise.all([user.nextNotice(), project.clickLens(file, "Fuzz", 5)]);
    assert.equal(
      await valueAt(project.path(file), 8, "s.most", () => choose(notice, "Debug Crasher")),
      "3",
    );

    await project.clickLens(file, "Promote 1 Crasher", 5);
    const editor = vscode.window.activeTextEditor;
    await until(vscode.workspace.onDidChangeTextDocument, () =>
      editor?.document.getText().includes("f.Add("),
    );
    const debug = () => project.clickLens(file, "Debug Seeds", 5);
    assert.equal(await valueAt(project.path(file), 9, "len(name) > 3", debug), "true");
    assert.equal(project.shown()["seed#0"], "failed");
  });
});
