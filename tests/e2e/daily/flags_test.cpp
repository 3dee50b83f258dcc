// What the command line can say for one run.
#include <gmock/gmock.h>

#include "base/fs/files.hpp"
#include "support/dotnet.hpp"
#include "support/javascript.hpp"

namespace assay::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

Strings tested_in(const Answer& answer) {
  Strings names;
  for (const auto& [name, verdict] : answer.verdicts()) {
    names.push_back(name);
  }
  return names;
}

using GoOptions = GoTest;

TEST_F(GoOptions, ArgumentsVariablesAndSettingsReachTheTestsAndTheRerunLine) {
  write_package(R"("flag"; "os")", R"(var update = flag.Bool("update", false, "")
func TestShows(t *testing.T) { t.Fatal(*update, testing.Short(), os.Getenv("A")) })");
  environment["TOKEN"] = "a secret value";
  const Answer answer = assay({"test", "--env", "A=b c", "--env", "B=a secret value", "--set",
                               "go.flags=-short", "--", "-update"});
  EXPECT_THAT(
      answer.output,
      AllOf(HasSubstr("true true b c"), Not(HasSubstr("secret")),
            HasSubstr(R"(--env 'A=b c' --env B="$TOKEN" --set go.flags=-short -- -update)")));
  EXPECT_THAT(assay({"run"}).output, HasSubstr("false false"));
}

TEST_F(GoOptions, RaceAndTagsAreOptions) {
  write_package("", "func TestA(t *testing.T) {}");
  box.write("b_test.go",
            "//go:build race && x && y\n\npackage p\nimport \"testing\"\n"
            "func TestB(t *testing.T) {}");
  EXPECT_EQ(tested_in(run({"--race", "--tags", "x,y", "--env", "CGO_ENABLED=1"})),
            (Strings{"TestA", "TestB"}));
  EXPECT_THAT(run({"--preset", "none"}).errors, HasSubstr("--preset is for cmake projects"));
}

TEST_F(GoOptions, MistakesAndHabitsGetAnAnswer) {
  write_package("", "func TestA(t *testing.T) {}");
  box.write("web/package.json", R"({"scripts":{"test":"node --test"}})");
  const std::map<Strings, std::string> answers{
      {{"-run", "A"}, "use --grep"},
      {{"--filter", "A"}, "use --grep"},
      {{"-t", "A"}, "use --grep"},
      {{"-R", "A"}, "use --grep"},
      {{"-count=3"}, "use --repeat"},
      {{"--grep", "^(?!A)"}, "leave tests out with --skip"},
      {{"--set", "go.flag=x"}, "--set: unknown key 'go.flag'"},
      {{"--set", "jobs=many"}, "--set: jobs must be a whole number"},
      {{"--set", "timeout"}, "KEY=VALUE"},
      {{"--env", "A"}, "NAME=VALUE"},
      {{"--seed", "0"}, "from 1 to 99999"},
      {{"--", "-short"}, "would go to go and js projects"}};
  for (const auto& [words, answer] : answers) {
    Strings line{"run"};
    append(line, words);
    const Answer refusal = assay(line);
    EXPECT_EQ(refusal.code, 2);
    EXPECT_THAT(refusal.errors, HasSubstr(answer));
  }
}

TEST_F(GoOptions, SkipLeavesOutTestsAndKnownSubtestsButNoNewOne) {
  write_package(R"("strings")", R"(func TestSlow(t *testing.T) { t.Fail() }
func TestRows(t *testing.T) {
  for _, name := range strings.Fields("a slow") {
    t.Run(name, func(t *testing.T) { if name != "a" { t.Fail() } })
  }
})");
  EXPECT_THAT(run({"--skip", "/slow/i"}).errors, HasSubstr("has run all the same"));
  for (int again = 0; again < 2; ++again) {
    EXPECT_EQ(tested_in(run({"--skip", "/slow/i"})), (Strings{"TestRows", "TestRows > a"}));
  }
  box.edit("p_test.go", "a slow", "a slow new");
  EXPECT_EQ(run({"--skip", "/slow/i"}).verdicts().at("TestRows > new"), "failed");
  EXPECT_EQ(run({"--skip", "Test"}).code, 3);
  EXPECT_THAT(run({"--tag", "integration"}).errors, HasSubstr("For Go's build tags, use --tags"));
}

using ScriptOptions = NodeTest;

TEST_F(ScriptOptions, ArgumentsGoToTheFrameworkAndToNoOtherStep) {
  box.write("package.json", R"({"scripts":{"test":"mocha && node last.js"}})");
  box.write("last.js", "process.exit(process.argv.length - 2);");
  box.write("test/a.js",
            R"(it("a", () => { if (!process.argv.includes("--b=c'd $e")) throw 1; });)");
  const Answer answer = assay({"run", "--json", "--", "--b=c'd $e"});
  EXPECT_EQ(answer.totals(), "2 passed, 0 failed, 0 errored, 0 skipped");
  EXPECT_EQ(run({"test/a.js"}).code, 1);
  box.write("package.json", R"({"scripts":{"test":"node last.js"}})");
  EXPECT_THAT(assay({"run", "--", "a", "b"}).output, HasSubstr("exited with code 2"));
}

TEST_F(ScriptOptions, VitestsTagsSelect) {
  box.write("package.json", R"({"scripts":{"test":"vitest run"}})");
  box.write("vitest.config.mjs",
            R"(export default { test: { globals: true, tags: [{ name: "db" }] } };)");
  box.write("a.test.js",
            R"(describe("s", { tags: ["db"] }, () => it("a", () => {})); it("b", () => {});)");
  EXPECT_EQ(tested_in(run({"--tag", "db"})), Strings{"a.test.js > s > a"});
  EXPECT_EQ(tested_in(run({"--skip-tag", "db"})), Strings{"a.test.js > b"});
  EXPECT_THAT(assay({"list"}).output, HasSubstr("a  #db"));
}

TEST_F(ScriptOptions, NodeTestSaysThatItIsNotShuffled) {
  box.write("package.json", R"({"scripts":{"test":"node --test"}})");
  box.write("a.test.js", R"(require("node:test")("a", () => {});)");
  EXPECT_THAT(run({"--shuffle"}).errors, HasSubstr("usual order"));
}

class CMakeOptions : public AssayTest, public testing::WithParamInterface<int> {};
INSTANTIATE_TEST_SUITE_P(Catch2, CMakeOptions, testing::Values(2, 3));

TEST_P(CMakeOptions, LabelsAndTagsSelectAndArgumentsReachOnlyTheSelectedTests) {
  if (GetParam() == 3) {
    environment["CMAKE_PREFIX_PATH"] = value_of(environment, "ASSAY_TEST_CATCH2_3");
    if (!is_folder(environment["CMAKE_PREFIX_PATH"])) {
      GTEST_SKIP() << "needs Catch2 3: see ./dev env";
    }
  }
  box.write("CMakeLists.txt", fmt::format(R"(cmake_minimum_required(VERSION 3.20)
project(p CXX)
enable_testing()
find_package(Catch2 {} REQUIRED)
include(Catch)
add_executable(p p.cpp main.cpp)
target_compile_definitions(p PRIVATE CATCH2_MAJOR=${{Catch2_VERSION_MAJOR}})
target_link_libraries(p Catch2::Catch2)
catch_discover_tests(p PROPERTIES LABELS unit)
add_test(NAME up COMMAND test 1)
add_test(NAME plain COMMAND test 1)
set_tests_properties(up PROPERTIES FIXTURES_SETUP x)
set_tests_properties(plain PROPERTIES LABELS "db;Slow" FIXTURES_REQUIRED x))",
                                          GetParam()));
  box.write("main.cpp", read_file(source_path("tests/fixtures/catch2/main.cpp")).value());
  box.write("p.cpp", fmt::format(R"(#include <catch2/{}.hpp>
TEST_CASE("a", "[slow][two words]") {{}}
TEST_CASE("b") {{}})",
                                 GetParam() == 2 ? "catch" : "catch_test_macros"));
  EXPECT_EQ(tested_in(run({"--tag", "slow"})), (Strings{"p > a", "plain", "up"}));
  EXPECT_EQ(tested_in(run({"--tag", "unit", "--skip-tag", "slow"})), Strings{"p > b"});
  EXPECT_EQ(list()["p > a"]["tags"].texts(), (Strings{"slow", "two words", "unit"}));
  EXPECT_EQ(assay({"run", "--json", "--tag", "db", "--", "=", "2"}).verdicts(),
            (Verdicts{{"plain", "failed"}, {"up", "passed"}}));
  box.write("p.cpp", "what could have a tag does not compile");
  EXPECT_EQ(run({"--tag", "db"}).code, 1);
}

class DotNetOptions : public DotNetTest {
 protected:
  void expect_tags_select(std::string_view items, std::string_view source,
                          std::string_view properties = "") const {
    write_csharp("A", items, source, properties);
    EXPECT_EQ(tested_in(run({"--tag", "Live"})), Strings{"T > A"});
    EXPECT_EQ(tested_in(run({"--tag", "Team=core", "--skip-tag", "Category=live"})),
              Strings{"T > B"});
  }

  static constexpr std::string_view k_traits = R"(using Xunit;
    [Trait("Team", "core")] public class T {
      [Fact, Trait("Category", "Live")] public void A() {}
      [Fact] public void B() {}
    })";
};

TEST_F(DotNetOptions, XunitsTraitsSelectAndARunCanBeRepeatedButNotShuffled) {
  expect_tags_select(k_xunit, k_traits);
  const Answer answer = run({"--repeat", "3", "--shuffle"});
  EXPECT_EQ(answer["T > B"]["repeats"]["runs"].integer(), 3);
  EXPECT_THAT(answer.errors, HasSubstr("cannot shuffle"));
}

TEST_F(DotNetOptions, SLOW_ThePlatformTakesTraitsAndArguments) {
  expect_tags_select(k_xunit_v3, k_traits, k_program);
  EXPECT_THAT(assay({"run", "--", "--no-such-option"}).output, HasSubstr("no-such-option"));
}

TEST_F(DotNetOptions, SLOW_NUnitTakesCategoriesAndSettings) {
  expect_tags_select(k_nunit, R"(using NUnit.Framework;
    public class T {
      [Test, Category("Live"), Property("Team", "core")] public void A() {}
      [Test, Property("Team", "core")] public void B() => Assert.That(TestContext.Parameters["p"], Is.Null);
    })");
  EXPECT_EQ(assay({"run", "--", R"(TestRunParameters.Parameter(name="p", value="1"))"}).code, 1);
  EXPECT_THAT(assay({"run", "--", "--list"}).errors, HasSubstr("takes only settings"));
}

TEST_F(DotNetOptions, SLOW_MSTestTakesCategories) {
  expect_tags_select(k_mstest, R"(using Microsoft.VisualStudio.TestTools.UnitTesting;
    [TestClass] public class T {
      [TestMethod, TestCategory("Live"), TestProperty("Team", "core")] public void A() {}
      [TestMethod, TestProperty("Team", "core")] public void B() {}
    })");
}

}  // namespace
}  // namespace assay::test
