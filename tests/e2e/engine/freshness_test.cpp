// What counts as a change, beyond the cases of tests/conformance/cases/freshness.
#include <gmock/gmock.h>
#include <filesystem>

#include "base/fs/paths.hpp"
#include "support/coverage.hpp"
#include "support/javascript.hpp"

namespace assay::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class Freshness : public GoTest {
 protected:
  /// A package whose test passes while a file holds "ok".
  void write_reader(const std::string& file) const {
    box.write(file, "ok");
    write_package(R"("os")", fmt::format(R"(func TestReads(t *testing.T) {{
      if text, _ := os.ReadFile("{}"); string(text) != "ok" {{ t.Fail() }} }})",
                                         file));
  }

  [[nodiscard]] Finished shell(const std::string& script) const {
    return other({"sh", "-c", script, binary_path("assay")});
  }

  void commit() const {
    git({"init", "-q"});
    git({"add", "."});
    git({"commit", "-qm", "first"});
  }

  /// Makes one of the C library's functions run this instead.
  void replace_in_libc(std::string_view source) {
    cache.write("fault.c", source);
    ASSERT_EQ(
        other({"gcc", "-shared", "-fPIC", "-o", cache.path("fault.so"), cache.path("fault.c")})
            .code,
        0);
    // The loader splits its list at spaces.
    environment["LD_LIBRARY_PATH"] = cache.path();
    environment["LD_PRELOAD"] = "fault.so";
  }

  void expect_no_record(std::string_view remedy) const {
    write_reader("data.txt");
    box.write("notes.txt", "one");
    EXPECT_THAT(run().errors, HasSubstr(std::string(remedy)));
    EXPECT_THAT(names_in(run({"--affected"})), IsEmpty());
    box.write("notes.txt", "two");
    EXPECT_THAT(names_in(run({"--affected"})), ElementsAre("TestReads"));
  }

  const Verdicts m_failure{{"TestReads", "failed"}};
};

TEST_F(Freshness, ItsOwnOutputOutdatesNothing) {
  box.write("one.go", "package p\nfunc One() int { return 1 }\n");
  write_package("", "func TestOne(t *testing.T) { One() }");
  commit();
  for (const char* script :
       {R"("$0" run --min-coverage 50 | tee log.txt | cat > copy.txt && "$0" coverage)",
        R"("$0" run --min-coverage 50 --json > results.json 2> errors.txt)",
        R"("$0" run --coverage --junit reports/junit.xml && "$0" coverage)",
        R"("$0" run --coverage && "$0" coverage --format markdown > summary.md &&
              "$0" coverage --format lcov | tee lcov.info && "$0" coverage)"}) {
    git({"clean", "-qfdx"});
    const Finished ended = shell(script);
    EXPECT_EQ(ended.code, 0) << script << ended.output << ended.errors;
    EXPECT_EQ(list().verdicts().at("TestOne"), "passed") << script;
    EXPECT_THAT(names_in(run({"--since", "HEAD"})), IsEmpty()) << script;
  }
}

TEST_F(Freshness, ItsOutputCountsOnceATestReadsIt) {
  write_reader("tree.golden");
  run();
  ASSERT_EQ(shell(R"("$0" list > tree.golden)").code, 0);
  box.write("tree.golden", "ok");
  run();
  box.write("tree.golden", "no");
  EXPECT_EQ(run({"--affected"}).verdicts(), m_failure);
}

TEST_F(Freshness, NoNameHidesAFileThatGitTracks) {
  for (const char* file : {"testdata/a.txt~", "testdata/node_modules/dep/package.json"}) {
    write_reader(file);
    commit();
    run();
    box.write(file, "no");
    EXPECT_EQ(run({"--affected"}).verdicts(), m_failure) << file;
    box.remove(".assay");
    EXPECT_EQ(run({"--since", "HEAD"}).verdicts(), m_failure) << file;
  }
}

TEST_F(Freshness, TheMinimumJudgesTheRunThatHasJustEnded) {
  box.write("one.go", "package p\nfunc One() int { return 1 }\n");
  box.write("count.txt", "");
  write_package(R"("os")", R"(func TestOne(t *testing.T) {
    count, _ := os.ReadFile("count.txt")
    os.WriteFile("count.txt", append(count, byte(One())), 0o644) })");
  EXPECT_EQ(run({"--min-coverage", "100"}).code, 0);
}

TEST_F(Freshness, WhatAChildOfTestMainOpensCounts) {
  box.write("deep/.hidden/answer.txt", "ok");
  box.write("deep/.hidden/other.txt", "");
  write_package(R"("os"; "os/exec")", R"(var answer []byte
    func TestMain(m *testing.M) {
      answer, _ = exec.Command("sh", "-c", "cat deep/.hidden/ans*").Output()
      os.Exit(m.Run())
    }
    func TestReads(t *testing.T) { if string(answer) != "ok" { t.Fail() } })");
  commit();
  run();
  box.write("deep/.hidden/other.txt", "more");
  EXPECT_THAT(names_in(run({"--affected"})), IsEmpty());
  EXPECT_THAT(names_in(run({"--since", "HEAD"})), IsEmpty());
  box.write("deep/.hidden/answer.txt", "no");
  EXPECT_EQ(run({"--affected"}).verdicts(), m_failure);
}

TEST_F(Freshness, ARecordOfOlderCodeSparesNothing) {
  box.write("data.txt", "ok");
  write_package("", "func TestReads(t *testing.T) {}");
  run();
  write_reader("data.txt");
  commit();
  box.write("data.txt", "no");
  EXPECT_EQ(run({"--since", "HEAD"}).verdicts(), m_failure);
}

TEST_F(Freshness, LinksCountWithWhatTheyLeadTo) {
  write_reader("good/data.txt");
  box.remove("good");
  top.write("one/data.txt", "ok");
  top.write("two/data.txt", "no");
  ASSERT_TRUE(make_symbolic_link("../one", box.path("good")));
  run();
  top.write("one/data.txt", "no");
  EXPECT_EQ(run({"--affected"}).verdicts(), m_failure);
  top.write("one/data.txt", "ok");
  run();
  box.remove("good");
  ASSERT_TRUE(make_symbolic_link("../two", box.path("good")));
  EXPECT_EQ(run({"--affected"}).verdicts(), m_failure);
}

TEST_F(Freshness, ASettingAffectsAndAVariableThatInitReads) {
  write_package(R"("os")", R"(var mode = os.Getenv("SHOP_MODE")
    func TestReads(t *testing.T) { if mode != "" { t.Fail() } })");
  run();
  environment["SHOP_COLOUR"] = "red";
  EXPECT_THAT(names_in(run({"--affected"})), IsEmpty());
  EXPECT_EQ(causes(run({"--affected", "--explain", "--forbid-only"})),
            (Verdicts{{"TestReads", "settings"}}));
  run();
  environment["SHOP_MODE"] = "secret-value";
  EXPECT_EQ(run({"--affected"}).verdicts(), m_failure);
  EXPECT_THAT(box.read(".assay/store.db"), Not(HasSubstr("secret-value")));
}

TEST_F(Freshness, WithoutWatchesThereIsNoRecord) {
  replace_in_libc(R"(#include <errno.h>
    int inotify_add_watch(int queue, const char* path, unsigned mask) { errno = ENOSPC; return -1; })");
  expect_no_record("fs.inotify.max_user_watches");
}

TEST_F(Freshness, AfterAnOverflowThereIsNoRecord) {
  write_package(R"("os"; "strconv"; "syscall")", R"(func TestFloods(t *testing.T) {
    assay, _ := strconv.Atoi(os.Getenv("ASSAY_PID"))
    limit, _ := os.ReadFile("/proc/sys/fs/inotify/max_queued_events")
    count, _ := strconv.Atoi(string(limit[:len(limit)-1]))
    syscall.Kill(assay, syscall.SIGSTOP)
    defer syscall.Kill(assay, syscall.SIGCONT)
    for i := 0; i < 2*count; i++ { os.ReadFile("go.mod") }
  })");
  const Finished ended = shell(R"(ASSAY_PID=$$ exec "$0" run)");
  EXPECT_EQ(ended.code, 0);
  EXPECT_THAT(ended.errors, HasSubstr("fs.inotify.max_queued_events"));
}

TEST_F(Freshness, AToolchainThatIsUnpackedAgainKeepsItsBuilds) {
  const std::string goroot(trim(other({"go", "env", "GOROOT"}).output));
  const auto unpack = [&] {
    cache.remove("go");
    for (const FolderEntry& entry : list_folder(goroot)) {
      const std::string to = cache.path("go/" + entry.name);
      ASSERT_TRUE(make_folders(cache.path("go")));
      if (is_one_of(entry.name, {"bin", "VERSION", "go.env"})) {
        std::filesystem::copy(join_path(goroot, entry.name), to);
      } else {
        ASSERT_TRUE(make_symbolic_link(join_path(goroot, entry.name), to));
      }
    }
  };
  const auto kept = [&] { return expand_pattern(box.path(".assay/builds"), "*/*.test"); };
  environment["GOROOT"] = cache.path("go");
  environment["GOFLAGS"] = "-trimpath";
  write_package("", "func TestOne(t *testing.T) {}");
  unpack();
  ASSERT_EQ(run().code, 0);
  const Strings before = kept();
  ASSERT_EQ(before.size(), 1);
  unpack();
  EXPECT_EQ(run().code, 0);
  EXPECT_EQ(kept(), before);
  cache.write("go/go.env", cache.read("go/go.env") + "# another\n");
  EXPECT_EQ(run().code, 0);
  EXPECT_NE(kept(), before);
}

TEST_F(Freshness, WatchFollowsHiddenIgnoredAndReplacedFolders) {
  box.write(".gitignore", "ignored");
  for (const char* folder : {"testdata/.config", "ignored/deep"}) {
    const std::string file = join_path(folder, "data.txt");
    write_reader(file);
    Watching watch(command({"watch", "--json"}));
    watch.turn();
    for (int time = 0; time < 2; ++time) {
      box.write(file, "no");
      watch.until(R"("verdict":"failed")");
      watch.turn();
      box.write(".assay/new/data.txt", "ok");
      box.remove(folder);
      ASSERT_TRUE(move_path(box.path(".assay/new"), box.path(folder)));
      watch.until(R"("verdict":"passed")");
      watch.turn();
    }
  }
}

TEST_F(Freshness, WatchFollowsAModuleOutsideTheWorkspace) {
  write_package(R"("example.com/lib")",
                "func TestReads(t *testing.T) { if lib.N != 1 { t.Fail() } }");
  box.write("go.mod", box.read("go.mod") +
                          "\nrequire example.com/lib v0.0.0\nreplace example.com/lib => ../lib\n");
  const auto write_library = [&](const std::string& folder, int number) {
    top.write(folder + "/go.mod", "module example.com/lib\n");
    top.write(folder + "/lib.go", fmt::format("package lib\nconst N = {}\n", number));
  };
  write_library("lib", 1);
  Watching watch(command({"watch", "--json"}));
  watch.turn();
  write_library("next", 2);
  ASSERT_TRUE(move_path(top.path("lib"), top.path("old")));
  ASSERT_TRUE(move_path(top.path("next"), top.path("lib")));
  watch.until(R"("verdict":"failed")");
  watch.turn();
  write_library("lib", 1);
  EXPECT_THAT(watch.until(R"("verdict":"passed")").output, HasSubstr("TestReads"));
}

TEST_F(Freshness, WatchStillHearsAfterItHasBrokenALoop) {
  box.write("q/q.go", "package q\n");
  box.write("made/first.txt", "");
  write_package(R"("os")", R"(func TestReplaces(t *testing.T) {
    if _, err := os.Stat("q/q_test.go"); err == nil { return }
    os.RemoveAll("q")
    os.Mkdir("q", 0o755)
    os.CreateTemp("made", "*.txt")
  })");
  Watching watch(command({"watch", "--json"}));
  watch.until("runs in a row");
  box.write("q/q_test.go", "package q\nimport \"testing\"\nfunc TestLate(t *testing.T) {}");
  EXPECT_THAT(watch.until("TestLate").output, HasSubstr("TestLate"));
}

using ScriptFreshness = NodeTest;

TEST_F(ScriptFreshness, AChangeThatLeavesTheOutputAloneRunsTheScriptAndNoTest) {
  box.write(".gitignore", "gen\nnode_modules\n");
  box.write("package.json", R"({"scripts":{"pretest":"sh make.sh","test":"mocha"}})");
  // As `make` does, it opens its input only if that is newer.
  box.write("make.sh",
            "echo >> ../runs; mkdir -p gen; [ gen/limit.json -nt limit.txt ] || cp limit.txt "
            "gen/limit.json");
  box.write("limit.txt", "10");
  box.write("notes.txt", "one");
  box.write("gen/limit.json", "10");
  ASSERT_EQ(other({"touch", "-d", "1 hour ago", "limit.txt"}).code, 0);
  box.write("test/a.test.js",
            R"(it("is ten", () => require("assert").equal(require("../gen/limit.json"), 10));)");
  run();
  EXPECT_THAT(names_in(run({"--affected"})), IsEmpty());
  EXPECT_EQ(top.read("runs"), "\n");
  box.write("notes.txt", "two");
  EXPECT_THAT(names_in(run({"--affected"})), IsEmpty());
  EXPECT_EQ(top.read("runs"), "\n\n");
  box.write("limit.txt", "11");
  EXPECT_EQ(run({"--affected"}).verdicts(), (Verdicts{{"test/a.test.js > is ten", "failed"}}));
  box.write("limit.txt", "10");
  run();
  box.remove("gen");
  EXPECT_EQ(run().code, 0);
}

TEST_F(ScriptFreshness, WhatGitIgnoresReachesScriptsAndTestsToo) {
  box.write(".gitignore", "gen\nparts\ntmp\nnode_modules\n*.extra\n.env\n");
  box.write("package.json", R"({"scripts":{"pretest":"sh make.sh","test":"mocha"}})");
  box.write("make.sh",
            "rm -rf tmp; mkdir -p gen tmp; (cat parts/* *.extra; git tag) >gen/all.txt; true");
  box.write("parts/empty", "");
  box.write("plugins/one/keep", "");
  box.write("test/a.test.js", R"(const fs = require("fs"), { equal } = require("assert");
    it("holds", () => {
      fs.writeFileSync("tmp/lock", "", { flag: "wx" });
      equal(fs.readFileSync("gen/all.txt", "utf8"), "");
      equal(fs.readdirSync("plugins").length + fs.existsSync(".env"), 1);
    });)");
  git({"init", "-q"});
  git({"add", "."});
  git({"commit", "-qm", "first"});
  for (const char* file : {"parts/more", "one.extra", ".env", "plugins/two.extra"}) {
    EXPECT_EQ(run().code, 0) << file;
    box.write(file, "x");
    EXPECT_EQ(run({"--affected"}).code, 1) << file;
    box.remove(file);
  }
  box.edit("test/a.test.js", R"(fs.writeFileSync("tmp/lock", "", { flag: "wx" });)", "");
  EXPECT_EQ(run().code, 0);
  git({"tag", "v2"});
  EXPECT_EQ(run().code, 1);
}

TEST_F(ScriptFreshness, ASourceThatAScriptGeneratesSettles) {
  box.write("package.json", R"({"scripts":{"pretest":"sh make.sh","test":"mocha"}})");
  box.write("make.sh", "echo exports.now = $(date +%N)1 / 2 | sed 's/= 0*/= /' >version.js");
  box.write("version.js", "");
  box.write("test/a.test.js", R"(it("loads", () => require("../version.js"));)");
  const Answer measured = run({"--min-coverage", "10"});
  EXPECT_EQ(measured.code, 0) << measured.errors;
  EXPECT_THAT(names_in(run({"--affected"})), IsEmpty());
}

}  // namespace
}  // namespace assay::test
