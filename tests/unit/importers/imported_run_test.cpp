// The forms that no tool here writes. tests/e2e/import_test.cpp has the real tools' own.
#include "importers/imported_run.hpp"

#include <gmock/gmock.h>

#include "support/reports.hpp"

namespace assay::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

/// "path verdict" for each test, "file:line=count" for each region, or the error.
Strings account_of_report(std::string_view text) {
  const Result<ImportedRun> report = read_report(text);
  if (!report) {
    return {report.error().message};
  }
  Strings account;
  for (const auto& test : report->tests) {
    account.push_back(fmt::format("{} {}", join(test.path, "|"),
                                  test.result.flaky ? "flaky" : name_of(test.result.verdict)));
  }
  for (const auto& [file, regions] : report->coverage) {
    for (const Region& region : regions) {
      const char* kind = region.type == Region::Type::branch ? "?" : "";
      account.push_back(
          fmt::format("{}:{}{}{}={}", file, region.start.line, kind, region.name, region.count));
    }
  }
  return account;
}

TEST(ImportedRun, JUnitCasesCountWhateverTheTotalsSay) {
  EXPECT_THAT(
      account_of_report(k_junit_report),
      ElementsAre("a.B|passes passed", "a.B|fails failed", "a.B|throws failed", "a.B|waits skipped",
                  "a.B|again flaky", "inner|nested passed", "inner|off skipped"));
  const auto tests = read_report(k_junit_report).value().tests;
  EXPECT_EQ(tests[0].result.duration, 1'200'500ms);
  EXPECT_EQ(tests[1].result.message, "1 < 2\nat B.java:3");
  EXPECT_EQ(tests[1].result.duration, 500ms);
}

TEST(ImportedRun, TrxGivesRowsAndAnAbortedRun) {
  EXPECT_THAT(account_of_report(k_trx_report),
              ElementsAre("A.B|C passed", "A.B|D (1) failed", "A.B|D (2) skipped", "run errored"));
  EXPECT_EQ(read_report(k_trx_report).value().tests[0].result.duration, 3'723'500ms);
}

TEST(ImportedRun, ANUnitSuiteThatFailsByItselfIsNotLost) {
  EXPECT_THAT(account_of_report(k_nunit_report), ElementsAre("A.B|C(1) passed", "A.B errored"));
}

TEST(ImportedRun, ABareCaseIsAReport) {
  EXPECT_THAT(account_of_report(R"(<testcase classname="a" name="b"><failure/></testcase>)"),
              ElementsAre("a|b failed"));
}

TEST(ImportedRun, NUnit2NamesAreCutBeforeTheirArguments) {
  EXPECT_THAT(account_of_report(k_nunit2_report),
              ElementsAre("A.B|C(1.5) passed", "A.B|D failed", "A.B|E skipped", "A.B|F failed"));
}

TEST(ImportedRun, XUnitGivesItsErrorsAndPlainNames) {
  EXPECT_THAT(
      account_of_report(k_xunit_report),
      ElementsAre("A.B|C(s: \"a\") passed", "A.B|D failed", "A.B|E skipped", "T.dll errored"));
}

TEST(ImportedRun, AnXUnitLoggersNamesHaveNoEscapesToUndo) {
  EXPECT_THAT(account_of_report(R"x(<assemblies><assembly><collection>
    <test name="A.C(s: &quot;c:\\new&quot;)" type="A" method="C" result="Pass"/>
    </collection></assembly></assemblies>)x"),
              ElementsAre(R"x(A|C(s: "c:\\new") passed)x"));
}

TEST(ImportedRun, AJestFileThatDoesNotLoadIsErrored) {
  EXPECT_THAT(account_of_report(k_jest_report),
              ElementsAre("a b|c failed", "a.js|d skipped", "b.js errored"));
}

TEST(ImportedRun, OpenCoverLeavesOutHiddenLines) {
  EXPECT_THAT(account_of_report(k_opencover_report),
              ElementsAre("A.cs:3=2", "A.cs:3F=2", "A.cs:3?=0"));
}

TEST(ImportedRun, GoProfilesMayBeJoined) {
  EXPECT_THAT(account_of_report(k_go_profile), ElementsAre("m/a.go:2=3", "m/b.go:5=0"));
  EXPECT_THAT(account_of_report("mode: set\n\na.go:2.1,4"), ElementsAre(StartsWith("line 3: ")));
}

TEST(ImportedRun, AGoTestThatNeverEndsIsErroredAndASlashNeedNotSplit) {
  EXPECT_THAT(account_of_report(k_go_events),
              ElementsAre("p|TestA failed", "p|TestA|b/c failed", "p|TestD errored", "q errored",
                          "r errored"));
}

TEST(ImportedRun, AFailureOutsideAnyCaseIsNotLost) {
  EXPECT_THAT(account_of_report(R"(<TestRun name="a"><ResultSummary outcome="Failed"/></TestRun>)"),
              ElementsAre("a errored"));
  EXPECT_THAT(account_of_report(R"(<testsuites errors="1"><testsuite name="a" errors="1"/>
                                   <testsuite name="b" errors="0"/></testsuites>)"),
              ElementsAre("a errored"));
  EXPECT_THAT(account_of_report("go: downloading q\nFAIL\tp\t0.003s\n"), ElementsAre("p errored"));
}

TEST(ImportedRun, NoJUnitCasePassesForLackOfAnElement) {
  EXPECT_THAT(account_of_report(R"(<testsuite name="s">
                <testcase name="a" status="pending"/><testcase name="b" result="skipped"/>
                <testcase name="c"><testcase name="d"><failure/></testcase></testcase></testsuite>)"),
              ElementsAre("s|a skipped", "s|b skipped", "s|c passed", "c|d failed"));
}

TEST(ImportedRun, OwnLinesMustAgreeWithTheirSummary) {
  const auto lines = split_lines(k_own_report);
  EXPECT_THAT(account_of_report(lines[1]),
              ElementsAre("line 1: this summary says 1 failed, but the lines before it have 0"));
  EXPECT_THAT(account_of_report(fmt::format("{}\n{}", lines[0], k_own_report)),
              ElementsAre("line 3: this summary says 1 failed, but the lines before it have 2"));
  EXPECT_EQ(account_of_report(fmt::format("{0}{0}", k_own_report)).size(), 2);
}

TEST(ImportedRun, CoverageKeepsLinesBranchesAndFunctions) {
  EXPECT_THAT(account_of_report(k_lcov_report),
              ElementsAre("a.js:1=1000000", "a.js:2=0", "a.js:1?=1", "a.js:1?=0", "a.js:1f(a, b)=3",
                          "b.c:4g=2"));
  EXPECT_THAT(account_of_report(k_cobertura_report),
              ElementsAre("a.py:1=2", "a.py:1?=1", "a.py:1?=0", "a.py:1A.f=2"));
}

TEST(ImportedRun, ABomCrlfAndBlankLinesChangeNothing) {
  for (const std::string_view text : k_sample_reports) {
    const Strings clean = account_of_report(text);
    EXPECT_THAT(clean[0], testing::Not(StartsWith("line "))) << text;
    EXPECT_EQ(account_of_report("\xEF\xBB\xBF" + replace_all(text, "\n", "\r\n")), clean);
    EXPECT_EQ(account_of_report("\n" + replace_all(text, "\n", "\n\n")), clean);
    EXPECT_EQ(account_of_report(trim(text)), clean);
  }
  std::string wide = "\xFF\xFE";
  for (const char c : k_trx_report) {
    wide += {c, '\0'};
  }
  EXPECT_EQ(account_of_report(wide), account_of_report(k_trx_report));
}

TEST(ImportedRun, DamageIsRefusedWithItsLine) {
  const auto refusal = [](std::string_view text, std::string_view from, std::string_view to) {
    return account_of_report(replace_all(text, from, to)).at(0);
  };
  EXPECT_THAT(refusal(k_junit_report, "</failure>", "</fail>"), StartsWith("line 4: "));
  EXPECT_EQ(refusal(k_trx_report, "\"Passed\"", "\"Fine\""), "line 3: 'Fine' is no outcome");
  EXPECT_EQ(refusal(k_nunit_report, "\"Passed\"", "\"\""), "line 3: '' is no result");
  EXPECT_THAT(refusal(k_go_events, "TestD\"}", "TestD"),
              StartsWith("line 6: parse error at column "));
  EXPECT_THAT(refusal(k_own_report, "failed", "fine"), StartsWith("line 1: a result needs"));
  EXPECT_EQ(refusal(k_lcov_report, "DA:2,0", "DA:2"), "line 6: this is no line of lcov's");
  EXPECT_THAT(refusal(k_cobertura_report, " hits=\"2\" ", " "), StartsWith("line 4: this <line>"));
  EXPECT_THAT(account_of_report(" \n"), ElementsAre("line 1: the file is empty"));
  EXPECT_THAT(account_of_report("\nok p 0.1s"), ElementsAre(StartsWith("line 2: this is in no")));
  EXPECT_THAT(account_of_report("<testsuite/>\n<testsuite/>"),
              ElementsAre("line 2: a second document starts here"));
}

TEST(ImportedRun, AFileThatIsCutOffNeverPassesForAWholeOne) {
  for (const std::string_view text :
       {k_junit_report, k_trx_report, k_nunit_report, k_own_report, k_cobertura_report}) {
    for (std::size_t size = 0; size < trim(text).size(); ++size) {
      ASSERT_FALSE(read_report(text.substr(0, size))) << text.substr(0, size);
    }
  }
  EXPECT_THAT(account_of_report(k_go_events.substr(0, k_go_events.find('\n'))),
              ElementsAre("line 1: the file ends before the package p does"));
  EXPECT_THAT(account_of_report("SF:a\nDA:1,1\n"), ElementsAre(HasSubstr("without end_of_record")));
}

TEST(ImportedRun, DeepNestingIsRefused) {
  const std::string levels(100'000, '.');
  const auto nested = [&](std::string_view top, const std::string& element) {
    return fmt::format("<{0}>{1}{2}</{0}>", top, replace_all(levels, ".", "<" + element + ">"),
                       replace_all(levels, ".", "</" + element + ">"));
  };
  for (const std::string& text :
       {nested("testsuites", "testsuite"), nested("test-run", "test-suite"),
        fmt::format(R"({{"Action":"run","Test":"{}"}})", replace_all(levels, ".", "a/"))}) {
    EXPECT_THAT(account_of_report(text), ElementsAre(HasSubstr("nest more than 200 deep")));
  }
}

}  // namespace
}  // namespace assay::test
