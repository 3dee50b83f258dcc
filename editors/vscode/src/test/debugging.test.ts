import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import * as vscode from "vscode";
import { StreamMessageReader, StreamMessageWriter } from "vscode-languageclient/node";
import { valueAt } from "./breakpoints";
import { Project } from "./project";
import { User } from "./user";

const ADVICE = /for a debugger|attach\b|For help, see/i;

/** A fake debug adapter, which agrees to every request. No .NET debugger can be installed. */
async function fakeAdapter(onAttach: (process: string) => void): Promise<net.Server> {
  const server = net.createServer((socket) => {
    const writer = new StreamMessageWriter(socket);
    new StreamMessageReader(socket).listen((message: object) => {
      const { seq, command, arguments: values } = message as Record<string, never>;
      if (command === "attach") onAttach(values["processId"]);
      const response = { type: "response", request_seq: seq, command, success: true, body: {} };
      void writer.write({ jsonrpc: "", ...response });
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server;
}

suite("debugging", () => {
  test("stops in one Go table row, from its lens", async () => {
    const project = await Project.go(`func TestRows(t *testing.T) {
      for _, name := range []string{
        "first",
        "second",
      } {
        t.Run(name, func(t *testing.T) {
          t.Log(name)
        })
      }
    }`);
    const user = new User(project.explorer);
    const debug = () => project.clickLens("m_test.go", "Debug", 6).finally(() => user.leave());
    assert.equal(await valueAt(project.path("m_test.go"), 9, "name", debug), '"second"');
    assert.deepEqual(project.shown(), { TestRows: "passed", first: "-", second: "passed" });
    assert.doesNotMatch(user.output, ADVICE);
  });

  for (const framework of ["mocha a.test.mjs", "vitest --globals"]) {
    test(`stops in a test of ${framework.split(" ")[0]}, in the built-in debugger`, async () => {
      const project = await Project.in(0, {
        "package.json": JSON.stringify({ scripts: { test: framework } }),
        "a.test.mjs": 'it("sums", () => {\n  const sum = 40 + 2;\n  console.log(sum);\n});\n',
      });
      const user = new User(project.explorer);
      const debug = () => project.run("debug", ["sums"]).finally(() => user.leave());
      assert.equal(await valueAt(project.path("a.test.mjs"), 3, "sum", debug), "42");
      assert.deepEqual(project.shown(), { sums: "passed" });
      assert.doesNotMatch(user.output, ADVICE);
    });
  }

  test("stops in a test in another Extension Host", async () => {
    const manifest = {
      name: "x",
      publisher: "x",
      version: "1.0.0",
      engines: { vscode: "^1.96.0" },
    };
    const project = await Project.in(0, {
      "package.json": JSON.stringify({ ...manifest, scripts: { test: "vscode-test" } }),
      ".vscode-test.json": '{"files":"a.test.js"}',
      "a.test.js":
        'test("has the API", () => {\n  const api = require("vscode");\n  console.log(api.version);\n});\n',
    });
    const debug = () => project.run("debug", ["has the API"]);
    assert.equal(
      await valueAt(project.path("a.test.js"), 3, "typeof api.window", debug),
      "'object'",
    );
    assert.deepEqual(project.shown(), { "has the API": "passed" });
  });

  test("lets a .NET test go on once the debugger has attached to its process", async () => {
    const project = await Project.in(0, {
      "A.csproj": `<Project Sdk="Microsoft.NET.Sdk">
        <PropertyGroup><TargetFramework>net10.0</TargetFramework><OutputType>Exe</OutputType></PropertyGroup>
        <ItemGroup><PackageReference Include="xunit.v3" Version="4.0.3" /></ItemGroup>
      </Project>`,
      "T.cs": `public class T {
        [Xunit.Fact(DisplayName = "1.5 + 2")]
        public void M() => System.IO.File.WriteAllText("../../../ran.log", $"{System.Environment.ProcessId}");
      }`,
    });
    const attached: string[] = [];
    const adapter = await fakeAdapter((process) => {
      attached.push(fs.existsSync(project.path("ran.log")) ? "too late" : process);
    });
    const settings = vscode.workspace.getConfiguration("assay");
    const adapterPort = (adapter.address() as net.AddressInfo).port;
    await settings.update("debugOptions", { coreclr: { type: "assay", adapterPort } });
    try {
      await project.clickLens("T.cs", "Debug", 3);
    } finally {
      await settings.update("debugOptions", undefined);
      adapter.close();
    }
    assert.deepEqual(attached, [fs.readFileSync(project.path("ran.log"), "utf8")]);
    assert.deepEqual(project.shown(), { "1.5 + 2": "passed" });
  });

  test("ends a run whose debugger is not installed", async () => {
    const project = await Project.in(0, {
      "CMakeLists.txt":
        "cmake_minimum_required(VERSION 3.14)\nproject(p NONE)\nenable_testing()\nadd_test(NAME held COMMAND true)\n",
    });
    await project.run("debug", ["held"]);
    assert.deepEqual(project.shown(), { held: "-" });
  });
});
