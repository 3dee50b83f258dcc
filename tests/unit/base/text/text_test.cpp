#include <gmock/gmock.h>

#include "base/fs/paths.hpp"
#include "base/text/excerpt.hpp"
#include "base/text/json.hpp"
#include "base/text/unicode.hpp"
#include "base/time.hpp"
#include "support/chunks.hpp"
#include "support/sandbox.hpp"

namespace assay::test {
namespace {

using namespace std::chrono_literals;

TEST(Unicode, EveryCodePointRoundTrips) {
  for (char32_t value = 0; value <= 0x10FFFF; value += 7) {
    std::string text;
    append_utf8(text, value);
    const CodePoint decoded = decode_utf8(text);
    const bool is_surrogate = value >= 0xD800 && value <= 0xDFFF;
    ASSERT_EQ(decoded.valid, !is_surrogate);
    ASSERT_TRUE(is_surrogate || (decoded.value == value && decoded.size == text.size()));
  }
}

TEST(Unicode, OverlongAndCutSequencesAreInvalid) {
  EXPECT_EQ(valid_utf8("a\xC0\x80z\xE2\x82"), "a\uFFFD\uFFFDz\uFFFD\uFFFD");
}

TEST(Unicode, NoControlCodeSurvivesInALine) {
  EXPECT_EQ(printable("a\x1b[2J\r\n\t\x7f\xc2\x9b\xff é"), R"(a\x1b[2J\r\n\t\x7f\u009b\xff é)");
}

TEST(Unicode, ABlockKeepsItsLinesAndLosesItsColours) {
  EXPECT_EQ(printable_block("\x1b[1;31mred\x1b[0m\r\n\tnext\r\x1b]0;t\a"),
            "red\n\tnext\\r\\x1b]0;t\\x07");
}

TEST(Unicode, WideCharactersTakeTwoColumns) {
  EXPECT_EQ(fit_columns("世界世界", 6), "世界…");
  EXPECT_EQ(fit_columns("short", 10), "short");
  EXPECT_EQ(fit_columns("привет", 7), "привет");
  EXPECT_EQ(fit_columns("e\u0301e\u0301e\u0301", 4), "e\u0301e\u0301e\u0301");
}

TEST(Paths, AreNormalisedWithoutTheDisk) {
  EXPECT_EQ(normal_path("./a//b/../c/"), "a/c");
  EXPECT_EQ(normal_path("a/../.."), "..");
  EXPECT_EQ(normal_path("/../a"), "/a");
  EXPECT_EQ(normal_path(""), ".");
}

TEST(Paths, APrefixOfANameIsNotAFolder) {
  EXPECT_FALSE(is_within("cart2/a.go", "cart"));
  EXPECT_FALSE(is_within("/cart", "."));
  EXPECT_TRUE(is_within("/cart", "/"));
  EXPECT_EQ(shorten_path("/w/cart", "/w/cart"), ".");
  EXPECT_EQ(shorten_path("/w2/cart", "/w"), "/w2/cart");
}

TEST(Durations, NeedUnits) {
  EXPECT_EQ(parse_duration("1h30m").value(), 90min);
  EXPECT_EQ(parse_duration("1.5s").value(), 1500ms);
  EXPECT_EQ(parse_duration("0").value(), 0s);
  for (const char* bad : {"", "5", "s", "-1s", "1 s", "1d", "infs", "1e3s", "99999999h"}) {
    EXPECT_FALSE(parse_duration(bad)) << bad;
  }
}

TEST(Durations, AreShownInTheUnitThatSuits) {
  EXPECT_EQ(format_duration(12ms), "12ms");
  EXPECT_EQ(format_duration(999'900us), "1.0s");
  EXPECT_EQ(format_duration(59'990ms), "1m00s");
}

TEST(Excerpt, KeepsBothEndsAndSpoolsEverything) {
  const Sandbox box;
  std::string whole;
  for (int line = 0; line < 100; ++line) {
    whole += fmt::format("{:04}\n", line);
  }
  for (unsigned seed = 0; seed < 40; ++seed) {
    Excerpt excerpt(20, [&] { return box.path("spool"); });
    feed_in_chunks(whole, seed, [&](std::string_view piece) { excerpt.append(piece); });
    ASSERT_EQ(excerpt.text(), "0000\n0001\n\n[... 480 bytes left out ...]\n0098\n0099\n");
    ASSERT_EQ(box.read("spool"), whole);
  }
}

TEST(Excerpt, LeavesShortOutputExact) {
  Excerpt excerpt(4, [] { return "never asked for"; });
  excerpt.append("abcd");
  EXPECT_EQ(excerpt.text(), "abcd");
  EXPECT_EQ(excerpt.spool_file(), "");
}

TEST(Json, HalfOfASurrogatePairIsOneReplacementCharacter) {
  EXPECT_EQ(Json::parse(R"("\ud83d \uDE42\ud83d\ude42\\ud83d\ud83d")").value().text(),
            "\uFFFD \uFFFD🙂\\ud83d\uFFFD");
}

}  // namespace
}  // namespace assay::test
