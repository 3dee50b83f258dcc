#include <gmock/gmock.h>
#include <array>

#include "base/text/text.hpp"
#include "ecosystems/go/run/output_decoder.hpp"
#include "support/chunks.hpp"

namespace assay::go {
namespace {

/// The events for some output, where `^` stands for the marker. They must be the same however the
/// output is cut into chunks.
std::string decode(std::string_view output) {
  Strings transcripts;
  for (unsigned seed = 0; seed < 20; ++seed) {
    std::string& text = transcripts.emplace_back();
    std::optional<int> speaker;
    OutputDecoder decoder([&](const Event& event) {
      constexpr std::array k_verbs{"run", "pause", "cont", "out", "end"};
      const bool is_output = event.type == Event::Type::output;
      if (!is_output || speaker != event.test) {
        text += fmt::format("|{} {} ", k_verbs.at(static_cast<int>(event.type)), event.test);
      }
      speaker = is_output ? std::optional(event.test) : std::nullopt;
      text += event.type == Event::Type::ended ? name_of(event.verdict) : event.text;
      text += event.parent == k_no_test ? "" : fmt::format(" in {}", event.parent);
    });
    test::feed_in_chunks(replace_all(output, "^", "\x16"), seed,
                         [&](std::string_view piece) { decoder.feed(piece); });
    decoder.finish();
    text += decoder.conclusion() ? "|done" : fmt::format("|panic {}", decoder.panicked());
    EXPECT_EQ(text, transcripts.front()) << "seed " << seed;
  }
  return replace_all(transcripts.front(), "\x16", "^");
}

TEST(GoDecoder, FindsAMarkerInTheMiddleOfALine) {
  EXPECT_EQ(decode("^=== RUN   A\nx^junk^--- PASS: A (0.00s)\n^=== NAME  \nbye\n^PASS\n"),
            "|run 0 A|out 0 x^junk|end 0 passed|out -1 bye\n|done");
}

TEST(GoDecoder, TakesLookAlikesForOutput) {
  EXPECT_EQ(decode("^=== RUN   A\n--- PASS: A (0.00s)\n^--- PASS: B (0.00s)\nPASS\n^"),
            "|run 0 A|out 0 --- PASS: A (0.00s)\n^--- PASS: B (0.00s)\nPASS\n^|panic -1");
}

TEST(GoDecoder, NestsByRunningTestsAndNotBySlashes) {
  EXPECT_EQ(decode("^=== RUN   A\n^=== RUN   A/a\n^=== PAUSE A/a\n^=== RUN   A/a/b\n"
                   "^=== RUN   A/a/b//c\n"),
            "|run 0 A|run 1 a in 0|pause 1 |run 2 a/b in 0|run 3 /c in 2|panic -1");
}

TEST(GoDecoder, BlamesAPanicOnTheSubtestThatFailedFirst) {
  EXPECT_THAT(decode("^=== RUN   A\n^=== RUN   A/x\n^--- FAIL: A/x (0.00s)\n^=== NAME  A\n"
                     "^=== RUN   A/y\n^--- FAIL: A/y (0.00s)\n^--- FAIL: A (0.00s)\n"
                     "panic: p\n\ngoroutine 7 [running]:\ntesting.tRunner.func1()\n"),
              testing::EndsWith("|out 2 panic: p\n\ngoroutine 7 [running]:\n"
                                "testing.tRunner.func1()\n|panic 2"));
}

TEST(GoDecoder, BlamesNoEarlierFailureForAGoroutinesPanic) {
  EXPECT_THAT(decode("^=== RUN   A\n^=== PAUSE A\n^=== CONT  A\n^--- FAIL: A (0.00s)\n"
                     "panic: p\n\ngoroutine 7 [running]:\np.work()\n"),
              testing::EndsWith("|panic -1"));
}

TEST(GoDecoder, GivesNeitherOfTwoOverlappingTwinsTheOthersPass) {
  EXPECT_THAT(decode("^=== RUN   A\n^=== PAUSE A\n^=== RUN   A\n^=== PAUSE A\n^=== CONT  A\n"
                     "^--- PASS: A (0.00s)\n^=== CONT  A\n^--- FAIL: A (0.00s)\n^FAIL\n"),
              testing::EndsWith("|end 0 failed|end 1 failed|done"));
}

}  // namespace
}  // namespace assay::go
