#include <gmock/gmock.h>
#include <filesystem>

#include "base/fs/paths.hpp"
#include "support/assay.hpp"

namespace assay::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

/// A test that prints what it was built from, and from which binary.
class GoRebuilds : public GoTest {
 protected:
  GoRebuilds() {
    write_package(
        R"("embed"; "fmt"; "io/fs"; "os"; "syscall"; "example.com/p/dep"; "example.com/far")",
        R"go(//go:embed data
var data embed.FS
var extra string

func TestShow(t *testing.T) {
	names, _ := fs.Glob(data, "data/*")
	text, _ := data.ReadFile("data/a.txt")
	self, _ := os.Stat(os.Args[0])
	fmt.Print(dep.Value, " ", far.Value, " ", len(names), string(text), extra, "\n", self.Sys().(*syscall.Stat_t).Mtim)
})go");
    box.write("go.mod",
              "module example.com/p\ngo 1.22\nrequire example.com/far v0.0.0\n"
              "replace example.com/far => ./far1\n");
    box.write("data/a.txt", "a");
    box.write("dep/dep.go", "package dep\nconst Value = 1\n");
    box.write("tagged.go", "//go:build more\n\npackage p\nfunc init() { extra += \" tagged\" }\n");
    for (const char* number : {"1", "2"}) {
      box.write(fmt::format("far{}/go.mod", number), "module example.com/far\ngo 1.22\n");
      box.write(fmt::format("far{}/far.go", number),
                fmt::format("package far\nconst Value = {}\n", number));
    }
  }

  /// What the test printed, with " reused" if the binary is that of the last call.
  std::string show() {
    const std::string output = run()["TestShow"]["output"].text();
    const auto lines = split(output, '\n');
    const bool reused = std::exchange(m_binary, lines.at(1)) == lines.at(1);
    return fmt::format("{}{}", lines[0], reused ? " reused" : "");
  }

 private:
  std::string m_binary;
};

TEST_F(GoRebuilds, OnlyWhenASourceChanges) {
  EXPECT_EQ(show(), "1 1 1a");
  EXPECT_EQ(show(), "1 1 1a reused");
  box.write("notes.md", "");
  box.write("dep/dep_test.go", "package dep\n");
  box.edit("dep/dep.go", "1", "1");
  EXPECT_EQ(show(), "1 1 1a reused");

  box.edit_covertly("dep/dep.go", "1", "2");
  EXPECT_EQ(list({"p_test.go"}).verdicts().at("TestShow"), "passed (stale)");
  EXPECT_EQ(show(), "2 1 1a");
  EXPECT_EQ(list({"p_test.go"}).verdicts().at("TestShow"), "passed");
  box.edit_covertly("data/a.txt", "a", "b");
  EXPECT_EQ(show(), "2 1 1b");
  box.write("data/new.txt", "");
  EXPECT_EQ(show(), "2 1 2b");
  box.write("added.go", "package p\nfunc init() { extra = \" added\" }\n");
  EXPECT_EQ(show(), "2 1 2b added");
  box.remove("added.go");
  EXPECT_EQ(show(), "2 1 2b");
  box.edit_covertly("go.mod", "far1", "far2");
  EXPECT_EQ(show(), "2 2 2b");
  box.edit_covertly("far2/far.go", "2", "3");
  EXPECT_EQ(show(), "2 3 2b");
  EXPECT_EQ(show(), "2 3 2b reused");
}

TEST_F(GoRebuilds, WhenSomethingThatAnEditHasMadeAnInputChanges) {
  EXPECT_EQ(show(), "1 1 1a");
  box.write("dep/dep.go", "package dep\nimport \"example.com/p/later\"\nvar Value = later.Value\n");
  EXPECT_EQ(run().verdicts().at("TestShow"), "errored:build");
  box.write("later/later.go", "package later\nimport _ \"embed\"\nvar _ int\nvar Value string\n");
  EXPECT_EQ(show(), " 1 1a");
  box.write("later/value.txt", "x");
  box.edit("later/later.go", "var Value", "//go:embed value.txt\nvar Value");
  EXPECT_EQ(show(), "x 1 1a");
  box.write("later/value.txt", "y");
  EXPECT_EQ(show(), "y 1 1a");
}

TEST_F(GoRebuilds, WhenFlagsOrVariablesChange) {
  environment["GOENV"] = box.path("go.settings");
  EXPECT_EQ(show(), "1 1 1a");
  environment["GOFLAGS"] = "-tags=more";
  EXPECT_EQ(show(), "1 1 1a tagged");
  environment.erase("GOFLAGS");
  EXPECT_EQ(show(), "1 1 1a");
  box.write("go.settings", "GOFLAGS=-tags=more\n");
  EXPECT_EQ(show(), "1 1 1a tagged");
  box.write("assay.toml", "[go]\ntags = [\"other\"]");
  EXPECT_EQ(show(), "1 1 1a");
  box.write("go.work", "go 1.22\nuse .\nreplace example.com/far => ./far2\n");
  EXPECT_EQ(show(), "1 2 1a");
}

TEST_F(GoRebuilds, WhenAVersionManagerSwitchesTheToolchain) {
  box.write_script(
      "shims/go",
      R"sh([ "$1" = env ] && { "$REAL_GO" "$@" | sed "s/\"go1\./&$(cat "$0.version")/"; exit; }
exec "$REAL_GO" "$@")sh");
  box.write("shims/go.version", "1");
  environment["REAL_GO"] = find_program("go", environment).value();
  EXPECT_EQ(show(), "1 1 1a");
  environment["PATH"] = box.path("shims") + ":" + environment["PATH"];
  EXPECT_EQ(show(), "1 1 1a");
  EXPECT_EQ(show(), "1 1 1a reused");
  box.write("shims/go.version", "2");
  EXPECT_EQ(show(), "1 1 1a");
}

TEST_F(GoRebuilds, AfterAnEditDuringTheBuild) {
  box.write_script("shims/go", R"sh([ "$1" = test ] && [ -e edit ] || exec "$REAL_GO" "$@"
rm edit; "$REAL_GO" "$@" >log; sed -i s/1/2/ dep/dep.go; cat log)sh");
  box.write("edit", "");
  environment["REAL_GO"] = find_program("go", environment).value();
  environment["PATH"] = box.path("shims") + ":" + environment["PATH"];
  EXPECT_EQ(show(), "1 1 1a");
  EXPECT_EQ(list().verdicts().at("TestShow"), "passed (stale)");
  EXPECT_EQ(show(), "2 1 1a");
}

TEST_F(GoRebuilds, WhenTheKeptBinaryIsCutShort) {
  EXPECT_EQ(show(), "1 1 1a");
  std::filesystem::resize_file(expand_pattern(box.path(), ".assay/builds/*/*.test").at(0), 100);
  EXPECT_EQ(show(), "1 1 1a");
}

using GoBuilds = GoTest;

TEST_F(GoBuilds, AFailureIsShownAtItsLineAndNeverRunsTheOldBinary) {
  write_package(R"("example.com/p/dep")",
                "func TestA(t *testing.T) { t.Run(\"x\", func(*testing.T) { dep.F() }) }");
  box.write("dep/dep.go", "package dep\nfunc F() {}\n");
  box.write("other/o_test.go",
            "package other\nimport \"testing\"\nfunc TestOther(t *testing.T) {}\n");
  ASSERT_EQ(run().code, 0);
  struct Fault {
    const char* file;
    const char* text;
    const char* message;
  };
  for (const auto& [file, text, message] :
       {Fault{"bad_test.go", "package p\nfunc f() { missing() }", "undefined: missing"},
        Fault{"dep/bad.go", "package dep\nvar _ int = \"\"", "cannot use"},
        Fault{"bad_test.go", "package p\nimport _ \"no/such/pkg\"", "no/such/pkg"},
        Fault{"bad_test.go", "package p\nfunc f( {", "expected"},
        Fault{"bad_test.go", "package p; import \"testing\"\nfunc Testlower(t *testing.T) {}",
              "malformed name"}}) {
    box.write(file, text);
    const Answer answer = run();
    Verdicts expected{
        {"TestA", "errored:build"}, {"TestA > x", "errored:build"}, {"TestOther", "passed"}};
    if (std::string_view(file).starts_with("dep/")) {
      expected["(project)"] = "errored:build";
    }
    EXPECT_EQ(answer.verdicts(), expected) << text;
    EXPECT_EQ(answer.code, 1);
    EXPECT_THAT(answer["TestA"]["message"].text(), HasSubstr(message));
    EXPECT_EQ(place(answer["TestA"]), fmt::format("{}:2", file)) << text;
    box.remove(file);
  }
  EXPECT_EQ(run({"--failed"}).verdicts(), (Verdicts{{"TestA", "passed"}, {"TestA > x", "passed"}}));
}

TEST_F(GoBuilds, ALibraryThatCgoLinksInIsNeverStale) {
  environment["CGO_ENABLED"] = "1";
  environment["CC"] = "gcc";
  write_package("", "func TestA(t *testing.T) { if Value() != 1 { t.Fail() } }");
  box.write("p.go",
            "package p\n// #cgo LDFLAGS: ${SRCDIR}/lib/v.o\n// int value(void);\nimport \"C\"\n"
            "func Value() int { return int(C.value()) }\n");
  for (const int value : {1, 2}) {
    box.write("lib/v.c", fmt::format("int value(void) {{ return {}; }}", value));
    ASSERT_EQ(other({"gcc", "-c", "lib/v.c", "-o", "lib/v.o"}).code, 0);
    EXPECT_EQ(run().verdicts().at("TestA"), value == 1 ? "passed" : "failed");
  }
}

TEST_F(GoBuilds, APackageThatOnlyHasTestMainStillRuns) {
  write_package(R"("os")",
                "func TestMain(m *testing.M) { println(\"1 scenario failed\"); os.Exit(1) }");
  EXPECT_EQ(run()["(project)"]["output"].text(), "1 scenario failed\n");
}

TEST_F(GoBuilds, OneBrokenModuleDoesNotStopTheOthers) {
  write_package("", "func TestFine(t *testing.T) {}");
  box.write("nested/go.mod", "module nested\ngo 1.22\nnonsense\n");
  box.write("nested/n_test.go",
            "package n\nimport \"testing\"\nfunc TestBroken(t *testing.T) {}\n");
  box.write("odd name/o_test.go", "package o\nimport \"testing\"\nfunc TestOdd(t *testing.T) {}\n");
  box.write("no_tests/h_test.go", "package h\nfunc helper( {\n");
  box.write("no_test_files/a.go", "package a\n");
  const Answer answer = run();
  EXPECT_EQ(answer.verdicts(), (Verdicts{{"TestFine", "passed"},
                                         {"TestBroken", "errored:build"},
                                         {"TestOdd", "errored:build"},
                                         {"(project)", "errored:build"}}));
  EXPECT_THAT(answer["TestBroken"]["message"].text(), HasSubstr("unknown directive"));
  EXPECT_EQ(place(answer["TestBroken"]), "nested/go.mod:3");
  EXPECT_THAT(answer["TestOdd"]["message"].text(), HasSubstr("malformed import path"));
}

TEST_F(GoBuilds, WorkFilesUnlistedModulesAndVendoring) {
  box.write("go.work", "go 1.22\nuse (\n\t./app\n\t./lib\n)\n");
  const auto module = [&](const char* name, const char* requirements, const char* import) {
    box.write(join_path(name, "go.mod"),
              fmt::format("module x.y/{}\ngo 1.22\n{}", name, requirements));
    box.write(join_path(name, "same/s.go"), "package same\n");
    box.write(
        join_path(name, "t_test.go"),
        fmt::format("package t\nimport (\"testing\"; _ \"{}\")\nfunc Test_{}(t *testing.T) {{}}\n",
                    import, name));
  };
  module("app", "", "x.y/lib/same");
  module("lib", "", "os");
  module("unlisted", "require x.y/v v1.0.0\n", "x.y/v");
  box.write("unlisted/vendor/modules.txt", "# x.y/v v1.0.0\n## explicit\nx.y/v\n");
  box.write("unlisted/vendor/x.y/v/v.go", "package v\n");
  box.write("unlisted/vendor/x.y/v/v_test.go", "package v\nfunc TestVendored(t *testing.T) {}\n");
  EXPECT_EQ(
      run().verdicts(),
      (Verdicts{{"Test_app", "passed"}, {"Test_lib", "passed"}, {"Test_unlisted", "passed"}}));
  box.write("unlisted/vendor/x.y/v/v.go", "package v\nfunc init() { panic(1) }\n");
  EXPECT_EQ(run({"unlisted"}).code, 1);
}

TEST_F(GoBuilds, AWorkspaceCanBeAFolderInsideAModule) {
  box.copy("examples/go");
  const Answer answer = assay({"-C", "cart", "run", "--json"});
  EXPECT_EQ(answer.totals(), "3 passed, 0 failed, 0 errored, 0 skipped");
  EXPECT_EQ(answer["TestTotal"]["path"].texts().at(0), "example.com/shop/cart");
  box.edit_covertly("money/money.go", "uint64", "uint08");
  EXPECT_EQ(assay({"-C", "cart", "run"}).code, 1);
}

using GoFlags = GoFixtureTest;

TEST_F(GoFlags, ATestBehindATagIsListedAndErrsOnlyWhenSelectedItself) {
  EXPECT_EQ(list({"tagged"})["TestIntegration"]["description"].text(), "go:build integration");
  const Answer all = run({"tagged"});
  EXPECT_EQ(all.verdicts(), (Verdicts{{"TestPlain", "passed"}}));
  EXPECT_EQ(all.code, 0);
  for (const Strings& selection :
       {Strings{"tagged/integration_test.go:7"}, Strings{"--grep", "Integration"},
        Strings{"tagged/only/only_test.go"},
        Strings{"tagged/integration_test.go:7", "tagged/plain_test.go", "--grep", "Test"}}) {
    const Json result = run(selection).lines("result").at(0);
    EXPECT_EQ(result["reason"].text(), "not-run");
    EXPECT_THAT(result["message"].text(), AllOf(HasSubstr("integration"), HasSubstr("go.tags")));
  }
  const Answer folder = run({"tagged/only"});
  EXPECT_EQ(folder.code, 3);
  EXPECT_THAT(folder.errors, HasSubstr("go.tags"));
  box.write("assay.toml", "[go]\ntags = [\"integration\"]");
  EXPECT_EQ(run({"tagged"}).totals(), "3 passed, 0 failed, 0 errored, 0 skipped");
}

TEST_F(GoFlags, TestFlagsReachTheBinaryWhenItIsBuiltAndWhenItIsKept) {
  environment["GOFLAGS"] = "-short -count=3";
  for (int time = 0; time < 2; ++time) {
    EXPECT_EQ(run({"kinds"}).totals(), "8 passed, 3 failed, 0 errored, 2 skipped");
  }
}

TEST_F(GoFlags, TheRaceDetectorFailsOnlyTheTestThatRaces) {
  box.write("assay.toml", "[go]\nflags = [\"-race\"]\n[env]\nCGO_ENABLED = \"1\"\nCC = \"gcc\"");
  const Answer answer = run({"race"});
  EXPECT_EQ(answer.verdicts(), (Verdicts{{"TestRaces", "failed"}, {"TestCalm", "passed"}}));
  EXPECT_THAT(answer["TestRaces"]["output"].text(), HasSubstr("DATA RACE"));
  EXPECT_GT(answer["TestRaces"]["line"].integer(), box.line_of("race/race_test.go", "make(chan"));
}

TEST_F(GoFlags, RefreshAsksTheBinaryAndRunsNoTest) {
  const Answer answer = list({"--refresh", "flaky", "tagged"});
  EXPECT_EQ(answer.code, 0);
  EXPECT_FALSE(answer["TestPlain"]["provisional"].is_true());
  EXPECT_TRUE(answer["TestIntegration"]["provisional"].is_true());
  EXPECT_FALSE(box.exists("flaky/always.tries"));
  const Answer crashing = list({"--refresh", "mains/initpanic"});
  EXPECT_EQ(crashing.code, 1);
  EXPECT_THAT(crashing.errors, HasSubstr("panic: invalid argument"));
}

TEST_F(GoFlags, OneThatWouldReplaceTheBuildIsRefusedBeforeIt) {
  write_package("", "func TestA(t *testing.T) {}");
  box.write("assay.toml", "[go]\nflags = [\"-exec=foo\"]");
  const Answer answer = run();
  EXPECT_EQ(answer.code, 2);
  EXPECT_THAT(answer.errors, testing::HasSubstr("`go test -exec` cannot work"));
}

}  // namespace
}  // namespace assay::test
