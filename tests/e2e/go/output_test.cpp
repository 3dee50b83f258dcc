#include <gmock/gmock.h>
#include <pugixml.hpp>

#include "support/assay.hpp"

namespace assay::test {
namespace {

using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class GoOutput : public GoFixtureTest {
 protected:
  GoOutput() { box.write("assay.toml", "[go]\nflags = [\"-parallel=4\"]"); }

  Strings all_but_the_largest{"output", "--grep", "Test[^G]"};
};

TEST_F(GoOutput, EachTestKeepsItsOwnExactly) {
  const Answer answer = run(all_but_the_largest);
  EXPECT_EQ(answer.totals(), "5 passed, 2 failed, 0 errored, 0 skipped");
  const auto output_of = [&](const char* name) { return answer[name]["output"].text(); };
  EXPECT_EQ(output_of("TestNoNewline"), "x");
  EXPECT_EQ(answer.verdicts().at("TestLookAlike"), "failed");
  EXPECT_THAT(output_of("TestLookAlike"), HasSubstr("=== RUN   TestGhost"));
  EXPECT_EQ(output_of("TestLongLine").size(), 20'001);
  EXPECT_EQ(split_lines(output_of("TestManyLines")).size(), 10'000);
  EXPECT_THAT(output_of("TestBinary"), StartsWith(std::string("\uFFFD\uFFFD\0\x16]]>", 11)));
  EXPECT_EQ(place(answer["TestBinary"]), box.place_of("output/output_test.go", "\"binary"));
  EXPECT_THAT(output_of("TestParallel > one"),
              AllOf(HasSubstr("from one again"), Not(HasSubstr("two")), Not(HasSubstr("ATTR"))));
  EXPECT_THAT(output_of("TestParallel > two"),
              AllOf(HasSubstr("from two"), Not(HasSubstr("from one"))));
  EXPECT_GE(answer["TestParallel"]["durationMs"].number(),
            answer["TestParallel > one"]["durationMs"].number());
}

TEST_F(GoOutput, AGigabyteTakesBoundedMemory) {
  ASSERT_EQ(run({"output", "--grep", "NoNewline"}).code, 0);  // The compiler's memory is not ours.
  const Answer answer = run({"output", "--grep", "Gigabyte"});
  const Json result = answer["TestGigabyte"];
  EXPECT_EQ(result["message"].text(), "last line");
  EXPECT_THAT(result["output"].text(), AllOf(StartsWith("first line\n"), EndsWith("last line\n")));
  EXPECT_GT(status_of(result["outputFile"].text()).value().size, 1U << 30);
  EXPECT_LT(answer.peak_kilobytes, 200'000);
}

TEST_F(GoOutput, NeitherNamesNorOutputDriveTheTerminal) {
  for (const Strings& arguments :
       {Strings{"list"}, Strings{"run", "-v", "names", "output/output_test.go:21"}}) {
    const std::string text = assay(arguments).output;
    EXPECT_THAT(text, HasSubstr(R"(bell\x07\x1b[31m)"));
    EXPECT_EQ(text.find_first_of(std::string("\x1b\a\r\0\xff", 5)), std::string::npos);
  }
}

TEST_F(GoOutput, JUnitIsValidAndAgreesWithTheSummary) {
  const Answer answer =
      run({"--junit", "reports/junit.xml", "names", "kinds", "mains", "output/output_test.go:21"});
  ASSERT_TRUE(find_program("xmllint", environment)) << "./dev test installs xmllint";
  const Finished lint = other({"xmllint", "--noout", "reports/junit.xml"});
  EXPECT_EQ(lint.code, 0) << lint.errors;
  pugi::xml_document report;
  ASSERT_TRUE(report.load_file(box.path("reports/junit.xml").c_str()));
  const auto count = [&](const char* query) { return report.select_nodes(query).size(); };
  EXPECT_EQ(answer.totals(), fmt::format("{} passed, {} failed, {} errored, {} skipped",
                                         count("//testcase[not(failure|error|skipped)]"),
                                         count("//failure"), count("//error"), count("//skipped")));
  EXPECT_EQ(report.first_child().attribute("tests").as_uint(), count("//testcase"));
  EXPECT_EQ(count("//testcase[@name='TestTable > wrong row']/failure[@message='got 3, want 4']"),
            1);
}

TEST_F(GoOutput, AFailureShowsItsPlaceItsOutputAndACommandThatRerunsIt) {
  box.edit("names/names_test.go", "wrong row", "it's $wrong");
  const std::string text = assay({"run", "names", "--grep", "TestTable"}).output;
  EXPECT_THAT(text, AllOf(HasSubstr("PASS    fixture/names > TestTable > empty cart"),
                          HasSubstr("at " + box.place_of("names/names_test.go", "got %d")),
                          HasSubstr("checking abc"), HasSubstr("1 passed, 1 failed in ")));
  const auto start = text.find("rerun: assay ") + 13;
  const Finished rerun =
      other({"sh", "-c", "\"$0\" " + text.substr(start, text.find('\n', start) - start),
             binary_path("assay")});
  EXPECT_THAT(rerun.output, HasSubstr("0 passed, 1 failed in "));
}

TEST_F(GoOutput, ATerminalShowsWhatIsRunningInColourUnlessToldNotTo) {
  const auto on_terminal = [&](const Strings& arguments) {
    return Child(command(arguments), Child::Output::terminal).wait().output;
  };
  Child hanging(command({"run", "hangs"}), Child::Output::terminal);
  hanging.await_output("running fixture/hangs > TestRows > blocks");
  hanging.signal(SIGINT);
  EXPECT_THAT(hanging.wait().output, HasSubstr("did not finish: the run was interrupted"));
  EXPECT_THAT(on_terminal({"run", "twins"}), HasSubstr("\x1b[32mPASS"));
  EXPECT_THAT(on_terminal({"run", "twins", "--ci"}), Not(HasSubstr("\x1b")));
  environment["NO_COLOR"] = "1";
  EXPECT_THAT(on_terminal({"run", "twins"}), AllOf(HasSubstr("PASS"), Not(HasSubstr("\x1b[0m"))));
}

}  // namespace
}  // namespace assay::test
