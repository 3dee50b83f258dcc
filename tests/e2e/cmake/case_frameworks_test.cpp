// Catch2 2 and 3, and doctest, each through add_test and through its discovery module. Their
// fixtures are alike line by line, where the frameworks are.
#include <gmock/gmock.h>

#include <filesystem>

#include "support/assay.hpp"

namespace assay::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class CaseFrameworks : public AssayTest,
                       public testing::WithParamInterface<std::tuple<std::string, bool>> {
 protected:
  void SetUp() override {
    box.copy(is_doctest() ? "tests/fixtures/doctest" : "tests/fixtures/catch2");
    if (std::get<0>(GetParam()) == "catch2_3") {
      const std::string prefix = value_of(environment, "ASSAY_TEST_CATCH2_3");
      if (!is_folder(prefix)) {
        GTEST_SKIP() << "needs Catch2 3: see ./dev env";
      }
      environment["CMAKE_PREFIX_PATH"] = prefix;
    }
    if (is_discovered()) {
      box.edit("CMakeLists.txt", "if(DISCOVER)", "if(ON)");
    }
    // With an open bracket, doctest's module writes a list of tests that CTest cannot read.
    if (is_doctest() && is_discovered()) {
      box.edit("names.cpp", "[0, 1)", "(0, 1)");
    }
  }

  static bool is_doctest() { return std::get<0>(GetParam()) == "doctest"; }
  static bool is_discovered() { return std::get<1>(GetParam()); }
  static std::string instance(const char* type) {
    return fmt::format(fmt::runtime(is_doctest() ? "shapes > is integral > is integral<{}>"
                                                 : "shapes > is integral > is integral - {}"),
                       type);
  }

  /// One build serves them all, as it takes longer than they do.
  void expect_listing_from_source() const {
    const Answer listed = list({"shapes.cpp"});
    EXPECT_EQ(place(listed["shapes.cpp > sections > outer > bad"]),
              box.place_of("shapes.cpp", R"("bad")"));
    EXPECT_EQ(
        listed.verdicts().at("shapes.cpp > Scenario: a story > Given: a start > Then: an end"),
        "-");
    EXPECT_EQ(run({box.place_of("shapes.cpp", R"("passes")")}).verdicts(),
              (Verdicts{{"shapes > passes", "passed"}}));
  }

  void expect_verdicts_and_failures() const {
    const Answer answer = run({"--id", "cmake:.::shapes"});
    Verdicts expected{{"shapes > passes", "passed"},
                      {"shapes > fails", "failed"},
                      {"shapes > sections", "failed"},
                      {"shapes > sections > outer", "failed"},
                      {"shapes > sections > outer > good", "passed"},
                      {"shapes > sections > outer > bad", "failed"},
                      {"shapes > sections > other", "passed"},
                      {"shapes > throws", "failed"},
                      {"shapes > may fail", "passed"},
                      {"shapes > may fail > does", "passed"},
                      {instance("int"), "passed"},
                      {instance("double"), "failed"},
                      {"shapes > Scenario: a story", "passed"},
                      {"shapes > Scenario: a story > Given: a start", "passed"},
                      {"shapes > Scenario: a story > Given: a start > Then: an end", "passed"}};
    if (is_doctest() && !is_discovered()) {
      expected["shapes > hidden"] = "skipped";
    }
    EXPECT_EQ(answer.verdicts(), expected);
    const Json failure = run({box.place_of("shapes.cpp", "== 3")})["shapes > fails"];
    EXPECT_EQ(place(failure), box.place_of("shapes.cpp", "== 3"));
    EXPECT_EQ(failure["expected"].text() + " " + failure["actual"].text(), "3 2");
    EXPECT_THAT(failure["message"].text(), AllOf(HasSubstr("sum(1, 1) == 3"), HasSubstr("a note")));
    EXPECT_THAT(split_lines(failure["output"].text()),
                testing::UnorderedElementsAre("from cout", "<Expression from printf <b>"));
    const Json section = answer["shapes > sections > outer > bad"];
    EXPECT_EQ(place(section), box.place_of("shapes.cpp", "4 == sum"));
    EXPECT_EQ(section["expected"].text() + " " + section["actual"].text(), "4 5");
    EXPECT_THAT(answer["shapes > throws"]["message"].text(), HasSubstr("boom"));
  }

  void expect_lines_to_select() const {
    const Answer section = run({box.place_of("shapes.cpp", R"("good")")});
    EXPECT_EQ(section.totals(), "1 passed, 0 failed, 0 errored, 0 skipped");
    EXPECT_EQ(section.verdicts().at("shapes > sections > outer > good"), "passed");
    EXPECT_EQ(run({box.place_of("shapes.cpp", R"("outer")")}).totals(),
              "1 passed, 1 failed, 0 errored, 0 skipped");
    EXPECT_EQ(run({box.place_of("shapes.cpp", "an end")}).totals(),
              "1 passed, 0 failed, 0 errored, 0 skipped");
    EXPECT_EQ(run({box.place_of("shapes.cpp", "is_integral_v")}).verdicts(),
              (Verdicts{{instance("int"), "passed"}, {instance("double"), "failed"}}));
    EXPECT_NE(run({box.place_of("shapes.cpp", R"("hidden")")}).verdicts().at("shapes > hidden"),
              "passed");
  }

  void expect_any_name_to_run_alone() const {
    const std::string source = box.read("names.cpp");
    const auto lines = split_lines(source);
    EXPECT_EQ(run({"names.cpp"}).totals(), "0 passed, 13 failed, 0 errored, 0 skipped");
    for (std::size_t line = 3; line <= lines.size(); ++line) {
      const std::string selector = fmt::format("names.cpp:{}", line);
      const std::vector<Json> results = run({selector}).lines("result");
      ASSERT_EQ(results.size(), 1U) << lines[line - 1];
      EXPECT_EQ(results[0]["message"].text(), "ran") << lines[line - 1];
      EXPECT_EQ(place(results[0]), selector);
    }
  }

  void expect_a_crash_to_cost_one_case() const {
    const Answer answer = run({"crashes.cpp", "--timeout", "2s"});
    EXPECT_EQ(answer.verdicts(), (Verdicts{{"crashes > before", "passed"},
                                           {"crashes > segfaults", "errored:crash"},
                                           {"crashes > exits", "errored:crash"},
                                           {"crashes > hangs", "errored:timeout"},
                                           {"crashes > after", "passed"}}));
    EXPECT_THAT(answer["crashes > segfaults"]["message"].text(), HasSubstr("SIGSEGV"));
    EXPECT_EQ(place(answer["crashes > segfaults"]), box.place_of("crashes.cpp", R"("second")"));
  }

  void expect_a_debugger_to_stop_in_a_section() {
    if (!find_program("gdb", environment)) {
      GTEST_SKIP() << "needs gdb on PATH: see ./dev env";
    }
    environment["TERM"] = "dumb";
    Child child(command({"debug", box.place_of("shapes.cpp", R"("bad")")}),
                Child::Output::terminal);
    child.await_output("(gdb)");
    child.write("set pagination off\nbreak sum\ncontinue\nprint one * 10 + other\ndetach\nquit\n");
    EXPECT_THAT(child.wait().output, AllOf(HasSubstr("$1 = 23"), HasSubstr("0 passed, 1 failed")));
  }

  void expect_own_reports_to_be_imported() const {
    box.write("assay.toml", "[cmake]\nbuild_dir = 'build'\n");
    EXPECT_EQ(run({"shapes.cpp"}).code, 1);
    const char* out = is_doctest() ? "--reporters=junit" : "--reporter=junit";
    EXPECT_NE(other({"build/shapes", out, "--out=own.xml"}).code, 0);
    std::filesystem::remove_all(box.path(".assay"));
    EXPECT_EQ(assay({"import", "own.xml"}).code, 1);
    const Verdicts shown = list({"shapes.cpp"}).verdicts();
    EXPECT_EQ(shown.at("shapes.cpp > fails"), "failed (stale)");
    EXPECT_EQ(shown.at("shapes.cpp > sections > other"), "passed (stale)");
    EXPECT_EQ(shown.at("shapes.cpp > passes"), "passed (stale)");
  }
};

TEST_P(CaseFrameworks, SLOW_TheirOwnJUnitReportsAreImported) {
  expect_own_reports_to_be_imported();
}

TEST_P(CaseFrameworks, CasesAreListedSelectedRunAndBlamedOneByOne) {
  expect_listing_from_source();
  expect_verdicts_and_failures();
  expect_lines_to_select();
  expect_any_name_to_run_alone();
  expect_a_crash_to_cost_one_case();
  expect_a_debugger_to_stop_in_a_section();
}

TEST_P(CaseFrameworks, SLOW_CoverageCountsTheCodeUnderTest) {
  EXPECT_EQ(run({"--coverage", box.place_of("shapes.cpp", R"("passes")")}).code, 0);
  const Json file = coverage().json()["files"].items().back();
  EXPECT_EQ(file["file"].text(), "sum.cpp");
  EXPECT_EQ(file["functions"]["covered"].integer(), 1);
  EXPECT_EQ(file["functions"]["total"].integer(), 2);
}

INSTANTIATE_TEST_SUITE_P(Each, CaseFrameworks,
                         testing::Combine(testing::Values("catch2_2", "catch2_3", "doctest"),
                                          testing::Bool()),
                         [](const auto& info) {
                           return std::get<0>(info.param) +
                                  (std::get<1>(info.param) ? "_discovered" : "_added");
                         });

/// What real tests do, and what confuses a reader of their report.
class CaseHabits : public CaseFrameworks {
 protected:
  [[nodiscard]] Answer run_line(std::string_view text) const {
    return run({box.place_of("habits.cpp", text)});
  }

  void expect_the_frameworks_verdicts() const {
    const Answer answer = run();
    const Verdicts verdicts = answer.verdicts();
    EXPECT_EQ(answer.totals(), "9 passed, 5 failed, 0 errored, 0 skipped");
    EXPECT_EQ(verdicts.at("habits > captures > quiet"), "passed");
    EXPECT_EQ(verdicts.at("habits > captures > hello"), "failed");
    EXPECT_EQ(verdicts.at("habits > forks"), "passed");
    EXPECT_EQ(verdicts.at("habits > checks last > wrong"), "failed");
    EXPECT_THAT(answer["habits > raises > inside"]["message"].text(), HasSubstr("boom"));
    EXPECT_EQ(run_line("control").totals(), "0 passed, 1 failed, 0 errored, 0 skipped");
    EXPECT_EQ(run_line("lines").totals(), "0 passed, 1 failed, 0 errored, 0 skipped");
    EXPECT_EQ(run_line("does not").code, 0);
  }

  void expect_a_section_to_hide_no_failure() {
    environment["BREAK"] = "1";
    EXPECT_THAT(run_line("breaks")["habits > breaks"]["output"].text(), HasSubstr("getenv"));
    EXPECT_EQ(list().verdicts().at("habits > breaks > fatal"), "-");
    EXPECT_EQ(run_line("harmless").code, 0);
    EXPECT_EQ(run_line("right").code, 0);
    const Verdicts shown = list().verdicts();
    EXPECT_THAT(shown.at("habits > breaks"), HasSubstr("errored"));
    EXPECT_EQ(shown.at("habits > checks last"), "failed");
  }
};

TEST_P(CaseHabits, LeaveTheVerdictsTrue) {
  box.edit("CMakeLists.txt", "shapes names crashes", "habits");
  expect_the_frameworks_verdicts();
  expect_a_section_to_hide_no_failure();
}

INSTANTIATE_TEST_SUITE_P(Each, CaseHabits,
                         testing::Combine(testing::Values("catch2_2", "catch2_3", "doctest"),
                                          testing::Values(false)),
                         [](const auto& info) { return std::get<0>(info.param); });

class Doctest : public AssayTest {
 protected:
  Doctest() {
    box.copy("tests/fixtures/doctest");
    box.edit("CMakeLists.txt", "shapes names crashes", "twins");
  }
};

TEST_F(Doctest, NamesakesEachRunOnceAndAloneByTheirLines) {
  const std::string script = box.read("CMakeLists.txt");
  for (const char* registration : {"if(OFF)", "if(ON)"}) {
    box.write("CMakeLists.txt", replace_all(script, "if(DISCOVER)", registration));
    EXPECT_EQ(run().totals(), "1 passed, 2 failed, 0 errored, 0 skipped");
    for (const char* assertion : {"1 == 1", "1 == 2", "1 == 3"}) {
      const std::string line = box.place_of("twins.cpp", assertion);
      const std::vector<Json> results = run({line}).lines("result");
      ASSERT_EQ(results.size(), 1U);
      EXPECT_EQ(place(results[0]), line);
      EXPECT_EQ(results[0]["verdict"].text(), contains(assertion, "== 1") ? "passed" : "failed");
    }
  }
}

TEST_F(Doctest, AFilterThatMatchesNothingIsNoPassAndAProjectsOwnReportIsKept) {
  box.edit("CMakeLists.txt", "COMMAND ${name}", "COMMAND ${name} --test-case=none");
  EXPECT_EQ(run().verdicts(), (Verdicts{{"twins", "errored:not-run"}}));
  box.edit("CMakeLists.txt", "--test-case=none", "-r=junit -o=${PROJECT_SOURCE_DIR}/report.xml");
  EXPECT_EQ(run().verdicts(), (Verdicts{{"twins", "failed"}}));
  EXPECT_THAT(box.read("report.xml"), HasSubstr("<testsuites>"));
}

}  // namespace
}  // namespace assay::test
