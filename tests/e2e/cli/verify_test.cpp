// The other side is always the real tool.
#include <gmock/gmock.h>

#include "support/dotnet.hpp"
#include "support/javascript.hpp"

namespace assay::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

/// "kind name native assay" for each difference, with "flaky" in place of the kind.
Strings differences_in(const Answer& answer) {
  Strings all;
  for (const Json& line : answer.lines("comparison")) {
    for (const Json& each : line["differences"].items()) {
      all.push_back(
          fmt::format("{} {} {} {}", each["flaky"].is_true() ? "flaky" : each["kind"].text(),
                      each["path"].texts().back(), each["native"].text(), each["assay"].text()));
    }
  }
  return all;
}

void expect_agreement(const Answer& answer, int named_tests) {
  EXPECT_EQ(answer.code, 0) << answer.output << answer.errors;
  EXPECT_THAT(differences_in(answer), IsEmpty());
  EXPECT_EQ(answer.lines("comparison").at(0)["namedTests"].integer(), named_tests);
}

class GoVerify : public GoTest {
 protected:
  /// Its tests can ask `byAssay()`, and how many times they have run with `turn()`.
  void write_tests(std::string_view body) const {
    write_package(R"("os"; "strings")", fmt::format(R"(
      func byAssay() bool {{ return strings.Contains(os.Args[0], ".assay") }}
      func turn() int {{
        text, _ := os.ReadFile("../turns")
        os.WriteFile("../turns", append(text, '.'), 0o644)
        return len(text)
      }}
      {})",
                                                    body));
  }
};

TEST_F(GoVerify, TheSameFailureOnBothSidesIsAnAgreement) {
  write_tests(R"(func TestA(t *testing.T) { t.Run("a/b", func(t *testing.T) { t.Fail() }) }
    func TestB(t *testing.T) { t.Skip() })");
  expect_agreement(assay({"verify", "--json"}), 3);
  const Answer answer = assay({"verify"});
  EXPECT_THAT(answer.errors, HasSubstr("run twice"));
  EXPECT_THAT(answer.output, AllOf(HasSubstr("AGREE   go test"), HasSubstr("With assay: ")));
}

TEST_F(GoVerify, EachKindOfDifferenceIsNamed) {
  write_tests(R"(func TestA(t *testing.T) { if byAssay() { t.Fail() } }
    func TestB(t *testing.T) { if !byAssay() { t.Run("theirs", func(*testing.T) {}) } })");
  const Answer answer = assay({"verify", "--json"});
  EXPECT_EQ(answer.code, 1);
  EXPECT_THAT(differences_in(answer),
              UnorderedElementsAre(testing::StartsWith("exit-code "),
                                   "different TestA passed failed", "missing theirs passed "));
}

TEST_F(GoVerify, ASubtestThatOnlyAssayRanIsExtra) {
  write_tests(
      R"(func TestA(t *testing.T) { if byAssay() { t.Run("ours", func(*testing.T) {}) } })");
  EXPECT_THAT(differences_in(assay({"verify", "--json"})), ElementsAre("extra ours  passed"));
}

TEST_F(GoVerify, ADifferenceThatGoesAwayIsFlaky) {
  write_tests("func TestA(t *testing.T) { if turn() == 0 { t.Fail() } }");
  const Answer answer = assay({"verify", "--json"});
  EXPECT_EQ(answer.code, 0);
  EXPECT_THAT(differences_in(answer), testing::Contains("flaky TestA failed passed"));
}

TEST_F(GoVerify, AProjectThatDoesNotBuildProvesNothing) {
  write_tests("func TestA(t *testing.T) { missing() }");
  const Answer answer = assay({"verify"});
  EXPECT_EQ(answer.code, 3);
  EXPECT_THAT(answer.output, AllOf(HasSubstr("agrees with 0 of 1 command, and cannot tell for 1"),
                                   HasSubstr("undefined: missing")));
  EXPECT_TRUE(assay({"verify", "--json"}).lines("verification").at(0)["agrees"].is_null());
}

TEST_F(GoVerify, TestsAfterAPanicAreNoDifference) {
  write_tests("func TestA(t *testing.T) { panic(1) }\nfunc TestB(t *testing.T) {}");
  const Answer answer = assay({"verify", "--json"});
  expect_agreement(answer, 1);
  EXPECT_EQ(answer.lines("comparison").at(0)["unreachedTests"].integer(), 1);
}

class ScriptVerify : public NodeTest, public testing::WithParamInterface<const char*> {};

INSTANTIATE_TEST_SUITE_P(, ScriptVerify,
                         testing::Values("mocha", "jest", "vitest run --globals",
                                         "node -r ./globals.js --test"),
                         [](const auto& each) {
                           return std::string(split(each.param, ' ').front());
                         });

TEST_P(ScriptVerify, TestsAreComparedByName) {
  box.write(
      "package.json",
      fmt::format(R"({{"scripts":{{"test":"true && npm run unit","unit":"{}"}}}})", GetParam()));
  box.write("globals.js",
            "globalThis.it = require('node:test').it; globalThis.describe = "
            "require('node:test').describe;");
  box.write("test/a.test.js", R"(it("top ", () => {});
    describe("a", () => { it("b", () => {}); it("b", () => { throw Error(); }); it.skip("c", () => {}); });
    describe("a", () => { it("b", () => {}); it('two\n"lines"', () => {}); });)");
  expect_agreement(assay({"verify", "--json"}), 6);
}

TEST_P(ScriptVerify, AFailedHookAndAFileThatThrowsAreNoDifference) {
  box.write("package.json", fmt::format(R"({{"scripts":{{"test":"{}"}}}})", GetParam()));
  box.write("globals.js", "Object.assign(globalThis, { ...require('node:test') });");
  box.write("test/a.test.js", R"(it("top", () => {});
    describe("a", () => { (globalThis.before ?? beforeAll)(() => { throw Error(); }); it("b", () => {}); });)");
  // It would keep Mocha from running any test.
  if (GetParam() != std::string_view("mocha")) {
    box.write("test/b.test.js", "it('c', () => {}); throw Error();");
  }
  const Answer answer = assay({"verify", "--json"});
  EXPECT_THAT(differences_in(answer), IsEmpty());
  EXPECT_EQ(answer.code, 0);
}

using PlainVerify = NodeTest;

TEST_F(PlainVerify, WithoutAReportTheExitCodesAreCompared) {
  box.write("package.json", R"({"scripts":{"test":"sh check.sh"}})");
  box.write("check.sh", "[ -z \"$ASSAY_BINARY\" ]");
  environment.erase("ASSAY_BINARY");
  const Answer answer = assay({"verify", "--json"});
  EXPECT_EQ(answer.code, 1);
  EXPECT_TRUE(answer.lines("comparison").at(0)["namedTests"].is_null());
  EXPECT_THAT(differences_in(answer), ElementsAre(testing::StartsWith("exit-code ")));
}

TEST_F(PlainVerify, TwoFailuresWithoutAReportProveNothing) {
  box.write("package.json", R"({"scripts":{"test":"absent-framework"}})");
  const Answer answer = assay({"verify"});
  EXPECT_EQ(answer.code, 3);
  EXPECT_THAT(answer.output, HasSubstr("UNCLEAR npm test"));
}

TEST_F(PlainVerify, OneFailureHidesNoOtherAndAHookIsItsTests) {
  box.write("package.json", R"({"scripts":{"test":"mocha"}})");
  box.write("test/a.js",
            R"(describe("a", () => { afterEach(() => { throw Error(); }); it("b", () => {}); });
    if (!process.env.ASSAY_BINARY) globalThis["it"]("theirs", () => { throw Error(); });)");
  environment.erase("ASSAY_BINARY");
  EXPECT_THAT(differences_in(assay({"verify", "--json"})), ElementsAre("missing theirs failed "));
}

TEST_F(PlainVerify, AFailedHookExcusesNoMissingTest) {
  box.write("package.json", R"({"scripts":{"test":"mocha"}})");
  box.write("test/a.js",
            R"(describe("a", () => { before(() => { throw Error(); }); it("b", () => {}); });
    if (!process.env.ASSAY_BINARY) globalThis["it"]("theirs", () => { throw Error(); });)");
  environment.erase("ASSAY_BINARY");
  EXPECT_THAT(differences_in(assay({"verify", "--json"})), ElementsAre("missing theirs failed "));
}

TEST_F(PlainVerify, AnErrorInOneFileExcusesNoExtraTestInAnother) {
  box.write("package.json", R"({"scripts":{"test":"jest"}})");
  box.write("a.test.js", "throw Error(); it('a', () => {});");
  box.write("b.test.js", R"(it("b", () => {});
    if (process.env.ASSAY_BINARY) globalThis["it"]("ours", () => {});)");
  environment.erase("ASSAY_BINARY");
  EXPECT_THAT(differences_in(assay({"verify", "--json"})), ElementsAre("extra ours  passed"));
}

TEST_F(PlainVerify, AReportThatCannotBeReadProvesNothing) {
  box.write("package.json", R"({"scripts":{"test":"mocha"}})");
  box.write("test/a.js", R"(it("a", () => {});
    const report = process.argv.find((word) => word.startsWith("output="))?.slice(7);
    if (report) process.on("exit", () => require("fs").writeFileSync(report, "<testsuite"));)");
  const Answer answer = assay({"verify"});
  EXPECT_EQ(answer.code, 3);
  EXPECT_THAT(answer.output, AllOf(HasSubstr("UNCLEAR"), HasSubstr("report cannot be read")));
}

TEST_F(PlainVerify, AScriptsOwnReportFileIsLeftToIt) {
  box.write("package.json", R"({"scripts":{"test":"jest --json --outputFile=own.json"}})");
  box.write("a.test.js", "it('a', () => {});");
  EXPECT_EQ(assay({"verify"}).code, 0);
}

TEST_F(PlainVerify, PresetsGiveTheirVariablesAndFilters) {
  box.write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.21)
    project(p NONE)
    enable_testing()
    add_custom_target(check ALL printenv NEEDED)
    add_test(NAME quick COMMAND true)
    add_test(NAME slow COMMAND false))");
  box.write("CMakePresets.json", R"({"version":3,
    "configurePresets":[{"name":"dev","binaryDir":"out"}],
    "buildPresets":[{"name":"dev","configurePreset":"dev","environment":{"NEEDED":"1"}}],
    "testPresets":[{"name":"dev","configurePreset":"dev","filter":{"exclude":{"name":"slow"}}}]})");
  expect_agreement(assay({"verify", "--json", "--preset", "dev"}), 1);
}

TEST_F(PlainVerify, CTestsEntriesAreFoundAsProgramsAndAsCases) {
  box.write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.21)
    project(p CXX)
    enable_testing()
    find_package(GTest REQUIRED)
    include(GoogleTest)
    add_executable(cases a.cpp)
    target_link_libraries(cases GTest::gtest_main)
    add_test(NAME whole COMMAND cases --gtest_brief=0)
    add_test(NAME plain COMMAND false)
    add_executable(more b.cpp)
    target_link_libraries(more GTest::gtest_main)
    gtest_discover_tests(more TEST_PREFIX unit.))");
  box.write("a.cpp", "#include <gtest/gtest.h>\nTEST(A, B) {}\nTEST(A, C) { FAIL(); }");
  box.write("b.cpp", "#include <gtest/gtest.h>\nTEST(D, E) {}\nTEST(D, F) { GTEST_SKIP(); }");
  expect_agreement(assay({"verify", "--json"}), 4);
  box.write("ctest.xml", R"(<testcase name="whole" classname="whole" status="run"/>)");
  const Answer imported = assay({"import", "--json", "ctest.xml"});
  EXPECT_EQ(imported.totals(), "1 passed, 0 failed, 0 errored, 0 skipped");
  EXPECT_EQ(imported.errors, "");
}

using DotNetVerify = DotNetTest;

TEST_F(DotNetVerify, RowsAreComparedByName) {
  write_csharp("Tests", k_xunit, R"(using Xunit;
    public class A {
      [Theory, InlineData(1), InlineData(2)] public void B(int n) => Assert.Equal(1, n);
      [Theory, InlineData("😀"), InlineData("")] public void D(string s) => Assert.NotEmpty(s);
      [Fact(Skip = "later")] public void C() {}
    })");
  expect_agreement(assay({"verify", "--json"}), 5);
}

TEST_F(DotNetVerify, AFailedCleanUpIsNoDifference) {
  write_csharp("Tests", k_xunit, R"(using Xunit;
    public class Fixture : System.IDisposable { public void Dispose() => throw new System.Exception(); }
    public class A : IClassFixture<Fixture> { [Fact] public void B() {} })");
  write_csharp("More", k_mstest, R"(using Microsoft.VisualStudio.TestTools.UnitTesting;
    [TestClass] public class C {
      [ClassCleanup] public static void End() => throw new System.Exception();
      [TestMethod] public void D() {}
    })");
  EXPECT_THAT(differences_in(assay({"verify", "--json"})), IsEmpty());
}

}  // namespace
}  // namespace assay::test
