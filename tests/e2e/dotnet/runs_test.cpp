// Crashes, hangs, focus, changing tests, and the hand-over to a debugger, for each driver.
#include <fcntl.h>
#include <gmock/gmock.h>

#include "base/fs/paths.hpp"
#include "support/dotnet.hpp"
#include "support/language_client.hpp"

namespace assay::test {
namespace {

using testing::HasSubstr;

class DotNetRuns : public DotNetTest {
 protected:
  void write_faults(std::string_view items, std::string_view properties) const {
    write_csharp("A", items, R"(using Xunit;
      public class T {
        [Fact] public void A() {}
        [Fact] public void Exits() => Environment.Exit(0);
        [Fact] public void B() {}
        [Fact] public void Hangs() => Thread.Sleep(Timeout.Infinite);
        [Fact] public void C() => Assert.Fail("c");
      })",
                 properties);
  }

  void expect_each_fault_costs_one_test() const {
    const Answer answer = run({"--timeout", "3s"});
    EXPECT_EQ(answer.verdicts(), (Verdicts{{"T > A", "passed"},
                                           {"T > Exits", "errored:crash"},
                                           {"T > B", "passed"},
                                           {"T > Hangs", "errored:timeout"},
                                           {"T > C", "failed"}}));
  }
};

// ionide/ionide-vscode-fsharp#1960
TEST_F(DotNetRuns, AnExitOrAHangCostsOneTestInAVsTestHost) {
  write_faults(k_xunit, "");
  expect_each_fault_costs_one_test();
}

TEST_F(DotNetRuns, AnExitOrAHangCostsOneTestThroughTheConsole) {
  write_faults(k_xunit, "<RunSettingsFilePath>own.runsettings</RunSettingsFilePath>");
  box.write("A/own.runsettings", "<RunSettings />");
  expect_each_fault_costs_one_test();
}

TEST_F(DotNetRuns, AnExitOrAHangCostsOneTestOnTheTestingPlatform) {
  write_faults(k_xunit_v3, k_program);
  expect_each_fault_costs_one_test();
}

TEST_F(DotNetRuns, AnExitOrAHangCostsOneTestInExpecto) {
  write_expecto(R"(
[<EntryPoint>]
let main arguments =
    testList "T" [
        test "A" { () }
        test "Exits" { exit 0 }
        test "B" { () }
        test "Hangs" { System.Threading.Thread.Sleep -1 }
        test "C" { failwith "c" }
    ]
    |> runTestsWithCLIArgs [] arguments)");
  expect_each_fault_costs_one_test();
}

TEST_F(DotNetRuns, ACrashAmongBatchedResultsCostsOneTest) {
  write_csharp("A", k_nunit, R"(using NUnit.Framework;
    public class T {
      [Test] public void M([Range(1, 2500)] int row) { if (row == 1234) Environment.FailFast("gone"); }
      [Test] public void Other() => File.WriteAllText("../../../other.txt", "");
    })");
  // NUnit runs all when it is asked for more than 2,000.
  const Answer answer = run({"--grep", "M\\("});
  EXPECT_EQ(answer.totals(), "2499 passed, 0 failed, 1 errored, 0 skipped");
  EXPECT_THAT(answer["T > M > M(1234)"]["output"].text(), HasSubstr("gone"));
  EXPECT_FALSE(box.exists("A/other.txt"));
}

TEST_F(DotNetRuns, AFailedCleanUpIsNoPass) {
  write_csharp("A", k_xunit, R"(using Xunit;
    public class F : IDisposable { public void Dispose() => throw new IOException("left over"); }
    public class T : IClassFixture<F> {
      [Fact] public void M() {}
      [Fact] public void Fails() => Assert.Fail("also");
    })");
  write_csharp("B", k_mstest, R"([TestClass] public class C {
      [ClassCleanup] public static void Clean() => throw new IOException("not swept");
      [TestMethod] public void M() {}
    })");
  const Answer answer = run();
  EXPECT_EQ(answer.verdicts(), (Verdicts{{"(project)", "errored:crash"},
                                         {"T > M", "passed"},
                                         {"T > Fails", "failed"},
                                         {"C", "errored:crash"},
                                         {"C > M", "passed"}}));
  EXPECT_THAT(answer["(project)"]["message"].text(), HasSubstr("left over"));
  EXPECT_THAT(answer["C"]["message"].text(), HasSubstr("not swept"));
}

TEST_F(DotNetRuns, ALineRunsTheNewResultsOfItsCase) {
  write_csharp("A", k_xunit, R"(public record P(string Name); public class T {
      public static Xunit.TheoryData<P> Rows => [.. Environment.GetEnvironmentVariable("ROWS").Split().Select(x => new P(x))];
      [Xunit.Theory, Xunit.MemberData(nameof(Rows))] public void M(P p) => Xunit.Assert.NotEqual("bad", p.Name);
    })");
  environment["ROWS"] = "a b";
  EXPECT_EQ(run().code, 0);
  environment["ROWS"] = "a b bad";
  EXPECT_EQ(run({"A/Tests.cs:3"}).totals(), "2 passed, 1 failed, 0 errored, 0 skipped");
}

TEST_F(DotNetRuns, SelectionsAddUpAndAnEditorSeesEachStage) {
  const char* source = R"(using Xunit; public class T {
      [Fact] public void Quick() {}
      [Fact] public void Waits() { while (!File.Exists("../../../../go")) Thread.Yield(); }
    })";
  write_csharp("A", k_xunit, source);
  LanguageClient client(command({"serve"}));
  client.initialize();
  client.follow_all();
  const int request = client.send(
      "assay/run", JsonObject().number("run", 1).texts("ids", {"dotnet:A/A.csproj::T::Waits"}));
  EXPECT_EQ(client.await_event("step")["step"].text(), "building");
  EXPECT_EQ(client.await_event("started")["id"].text(), "dotnet:A/A.csproj::T::Waits");
  EXPECT_EQ(run({"--grep", "Quick"}).verdicts(), (Verdicts{{"T > Quick", "passed"}}));
  box.write("go", "");
  EXPECT_EQ(client.reply_to(request)["result"]["passed"].integer(), 1);

  write_csharp("B", k_xunit, replace_all(source, "class T", "class U"));
  const Answer refreshed = list({"--refresh"});
  EXPECT_FALSE(refreshed["U > Quick"]["provisional"].is_true());
  EXPECT_EQ(place(refreshed["T > Waits"]), "A/Tests.cs:3");
  EXPECT_EQ(run({"--id", "dotnet:A/A.csproj::T", "A/Tests.cs:2"}).totals(),
            "2 passed, 0 failed, 0 errored, 0 skipped");
  EXPECT_EQ(run({"A", "B/Tests.cs:2"}).verdicts(),
            (Verdicts{{"T > Quick", "passed"}, {"T > Waits", "passed"}, {"U > Quick", "passed"}}));
}

TEST_F(DotNetRuns, RowsFollowDataThatNoBuildKnows) {
  write_csharp("A", k_xunit, R"(using Xunit;
    public class T {
      public static TheoryData<string> Rows => [.. Environment.GetEnvironmentVariable("ROWS").Split()];
      [Theory, MemberData(nameof(Rows))] public void M(string row) => Assert.NotEqual("bad", row);
      [Fact] public void Other() {}
    })");
  environment["ROWS"] = "a b";
  EXPECT_EQ(run().code, 0);
  environment["ROWS"] = "a bad";
  EXPECT_EQ(run().verdicts(), (Verdicts{{"T > M > M(row: \"a\")", "passed"},
                                        {"T > M > M(row: \"bad\")", "failed"},
                                        {"T > Other", "passed"}}));
  EXPECT_FALSE(list().verdicts().contains("T > M > M(row: \"b\")"));
  EXPECT_EQ(run().totals(), "2 passed, 1 failed, 0 errored, 0 skipped");
  environment["ROWS"] = "c";
  EXPECT_EQ(run({"A/Tests.cs:4"}).verdicts(), (Verdicts{{"T > M > M(row: \"c\")", "passed"}}));
  environment["ROWS"] = "c bad";
  EXPECT_EQ(run({"A/Tests.cs:4"}).totals(), "1 passed, 1 failed, 0 errored, 0 skipped");
}

TEST_F(DotNetRuns, ExpectoRunsWithinTheProgramsOwnSetUpAndHonoursFocus) {
  write_expecto(R"(
let mutable ready = false
let tests =
    testList "all" [
        ftest "focused" { Expect.isTrue ready "set up" }
        test "plain" { () }
        ptest "pending" { () }
        testTheory "rows" [ 1 ] ignore
        ptestTheory "rows" [ 1 ] ignore
    ]
[<EntryPoint>]
let main arguments =
    if System.IO.File.Exists "../down.txt" then eprintfn "no database"; 3 else
    ready <- true
    let code = runTestsWithCLIArgs [ Sequenced; Allow_Duplicate_Names ] arguments tests
    if System.IO.File.Exists "../fault.txt" then failwith "torn down badly"
    code)");
  EXPECT_EQ(run().totals(), "1 passed, 0 failed, 0 errored, 4 skipped");
  EXPECT_EQ(run({"--grep", "plain"}).verdicts(), (Verdicts{{"all > plain", "passed"}}));
  EXPECT_EQ(run({"--ci"}).verdicts(), (Verdicts{{"all > focused", "failed"},
                                                {"all > plain", "passed"},
                                                {"all > pending", "skipped"},
                                                {"all > rows > 1", "passed"},
                                                {"all > rows > 1@2", "skipped"}}));
  box.write("fault.txt", "");
  const Answer answer = run();
  EXPECT_EQ(answer.code, 1);
  EXPECT_THAT(answer.output, HasSubstr("torn down badly"));
  box.write("down.txt", "");
  EXPECT_THAT(run()["(project)"]["message"].text(),
              testing::AllOf(HasSubstr("code 3"), HasSubstr("no database")));
}

TEST_F(DotNetRuns, SLOW_EachExpectoKeepsShuffledNamesAndLetsATestRunIt) {
  for (const char* version : {"9.0.2", "10.2.3", "11.1.1"}) {
    write_expecto(R"(
[<Tests>]
let tests = testList "a.b" [
    test "c" { Expect.equal (runTestsWithCLIArgs [] [||] (test "own" { failtest "" })) 1 "ran" }
    testAsync "d" { failwith "no" }
]
[<EntryPoint>]
let main arguments = runTestsWithCLIArgs [] arguments (Test.shuffle "." tests))",
                  version);
    EXPECT_EQ(run().verdicts(), (Verdicts{{"a.b > c", "passed"}, {"a.b > d", "failed"}}))
        << version;
  }
}

TEST_F(DotNetRuns, SLOW_ExpectoIsFollowedThroughItsOwnFilterOrItsOwnPrinterButNotBoth) {
  write_expecto(R"(
let log = Logging.Log.create "shop"
[<Tests>]
let tests = testList "all" [
    for i in 1 .. 20 -> testAsync $"logs {i}" {
        do! log.logWithAck Logging.Info (Logging.Message.eventX $"order {i}.")
        do! log.logWithAck Logging.Debug (Logging.Message.eventX "too fine") }
]
[<Tests>]
let live = test "live" { failtest "no device" }
[<EntryPoint>]
let main arguments =
    let has name = System.IO.File.Exists $"../{name}.txt"
    runTestsInAssemblyWithCLIArgs [
        if has "filter" then Filter_Test_List "all"
        if has "printer" then Printer Impl.TestPrinters.silent ] arguments)");
  box.write("filter.txt", "");
  const Answer answer = run();
  EXPECT_EQ(answer.totals(), "20 passed, 0 failed, 0 errored, 1 skipped");
  const std::string said = answer["all > logs 7"]["output"].text();
  EXPECT_THAT(said, HasSubstr("order 7."));
  EXPECT_EQ(split_lines(trim(said)).size(), 1U) << said;
  box.write("printer.txt", "");
  EXPECT_THAT(run()["(project)"]["message"].text(), HasSubstr("both a filter and a printer"));
  box.remove("filter.txt");
  EXPECT_EQ(run().totals(), "20 passed, 1 failed, 0 errored, 0 skipped");
}

TEST_F(DotNetRuns, SLOW_WhatAFilterLeavesOutStaysOutAfterACrashAndInEveryShard) {
  write_csharp("A", k_xunit, R"(using Xunit;
    public class T {
      [Fact] public void Exits() => Environment.Exit(0);
      [Fact] public void Passes() {}
    }
    public class Live {
      [Theory, InlineData(1), InlineData(2)] public void Pays(int sum) => File.WriteAllText("../../../../paid", "");
    })",
               "<VSTestTestCaseFilter>FullyQualifiedName!~Live</VSTestTestCaseFilter>");
  EXPECT_EQ(run().totals(), "1 passed, 0 failed, 1 errored, 2 skipped");
  for (const char* shard : {"1/3", "2/3", "3/3"}) {
    EXPECT_NE(run({"--shard", shard}).code, 2);
  }
  EXPECT_EQ(run({"--id", "dotnet:A/A.csproj::Live"}).totals(),
            "0 passed, 0 failed, 0 errored, 2 skipped");
  EXPECT_FALSE(box.exists("paid"));
  EXPECT_EQ(run({"A/Tests.cs:7"}).totals(), "2 passed, 0 failed, 0 errored, 0 skipped");
  EXPECT_TRUE(box.exists("paid"));
}

TEST_F(DotNetRuns, SLOW_EditsShowAtOnceAndStayRunnable) {
  write_csharp("A", k_xunit, R"(namespace N;
public class T {
  [Xunit.Fact] public void One() {}
  [Xunit.Fact] public void Two() {}
})");
  write_expecto(R"([<Tests>]
let tests = testList "list" [ test "old" { () } ]
[<EntryPoint>]
let main arguments = runTestsInAssemblyWithCLIArgs [] arguments)");
  EXPECT_EQ(run().code, 0);
  LanguageClient client(command({"serve"}));
  client.initialize();
  client.open("A/Tests.cs", replace_all(box.read("A/Tests.cs"), "Two", "Three"));
  client.open("Specs/Tests.fs", replace_all(box.read("Specs/Tests.fs"), "old", "new"));
  client.follow_all();
  const Verdicts shown = client.verdicts();
  EXPECT_EQ(shown.at("N > T > One"), "passed");
  EXPECT_EQ(shown.at("N > T > Three"), "-");
  EXPECT_EQ(shown.at("list > new"), "-");
  EXPECT_FALSE(shown.contains("N > T > Two"));
  EXPECT_FALSE(shown.contains("list > old"));
  EXPECT_TRUE(client.lenses("A/Tests.cs").contains("Debug 4"));

  box.edit("A/Tests.cs", "Two", "Three");
  box.edit("Specs/Tests.fs", "old", "new");
  const Json summary = client.request(
      "assay/run",
      JsonObject().number("run", 1).texts(
          "ids", {"dotnet:A/A.csproj::N::T::Three", "dotnet:Specs/Specs.fsproj::list::new"}));
  EXPECT_EQ(summary["passed"].integer(), 2);
  EXPECT_EQ(list().verdicts().at("N > T > One"), "passed (stale)");
}

/// No .NET debugger can be installed, so these check that the right process waits.
class DotNetDebugging : public DotNetTest {
 protected:
  void write_projects() const {
    const char* source = R"(public class T {
      [Xunit.Fact] public void M() => File.WriteAllText(Environment.GetEnvironmentVariable("MARK"), $"{Environment.ProcessId}");
    })";
    write_csharp("Adapter", k_xunit, source);
    write_csharp("Platform", k_xunit_v3, source, k_program);
    write_csharp("Other", k_nunit, replace_all(source, "Xunit.Fact", "NUnit.Framework.Test"));
    add_fixture("MsTestVb");
    box.write("MsTestVb/T.vb",
              R"(<Microsoft.VisualStudio.TestTools.UnitTesting.TestClass> Public Class T
        <Microsoft.VisualStudio.TestTools.UnitTesting.TestMethod> Public Sub M()
          IO.File.WriteAllText(Environment.GetEnvironmentVariable("MARK"), CStr(Environment.ProcessId))
        End Sub
      End Class)");
    write_expecto(R"(open System
[<EntryPoint>]
let main arguments =
    test "M" { IO.File.WriteAllText(Environment.GetEnvironmentVariable "MARK", string Environment.ProcessId) }
    |> runTestsWithCLIArgs [] arguments)");
  }
};

TEST_F(DotNetDebugging, SLOW_OnlyTheSelectedTestsProcessWaitsUntilItIsReleased) {
  write_projects();
  environment["MARK"] = box.path("mark");
  box.write("assay.toml", "[dotnet]\ndebugger = \"netcoredbg\"\n");
  LanguageClient client(command({"serve"}));
  client.initialize();
  for (const char* id : {"dotnet:Adapter/Adapter.csproj::T::M", "dotnet:Other/Other.csproj::T::M",
                         "dotnet:MsTestVb/MsTestVb.vbproj::Shop::T::M",
                         "dotnet:Platform/Platform.csproj::T::M", "dotnet:Specs/Specs.fsproj::M"}) {
    client.events.clear();
    const int run = client.send("assay/run", JsonObject()
                                                 .number("run", 1)
                                                 .text("mode", "debug")
                                                 .flag("releases", true)
                                                 .texts("ids", {id}));
    const Json target = client.await_event("debug");
    const std::string process = target["configuration"]["processId"].text();
    EXPECT_EQ(target["configuration"]["type"].text(), "netcoredbg");
    EXPECT_EQ(target["heldProcess"].dump(), process);
    client.follow_all();
    EXPECT_FALSE(box.exists("mark"));
    client.notify("assay/release", JsonObject().raw("process", process));
    EXPECT_EQ(client.reply_to(run)["result"]["passed"].integer(), 1) << id;
    EXPECT_EQ(box.read("mark"), process);
    EXPECT_EQ(std::ranges::count_if(
                  client.events, [](const Json& each) { return each["type"].text() == "debug"; }),
              1);
    box.remove("mark");
  }
}

TEST_F(DotNetDebugging, InATerminalTheProcessGoesOnOnceADebuggerOpensItsPipes) {
  write_projects();
  environment["MARK"] = box.path("mark");
  Child debugging(command({"debug", "--json", "Adapter"}));
  debugging.await_output("heldProcess");
  const Json target = Answer{{.output = debugging.await_output("}\n")}}.lines("debug").at(0);
  EXPECT_EQ(target["configuration"]["type"].text(), "coreclr");
  EXPECT_FALSE(box.exists("mark"));
  const std::string process = target["heldProcess"].dump();
  const std::string folder = temporary_folder(environment);
  const Strings pipes = expand_pattern(folder, fmt::format("clr-debug-pipe-{}-*", process));
  ASSERT_EQ(pipes.size(), 2U);
  const Descriptor to_runtime(open(join_path(folder, pipes[0]).c_str(), O_WRONLY | O_CLOEXEC));
  const Descriptor from_runtime(open(join_path(folder, pipes[1]).c_str(), O_RDONLY | O_CLOEXEC));
  EXPECT_EQ(debugging.wait().code, 0);
  EXPECT_EQ(box.read("mark"), process);
}

}  // namespace
}  // namespace assay::test
