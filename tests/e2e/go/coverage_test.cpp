#include <gmock/gmock.h>
#include <pugixml.hpp>
#include <set>

#include "base/text/regex.hpp"
#include "support/coverage.hpp"
#include "support/go_packages.hpp"
#include "support/suites.hpp"

namespace assay::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

using Shares = std::map<std::string, std::string>;

class GoCoverage : public GoTest {
 protected:
  GoCoverage() { box.copy("tests/fixtures/reach"); }

  [[nodiscard]] Strings tests_at(std::string_view text) const {
    return tests_in(coverage({box.place_of("calc/calc.go", text)}));
  }
};

TEST_F(GoPackagesTest, CoverageEqualsThatOfGoToolCover) {
  copy_packages("container/list encoding/base64 encoding/pem internal/byteorder text/tabwriter");
  ASSERT_EQ(run({"--coverage"}).code, 0);
  const Answer report = coverage();
  ASSERT_EQ(other({"go", "test", "-coverpkg=./...", "-coverprofile=go.out", "./..."}).code, 0);
  const std::string functions = other({"go", "tool", "cover", "-func=go.out"}).output;
  const Json statements = report.json()["statements"];
  EXPECT_THAT(functions,
              testing::EndsWith(fmt::format("\t{:.1f}%\n", 100 * statements["covered"].number() /
                                                               statements["total"].number())));

  std::map<std::string, int> by_go;
  const std::string profile = box.read("go.out");
  for (const std::string_view line : split_lines(profile)) {
    static const Regex block(R"(^example.com/std/(.*):(\d+)\.\d+,(\d+)\.\d+ ([1-9]\d*) [1-9])");
    if (const auto parts = block.find(line)) {
      by_go[fmt::format("{}:{}-{}", parts->at(1), parts->at(2), parts->at(3))] = 1;
    }
  }
  std::map<std::string, int> by_assay;
  for (const Json& file : report.json()["files"].items()) {
    for (const Json& region : file["regions"].items()) {
      if (region["kind"].text() == "statement" && region["count"].integer() > 0) {
        by_assay[fmt::format("{}:{}-{}", file["file"].text(), region["line"].integer(),
                             region["endLine"].integer())] = 1;
      }
    }
  }
  EXPECT_GT(by_go.size(), 300);
  EXPECT_EQ(by_assay, by_go);
}

TEST_F(GoPackagesTest, TheRecordingOfATestHasTheCountsOfGosProfileOfItAlone) {
  copy_packages("encoding/base64 encoding/pem internal/byteorder");
  box.write("assay.toml", "[go]\nflags = ['-covermode=count']\n");
  ASSERT_EQ(run({"--per-test", "encoding/pem"}).code, 0);
  ASSERT_EQ(other({"go", "test", "-run=^TestEncode$", "-covermode=count", "-coverpkg=./...",
                   "-coverprofile=../go.out", "./encoding/pem"})
                .code,
            0);
  std::multiset<std::string> by_go;
  const std::string profile = box.read("../go.out");
  for (const std::string_view line : split_lines(profile)) {
    static const Regex block(R"(^example.com/std/(.*):(\d+)\.\d+,\S+ [1-9]\d* ([1-9]\d*))");
    if (const auto parts = block.find(line)) {
      by_go.insert(fmt::format("{}:{} {}", parts->at(1), parts->at(2), parts->at(3)));
    }
  }
  std::multiset<std::string> by_assay;
  const Answer report = coverage({"--id", "go:encoding/pem::TestEncode"});
  for (const Json& file : report.json()["files"].items()) {
    for (const Json& region : file["regions"].items()) {
      if (region["kind"].text() == "statement" && region["count"].integer() > 0) {
        by_assay.insert(fmt::format("{}:{} {}", file["file"].text(), region["line"].integer(),
                                    region["count"].integer()));
      }
    }
  }
  EXPECT_GT(by_go.size(), 50);
  EXPECT_EQ(by_assay, by_go);
}

TEST_F(GoCoverage, ItAccumulatesAndNamesTheTestsOfALine) {
  EXPECT_EQ(coverage().code, 3);
  EXPECT_FALSE(box.exists(".assay"));
  run({"--per-test", "shop"});
  EXPECT_THAT(tests_at("a + b"), ElementsAre("TestTotal"));
  run({"--per-test", "calc"});
  run();
  EXPECT_THAT(tests_at("a + b"), ElementsAre("TestAdd", "TestTotal"));
  EXPECT_THAT(tests_at("\"positive\""), ElementsAre("TestSign"));
  EXPECT_THAT(tests_at("\"negative\""), IsEmpty());
  EXPECT_THAT(tests_at("func fill"), ElementsAre("TestFirst", "TestSecond"));
  EXPECT_EQ(tests_at("func prepare").size(), 7);
  EXPECT_EQ(shares(coverage()), (Shares{{"calc/calc.go", "7/9"}, {"shop/shop.go", "2/2"}}));
  EXPECT_EQ(shares(coverage({"--grep", "TestAdd", "calc"})), (Shares{{"calc/calc.go", "3/9"}}));
  EXPECT_THAT(assay({"coverage", box.place_of("calc/calc.go", "a + b")}).output,
              AllOf(HasSubstr("reached by 2 tests"), HasSubstr("shop/shop_test.go:8")));
  EXPECT_EQ(assay({"coverage", "--clear"}).code, 0);
  EXPECT_EQ(coverage().code, 3);
  EXPECT_EQ(list({"apart"}).verdicts().at("TestOne"), "passed");
}

TEST_F(GoCoverage, AnEditOutdatesOnlyWhatItCanHaveChanged) {
  run({"--per-test"});
  const Shares whole = shares(coverage());
  box.edit("calc/calc.go", "return a + b", "// The other way round.\n\treturn b + a");
  const Answer report = coverage();
  EXPECT_THAT(report.json()["stale"].texts(), ElementsAre("calc/calc.go"));
  EXPECT_EQ(shares(report), (Shares{{"apart/apart.go", "1/1"}, {"shop/shop.go", "1/2"}}));
  EXPECT_THAT(assay({"coverage"}).output, HasSubstr("shop/shop.go *"));

  EXPECT_THAT(names_in(run({"--affected"})), ElementsAre("TestAdd", "TestTotal"));
  EXPECT_EQ(shares(coverage()), whole);
  EXPECT_THAT(tests_at("\"positive\""), ElementsAre("TestSign"));
}

TEST_F(GoCoverage, ColumnsAreThoseOfAnEditor) {
  box.write("apart/apart.go",
            "package apart\r\n\r\nfunc One() int { _ = \"é😀\"; if false { return 0 }; "
            "return 1 }\r\n");
  run({"--coverage", "apart"});
  Strings missed;
  for (const Json& region : coverage({"apart"}).json()["files"].items().at(0)["regions"].items()) {
    if (region["count"].integer() == 0) {
      missed.push_back(
          fmt::format("{}-{}", region["column"].integer(), region["endColumn"].integer()));
    }
  }
  EXPECT_THAT(missed, ElementsAre("37-49"));
}

TEST_F(GoCoverage, AFileThatGoCannotMeasureFailsNoTest) {
  box.write("apart/apart.go", "\xEF\xBB\xBF" + box.read("apart/apart.go"));
  const Answer answer = run({"--coverage"});
  EXPECT_EQ(answer.totals(), "8 passed, 0 failed, 0 errored, 0 skipped");
  EXPECT_THAT(answer.errors, HasSubstr("byte order mark"));
  EXPECT_EQ(shares(coverage()), (Shares{{"calc/calc.go", "7/9"}, {"shop/shop.go", "2/2"}}));
  box.edit("apart/apart.go", "return 1", "return 2");
  EXPECT_EQ(run({"--affected"}).verdicts(), (Verdicts{{"TestOne", "failed"}}));
}

TEST_F(GoCoverage, EveryFormatTellsTheSame) {
  box.write("apart/a&b.go", "package apart\n\nfunc Two() string { return \"<script>\" }\n");
  box.write("lone/lone.go", "package lone\n\nfunc F() int { return 1 }\n");
  EXPECT_EQ(share(run({"--coverage"}).lines("coverage").at(0)), "10/14");
  const auto as = [&](const char* format) {
    return assay({"coverage", "--format", format}).output;
  };
  EXPECT_THAT(as("text"), testing::ContainsRegex("Total +71.4% \\(10/14\\)"));
  EXPECT_THAT(as("markdown"), HasSubstr("| lone/lone.go | 0.0% (0/1) |"));
  EXPECT_THAT(as("lcov"), AllOf(HasSubstr("SF:shop/shop.go\n"), HasSubstr("FNDA:0,Unused\n"),
                                HasSubstr("DA:5,1\n")));
  // The page's own script comes after the sources.
  const std::string html = as("html");
  EXPECT_THAT(html.substr(0, html.rfind(R"(<script type="application/json")")),
              AllOf(HasSubstr("&lt;script"), HasSubstr("a&amp;b.go"), Not(HasSubstr("<script>")),
                    Not(HasSubstr("src="))));
  pugi::xml_document cobertura;
  ASSERT_TRUE(cobertura.load_string(as("cobertura").c_str()));
  EXPECT_EQ(fmt::format("{}/{}", cobertura.select_nodes("//class/lines/line[@hits>0]").size(),
                        cobertura.select_nodes("//class/lines/line").size()),
            share(coverage().json(), "lines"));
  EXPECT_EQ(assay({"coverage", "--format", "pdf"}).code, 2);
}

TEST_F(GoCoverage, AMinimumGatesARun) {
  EXPECT_EQ(run({"--min-coverage", "83"}).code, 0);
  const Answer below = assay({"run", "--min-coverage", "84"});
  EXPECT_EQ(below.code, 1);
  EXPECT_THAT(below.errors, HasSubstr("83.3"));
  box.write("assay.toml", "min_coverage = 90\n");
  EXPECT_EQ(run().code, 0);
  EXPECT_EQ(run({"--coverage"}).code, 1);
  EXPECT_EQ(run({"--coverage", "shop"}).code, 0);
  EXPECT_EQ(coverage().code, 1);
  for (const char* bad : {"101", "80%x", ""}) {
    EXPECT_EQ(run({"--min-coverage", bad}).code, 2);
  }
}

TEST_F(GoCoverage, OnlyRecordingEachTestTurnsOnSelectionByFunction) {
  run({"--coverage"});
  EXPECT_THAT(tests_at("a + b"), IsEmpty());
  box.edit("calc/calc.go", "a + b", "b + a");
  EXPECT_THAT(names_in(run({"--affected"})), testing::Contains("TestSign"));
  run({"--per-test"});
  box.edit("calc/calc.go", "b + a", "a + b");
  EXPECT_THAT(names_in(run({"--affected"})), ElementsAre("TestAdd", "TestTotal"));
}

TEST_F(GoCoverage, TheExportedProfileHasTheBlocksOfGosOwn) {
  box.write(
      "wide/wide.go",
      "package wide\n\nfunc F() string { _ = \"é𝄞\"; if true { return \"\" }; return \"é\" }\n");
  box.write("wide/wide_test.go",
            "package wide\nimport \"testing\"\nfunc TestF(t *testing.T) { F() }\n");
  run({"--coverage", "wide"});
  ASSERT_EQ(other({"go", "test", "-coverprofile=../own.out", "./wide"}).code, 0);
  const std::string own = box.read("../own.out");
  const std::string exported = assay({"coverage", "--format", "go", "wide"}).output;
  EXPECT_THAT(split_lines(exported), testing::UnorderedElementsAreArray(split_lines(own)));
}

TEST_F(GoCoverage, ACrashCostsOnlyItsOwnCoverage) {
  box.write("calc/crash_test.go", R"(package calc
    import ("testing"; "syscall")
    func TestDies(t *testing.T) { Unused(); syscall.Kill(syscall.Getpid(), syscall.SIGKILL) })");
  const Answer answer = run({"--per-test", "calc"});
  EXPECT_EQ(answer.totals(), "5 passed, 0 failed, 1 errored, 0 skipped");
  EXPECT_THAT(answer.errors, HasSubstr("its coverage is left out"));
  EXPECT_THAT(tests_at("func Unused"), IsEmpty());
  EXPECT_THAT(tests_at("a + b"), ElementsAre("TestAdd"));
}

TEST_F(GoCoverage, APackageThatDoesNotBuildLeavesTheOthersAlone) {
  box.edit("apart/apart.go", "return 1", "return nothing");
  box.write("lone/lone.go", "package lone\n\nfunc F() int { return nothing }\n");
  const Answer answer = run({"--coverage"});
  EXPECT_EQ(answer.totals(), "7 passed, 0 failed, 2 errored, 0 skipped");
  EXPECT_THAT(answer["(project)"]["message"].text(), HasSubstr("lone.go:3"));
  EXPECT_EQ(shares(coverage()), (Shares{{"calc/calc.go", "7/9"}, {"shop/shop.go", "2/2"}}));
}

TEST_F(SuiteTest, ASuiteIsRecordedWithItsHooks) {
  write_package("", R"(type ATestSuite struct{}
    func (s *ATestSuite) BeforeAll(t *testing.T) { prepare() }
    func (s *ATestSuite) TestOne(t *testing.T) { one() }
    func TestPlain(t *testing.T) {})");
  write_file("p.go", "", "func prepare() { _ = 1 }\nfunc one() { _ = 2 }\nfunc two() { _ = 3 }");
  EXPECT_EQ(share(run({"--per-test"}).lines("coverage").at(0)), "2/3");
  box.edit("p.go", "_ = 1", "panic(1)");
  EXPECT_THAT(names_in(run({"--affected"})),
              AllOf(Not(IsEmpty()), Not(testing::Contains("TestPlain"))));
}

}  // namespace
}  // namespace assay::test
