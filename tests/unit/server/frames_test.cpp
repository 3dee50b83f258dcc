#include "server/frames.hpp"

#include <gmock/gmock.h>

#include "base/text.hpp"

namespace assay::test {
namespace {

TEST(Frames, AreTheSameHoweverTheInputIsCut) {
  const std::string input = server::framed("é\r\n\r\n") + "Content-Length: x\r\n\r\n{lost}" +
                            "content-length:2\r\nContent-Type: a\r\n\r\n{}" + server::framed("") +
                            std::string(10'000, 'x') + server::framed("last");
  for (const std::size_t size : {1, 2, 3, 7, 64, 100'000}) {
    Strings bodies;
    server::FrameDecoder decoder(
        [&](const Result<std::string_view>& body) { bodies.emplace_back(body.value_or("error")); });
    for (std::size_t at = 0; at < input.size(); at += size) {
      decoder.feed(std::string_view(input).substr(at, size));
    }
    EXPECT_THAT(bodies, testing::ElementsAre("é\r\n\r\n", "error", "{}", "", "last")) << size;
  }
}

}  // namespace
}  // namespace assay::test
