#include <gmock/gmock.h>

#include "ecosystems/cmake/ctest/output_match.hpp"
#include "ecosystems/cmake/frameworks/gtest/decoder.hpp"
#include "ecosystems/cmake/frameworks/gtest/filter.hpp"
#include "ecosystems/cmake/frameworks/gtest/values.hpp"
#include "support/chunks.hpp"

namespace assay::cmake {
namespace {

/// The events for some output, which must be the same however it is cut into chunks.
std::string decode(std::string_view output) {
  Strings transcripts;
  for (unsigned seed = 0; seed < 20; ++seed) {
    std::string& text = transcripts.emplace_back();
    GTestDecoder decoder(
        {[&](std::string_view name) {
           text += name.starts_with("S.") ? fmt::format("<{}>", name) : "";
           return name.starts_with("S.");
         },
         [&](std::string_view bytes) { text += bytes; },
         [&](const TestResult& result) { text += fmt::format("<{}>", name_of(result.verdict)); }});
    test::feed_in_chunks(output, seed, [&](std::string_view piece) { decoder.feed(piece); });
    decoder.finish();
    text += decoder.has_ended() ? "<end>" : fmt::format("<in {}>", decoder.suite_between_tests());
    EXPECT_EQ(text, transcripts.front()) << "seed " << seed;
  }
  return transcripts.front();
}

TEST(GTestDecoder, KeepsOutputExactAroundMarks) {
  EXPECT_EQ(decode("[ RUN      ] S.A\n  x [[       OK ] S.A (0 ms)\n"
                   "[ RUN      ] S.B/0\n[  FAILED  ] S.B/0, where GetParam() = 1 (0 ms)\n"
                   "[==========] 2 tests from 1 test suite ran.\n[  FAILED  ] S.B/0\n[ "),
            "<S.A>  x [<passed><S.B/0><failed>[ <end>");
}

TEST(GTestDecoder, TakesMarksThatMakeNoSenseForOutput) {
  EXPECT_EQ(decode("[ RUN      ] Other.A\n[ RUN      ] S.A\n[       OK ] S.AB (0 ms)\n"
                   "[ RUN      ] S.B\n[==========] 1 test from 1 test suite ran.\n"),
            "[ RUN      ] Other.A\n<S.A>[       OK ] S.AB (0 ms)\n[ RUN      ] S.B\n"
            "[==========] 1 test from 1 test suite ran.\n<in >");
}

TEST(GTestDecoder, AFailedSetUpErrsOnlyItsOwnSuite) {
  EXPECT_EQ(decode("[----------] 1 test from S\nf:1: Failure\n[ RUN      ] S.A\n[  SKIPPED ] S.A\n"
                   "[----------] 1 test from S (0 ms total)\n[----------] 1 test from S\n"
                   "[ RUN      ] S.B\n[  SKIPPED ] S.B\n[----------] 2 tests from T/0, where X\n"),
            "f:1: Failure\n<S.A><errored><S.B><skipped><in T/0>");
}

TEST(GTestDecoder, AFailedGlobalSetUpErrsEverySuite) {
  EXPECT_EQ(decode("[----------] Global test environment set-up.\nf:1: Failure\n"
                   "[ RUN      ] S.A\n[  SKIPPED ] S.A\n[----------] 1 test from S\n"
                   "[ RUN      ] S.B\n[  SKIPPED ] S.B\n"),
            "f:1: Failure\n<S.A><errored><S.B><errored><in S>");
}

TEST(GTestFilter, ExcludesWhatAStandInLetsThrough) {
  EXPECT_EQ(gtest_filter({"S.a:b", "S.c"}, {"S.a:b", "S.a_b", "S.a-b", "S.c", "S.d"}),
            "S.a?b:S.c-S.a_b");
}

TEST(OutputMatch, AnchorsMeanTheEndsOfTheWholeOutput) {
  const std::string output =
      "a" + std::string(10 << 20, 'x') + "needle" + std::string(5 << 20, 'x') + "z";
  for (const auto& [pattern, matches] :
       {std::pair{"^a", true}, {"z\n$", true}, {"needle", true}, {"^x", false}, {"x$", false}}) {
    OutputMatch match = OutputMatch::compile({pattern}).value();
    test::feed_in_chunks(output, 1 << 20, [&](std::string_view piece) { match.feed(piece); });
    EXPECT_EQ(match.finish().has_value(), matches) << pattern;
  }
}

TEST(GTestValues, EachFormOfAssertionGivesExpectedAndActual) {
  const auto values = [](const std::string& message) {
    const auto found = gtest_comparison(message + "\nthe user's own words");
    return found ? found->expected + " | " + found->actual : "none";
  };
  const std::string equality = "Expected equality of these values:\n";
  EXPECT_EQ(values(equality + "  sum(1, 1)\n    Which is: 2\n  3"), "3 | 2");
  EXPECT_EQ(values(equality + "  3\n  sum(1, 1)\n    Which is: 2"), "3 | 2");
  EXPECT_EQ(values(equality + "  3u\n    Which is: 3\n  v.size()\n    Which is: 2"), "3 | 2");
  EXPECT_EQ(values(equality + "  got\n    Which is: 2\n  want\n    Which is: 3"), "3 | 2");
  EXPECT_EQ(values("Value of: is_even(1)\n  Actual: false\nExpected: true"), "true | false");
  EXPECT_EQ(values("Value of: all\nExpected: is empty\n  Actual: { 1 }"), "is empty | { 1 }");
  EXPECT_EQ(values("Expected: (a) < (b), actual: 2 vs 1"), "none");
}

}  // namespace
}  // namespace assay::cmake
