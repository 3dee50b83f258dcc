#include <gmock/gmock.h>
#include <csignal>

#include "support/coverage.hpp"
#include "support/javascript.hpp"
#include "support/language_client.hpp"

namespace assay::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class Watch : public GoTest {
 protected:
  Watch() { box.copy("tests/fixtures/reach"); }

  /// As editors save: by a rename, so that nothing sees half of it.
  void save(const std::string& file, std::string_view from, std::string_view to) const {
    box.write(".assay/new", replace_all(box.read(file), from, to));
    move(".assay/new", file);
  }

  void move(std::string_view from, std::string_view to) const {
    ASSERT_TRUE(move_path(box.path(from), box.path(to)));
  }
};

TEST_F(Watch, ASaveRunsWhatItAffectsWithFailuresFirst) {
  run({"--per-test"});
  Watching watch(command({"watch", "--json", "--jobs", "1"}));
  watch.turn();
  save("calc/calc.go", "b.Size * b.Size", "b.Size");
  EXPECT_EQ(watch.turn().verdicts(), (Verdicts{{"TestArea", "failed"}}));
  save("calc/calc.go", "a + b", "b + a");
  const Answer answer = watch.turn();
  EXPECT_THAT(names_in(answer), ElementsAre("TestAdd", "TestArea", "TestTotal"));
  EXPECT_EQ(answer.lines("result").at(0)["path"].texts().back(), "TestArea");
  watch.child.signal(SIGINT);
  EXPECT_EQ(watch.child.wait().code, 130);
}

TEST_F(Watch, WhatFailedAndWhatWasEditedRunFirst) {
  const auto write = [&](std::string_view name, std::string_view body) {
    box.write(fmt::format("order/{0}/{0}_test.go", name),
              fmt::format("package {0}\nimport (\"testing\"; _ \"{1}/calc\")\n"
                          "func Test_{0}(t *testing.T) {{ {2} }}",
                          name, trim(other({"go", "list", "-m"}).output), body));
  };
  const auto first_to_run = [&] {
    return run({"order", "--jobs", "1"}).lines("result").at(0)["path"].texts().back();
  };
  for (const char* name : {"a", "b", "c"}) {
    write(name, "");
  }
  run({"order"});
  for (const std::string name : {"b", "c"}) {
    save("calc/calc.go", "a + b", "a + b + 0");
    write(name, name == "c" ? "t.Fail()" : "t.Log()");
    EXPECT_EQ(first_to_run(), "Test_" + name);
  }
  EXPECT_EQ(first_to_run(), "Test_c");
}

TEST_F(Watch, APackageWithoutTestsIsBuiltOnEachSave) {
  box.write("tool/main.go", "package main\nfunc main() {}\n");
  Watching watch(command({"watch", "--json"}));
  watch.turn();
  save("tool/main.go", "{}", "{ missing() }");
  EXPECT_EQ(watch.turn().verdicts(), (Verdicts{{"(project)", "errored:build"}}));
  save("tool/main.go", "missing()", "");
  EXPECT_EQ(watch.turn().totals(), "0 passed, 0 failed, 0 errored, 0 skipped");
  EXPECT_THAT(assay({"list"}).output, testing::Not(HasSubstr("/tool")));
}

TEST_F(Watch, FilesAndFoldersComeMoveAndGo) {
  Watching watch(command({"watch", "--json"}));
  EXPECT_EQ(names_in(watch.turn()).size(), 8);
  box.write(".assay/made/deep/a_test.go",
            "package a\nimport \"testing\"\nfunc TestNew(t *testing.T) {}");
  move(".assay/made", "made");
  EXPECT_THAT(names_in(watch.turn()), ElementsAre("TestNew"));
  move("made", "moved");
  EXPECT_EQ(watch.turn().lines("result").at(0)["id"].text(), "go:moved/deep::TestNew");
  save("moved/deep/a_test.go", "{}", "{ t.Fail() }");
  EXPECT_EQ(watch.turn().verdicts(), (Verdicts{{"TestNew", "failed"}}));
  move("moved", ".assay/gone");
  box.remove("apart/apart.go");
  EXPECT_EQ(watch.until("undefined: One").verdicts().size(), 1);
}

TEST_F(Watch, FromASubfolderItRunsThatFolderAndSeesChangesOutsideIt) {
  box.write("user/a_test.go", fmt::format(R"(package user
    import ("testing"; "{}/calc")
    func TestSum(t *testing.T) {{ if calc.Add(1, 2) != 3 {{ t.Fail() }} }})",
                                          trim(other({"go", "list", "-m"}).output)));
  Command inside = command({"watch", "--json"});
  inside.folder = box.path("user");
  Watching watch(inside);
  EXPECT_EQ(watch.turn().verdicts(), (Verdicts{{"TestSum", "passed"}}));
  save("calc/calc.go", "a + b", "a - b");
  EXPECT_EQ(watch.turn().verdicts(), (Verdicts{{"TestSum", "failed"}}));
}

TEST_F(Watch, ASwitchOfBranchIsSeen) {
  box.edit("apart/apart.go", "return 1", "return 2");
  git({"init", "-qb", "broken"});
  git({"add", "."});
  git({"commit", "-qm", "first"});
  git({"switch", "-qc", "mended"});
  box.edit("apart/apart.go", "return 2", "return 1");
  git({"commit", "-qam", "second"});
  Watching watch(command({"watch", "--json", "apart"}));
  EXPECT_EQ(watch.turn().verdicts(), (Verdicts{{"TestOne", "passed"}}));
  git({"switch", "-q", "broken"});
  EXPECT_EQ(watch.until(R"("verdict":"failed")").verdicts(), (Verdicts{{"TestOne", "failed"}}));
}

TEST_F(Watch, AChangeSupersedesTheRunAndBenchmarksStayOut) {
  box.write("apart/apart_test.go", R"(package apart
    import ("fmt"; "os"; "testing"; "time")
    func BenchmarkNever(b *testing.B) { os.WriteFile("benched", nil, 0o644) }
    func TestOld(t *testing.T) {
      os.WriteFile("../.assay/next", []byte(fmt.Sprint(os.Getpid())), 0o644); os.Rename("../.assay/next", "../.assay/pid")
      time.Sleep(time.Hour)
    })");
  box.write(".assay/pid.none", "");
  Watching watch(command({"watch", "--json", "apart"}));
  await_file(box.path(".assay/pid"));
  const pid_t old = std::stoi(box.read(".assay/pid"));
  save("apart/apart_test.go", "time.Hour", "0");
  EXPECT_THAT(watch.until("superseded").output, Not(HasSubstr(R"("verdict":"passed")")));
  EXPECT_TRUE(await_end(old));
  watch.until(R"("state":"running")");
  EXPECT_EQ(watch.turn().verdicts(), (Verdicts{{"TestOld", "passed"}}));
  EXPECT_FALSE(box.exists("apart/benched"));
}

TEST_F(Watch, ADataFileThatSupersedesRunAfterRunIsNotTakenForOutput) {
  box.write("apart/testdata/answer.txt", "right");
  box.write("apart/apart_test.go", R"(package apart
    import ("os"; "testing"; "time")
    func TestReads(t *testing.T) {
      answer, _ := os.ReadFile("testdata/answer.txt")
      if string(answer) == "wrong" { t.Fatal() }
      if string(answer) != "right" {
        os.WriteFile("../.assay/"+string(answer), nil, 0o644)
        time.Sleep(time.Hour)
      }
    })");
  Watching watch(command({"watch", "--json", "apart"}));
  watch.turn();
  for (const char* answer : {"w", "wr"}) {
    save("apart/testdata/answer.txt", box.read("apart/testdata/answer.txt"), answer);
    await_file(box.path(fmt::format(".assay/{}", answer)));
  }
  save("apart/testdata/answer.txt", "wr", "wrong");
  EXPECT_THAT(watch.turn().output, HasSubstr(R"("verdict":"failed")"));
}

TEST_F(Watch, IgnoredFilesAndWhatTestsWriteCauseNoRun) {
  box.write(".gitignore", "*.log\r\n");
  box.write("apart/write_test.go", R"(package apart
    import ("os"; "testing"; "time")
    func TestWrites(t *testing.T) { os.WriteFile("out.txt", []byte(time.Now().String()), 0o644) })");
  Watching watch(command({"watch", "--json"}));
  watch.turn();
  for (const auto& [from, to] : {std::pair("price, 5", "5, price"), {"5, price", "price, 5"}}) {
    box.write("apart/notes.log", to);
    box.write("apart/.apart.go.swp", to);
    save("shop/shop.go", from, to);
    EXPECT_THAT(names_in(watch.turn()), ElementsAre("TestName", "TestTotal"));
    save("apart/apart.go", "One()", "One( )");
    save("apart/apart.go", "func", "\nfunc");
    watch.until("TestWrites");
    watch.turn();
  }
}

TEST_F(Watch, KeysRerunAndQuit) {
  box.edit("apart/apart.go", "return 1", "return 2");
  Child watch(command({"watch"}), Child::Output::terminal);
  const auto until_waiting = [&] {
    std::string text;
    while (!contains(text, "q quits")) {
      const std::string more = watch.take_output();
      text += more.empty() ? "it ended before q quits" : more;
    }
    return text;
  };
  EXPECT_THAT(until_waiting(), HasSubstr("7 passed"));
  watch.write("f");
  EXPECT_THAT(until_waiting(), testing::AllOf(HasSubstr("1 failed"), Not(HasSubstr("7 passed"))));
  watch.write("a");
  EXPECT_THAT(until_waiting(), HasSubstr("7 passed"));
  watch.write("q");
  EXPECT_EQ(watch.wait().code, 0);
}

TEST_F(Watch, RunningOutOfWatchesIsExplained) {
  box.write("full.c", R"(#include <errno.h>
    int inotify_add_watch(int queue, const char* path, unsigned mask) { errno = ENOSPC; return -1; })");
  ASSERT_EQ(other({"gcc", "-shared", "-fPIC", "-o", "full.so", "full.c"}).code, 0);
  // The loader splits its list at spaces.
  environment["LD_LIBRARY_PATH"] = box.path();
  environment["LD_PRELOAD"] = "full.so";
  Watching watch(command({"watch", "--json", "apart"}));
  EXPECT_EQ(watch.turn().verdicts(), (Verdicts{{"TestOne", "passed"}}));
  watch.child.signal(SIGINT);
  EXPECT_THAT(watch.child.wait().errors, HasSubstr("fs.inotify.max_user_watches"));
}

TEST_F(Watch, TheServerWatchesAndServesCoverage) {
  LanguageClient client(command({"serve"}));
  client.initialize();
  client.follow_all();
  const int watch = client.send(
      "assay/watch", JsonObject().number("run", 1).text("mode", "coverage").flag("perTest", true));
  EXPECT_EQ(client.await_event("end")["passed"].integer(), 8);
  const JsonObject query =
      JsonObject().texts("files", {"calc/calc.go"}).texts("ids", {"go:shop::TestTotal"});
  EXPECT_EQ(share(Json::parse(client.request("assay/coverage", query)["text"].text()).value()),
            "3/9");

  client.events.clear();
  save("calc/calc.go", "a + b", "a - b");
  // A run that finds the save before its file event comes is superseded by that event.
  const auto is_last = [](const Json& event) {
    return event["type"].text() == "end" && !event["interrupted"].is_true() &&
           event["passed"].integer() + event["failed"].integer() > 0;
  };
  client.await([&] { return std::ranges::any_of(client.events, is_last); });
  const Json end = *std::ranges::find_if(client.events, is_last);
  EXPECT_EQ(end["failed"].integer(), 2);
  EXPECT_EQ(end["passed"].integer(), 0);
  client.notify("$/cancelRequest", JsonObject().number("id", watch));
  client.reply_to(watch);
  client.request("assay/clearCoverage");
  EXPECT_EQ(coverage().code, 3);
  EXPECT_THAT(client.refusal("assay/watch", JsonObject().number("run", 2).text("mode", "debug")),
              HasSubstr("run or coverage"));
}

using JavaScriptWatch = NodeTest;

TEST_F(JavaScriptWatch, CompiledOutputCausesNoRunAndNoOldModuleStays) {
  box.copy("tests/fixtures/reach_js");
  box.write("package.json", R"({"scripts":{"test":"mocha out",
    "pretest":"esbuild test/*.js --bundle --platform=node --sourcemap --outdir=out"}})");
  Watching watch(command({"watch", "--json"}));
  EXPECT_EQ(names_in(watch.turn()).size(), 6);
  box.edit("src/shop.js", "5", "4");
  EXPECT_EQ(watch.turn().verdicts(), (Verdicts{{"test/shop.test.js > totals", "failed"}}));
  box.edit("src/shop.js", "4", "5");
  EXPECT_EQ(watch.turn().verdicts(), (Verdicts{{"test/shop.test.js > totals", "passed"}}));
}

}  // namespace
}  // namespace assay::test
