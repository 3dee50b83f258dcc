// Runs through `assay serve`.
#include <gmock/gmock.h>

#include <csignal>

#include "base/fs/paths.hpp"
#include "support/javascript.hpp"
#include "support/language_client.hpp"

namespace assay::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

JsonObject command_of(const Json& lens) {
  return JsonObject()
      .text("command", lens["command"].text())
      .raw("arguments", lens["arguments"].dump());
}

JsonObject named_run() {
  return JsonObject().number("run", 1);
}

class ServerRuns : public GoTest {
 protected:
  /// Its test says its process id, and then waits for ever.
  void write_sleeper() {
    write_package(R"("fmt"; "os"; "time")", R"(func TestSleeps(t *testing.T) {
      os.WriteFile("new", []byte(fmt.Sprint(os.Getpid())), 0o644); os.Rename("new", "pid")
      time.Sleep(time.Hour)
    })");
  }

  pid_t await_sleeper(LanguageClient& client) {
    client.await_event("started");
    await_file(box.path("pid"));
    return std::stoi(box.read("pid"));
  }
};

// golang/vscode-go#2044
TEST_F(ServerRuns, ARunFromALensUpdatesTheTreeAndTheStore) {
  write_package("", "func TestA(t *testing.T) { /**/ }\nfunc TestB(t *testing.T) {}");
  LanguageClient client(command({"serve"}));
  client.initialize();
  client.follow_all();
  client.request("assay/run", named_run());
  EXPECT_EQ(client.verdicts(), (Verdicts{{"TestA", "passed"}, {"TestB", "passed"}}));

  box.edit("p_test.go", "/**/", R"(t.Error("broken"))");
  client.open("p_test.go", box.read("p_test.go"));
  client.request("workspace/executeCommand", command_of(client.lenses("p_test.go").at("Run 5")));
  EXPECT_EQ(client.verdicts(), (Verdicts{{"TestA", "failed"}, {"TestB", "passed (stale)"}}));
  EXPECT_THAT(client.diagnostics[client.uri("p_test.go")], ElementsAre("5: TestA failed: broken"));
  EXPECT_EQ(list().verdicts().at("TestA"), "failed");

  Strings told;
  for (const Json& message : client.messages) {
    const Json params = message["params"];
    if (const std::string text = params["value"]["kind"].text() + params["message"].text();
        !text.empty() && text != "report") {
      told.push_back(text);
    }
  }
  EXPECT_THAT(told, ElementsAre("begin", "end", "0 passed, 1 failed"));
}

TEST_F(ServerRuns, ABuildEndsBeforeItsResults) {
  write_package("", "func TestA(t *testing.T) {}");
  LanguageClient client(command({"serve"}));
  client.initialize();
  client.request("assay/run", named_run());
  Strings told;
  for (const Json& event : client.events) {
    if (event["type"].text() != "started") {
      told.push_back(event[event["type"].text() == "step" ? "step" : "verdict"].dump());
    }
  }
  EXPECT_THAT(told, ElementsAre(R"("building")", "null", R"("passed")"));
}

TEST_F(ServerRuns, AProjectThatIsNotFollowedTellsOfAChangeThatItsRootHides) {
  write_package("", "func TestA(t *testing.T) { t.Fail() }\nfunc TestB(t *testing.T) { t.Fail() }");
  run({"--grep", "TestA"});
  LanguageClient client(command({"serve"}));
  client.initialize();
  client.request("assay/follow");
  client.request("assay/report");
  client.messages.clear();
  run({"--grep", "TestB"});
  client.await([&] {
    return std::ranges::any_of(client.messages, [](const Json& message) {
      return message["method"].text() == "assay/tree";
    });
  });
  EXPECT_EQ(client.nodes.size(), 1);
}

TEST_F(ServerRuns, ExclusionsLeaveOutTestsAndRows) {
  write_package("", R"(func TestA(t *testing.T) {
    t.Run("x", func(t *testing.T) {})
    t.Run("y", func(t *testing.T) { t.Fatal() })
    if false { t.Run("z", func(t *testing.T) {}) }
  }
  func TestB(t *testing.T) { t.Fatal() }
  func TestC(t *testing.T) { t.Run(t.Name(), func(t *testing.T) {}) })");
  LanguageClient client(command({"serve"}));
  client.initialize();
  client.request("assay/follow");
  const Json summary = client.request(
      "assay/run",
      named_run().texts("ids", {"go:."}).texts("exclude", {"go:.::TestA::y", "go:.::TestB"}));
  EXPECT_EQ(summary["passed"].integer(), 2);
  EXPECT_EQ(client.verdicts(), (Verdicts{{"TestA", "passed"},
                                         {"TestA > x", "passed"},
                                         {"TestA > y", "-"},
                                         {"TestA > z", "-"},
                                         {"TestB", "-"},
                                         {"TestC", "passed"},
                                         {"TestC > TestC", "passed"}}));
  EXPECT_THAT(
      client.request("assay/run", named_run().texts("ids", {"go:.::TestUnsaved"}))["shortfall"]
          .text(),
      HasSubstr("no test in the saved files matches"));
}

TEST_F(ServerRuns, ABuildErrorShowsOnItsNodeAndItsLine) {
  write_package("", "func TestA(t *testing.T) { missing() }\nfunc TestB(t *testing.T) {}");
  LanguageClient client(command({"serve"}));
  client.initialize();
  client.follow_all();
  for (const char* mode : {"discover", "run"}) {
    client.request("assay/run", named_run().text("mode", mode));
    EXPECT_THAT(client.nodes.at("go:.")["error"].text(), HasSubstr("undefined: missing"));
    EXPECT_THAT(client.diagnostics[client.uri("p_test.go")],
                ElementsAre(testing::StartsWith("5: ")));
  }
  box.edit("p_test.go", "missing()", "");
  client.await([&] { return !client.nodes.at("go:.")["error"].exists(); });
}

TEST_F(ServerRuns, ACancelledRunIsAnsweredOnceAndLeavesNothing) {
  write_sleeper();
  LanguageClient client(command({"serve"}));
  client.initialize();
  const int request = client.send("assay/run", named_run());
  const pid_t sleeper = await_sleeper(client);
  client.open("p_test.go", box.read("p_test.go"));
  EXPECT_EQ(client.lenses("p_test.go").size(), 4);
  for (int times = 0; times < 2; ++times) {
    client.notify("$/cancelRequest", JsonObject().number("id", request));
  }
  EXPECT_TRUE(client.reply_to(request)["result"]["interrupted"].is_true());
  EXPECT_TRUE(client.await_event("result")["cancelled"].is_true());
  EXPECT_TRUE(await_end(sleeper));
  client.follow_all();
  EXPECT_EQ(client.verdicts(), (Verdicts{{"TestSleeps", "-"}}));
}

TEST_F(ServerRuns, ARunEndsWithAClientThatVanishesAndWithAKilledServer) {
  write_sleeper();
  for (const bool kills : {false, true}) {
    box.remove("pid");
    LanguageClient client(command({"serve"}));
    client.initialize();
    client.send("assay/run", named_run());
    const pid_t sleeper = await_sleeper(client);
    if (kills) {
      client.server.signal(SIGKILL);
    }
    client.server.close_output();
    EXPECT_EQ(client.server.wait().code, kills ? 128 + SIGKILL : 1);
    EXPECT_TRUE(await_end(sleeper));
  }
}

TEST_F(ServerRuns, EachFolderHasItsOwnSettings) {
  LanguageClient client(command({"serve"}));
  for (const std::string name : {"a", "b"}) {
    box.write(name + "/go.mod", "module m\n\ngo 1.22\n");
    box.write(name + "/m_test.go", R"(//go:build extra
package m
import ("os"; "testing")
var stamp string
func TestIt(t *testing.T) { t.Error(os.Getenv("WHO"), testing.Short(), stamp) })");
  }
  const auto folder = [&](const char* name) {
    return JsonArray().add(JsonObject().text("uri", client.uri(name))).json();
  };
  const auto run_in = [&](const char* name) {
    return named_run().text("folder", client.uri(name));
  };
  client.settings[client.uri("a")] = R"({"env":{"WHO":"a"},"path":"","go":{"tags":["extra"],
      "flags":["-short"],"buildFlags":["-ldflags=-X m.stamp=built"]},"cmake":{"buildDir":""}})";
  client.initialize(JsonObject().raw("workspaceFolders", folder("a")));
  client.notify("workspace/didChangeWorkspaceFolders",
                JsonObject().object("event", JsonObject().raw("added", folder("b"))));
  client.request("assay/run", run_in("a"));
  EXPECT_EQ(client.await_event("result")["message"].text(), "a true built");
  EXPECT_THAT(client.request("assay/run", run_in("b"))["shortfall"].text(),
              HasSubstr("go:build extra"));

  client.settings[client.uri("b")] = R"({"go":{"tags":[1]}})";
  EXPECT_EQ(client.refusal("assay/run", run_in("b")),
            "the setting assay.go.tags must be a list of strings");
  client.notify("workspace/didChangeWorkspaceFolders",
                JsonObject().object("event", JsonObject().raw("removed", folder("a"))));
  EXPECT_THAT(client.refusal("assay/run", run_in("a")), HasSubstr("must be the URI of one of"));
  EXPECT_THAT(client.diagnostics.at(client.uri("a/m_test.go")), testing::IsEmpty());
}

TEST_F(ServerRuns, SettingsGiveTheTimeoutTheRetriesAndFlagsForDebugging) {
  write_package(R"("os"; "time")", R"(
    func TestFlaky(t *testing.T) { if os.Mkdir("once", 0o755) == nil { t.Fail() } }
    func TestHangs(t *testing.T) { time.Sleep(time.Hour) })");
  box.write("assay.toml", "retries = 0\ntimeout = '1h'");
  LanguageClient client(command({"serve"}));
  client.initialize();
  EXPECT_TRUE(client.request("assay/run", named_run().flag("failed", true))["shortfall"].is_null());
  client.settings[client.uri()] =
      R"({"timeout":"1s","retries":1,"jobs":1,"go":{"debugBuildFlags":["-mod=only-for-debugging"]}})";
  const Json summary = client.request("assay/run", named_run());
  EXPECT_EQ(summary["flaky"].integer(), 1);
  EXPECT_EQ(summary["errored"].integer(), 1);
  const int debugging = client.send("assay/run", named_run().text("mode", "debug"));
  client.reply_to(debugging);
  EXPECT_TRUE(std::ranges::any_of(client.messages, [](const Json& each) {
    return contains(each.dump(), "only-for-debugging");
  }));
  for (const char* wrong : {R"({"jobs":0})", R"({"retries":1.5})", R"({"timeout":"soon"})"}) {
    client.settings[client.uri()] = wrong;
    EXPECT_THAT(client.refusal("assay/run", named_run()), HasSubstr("the setting assay.")) << wrong;
  }
}

TEST_F(ServerRuns, ARowHasAShortLabelAndGoogleTestsValues) {
  box.copy("examples/cmake");
  box.edit("roman_test.cpp", "MMMIII", "MMM");
  LanguageClient client(command({"serve"}));
  client.initialize();
  client.follow_all();
  client.request("assay/run", named_run());
  Strings labels;
  Strings values;
  for (const auto& [id, node] : client.nodes) {
    append(labels, node["shortLabel"].exists() ? Strings{node["shortLabel"].text()} : Strings());
    if (const Json result = node["result"]; result["expected"].exists()) {
      values = {result["expected"].text(), result["actual"].text()};
    }
  }
  EXPECT_THAT(labels, testing::ElementsAre("Edges/…/0", "Edges/…/1"));
  EXPECT_THAT(values, testing::ElementsAre(R"("MMM")", HasSubstr("MMMIII")));
}

TEST_F(ServerRuns, AnUntrustedWorkspaceIsOnlyListed) {
  write_package("", "func TestA(t *testing.T) {}");
  box.write_script("bin/go", "touch started");
  environment["PATH"] = box.path("bin") + ":" + environment["PATH"];
  LanguageClient client(command({"serve"}));
  client.initialize(JsonObject().raw("initializationOptions", R"({"trusted":false})"));
  client.follow_all();
  EXPECT_EQ(client.verdicts(), (Verdicts{{"TestA", "-"}}));
  for (const char* mode : {"run", "debug", "discover"}) {
    EXPECT_THAT(client.refusal("assay/run", named_run().text("mode", mode)),
                HasSubstr("not trusted"));
  }
  EXPECT_FALSE(box.exists("started"));
}

TEST_F(ServerRuns, GoIsFoundThroughGorootPathTheLoginShellAndTheUsualFolders) {
  write_package("", "func TestA(t *testing.T) {}");
  const Strings places{"root/bin", "path", "login", "home/go/bin"};
  for (const std::string& place : places) {
    box.write_script(place + "/go", fmt::format("echo 'from {}' >&2; exit 1", place));
  }
  box.write_script("shell", fmt::format("echo welcome; echo '{}'", box.path("login")));
  environment = {{"GOROOT", box.path("root")},
                 {"PATH", box.path("path")},
                 {"SHELL", box.path("shell")},
                 {"HOME", box.path("home")}};
  LanguageClient client(command({"serve"}));
  client.initialize();
  for (const std::string& place : places) {
    if (place == places.back() && is_file("/usr/local/go/bin/go")) {
      break;
    }
    client.events.clear();
    client.request("assay/run", named_run());
    EXPECT_THAT(client.await_event("result")["message"].text(), HasSubstr("from " + place));
    box.remove(place + "/go");
  }
}

TEST_F(ServerRuns, NeovimRunsALensWithTheSetUpOfTheManual) {
  if (!find_program("nvim", environment)) {
    GTEST_SKIP() << "needs Neovim on PATH: see ./dev env";
  }
  write_package("", R"(func TestA(t *testing.T) { t.Error("broken") })");
  const std::string manual = read_file(source_path("docs/editor.md")).value();
  const auto start = manual.find("```lua\n") + 7;
  box.write("init.lua", manual.substr(start, manual.find("```", start) - start));
  environment["PATH"] = binary_path(".") + ":" + environment["PATH"];
  environment["XDG_STATE_HOME"] = cache.path();
  const Finished neovim = other({"nvim", "--headless", "-n", "-i", "NONE", "-u", "init.lua",
                                 "p_test.go", "-S", source_path("tests/fixtures/run_lens.lua")});
  EXPECT_THAT(neovim.output, HasSubstr("5: TestA failed: broken")) << neovim.errors;
}

using ServerHosts = HostTest;

TEST_F(ServerHosts, SLOW_StayWarmUntilTheyIdleAndEndWithTheServer) {
  box.write("package.json",
            R"({"name":"x","publisher":"x","version":"1.0.0","engines":{"vscode":"^1.96.0"},
      "scripts":{"test":"vscode-test"}})");
  box.write(".vscode-test.json", R"({"files":"a.test.js"})");
  box.write("a.test.js", "test('pid', () => console.log(process.pid));");
  box.write("assay.toml", "[js]\nreuse_host = true");
  LanguageClient client(command({"serve"}));
  client.initialize();
  const auto host = [&] {
    client.events.clear();
    client.request("assay/run", named_run());
    return std::stoi(client.await_event("result")["output"].text());
  };
  const pid_t first = host();
  client.settings[client.uri()] = R"({"idleTimeout":"200ms"})";
  EXPECT_EQ(host(), first);
  EXPECT_TRUE(await_end(first));

  client.settings.clear();
  const pid_t second = host();
  client.server.wait();
  EXPECT_TRUE(await_end(second));
  EXPECT_THAT(leftovers(), testing::IsEmpty());
}

}  // namespace
}  // namespace assay::test
