// The reports are those that the real tools write.
#include <gmock/gmock.h>

#include "base/fs/paths.hpp"
#include "support/coverage.hpp"
#include "support/dotnet.hpp"
#include "support/javascript.hpp"
#include "support/language_client.hpp"
#include "support/reports.hpp"

namespace assay::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

template <class Ecosystem>
class Importing : public Ecosystem {
 protected:
  [[nodiscard]] Answer import(Strings files) const {
    files.insert(files.begin(), {"import", "--json"});
    return this->assay(files);
  }

  /// Imports into a store that has seen no run. Then `run --failed` must find every failure of
  /// `whole`. Visual Basic's tests are only known to their runner.
  void expect_failures_carry_over(const std::string& file, const Answer& whole) {
    this->environment["ASSAY_STATE_DIR"] = this->box.path(".stores/" + std::string(name_of(file)));
    if (this->list().lines("node").size() < 2) {
      EXPECT_THAT(import({file}).errors, HasSubstr("run `assay list --refresh` and import again"));
      EXPECT_EQ(this->list({"--refresh"}).code, 0);
    }
    const Answer imported = import({file});
    EXPECT_EQ(imported.code, 1) << file << imported.errors;
    EXPECT_EQ(count_in(imported, "failed"), count_in(whole, "failed")) << file;
    const Answer rerun = this->run({"--failed"});
    EXPECT_EQ(failures_in(rerun), failures_in(whole)) << file << imported.errors;
    EXPECT_LT(count_in(rerun, "passed"), count_in(whole, "passed")) << file;
  }

 private:
  static int count_in(const Answer& answer, std::string_view verdict) {
    return answer.lines("summary").at(0)[verdict].integer();
  }

  static Verdicts failures_in(const Answer& answer) {
    Verdicts verdicts = answer.verdicts();
    std::erase_if(verdicts, [](const auto& each) { return each.second != "failed"; });
    return verdicts;
  }
};

class GoImport : public Importing<GoTest> {
 protected:
  GoImport() {
    write_package(R"("strings")", R"(func TestPasses(t *testing.T) {}
func TestSkips(t *testing.T) { t.Skip("later") }
func TestRows(t *testing.T) {
	t.Run("written out", func(t *testing.T) {})
	for _, name := range strings.Split("a/b c,d.e,d.e", ",") {
		t.Run(name, func(t *testing.T) { if name != "d.e" { t.Error("wrong") } })
	}
})");
  }

  void save_events() const { box.write("go.json", other({"go", "test", "-json", "./..."}).output); }
};
using CMakeImport = Importing<AssayTest>;
using JavaScriptImport = Importing<NodeTest>;
using DotNetImport = Importing<DotNetTest>;

TEST_F(GoImport, EachKindOfReportGivesTheTreeOfARun) {
  const Answer whole = run({"--junit", "own.xml"});
  const Verdicts tree = list().verdicts();
  box.write("own.jsonl", whole.output);
  save_events();
  EXPECT_EQ(other({"gotestsum", "--junitfile", "gotestsum.xml"}).code, 1);
  for (const char* file : {"own.jsonl", "own.xml", "go.json", "gotestsum.xml"}) {
    expect_failures_carry_over(file, whole);
    EXPECT_EQ(import({file}).totals(), whole.totals()) << file;
    Verdicts imported = list().verdicts();
    for (auto& [name, verdict] : imported) {
      verdict = replace_all(verdict, " (stale)", "");
    }
    EXPECT_EQ(imported, tree) << file;
  }
}

TEST_F(GoImport, AnImportedPassIsStaleAndSparesNoTest) {
  save_events();
  EXPECT_EQ(import({"go.json"}).code, 1);
  EXPECT_EQ(list().verdicts().at("TestPasses"), "passed (stale)");
  EXPECT_EQ(run({"--affected"}).verdicts().at("TestPasses"), "passed");
}

TEST_F(GoImport, AnOpenEditorShowsTheFailuresAtTheirLines) {
  save_events();
  LanguageClient client(command({"serve"}));
  client.initialize();
  client.follow_all();
  EXPECT_EQ(import({"go.json"}).code, 1);
  client.await([&] { return client.verdicts().at("TestRows").starts_with("failed"); });
  EXPECT_EQ(place(import({"go.json"})["TestRows > a/b_c"]), box.place_of("p_test.go", "wrong"));
}

TEST_F(GoImport, AnOpenEditorHearsOfCoverage) {
  box.write("a.info", "SF:p_test.go\nDA:1,1\nend_of_record\n");
  LanguageClient client(command({"serve"}));
  client.initialize();
  client.follow_all();
  client.messages.clear();
  EXPECT_EQ(import({"a.info"}).code, 0);
  client.await([&] {
    return std::ranges::any_of(
        client.messages, [](const Json& each) { return each["method"].text() == "assay/tree"; });
  });
  EXPECT_THAT(client.request("assay/coverage")["text"].text(), HasSubstr("p_test.go"));
}

TEST_F(GoImport, OneDamagedFileStopsAll) {
  save_events();
  box.write("cut.xml", k_junit_report.substr(0, k_junit_report.find("throws")));
  const Answer answer = import({"go.json", "cut.xml"});
  EXPECT_EQ(answer.code, 2);
  EXPECT_THAT(answer.errors, HasSubstr("nothing is imported: cut.xml, line 5: "));
  EXPECT_EQ(answer.output, "");
  EXPECT_EQ(list().verdicts().at("TestPasses"), "-");
  EXPECT_THAT(import({"absent.xml"}).errors, HasSubstr("absent.xml: No such file"));
  box.write("list.jsonl", list().output);
  EXPECT_THAT(import({"list.jsonl"}).errors, HasSubstr("is a listing"));
}

TEST_F(GoImport, WhatMatchesNoTestIsCountedAndLeavesNoGhost) {
  const Verdicts before = list().verdicts();
  box.write("other.xml", k_junit_report);
  box.write("old.jsonl", run().output);
  box.remove(".assay");
  const Answer foreign = import({"other.xml"});
  EXPECT_EQ(foreign.totals(), "3 passed, 2 failed, 0 errored, 2 skipped");
  EXPECT_THAT(foreign.errors, HasSubstr("7 results are counted but not stored"));
  EXPECT_EQ(list().verdicts(), before);

  write_package("", "func TestPasses(t *testing.T) {}");
  EXPECT_EQ(import({"old.jsonl"}).code, 1);
  EXPECT_EQ(list().verdicts(),
            (Verdicts{{"(project)", "passed (stale)"}, {"TestPasses", "passed (stale)"}}));
  box.write("empty.xml", "<testsuites/>");
  EXPECT_EQ(import({"empty.xml"}).code, 3);
}

TEST_F(GoImport, TheWorstOfSeveralReportsWinsInAnyOrder) {
  box.write("good.xml",
            R"(<testsuite name="example.com/p"><testcase name="TestPasses"/></testsuite>)");
  box.write("bad.xml", replace_all(box.read("good.xml"), "/>", "><failure/></testcase>"));
  for (const Strings& files : {Strings{"good.xml", "bad.xml"}, Strings{"bad.xml", "good.xml"}}) {
    EXPECT_EQ(import(files).totals(), "0 passed, 1 failed, 0 errored, 0 skipped");
  }
  EXPECT_EQ(import({"good.xml"}).code, 0);
  EXPECT_EQ(list({"--failed"}).code, 3) << "a later import replaces it";
}

TEST_F(GoImport, RepeatsCountOnceAndNamesakesApart) {
  box.write("x_test.go",
            "package p_test\nimport \"testing\"\nfunc TestPasses(t *testing.T) { t.Fail() }\n");
  const Answer whole = run();
  box.write("go.json", other({"go", "test", "-json", "-count=2"}).output);
  expect_failures_carry_over("go.json", whole);
  EXPECT_EQ(import({"go.json"}).totals(), whole.totals());
}

TEST_F(GoImport, APassOfSomeSubtestsHidesNoFailureOfTheOthers) {
  run();
  box.write("go.json", other({"go", "test", "-json", "-run", "TestRows/written"}).output);
  EXPECT_EQ(import({"go.json"}).code, 0);
  EXPECT_THAT(list().verdicts().at("TestRows"), testing::StartsWith("failed"));
}

TEST_F(GoImport, AReportMayComeThroughAPipeAndIsNeverOverwritten) {
  save_events();
  const Answer piped{
      other({"sh", "-c", R"(go test -json | "$0" import --json -)", binary_path("assay")})};
  EXPECT_EQ(piped.totals(), import({"go.json"}).totals());
  EXPECT_THAT(import({"go.json", "--junit", "./go.json"}).errors, HasSubstr("would overwrite"));
}

TEST_F(GoImport, APackageThatDoesNotBuildIsRerun) {
  box.write("q/q_test.go", "package q\nimport \"testing\"\nfunc TestQ(t *testing.T) { no() }\n");
  save_events();
  EXPECT_THAT(import({"go.json"})["(project)"]["message"].text(), HasSubstr("undefined: no"));
  box.edit("q/q_test.go", "no()", "");
  EXPECT_EQ(run({"--failed", "q"}).verdicts(), (Verdicts{{"TestQ", "passed"}}));
}

TEST_F(GoImport, TheCoverageOfShardsAddsUpToThatOfOneRun) {
  box.remove("p_test.go");
  box.remove("go.mod");
  box.copy("examples/go");
  run({"--coverage"});
  const Json whole = coverage().json();
  Strings files;
  for (const char* format : {"lcov", "cobertura"}) {
    const std::string shard = fmt::format("{}/2", files.size() + 1);
    box.remove(".assay");
    run({"--coverage", "--shard", shard});
    EXPECT_NE(share(coverage().json(), "lines"), share(whole, "lines"));
    box.write(files.emplace_back(format), assay({"coverage", "--format", format}).output);
  }
  box.remove(".assay");
  EXPECT_EQ(import(files).code, 0);
  EXPECT_EQ(share(coverage().json(), "lines"), share(whole, "lines"));
  EXPECT_EQ(assay({"coverage", "--min-coverage", "100"}).code, 0);

  box.edit("cart/cart.go", "package", "\npackage");
  EXPECT_THAT(coverage().json()["stale"].texts(), ElementsAre("cart/cart.go"));
  EXPECT_EQ(assay({"coverage", "--clear"}).code, 0);
  EXPECT_EQ(coverage().code, 3);
}

TEST_F(CMakeImport, GoogleTestsAndCTestsOwnReports) {
  box.copy("tests/fixtures/gtest");
  box.write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.20)
project(p CXX)
enable_testing()
find_package(GTest REQUIRED)
include(GoogleTest)
add_executable(shapes shapes.cpp)
target_link_libraries(shapes GTest::gtest_main)
gtest_discover_tests(shapes NO_PRETTY_VALUES NO_PRETTY_TYPES))");
  box.write("assay.toml", "[cmake]\nbuild_dir = 'build'\n");
  const Answer whole = run({"shapes.cpp"});
  EXPECT_EQ(other({"build/shapes", "--gtest_output=xml:gtest.xml"}).code, 1);
  EXPECT_NE(other({"ctest", "--test-dir", "build", "--output-junit", "ctest.xml"}).code, 0);
  expect_failures_carry_over("gtest.xml", whole);
  expect_failures_carry_over("build/ctest.xml", whole);
}

TEST_F(JavaScriptImport, MochasAndVitestsOwnReports) {
  const std::string tests = R"(
describe("cart", () => { describe("a > b", () => {
  it("passes", () => {});
  it("fails. Twice", () => { throw new Error("no"); });
}); });
it("fails outside", () => { throw new Error("no"); });
it("passes outside", () => {});)";
  box.write("test/a.test.js", tests);
  box.write("package.json", R"({"scripts":{"test":"mocha"},"devDependencies":{"mocha":"*"}})");
  box.write("mocha.xml", other({"node_modules/.bin/mocha", "--reporter", "xunit"}).output);
  expect_failures_carry_over("mocha.xml", run());

  box.write("test/a.test.js", "import { describe, it } from 'vitest';" + tests);
  box.write("package.json", replace_all(box.read("package.json"), "mocha", "vitest"));
  box.write("vitest.xml", other({"node_modules/.bin/vitest", "run", "--reporter=junit"}).output);
  expect_failures_carry_over("vitest.xml", run());
}

TEST_F(JavaScriptImport, C8sReportsFromAnotherCheckout) {
  box.write("lib/a.js", "exports.a = (n) => {\n  if (n) {\n    return 1;\n  }\n};\n");
  box.write("other/lib/a.js", "\n");
  box.write("main.js", "require('./lib/a.js').a(0);\n");
  EXPECT_EQ(other({"node_modules/.bin/c8", "-r", "lcovonly", "-r", "cobertura", "-r",
                   "json-summary", "node", "main.js"})
                .code,
            0);
  const Json own = Json::parse(box.read("coverage/coverage-summary.json")).value()["total"];
  box.write("lcov.info", replace_all(box.read("coverage/lcov.info"), "SF:", "SF:C:\\ci\\"));
  box.write("c.xml", replace_all(box.read("coverage/cobertura-coverage.xml"), box.path(), "/ci"));
  for (const char* file : {"lcov.info", "c.xml"}) {
    box.remove(".assay");
    EXPECT_EQ(import({file}).errors, "");
    const Answer report = coverage();
    EXPECT_THAT(shares(report), ElementsAre(testing::Key("lib/a.js"), testing::Key("main.js")));
    for (const char* measure : {"lines", "branches"}) {
      EXPECT_EQ(share(report.json(), measure), share(own, measure)) << file;
    }
  }
  box.write("lib/a.js", "\n");
  EXPECT_THAT(import({"lcov.info"}).errors,
              AllOf(HasSubstr("lib/a.js is left out"), HasSubstr("another revision")));
}

class Trx : public DotNetImport, public testing::WithParamInterface<const char*> {};
INSTANTIATE_TEST_SUITE_P(, Trx, testing::Values("XunitCs", "NunitFs", "MsTestVb"),
                         [](const auto& info) { return info.param; });

TEST_P(Trx, ItsFailuresAreRerun) {
  add_fixture(GetParam());
  const Answer whole = run();
  EXPECT_EQ(other({"dotnet", "test", "--no-build", GetParam(), "--logger", "trx;LogFileName=a.trx",
                   "--results-directory", "."})
                .code,
            1);
  EXPECT_THAT(import({"a.trx"}).errors, IsEmpty()) << "each result has found its node";
  expect_failures_carry_over("a.trx", whole);
}

TEST_F(GoImport, ItsCoverProfileGivesWhatGoToolCoverDoes) {
  box.write(
      "f.go",
      "package p\nfunc F(n int) int {\n if n > 0 {\n return 1\n }\n return 2\n}\nvar _ = F(1)\n");
  EXPECT_EQ(other({"go", "test", "-run=TestPasses", "-coverprofile=c.out"}).code, 0);
  EXPECT_THAT(other({"go", "tool", "cover", "-func=c.out"}).output, HasSubstr("66.7%"));
  EXPECT_EQ(import({"c.out"}).code, 0);
  EXPECT_THAT(assay({"coverage"}).output, testing::ContainsRegex("f.go .*66\\.[67]%"));
}

TEST_F(GoImport, TheStandardInputHasTheLimitOfAFile) {
  const Finished ended =
      other({"sh", "-c", R"(yes | "$0" import -)", command({}).arguments.front()});
  EXPECT_EQ(ended.code, 2);
  EXPECT_THAT(ended.errors, HasSubstr("larger than 256 MiB"));
}

}  // namespace
}  // namespace assay::test
