#include "base/text/frames.hpp"

#include <gmock/gmock.h>

#include "base/text/text.hpp"
#include "support/chunks.hpp"

namespace assay::test {
namespace {

void expect_bodies(Framing framing, const std::string& input, const Strings& expected) {
  for (const unsigned seed : {0, 1, 2, 3, 7, 64}) {
    Strings bodies;
    FrameDecoder decoder(framing, [&](const Result<std::string_view>& body) {
      bodies.emplace_back(body.value_or("error"));
    });
    feed_in_chunks(input, seed, [&](std::string_view piece) { decoder.feed(piece); });
    EXPECT_EQ(bodies, expected) << seed;
  }
}

TEST(Frames, WithHeadersAreTheSameHoweverTheInputIsCut) {
  const auto frame = std::bind_front(framed, Framing::headers);
  expect_bodies(Framing::headers,
                frame("é\r\n\r\n") + "Content-Length: x\r\n\r\n{lost}" +
                    "content-length:2\r\nContent-Type: a\r\n\r\n{}" + frame("") +
                    std::string(10'000, 'x') + frame("last"),
                {"é\r\n\r\n", "error", "{}", "", "last"});
}

TEST(Frames, ThatAreCountedAreTheSameHoweverTheInputIsCut) {
  const auto frame = std::bind_front(framed, Framing::counted);
  const std::string longer(300, 'x');
  EXPECT_EQ(frame(longer), "\xAC\x02" + longer);
  expect_bodies(Framing::counted, frame("é\n") + frame("") + frame(longer) + "\xFF\xFF\xFF\xFF\xFF",
                {"é\n", "", longer, "error"});
}

TEST(Frames, ThatAreLinesAreTheSameHoweverTheInputIsCut) {
  expect_bodies(Framing::lines, "one\n\n" + framed(Framing::lines, "é") + "unfinished",
                {"one", "", "é"});
}

}  // namespace
}  // namespace assay::test
