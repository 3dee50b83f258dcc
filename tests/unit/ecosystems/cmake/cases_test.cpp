#include <gmock/gmock.h>

#include <array>

#include "ecosystems/cmake/cases/scanner.hpp"
#include "ecosystems/cmake/cases/xml_stream.hpp"
#include "support/chunks.hpp"
#include "support/outline.hpp"

namespace assay::cmake {
namespace {

std::string cases_in(std::string_view code) {
  using enum CaseMacro::Role;
  static constexpr auto k_macros = std::to_array<CaseMacro>({{"SUITE", suite},
                                                             {"TEST_CASE"},
                                                             {"METHOD", test, "", 1},
                                                             {"SECTION", section},
                                                             {"GIVEN", section, "Given: "}});
  FileScan scan{.file = "f.cpp"};
  scan_cases(scan, code, k_macros, "MY_");
  return assay::test::outline(scan.declarations);
}

TEST(CaseScanner, NestsSuitesCasesAndSections) {
  EXPECT_EQ(cases_in(R"(SUITE("s") {
  MY_TEST_CASE("a", "[tag]") {
    for (;;) { GIVEN("b") {
      SECTION("c") {} } }
  }
}
METHOD((Pair<int, int>), "d") {})"),
            "s:1\n  a:2\n    Given: b:3\n      c:4\nd:7\n");
}

TEST(CaseScanner, ReadsANameAsTheCompilerDoes) {
  EXPECT_EQ(cases_in(R"code(TEST_CASE("a\"" "b") {}
TEST_CASE(R"x(c)"d)x") {})code"),
            "a\"b:1\nc)\"d:2\n");
}

TEST(CaseScanner, GuessesNoNameAndSkipsWhatIsNotCode) {
  EXPECT_EQ(cases_in(R"(TEST_CASE(name) {}
// TEST_CASE("a") {}
#define MAKE TEST_CASE("b") {}
void helper() { SECTION("c") {} })"),
            "");
}

/// What is told of some output, which must be the same however it is cut into chunks.
std::string told_of(std::string_view output) {
  Strings transcripts;
  for (unsigned seed = 0; seed < 20; ++seed) {
    std::string& text = transcripts.emplace_back();
    XmlStream xml({.containers = {"TestCase"},
                   .records = {"Info"},
                   .on_element =
                       [&](const pugi::xml_node& each) {
                         text += fmt::format("({} {}{})", each.name(),
                                             each.attribute("name").value(), each.child_value());
                       },
                   .on_close = [&](std::string_view name) { text += fmt::format("(/{})", name); },
                   .on_output = [&](std::string_view bytes) { text += bytes; }});
    assay::test::feed_in_chunks(output, seed, [&](std::string_view piece) { xml.feed(piece); });
    xml.finish();
    EXPECT_EQ(text, transcripts.front()) << "seed " << seed;
  }
  return transcripts.front();
}

TEST(XmlStream, TellsTheReportFromWhatTestsPrint) {
  EXPECT_EQ(told_of("<?xml version=\"1.0\"?>\n<TestCase name=\"a > &amp;\">\n1 < 2 <b>\n"
                    "  <Info>x</Info>\n</TestCase>\n"),
            "(TestCase a > &)1 < 2 <b>\n(Info x)(/TestCase)");
}

TEST(XmlStream, ALookAlikeThatNeverEndsIsOutput) {
  EXPECT_EQ(told_of("<TestCase><Info>a</TestCase><TestCase><Info>b</Info><Info"),
            "(TestCase )<Info>a(/TestCase)(TestCase )(Info b)<Info");
}

}  // namespace
}  // namespace assay::cmake
