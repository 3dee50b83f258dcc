import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { setTimeout } from "node:timers/promises";
import * as vscode from "vscode";
import { shellLine } from "../text";
import { Project } from "./project";
import { User } from "./user";

const SPOILED = `var spoiled bool
func TestSpoils(t *testing.T) { spoiled = true }
func TestBystander(t *testing.T) {}
func TestVictim(t *testing.T) { if spoiled { t.Error("it is spoiled") } }`;
/** Each run takes the next number, even if runs overlap. */
const COUNTING = `func turn() (n int) {
  for os.Mkdir(fmt.Sprint("turn", n), 0o700) != nil { n++ }
  return
}
func TestTurns(t *testing.T) {
  switch turn() {
  case 2, 3: t.Error("too early")
  case 5: t.Error("too late")
  }
}
func TestSteady(t *testing.T) {}`;

suite("flaky tests", () => {
  let project: Project;
  let user: User;
  const open = async (body: string, imports = "") => {
    project = await Project.go(body, 0, imports);
    user = new User(project.explorer);
  };
  const choose = (command: string, ...labels: string[]) =>
    vscode.commands.executeCommand(`assay.${command}`, ...labels.map((each) => project.item(each)));
  const messagesOf = (label: string) =>
    user.messages.get(label)?.map(({ message }) => `${message}`) ?? [];
  const answer = () =>
    vscode.workspace.textDocuments.findLast(({ uri }) => uri.scheme === "assay-cause")?.getText() ??
    "";
  const set = (name: string, value?: unknown) =>
    vscode.workspace.getConfiguration("assay").update(name, value);

  teardown(async () => {
    user.leave();
    await set("retries");
    await set("go.race");
    fs.rmSync(project.path("../assay.toml"), { force: true });
    await vscode.commands.executeCommand("workbench.action.closeAllEditors");
    await project.remove();
  });

  test("finds the culprit from a lens, and copies a command that shows the failure", async () => {
    await open(SPOILED);
    await project.run("run", ["m"]);
    const before = project.shown();
    await vscode.env.clipboard.writeText("");
    const notice = user.nextInformation("Copy Command");
    await project.clickLens("m_test.go", "Find Cause", 6);
    assert.deepEqual([project.shown(), user.errors], [before, []]);
    assert.match(
      await notice,
      /^assay: TestVictim: It fails only after this test.* See TestSpoils/,
    );
    assert.match(answer(), /only after this test.*\n +.*TestSpoils\n[^]*it is spoiled/);

    let command = "";
    while (!(command = await vscode.env.clipboard.readText())) await setTimeout(50);
    assert.ok(answer().includes(`To see it fail:\n    ${command}\n`), answer());
    const binary = shellLine([vscode.workspace.getConfiguration("assay").get("path", "")]);
    const { status, stdout } = spawnSync(binary + command.slice("assay".length), { shell: true });
    assert.deepEqual([status, stdout.includes("it is spoiled")], [1, true]);
  });

  test("finds a cause from a failure's message", async () => {
    await open('func TestBroken(t *testing.T) { t.Error("wrong") }');
    await project.run("run", ["m"]);
    const [message] = user.messages.get("TestBroken") ?? [];
    assert.equal(message.contextValue, "assay.failure");
    const test = project.item("TestBroken");
    await vscode.commands.executeCommand("assay.findCause", { test, message });
    assert.match(answer(), /TestBroken\n\nIt always fails/);
  });

  test("shows the best answer so far when a search is cancelled", async () => {
    await open("func TestSlow(t *testing.T) { time.Sleep(300 * time.Millisecond) }", '"time"');
    void user.cancelProgress(/run \d+ in m/);
    await choose("findCause", "TestSlow");
    assert.match(answer(), /TestSlow\n\nThe search was cut short.*\n\nNo failure was reproduced/);
    assert.deepEqual([project.shown().TestSlow, user.errors], ["-", []]);
  });

  test("repeats a test, and gives its failure rate and each distinct failure", async () => {
    await open(COUNTING, '"fmt"; "os"');
    user.type("often");
    await choose("runRepeatedly", "TestTurns");
    assert.deepEqual(user.enqueued, []);
    user.type("10");
    await choose("runRepeatedly", "TestTurns");
    assert.deepEqual(messagesOf("TestTurns").sort(), [
      "[failed in 3 of 10 runs (30%); like this 1 time] too late",
      "[failed in 3 of 10 runs (30%); like this 2 times] too early",
    ]);
    assert.match(
      user.output,
      /TestTurns: failed in 3 of 10 runs[^]*--- failed 2 times: .*TestTurns/,
    );
    assert.equal(project.shown().TestTurns, "failed");
  });

  test("runs until a failure, or until it is cancelled", async () => {
    await open(COUNTING, '"fmt"; "os"');
    await choose("runUntilFailure", "TestTurns");
    assert.match(messagesOf("TestTurns").join(), /\[failed in \d+ of \d+ runs .*] too early/);
    void user.cancelProgress(/^run \d+, with 0 failed/);
    await choose("runUntilFailure", "TestSteady");
    assert.match(user.output, /TestSteady: passed in \d+ runs?\r\n/);
    assert.deepEqual(user.errors, []);
  });

  test("gives the seed of a shuffled run of several tests", async () => {
    await open(SPOILED);
    await choose("runShuffled", "TestSpoils", "TestBystander");
    assert.match(user.output, /2 passed in .*\r\n.*shuffled.* --seed \d+/);
    await choose("runShuffled");
    assert.deepEqual(user.errors, ["assay: choose a test in the Testing view"]);
  });

  test("says that a failure is in quarantine, and why", async () => {
    await open(SPOILED);
    const { id } = project.item("TestVictim");
    project.write("../assay.toml", `[quarantine]\n"${id}" = "shares a variable"\n`);
    await project.run("run", ["m"]);
    assert.deepEqual(messagesOf("TestVictim"), [
      "[in quarantine: shares a variable] it is spoiled",
    ]);
    assert.match(
      user.output,
      /does not fail the run: shares a variable[^]*2 passed, 1 quarantined/,
    );
  });

  test("notes a retry that passed without the tests before it", async () => {
    await open(SPOILED);
    await set("retries", 1);
    await project.run("run", ["m"]);
    assert.match(
      user.output,
      /--- flaky: .*TestVictim\r\nIt passed alone, without the tests before/,
    );
  });

  test("shows what a process prints outside its tests", async () => {
    await open(
      `func TestMain(m *testing.M) { fmt.Println("setting up"); m.Run() }\n${SPOILED}`,
      '"fmt"',
    );
    await project.run("run", ["TestSpoils"]);
    assert.match(user.output, /--- output of .+, outside its tests\r\nsetting up\r\n/);
  });

  test("hands the server the setting for the race detector", async () => {
    await open(SPOILED);
    await set("go.race", "yes");
    await project.run("run", ["m"]);
    assert.deepEqual(user.errors, ["assay: the setting assay.go.race must be true or false"]);
  });
});
