import assert from "node:assert/strict";
import fs from "node:fs";
import * as vscode from "vscode";
import { Project, until } from "./project";
import { User } from "./user";

const FILE = "m_test.go";
const BODY = `func BenchmarkSum(b *testing.B) {
  b.ReportMetric(float64(cost+os.Getpid()%3), "ns/op")
}
func BenchmarkOther(b *testing.B) { b.ReportMetric(50, "ns/op") }
func TestPlain(t *testing.T) {}`;

const SUITE = `package m
import "testing"
type CartTestSuite struct{}
func (s *CartTestSuite) BenchmarkAdd(b *testing.B) { b.ReportMetric(70, "ns/op") }
func (s *CartTestSuite) TestAdd(t *testing.T) {}
`;

suite("benchmarks", () => {
  let project: Project;
  let user: User;
  const setCost = (cost: number) => project.write("m.go", `package m\nconst cost = ${cost}\n`);
  const setFlags = (flags?: string[]) =>
    vscode.workspace.getConfiguration("assay").update("go.flags", flags);
  const annotation = async () => (await project.lensesAt(FILE, 3)).at(-1)?.title ?? "";

  suiteSetup(() => setFlags(["-benchtime=10x"]));
  suiteTeardown(() => setFlags());

  setup(async () => {
    project = await Project.go(BODY, 0, '"os"');
    setCost(100);
    user = new User(project.explorer);
    await vscode.window.showTextDocument(vscode.Uri.file(project.path(FILE)));
  });

  teardown(async () => {
    user.leave();
    await vscode.commands.executeCommand("workbench.action.closeAllEditors");
    await project.remove();
  });

  test("offers Bench and Fuzz only where there are such nodes, and never unasked", async () => {
    assert.deepEqual(project.offered("BenchmarkSum"), ["bench"]);
    assert.deepEqual(project.offered("TestPlain"), ["run", "debug", "coverage"]);
    assert.deepEqual(project.offered("m"), ["run", "debug", "coverage", "bench"]);
    project.write(FILE, 'package m\nimport "testing"\nfunc FuzzIt(f *testing.F) {}\n');
    await project.until(() => project.offered("m").join() === "run,debug,coverage,fuzz");
    assert.deepEqual(project.offered("FuzzIt"), ["run", "debug", "coverage", "fuzz"]);
    for (const profile of [project.explorer.profiles.bench, project.explorer.profiles.fuzz]) {
      assert.deepEqual([profile.isDefault, profile.supportsContinuousRun], [false, false]);
    }
  });

  test("keeps tests and benchmarks out of each other's runs", async () => {
    await project.run("run", ["m"]);
    await vscode.commands.executeCommand("assay.runFile");
    assert.deepEqual(user.enqueued.splice(0), ["TestPlain", "TestPlain"]);
    assert.equal(project.shown().BenchmarkSum, "-");

    await project.run("bench", ["m"], ["BenchmarkOther"]);
    assert.deepEqual(user.enqueued, ["BenchmarkSum"]);
    assert.deepEqual(project.shown(), {
      BenchmarkSum: "passed",
      BenchmarkOther: "-",
      TestPlain: "passed",
    });
    assert.match(user.output, /BenchmarkSum: 10\dns\/op/);
    assert.deepEqual(user.errors, []);
  });

  test("takes five samples from a lens, and shows them above the function", async () => {
    await project.clickLens(FILE, "5x", 3);
    assert.match(await annotation(), /^10\dns\/op ± .* just now$/);
  });

  test("measures a suite's benchmarks from its lens, and none of its tests", async () => {
    project.write("suite_test.go", SUITE);
    await project.until(() => "BenchmarkAdd" in project.shown());
    await project.clickLens("suite_test.go", "Bench Suite", 3);
    const { BenchmarkAdd, TestAdd, BenchmarkSum } = project.shown();
    assert.deepEqual([BenchmarkAdd, TestAdd, BenchmarkSum], ["passed", "-", "-"]);
    assert.match((await project.lensesAt("suite_test.go", 4)).at(-1)?.title ?? "", /^70\S*ns\/op/);
  });

  test("saves and compares with the configured baseline, and warns of a breached gate", async () => {
    project.write(".gotest.yml", "bench:\n  baseline: base.json\n  gate: 10\n");
    user.chooseFile(project.path("unasked.json"));
    await vscode.commands.executeCommand("assay.saveBaseline");
    assert.match(fs.readFileSync(project.path("base.json"), "utf8"), /BenchmarkSum/);
    setCost(200);
    await vscode.commands.executeCommand("assay.compareBaseline");
    assert.match(await annotation(), /\+\d+\.\d% vs baseline/);
    assert.match(user.errors.join(), /BenchmarkSum/);
    const warnings = () =>
      vscode.languages
        .getDiagnostics(vscode.Uri.file(project.path(FILE)))
        .filter(({ code }) => code === "gate");
    await until(vscode.languages.onDidChangeDiagnostics, () => warnings().length === 1);
    assert.equal(warnings()[0].range.start.line, 2);
  });

  test("asks for a baseline's file where none is configured", async () => {
    user.chooseFile();
    await vscode.commands.executeCommand("assay.saveBaseline");
    assert.equal(project.shown().BenchmarkSum, "-");
    user.chooseFile(project.path("mine.json"));
    await vscode.commands.executeCommand("assay.saveBaseline");
    await vscode.commands.executeCommand("assay.compareBaseline");
    assert.match(user.output, /BenchmarkOther: .*no significant change vs baseline/);
    assert.match((await project.lensesAt(FILE, 6)).at(-1)?.title ?? "", /allocs\/op — just now$/);
    assert.deepEqual(user.errors, []);

    project.write("mine.json", "{");
    await vscode.commands.executeCommand("assay.compareBaseline");
    assert.match(user.errors.join(), /mine\.json is not a baseline/);
  });

  test("profiles the benchmark at the cursor, or a picked one, and opens its viewer", async () => {
    const cases = [
      { line: 4, picks: ["CPU"], label: "BenchmarkSum" },
      { line: 1, picks: ["BenchmarkOther", "Memory"], label: "BenchmarkOther" },
    ];
    for (const { line, picks, label } of cases) {
      const selection = new vscode.Range(line - 1, 0, line - 1, 0);
      await vscode.window.showTextDocument(vscode.Uri.file(project.path(FILE)), { selection });
      user.pick(...picks);
      const address = user.nextAddress();
      await vscode.commands.executeCommand("assay.profileBenchmark");
      assert.deepEqual([user.errors, user.enqueued.splice(0)], [[], [label]]);
      assert.match(await address, /^http:\/\/127\.0\.0\.1:\d+\//);
      const page = await (await fetch(await address)).text();
      assert.match(page, picks.includes("CPU") ? /Type: cpu/ : /Type: alloc/);
    }
  });
});
